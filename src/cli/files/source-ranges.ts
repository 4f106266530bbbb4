import type { IRange } from '../../core';

/**
 * Returns the ranges of each cell and of its `source` value in the valid notebook `json`, by index.
 * It skips strings with `indexOf`, because a general JSON scanner is too slow on large outputs.
 */
export function findCellRanges(
  json: string,
  cellsPath: readonly string[]
): { cells: IRange[]; sources: IRange[] } {
  const [cells, sources]: IRange[][] = [[], []];
  const depth = cellsPath.length;
  const isInCells = (): boolean => cellsPath.every((key, index) => path[index] === key);
  const isAtCell = (): boolean => path.length === depth + 1 && isInCells();
  let cellStart = 0;
  /** The key or index reached in each open object or list. */
  const path: (string | number)[] = [];
  const isAtSource = (): boolean =>
    path.length === depth + 2 && path.at(-1) === 'source' && isInCells();
  let stringStart = 0;
  let from = 0;
  for (let offset = 0; offset < json.length; offset++) {
    const character = json[offset];
    if (character === '"') {
      stringStart = offset;
      offset = findClosingQuote(json, offset);
    } else if (character === '{' || character === '[') {
      cellStart = isAtCell() ? offset : cellStart;
      path.push(0);
    } else if (character === ':' && path.length <= depth + 2) {
      path[path.length - 1] = JSON.parse(json.slice(stringStart, offset));
      from = offset + 1;
    } else if (character === ',' || character === '}' || character === ']') {
      if (isAtSource()) {
        sources[Number(path[depth])] = { from, to: offset };
      }
      const segment = path.pop()!;
      if (character === ',') {
        path.push(typeof segment === 'number' ? segment + 1 : segment);
      } else if (isAtCell()) {
        cells[Number(path[depth])] = { from: cellStart, to: offset + 1 };
      }
    }
  }
  return { cells, sources };
}

function findClosingQuote(json: string, openingOffset: number): number {
  let offset = openingOffset;
  let backslashCount: number;
  do {
    offset = json.indexOf('"', offset + 1);
    backslashCount = 0;
    while (json[offset - backslashCount - 1] === '\\') {
      backslashCount++;
    }
  } while (backslashCount % 2 === 1);
  return offset;
}
