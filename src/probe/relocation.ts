import type { IRange } from '../core';
import type { IKernelFinding } from './types';

/** A single-line string literal. */
const LITERAL_PATTERN = /\w{0,2}(?:"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')/y;

/**
 * Returns the findings of the text `source` that apply to the text `edited`. If only misspelled
 * column names differ, these are the findings on the unchanged names. Otherwise there are none.
 */
export function relocateFindings(
  source: string,
  findings: readonly IKernelFinding[],
  edited: string
): readonly IKernelFinding[] {
  if (edited === source) {
    return findings;
  }
  const relocated: IKernelFinding[] = [];
  let [sourceOffset, shift] = [0, 0];
  for (const finding of findings.filter(({ rule }) => rule === 'unknown-column')) {
    const { from, to } = finding.range;
    LITERAL_PATTERN.lastIndex = from + shift;
    const literal = LITERAL_PATTERN.exec(edited)?.[0];
    if (!literal || !edited.startsWith(source.slice(sourceOffset, from), sourceOffset + shift)) {
      return [];
    }
    if (literal === source.slice(from, to)) {
      relocated.push(shiftFinding(finding, shift));
    }
    shift += literal.length - (to - from);
    sourceOffset = to;
  }
  return edited.slice(sourceOffset + shift) === source.slice(sourceOffset) ? relocated : [];
}

function shiftFinding(finding: IKernelFinding, shift: number): IKernelFinding {
  const shiftRange = <T extends IRange>(range: T): T => ({
    ...range,
    from: range.from + shift,
    to: range.to + shift
  });
  return {
    ...finding,
    range: shiftRange(finding.range),
    choices: finding.choices.map(choice => ({ ...choice, edits: choice.edits.map(shiftRange) }))
  };
}
