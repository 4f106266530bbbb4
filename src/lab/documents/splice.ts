import type { IEdit } from '../../core';

/**
 * Returns one edit from `before` to `after` that excludes their common leading and trailing lines,
 * to preserve cursors there. It splits at line boundaries, because Yjs corrupts a split surrogate
 * pair.
 */
export function computeSplice(before: string, after: string): IEdit {
  const [oldLines, newLines] = [before, after].map(text => text.split(/(?<=\n)/));
  const minLineCount = Math.min(oldLines.length, newLines.length);
  let prefixCount = 0;
  while (prefixCount < minLineCount && oldLines[prefixCount] === newLines[prefixCount]) {
    prefixCount++;
  }
  let suffixCount = 0;
  while (
    prefixCount + suffixCount < minLineCount &&
    oldLines.at(-1 - suffixCount) === newLines.at(-1 - suffixCount)
  ) {
    suffixCount++;
  }
  return {
    from: oldLines.slice(0, prefixCount).join('').length,
    to: oldLines.slice(0, oldLines.length - suffixCount).join('').length,
    text: newLines.slice(prefixCount, newLines.length - suffixCount).join('')
  };
}
