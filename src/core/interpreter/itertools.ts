/** The functions of `itertools` with which people pair up column names. */
import {
  createSequence,
  createSymbolicSequence,
  createTuple,
  getExactItems,
  iterate,
  sampleItem
} from './sequences';
import type { ISequence, Value } from './values';
import { getKnownNumber } from './values';

const MAX_PRODUCT = 3000;
const MAX_TUPLE = 10;

/** Which tuples of positions each function keeps, out of all that there are. */
const SELECTIONS = new Map<string, (positions: readonly number[]) => boolean>([
  ['combinations', row => row.every((offset, index) => index === 0 || row[index - 1] < offset)],
  [
    'combinations_with_replacement',
    row => row.every((offset, index) => index === 0 || row[index - 1] <= offset)
  ],
  ['permutations', row => new Set(row).size === row.length]
]);

export function callItertools(name: string, args: readonly Value[]): ISequence | undefined {
  if (name === 'product') {
    return createProduct(args.map(iterate));
  }
  const isSelected = SELECTIONS.get(name);
  const size = args.length === 2 ? getKnownNumber(args[1]) : undefined;
  return isSelected && size && size > 0 && size <= MAX_TUPLE
    ? createProduct(
        Array.from({ length: size }, () => iterate(args[0])),
        isSelected
      )
    : undefined;
}

function createProduct(
  sequences: readonly ISequence[],
  isSelected?: (positions: readonly number[]) => boolean
): ISequence {
  const lists = sequences.map(getExactItems);
  if (
    lists.every(list => list !== undefined) &&
    lists.reduce((size, list) => size * list.length, 1) < MAX_PRODUCT
  ) {
    const rows = lists.reduce<number[][]>(
      (before, list) => before.flatMap(row => list.map((_, offset) => [...row, offset])),
      [[]]
    );
    return createSequence(
      rows
        .filter(row => isSelected?.(row) ?? true)
        .map(row => createTuple(...row.map((offset, list) => lists[list][offset])))
    );
  }
  return createSymbolicSequence(
    () => createTuple(...sequences.map(sampleItem)),
    !isSelected && sequences.every(sequence => sequence.isNonEmpty)
  );
}
