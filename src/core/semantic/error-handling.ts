/** Whether execution continues after an operation raises, and so can observe a partial result. */
import type { IBlock, IFunction, Node } from '../syntax/ast';
import {
  getCalleeName,
  isKeyword,
  listDescendants,
  listEnclosingNodes,
  walkAncestors
} from '../syntax/walk';
import { contains } from '../text/ranges';
import { findMentions } from './definitions';
import type { Program } from './program';

/** A handler that re-raises the error or exits does not depend on where it was raised. */
export function catchesErrors(node: Node): boolean {
  const isPropagating = ({ body }: { body: IBlock }): boolean => {
    const last = body.body.at(-1);
    return (
      isKeyword(last, 'raise') ||
      (last?.kind === 'expression' && getCalleeName(last.value) === 'exit')
    );
  };
  const discardsError = (finalBlock: IBlock): boolean =>
    listDescendants(finalBlock).some(inner => isKeyword(inner, 'return', 'break', 'continue'));
  return listEnclosingNodes(node).some(
    outer =>
      (outer.kind === 'try' &&
        contains(outer.body, node) &&
        (!outer.handlers.every(isPropagating) || outer.finalBlocks.some(discardsError))) ||
      (outer.kind === 'with' &&
        outer.items.some(item => /suppress|raises/i.test(getCalleeName(item.value) ?? '')))
  );
}

/**
 * Whether a direct or indirect caller of the function around `node` may catch its errors. A
 * function that is decorated or passed as a value may be called from any handler.
 */
export function mayCallerCatch(program: Program, node: Node): boolean {
  const callers = new Set(listEnclosingFunctions(node));
  for (const caller of callers) {
    const isConstructor = caller.name.id === '__init__' && caller.parent?.parent?.kind === 'class';
    const { name } = isConstructor
      ? (caller.parent!.parent as Node & Pick<IFunction, 'name'>)
      : caller;
    const isWrapped = caller.decorators.some(
      decorator =>
        decorator.kind !== 'name' || !/^((static|class)method|final|override)$/.test(decorator.id)
    );
    const mentions = findMentions(program, name.id);
    const isCalledDirectly = (mention: Node): boolean =>
      mention.parent?.kind === 'call' &&
      (mention.parent.callee === mention || getCalleeName(mention.parent) === 'transform') &&
      ![...walkAncestors(mention)].some(outer => outer.kind === 'lambda');
    const hasHandlers = program.texts.some(text => /\bexcept\b|suppress/.test(text));
    if (
      mentions.some(catchesErrors) ||
      (hasHandlers && (isWrapped || !(isConstructor || mentions.every(isCalledDirectly))))
    ) {
      return true;
    }
    mentions.flatMap(listEnclosingFunctions).forEach(outer => callers.add(outer));
  }
  return false;
}

function listEnclosingFunctions(node: Node): IFunction[] {
  return [...walkAncestors(node)].filter(outer => outer.kind === 'function').slice(0, 1);
}
