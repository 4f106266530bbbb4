/** Type annotations for generated variables, which `mypy --strict` cannot infer from `{}`. */
import type { ILoopContext } from '../planning/plan';
import { isBuiltinName } from '../semantic/name-allocator';
import { listIncludes } from '../semantic/unseen-code';
import type { Expr, Node } from '../syntax/ast';
import { walkAncestors } from '../syntax/walk';
import type { IEdit } from '../text/edits';

/** Returns true if the function around the loop, or at top level the module, has annotations. */
export function isAnnotatedCode({ program, module, source, loop }: ILoopContext): boolean {
  const hasAnnotation = (node: Node): boolean =>
    node.kind === 'function'
      ? node.parameters.some(parameter => parameter.annotation) ||
        /\)\s*->/.test(source.text.slice(node.name.to, node.body.from))
      : node.kind === 'assign' && !!node.annotation;
  const functions = [...walkAncestors(loop)].filter(node => node.kind === 'function');
  const { scope } = program.getPoint(module, loop);
  // A type checker cannot check top-level code that takes names from unseen code.
  const candidates =
    functions.length > 0 ? functions : listIncludes(program).length > 0 ? [] : module.root.body;
  return (
    candidates.some(hasAnnotation) &&
    ['dict', 'list', 'str'].every(name => isBuiltinName(program, name, scope))
  );
}

/** Returns false if `node` is annotated as a mapping that the invariant `dict[str, V]` rejects. */
export function hasAssignableDictType(
  { program, module, source }: ILoopContext,
  node: Expr
): boolean {
  const bindings = node.kind === 'name' ? program.getVariable(module, node).bindings : [];
  return bindings.every(binding => {
    const { binder } = binding;
    const annotation =
      binder.kind === 'function'
        ? binder.parameters.find(({ name }) => name === binding.node)?.annotation
        : binder.kind === 'assign'
          ? binder.annotation
          : undefined;
    return (
      !annotation ||
      binding.module !== module ||
      /\b[dD]ict\b(?!\[)|\b[dD]ict\[\s*str,\s*["']?(\w+\.)*(Column|Any|str)\b/.test(
        source.getText(annotation)
      )
    );
  });
}

/** Returns the variables that `edits` annotate. A scope must not annotate a variable twice. */
export function listDeclaredNames(edits: readonly IEdit[]): string[] {
  return edits.flatMap(({ text }) =>
    [...text.matchAll(/^[ \t]*(\w+): (?:dict|list)\[/gm)].map(([, name]) => name)
  );
}
