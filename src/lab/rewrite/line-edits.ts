import { diffLines } from 'diff';

import type { IEdit } from '../../core';

/** Returns the sorted edits of whole lines that turn `before` into `after`. */
export function computeLineEdits(before: string, after: string): IEdit[] {
  const edits: IEdit[] = [];
  let offset = 0;
  for (const { added, removed, value } of diffLines(before, after)) {
    const to = added ? offset : offset + value.length;
    if (added || removed) {
      const adjacent = edits.at(-1)?.to === offset ? edits.pop() : undefined;
      const text = (adjacent?.text ?? '') + (added ? value : '');
      edits.push({ from: adjacent?.from ?? offset, to, text });
    }
    offset = to;
  }
  return edits;
}

/** Maps `offset` to the text after `edits`. An offset in a replaced range maps to its start. */
export function mapOffset(offset: number, edits: readonly IEdit[]): number {
  let shift = 0;
  for (const { from, to, text } of edits) {
    if (offset < to) {
      return Math.min(offset, from) + shift;
    }
    shift += text.length - (to - from);
  }
  return offset + shift;
}
