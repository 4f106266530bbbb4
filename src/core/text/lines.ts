/** Line boundaries and sticky matching. */

export function findLineEnd(text: string, position: number): number {
  const end = text.indexOf('\n', position);
  return end < 0 ? text.length : end;
}

export function matchAt(pattern: RegExp, text: string, position: number): RegExpExecArray | null {
  pattern.lastIndex = position;
  return pattern.exec(text);
}

/** Returns the whitespace before `position`, or undefined if code precedes it on its line. */
export function getLeadingIndent(text: string, position: number): string | undefined {
  let start = position;
  while (text[start - 1] === ' ' || text[start - 1] === '\t') {
    start--;
  }
  return start === 0 || text[start - 1] === '\n' ? text.slice(start, position) : undefined;
}
