/** Finds an expression that gives a run-time value at the point where a guard stands. */
import type { IInsertionPoint, ITrace } from '../dependence/trace';
import { isPure } from '../interpreter/purity';
import type { IOrigin, Value } from '../interpreter/values';
import { getKey, getKnownText, isString } from '../interpreter/values';
import { isBuiltinName } from '../semantic/name-allocator';
import type { Program } from '../semantic/program';
import { isMutatingUse } from '../semantic/usage';
import { getAccessPath } from '../syntax/access-paths';
import type { Expr, IModule, IName, Node } from '../syntax/ast';
import { listNames } from '../syntax/walk';
import type { Subject } from './guard-predicates';
import { getSubjectKey } from './guard-predicates';
import type { ILoopContext } from './plan';

export class SubjectResolver {
  constructor(
    private readonly context: ILoopContext,
    private readonly trace: ITrace
  ) {}

  /**
   * `value` at `point`. `own` is where the value is used; what is surely evaluated there can be
   * evaluated at `point` too.
   */
  resolve(
    value: Value,
    point: IInsertionPoint,
    own: IInsertionPoint,
    isOptional: boolean
  ): Subject | undefined {
    const { program, module } = this.context;
    const key = getKey(value);
    const { scope } = program.getPoint(module, point.statement);
    const known = getKnownText(value);
    if (known !== undefined) {
      return { kind: 'literal', text: known };
    }
    for (const [variable, held] of point.state.values) {
      if (getKey(held) === key && program.resolveName(variable.name, scope) === variable) {
        return { kind: 'variable', name: variable.name };
      }
    }
    const isEqualAtAnchor = (node: Expr, ownerModule: IModule): boolean =>
      listNames(node).every(
        name => program.resolveName(name.id, scope) === program.getVariable(ownerModule, name)
      ) && getKey(this.trace.evaluateAt(point, node, ownerModule)) === key;
    for (const [node, evaluated] of own.evaluated) {
      if (
        getKey(evaluated) === key &&
        isPure(node) &&
        (point === own || isEqualAtAnchor(node, module))
      ) {
        return toSubject(node, module);
      }
    }
    const origin = value.kind === 'unknown' || value.kind === 'external' ? value.origin : undefined;
    if (
      origin &&
      isPure(origin.node) &&
      !isMutatedAnywhere(program, origin) &&
      (!isOptional || origin.node.kind === 'name') &&
      isEqualAtAnchor(origin.node, origin.module)
    ) {
      return toSubject(origin.node, origin.module);
    } else if (value.kind !== 'text') {
      return undefined;
    }
    const parts = value.parts.map((part): Subject | undefined => {
      if (typeof part === 'string') {
        return { kind: 'literal', text: part };
      }
      const subject = this.resolve(part, point, own, isOptional);
      const isText = isString(part) || point.state.facts.has(`string:${part.id}`);
      return isText ? subject : subject && this.stringify(subject);
    });
    return !parts.every(part => part !== undefined)
      ? undefined
      : parts.length === 1
        ? parts[0]
        : { kind: 'concatenation', parts };
  }

  isBuiltin(name: string): boolean {
    const { program, module, loop } = this.context;
    return isBuiltinName(program, name, program.getPoint(module, loop).scope);
  }

  stringify(value: Subject): Subject | undefined {
    return this.isBuiltin('str') ? { kind: 'stringified', value } : undefined;
  }
}

export function containsCall(subject: Subject): boolean {
  return /\w\(/.test(getSubjectKey(subject));
}

function toSubject(node: Expr, module: IModule): Subject | undefined {
  const isMultiline = module.text.slice(node.from, node.to).includes('\n');
  return isMultiline ? undefined : { kind: 'expression', node, module };
}

/** Whether some code changes in place what the expression reads, as `keys.pop()` does. */
function isMutatedAnywhere(program: Program, { node, module }: IOrigin): boolean {
  const path = getAccessPath(node) ?? '';
  return listNames(node).some(name =>
    program.getVariable(module, name).reads.some(read => {
      const mutated = isMutatingUse(read.node) ? getMutatedPath(read.node) : undefined;
      return (
        mutated !== undefined &&
        (path === '' || path.startsWith(mutated) || mutated.startsWith(path))
      );
    })
  );
}

/** The `self.keys` of `self.keys.pop()` and of `self.keys[i] = ...`. */
function getMutatedPath(name: IName): string {
  let node: Node = name;
  while (node.parent?.kind === 'attribute' && node.parent.parent?.kind !== 'call') {
    node = node.parent;
  }
  return getAccessPath(node)!;
}
