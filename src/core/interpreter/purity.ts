/** Expressions that have no side effect. */
import type { Expr, Node } from '../syntax/ast';
import { getMethodName, listDescendants } from '../syntax/walk';
import { STRING_METHODS } from './strings';

/** Whether evaluating it once more, and a little earlier, changes nothing. */
export function isPure(root: Expr): boolean {
  return listDescendants(root).every((node: Node) =>
    node.kind === 'call'
      ? STRING_METHODS.has(getMethodName(node) ?? '') ||
        getMethodName(node) === 'split' ||
        (node.callee.kind === 'name' && /^(str|len|int)$/.test(node.callee.id))
      : !['lambda', 'walrus', 'other', 'comprehension', 'starred'].includes(node.kind)
  );
}
