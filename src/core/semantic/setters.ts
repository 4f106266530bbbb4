/** Whether other code can observe each assignment to an attribute or an item. */
import { createWordSet } from '../collections';
import { getAccessPath } from '../syntax/access-paths';
import type { Expr, IClass, IModule, Node } from '../syntax/ast';
import { getCalleeName, walkAncestors } from '../syntax/walk';
import { findFunctions } from './definitions';
import type { Program } from './program';

const PLAIN_BASES = createWordSet('object ABC Generic Protocol');
const PLAIN_CONTAINERS = createWordSet('dict list defaultdict OrderedDict SimpleNamespace');
const ATTRIBUTE_HOOKS = createWordSet('__setattr__ __getattribute__');

/** Whether assigning to `target` may run code: a property's setter, `__setattr__` or `__setitem__`. */
export function mayRunSetter(program: Program, module: IModule, target: Expr): boolean {
  if (target.kind !== 'attribute' && target.kind !== 'subscript') {
    return false;
  }
  const member = target.kind === 'attribute' ? target.name : '__setitem__';
  const { object } = target;
  if (object.kind !== 'name' || findFunctions(program, member).length > 0) {
    return true;
  }
  const isPlainClass = (node: Node | undefined, ownerModule: IModule, depth = 0): boolean =>
    node?.kind === 'class' &&
    depth < 10 &&
    !definesHook(node, member) &&
    node.bases.every(base => {
      const name = getAccessPath(base.kind === 'subscript' ? base.object : base)
        ?.split('.')
        .at(-1);
      return PLAIN_BASES.has(name ?? '') || isClassName(base, ownerModule, depth + 1);
    });
  const isClassName = (name: Expr, ownerModule: IModule, depth = 0): boolean => {
    const bindings = name.kind === 'name' ? program.getVariable(ownerModule, name).bindings : [];
    return (
      bindings.length > 0 &&
      bindings.every(binding => isPlainClass(binding.binder, binding.module, depth))
    );
  };
  const { bindings } = program.getVariable(module, object);
  return (
    bindings.length === 0 ||
    !bindings.every(({ binder, node, module: ownerModule, isParameter }) => {
      if (isParameter && binder.kind === 'function') {
        const { annotation } = binder.parameters.find(parameter => parameter.name === node)!;
        return node.id === 'self'
          ? isPlainClass(
              [...walkAncestors(binder)].find(outer => outer.kind === 'class'),
              ownerModule
            )
          : !!annotation &&
              /^(dict|list)\b/i.test(ownerModule.text.slice(annotation.from, annotation.to));
      }
      const value = binder.kind === 'assign' ? binder.value : undefined;
      return value?.kind === 'call'
        ? PLAIN_CONTAINERS.has(getCalleeName(value) ?? '') || isClassName(value.callee, ownerModule)
        : value?.kind === 'collection' || value?.kind === 'comprehension';
    })
  );
}

/** A hook for all attributes, or a descriptor such as `df = property(...)`. */
function definesHook({ body }: IClass, member: string): boolean {
  return body.body.some(statement =>
    statement.kind === 'function'
      ? ATTRIBUTE_HOOKS.has(statement.name.id)
      : statement.kind === 'assign' &&
        statement.value.kind === 'call' &&
        statement.targets.some(target => getAccessPath(target) === member)
  );
}
