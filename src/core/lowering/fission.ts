/** Splits a loop in two: one for its updates of the frame, and one for the statements after them. */
import type { IFor, Statement } from '../syntax/ast';
import { getOuterRange } from '../syntax/source-text';
import type { IContext, ILoweredLoop } from './context';
import { applyLowering, findLoopAt, listLoopUpdates } from './context';

/** `updates` are the first statements of the body. */
export function splitLoop(
  context: IContext,
  loop: IFor,
  updates: readonly Statement[]
): ILoweredLoop | undefined {
  const { source } = context;
  const offset = source.getLineEnd(updates.at(-1)!.to);
  const header = `for ${source.getText(getOuterRange(loop.target))} in ${source.getText(getOuterRange(loop.iterable))}:`;
  const edit = source.createInsertion(offset, `\n${source.getLineIndent(loop.from)}${header}`);
  const lowered = applyLowering(context, [edit]);
  const first = findLoopAt(lowered.module, loop.from);
  return first && lowered.module.opaqueRegions.length === context.module.opaqueRegions.length
    ? {
        context: lowered,
        range: loop,
        loweredRange: { from: loop.from, to: loop.to + edit.text.length },
        loop: first,
        sites: listLoopUpdates(first)
      }
    : undefined;
}
