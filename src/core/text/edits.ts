/** Edits against one exact text. */
import type { IRange } from './ranges';

export interface IEdit extends IRange {
  readonly text: string;
}

/** Applies sorted, disjoint edits to the text they were computed for. */
export function applyEdits(text: string, edits: readonly IEdit[]): string {
  let result = '';
  let position = 0;
  for (const edit of edits) {
    result += text.slice(position, edit.from) + edit.text;
    position = edit.to;
  }
  return result + text.slice(position);
}

/** Converts `offset` in the edited text to the original. Inserted text maps to the start of its edit. */
export function unmapOffset(edits: readonly IEdit[], offset: number): number {
  for (const { from, to, text } of edits) {
    if (offset < from + text.length) {
      return Math.min(offset, from);
    }
    offset += to - from - text.length;
  }
  return offset;
}

/** Sorts by offset, and keeps only the first of several replacements of one range. */
export function sortEdits(edits: readonly IEdit[]): IEdit[] {
  return [...edits]
    .sort((left, right) => left.from - right.from || left.to - right.to)
    .filter(
      (edit, index, all) =>
        edit.from === edit.to || edit.from !== all[index - 1]?.from || edit.to !== all[index - 1].to
    );
}

/**
 * Maps `edits` of `derivedText` back to the text that it was derived from by replacing `range` with
 * what is now `derivedRange`. Where the edits extend beyond that range, the two texts must be equal.
 */
export function composeEdits(
  range: IRange,
  derivedRange: IRange,
  derivedText: string,
  edits: readonly IEdit[]
): IEdit {
  const from = Math.min(derivedRange.from, edits[0].from);
  const to = Math.max(derivedRange.to, edits.at(-1)!.to);
  return {
    from: range.from - (derivedRange.from - from),
    to: range.to + (to - derivedRange.to),
    text: applyEdits(derivedText.slice(from, to), shiftEdits(edits, -from))
  };
}

export function shiftEdits(edits: readonly IEdit[], distance: number): IEdit[] {
  return edits.map(({ from, to, text }) => ({ from: from + distance, to: to + distance, text }));
}
