import type { IFinding } from '../core';
import type { IFileFinding } from './types';

/** Converts the offsets of one cell's findings to lines and columns. */
export function locateFindings(
  findings: readonly IFinding[],
  text: string,
  cell: number | null
): IFileFinding[] {
  if (findings.length === 0) {
    return [];
  }
  const starts = listLineStarts(text);
  const getPosition = (offset: number): number[] => {
    const index = findLineIndex(starts, offset);
    return [index + 1, [...text.slice(starts[index], offset)].length + 1];
  };
  return findings.map(({ range, rule, severity, message, rewrite, reason }) => {
    const [line, column] = getPosition(range.from);
    const [endLine, endColumn] = getPosition(range.to);
    return {
      cell,
      line,
      column,
      endLine,
      endColumn,
      rule,
      severity,
      message,
      rewrite: rewrite && { kind: rewrite.kind, caveat: rewrite.caveat },
      reason: reason?.text ?? null,
      code: text.slice(starts[line - 1], starts[endLine]).split(LINE_END, endLine - line + 1)
    };
  });
}

const LINE_END = /\r\n?|\n/g;

function listLineStarts(text: string): number[] {
  const starts = [0];
  for (const end of text.matchAll(LINE_END)) {
    starts.push(end.index + end[0].length);
  }
  return starts;
}

function findLineIndex(starts: readonly number[], offset: number): number {
  let low = 0;
  let high = starts.length - 1;
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (starts[middle] <= offset) {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  return low;
}
