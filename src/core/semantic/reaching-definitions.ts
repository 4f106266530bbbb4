/** Which bindings of a variable can give it its value at a program point. */
import { findFirstIndex, memoizeQuery } from '../collections';
import type { Node } from '../syntax/ast';
import { isLoop, listEnclosingNodes, walkAncestors } from '../syntax/walk';
import { contains } from '../text/ranges';
import type { IProgramPoint, Program } from './program';
import type { IBinding, IVariable } from './scopes';
import { getStatementScope } from './scopes';

export interface IReachingDefinitions {
  /** The bindings whose value the variable may hold, latest first. */
  readonly bindings: readonly IBinding[];
  /** The latest binding that dominates the point, if there is one. */
  readonly dominating?: IBinding;
  /** Whether code at `point` may run between `dominating` and the queried point. */
  readonly intervenes: (point: IProgramPoint) => boolean;
}

/**
 * Cells run top to bottom, but a loop or a second run of the cell also executes later code before
 * `point`. `ownLoop` is a loop whose iterations the caller interprets itself.
 */
export function findReachingDefinitions(
  program: Program,
  variable: IVariable,
  point: IProgramPoint,
  ownLoop?: Node
): IReachingDefinitions {
  const all = variable.bindings;
  if (isDeferred(variable, point)) {
    return { bindings: all.toReversed(), intervenes: () => true };
  }
  const bindings: IBinding[] = [];
  const next = findFirstIndex(all, binding => program.comparePoints(binding, point) > 0);
  let dominating: IBinding | undefined;
  for (let index = next - 1; index >= 0 && !dominating; index--) {
    if (!isDeferred(variable, all[index])) {
      bindings.push(all[index]);
      dominating = dominates(all[index], point) ? all[index] : undefined;
    }
  }
  const end = { module: point.module, offset: findRepeatEnd(point, dominating, variable, ownLoop) };
  for (
    let index = next;
    index < all.length && program.comparePoints(all[index], end) <= 0;
    index++
  ) {
    bindings.push(all[index]);
  }
  return {
    bindings: [...new Set([...bindings, ...listDeferredBindings(variable)])],
    dominating,
    intervenes: other =>
      isDeferred(variable, other) ||
      ((!dominating || program.comparePoints(dominating, other) <= 0) &&
        program.comparePoints(other, end) <= 0)
  };
}

/** Whether `point` is in a function that may run at any time during the variable's life. */
export function isDeferred(variable: IVariable, point: IProgramPoint): boolean {
  for (let scope = point.scope; scope.parent && scope !== variable.scope; scope = scope.parent) {
    if (scope.node.kind === 'function' || scope.node.kind === 'lambda') {
      return true;
    }
  }
  return false;
}

/** The bindings that any call may execute. */
export const listDeferredBindings = memoizeQuery((variable: IVariable): readonly IBinding[] =>
  variable.bindings.filter(binding => isDeferred(variable, binding))
);

/** Whether every path to `point` executes `binding`. */
function dominates(binding: IBinding, point: IProgramPoint): boolean {
  const { binder, module } = binding;
  const isSameModule = module === point.module;
  if (binding.isParameter || binder.kind === 'comprehension') {
    return true;
  } else if (binder.kind === 'for') {
    return isSameModule && binder.body.from <= point.offset && point.offset <= binder.body.to;
  } else if (
    ['walrus', 'try', 'if'].includes(binder.kind) ||
    ((module.isIsolated || point.module.isIsolated) && !isSameModule)
  ) {
    return false;
  }
  const block = binder.parent!;
  return !block.parent || (isSameModule && contains(block, point.statement));
}

/** The end of the code that can run before `point` is reached once more without `dominating`. */
function findRepeatEnd(
  point: IProgramPoint,
  dominating: IBinding | undefined,
  variable: IVariable,
  ownLoop?: Node
): number {
  const { module, statement, offset } = point;
  const bindingOffset = dominating?.module === module ? dominating.offset : -1;
  if (!variable.scope.parent) {
    const start = module.cellMarkers.findLast(marker => marker < offset) ?? 0;
    if (bindingOffset < start) {
      return module.cellMarkers.find(marker => marker > offset) ?? module.text.length;
    }
  }
  const enclosing =
    getStatementScope(point.scope) === variable.scope ? listEnclosingNodes : walkAncestors;
  const loop = [statement, ...enclosing(statement)].findLast(
    node => isLoop(node) && node !== ownLoop && bindingOffset < node.from
  );
  return loop?.to ?? offset;
}
