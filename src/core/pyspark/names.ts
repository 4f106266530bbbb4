/** Whether two column names, known in part, can be the same to Spark. */
import type { IUnknownValue, TextParts } from '../interpreter/values';
import { createText, foldCase, getParts, listHoles } from '../interpreter/values';
import type { IColumnAccess } from './accesses';

/** Only `no` is a proof that safety may rest on. `yes` is as good as certain. */
export type AliasResult = 'no' | 'maybe' | 'yes';

export function getLiteralName(parts: TextParts): string | undefined {
  return parts.length === 0
    ? ''
    : parts.length === 1 && typeof parts[0] === 'string'
      ? parts[0]
      : undefined;
}

/** Whether Spark reads the name as it stands: it can hold no dot and no backtick. */
export function isPlainName(parts: TextParts): boolean {
  return parts.every(part => (typeof part === 'string' ? !/[.`]/.test(part) : !mayBePath(part)));
}

function mayBePath({ type }: IUnknownValue): boolean {
  return type !== 'name' && type !== 'integer';
}

/** Whether run-time text can make the read a path into another column, as `a.b` is into `a`. */
export function mayReadField(read: IColumnAccess): boolean {
  const { parts, isQuoted } = resolveRead(read);
  return read.kind !== 'key' && !isQuoted && listHoles(parts).some(mayHoldDot);
}

function mayHoldDot({ type, hasNoDot }: IUnknownValue): boolean {
  return type !== 'integer' && !hasNoDot;
}

/** The column that a read names, and whether run-time text may still turn it into another. */
export function resolveRead({ kind, value }: IColumnAccess): {
  parts: TextParts;
  isOpen: boolean;
  isQuoted: boolean;
} {
  const parts = getParts(value);
  const [first] = parts;
  if (kind === 'key') {
    return { parts, isOpen: false, isQuoted: false };
  }
  const isQuoted = typeof first === 'string' && first.startsWith('`');
  const root: (string | IUnknownValue)[] = [];
  for (const [index, part] of parts.entries()) {
    if (typeof part !== 'string') {
      root.push((isQuoted && part.escapedName) || part);
      continue;
    }
    const rest = isQuoted && index === 0 ? part.slice(1) : part;
    const [head] = (isQuoted ? /^(?:[^`]|``)*/ : /^[^.]*/).exec(rest)!;
    root.push(head.replaceAll('``', '`'));
    if (head.length < rest.length) {
      break;
    }
  }
  return {
    parts: createText(...root).parts,
    isOpen: !isQuoted && listHoles(root).some(mayBePath),
    isQuoted
  };
}

/** With `isScalar`, the column `name` has no field for a dotted name to read. */
export function compareRead(read: IColumnAccess, name: TextParts, isScalar = false): AliasResult {
  if (read.kind !== 'path' && read.kind !== 'key') {
    return read.kind === 'star' ? 'yes' : 'maybe';
  }
  const result = compareParts(name, resolveRead(read).parts, !isScalar && mayReadField(read));
  return result === 'no' && read.needsIdentifier ? 'maybe' : result;
}

export function compareNames(left: TextParts, right: TextParts): AliasResult {
  return compareParts(left, right, false);
}

export function differInCase(left: TextParts, right: TextParts): boolean {
  const areEqual = (key: (part: NameSymbol) => string): boolean =>
    left.every((part, index) => part === right[index] || key(part) === key(right[index]));
  return (
    left.length === right.length &&
    areEqual(part => (typeof part === 'string' ? foldCase(part) : getCaseId(part))) &&
    !areEqual(part => (typeof part === 'string' ? part : part.id))
  );
}

type NameSymbol = string | IUnknownValue;

/** With `isOpen`, a hole in `right` may end the name with a dot, so only its start is certain. */
function compareParts(leftParts: TextParts, rightParts: TextParts, isOpen: boolean): AliasResult {
  const [leftLiteral, rightLiteral] = [getLiteralName(leftParts), getLiteralName(rightParts)];
  if (leftLiteral !== undefined && rightLiteral !== undefined) {
    return foldCase(leftLiteral) === foldCase(rightLiteral) ? 'yes' : 'no';
  }
  let [left, right] = [splitSymbols(leftParts), splitSymbols(rightParts)];
  if (getHoleIds(left) === getHoleIds(right) && left.length !== right.length) {
    return 'no';
  }
  const start = countCommonPrefix(left, right);
  [left, right] = [left.slice(start), right.slice(start)];
  if (left.length + right.length === 0) {
    return 'yes';
  } else if (startsDiffer(left, right)) {
    return 'no';
  } else if (isOpen && right.some(symbol => typeof symbol !== 'string' && mayHoldDot(symbol))) {
    return 'maybe';
  }
  const end = countCommonPrefix(left.reverse(), right.reverse());
  [left, right] = [left.slice(end), right.slice(end)];
  return startsDiffer(left, right) || areUnequal(left, right) ? 'no' : 'maybe';
}

function splitSymbols(parts: TextParts): NameSymbol[] {
  return parts.flatMap((part): NameSymbol[] =>
    typeof part === 'string' ? [...foldCase(part)] : [part]
  );
}

function getCaseId({ caseOf, id }: IUnknownValue): string {
  return caseOf ?? id;
}

function getHoleIds(symbols: NameSymbol[]): string {
  return listHoles(symbols).map(getCaseId).sort().join();
}

function countCommonPrefix(left: NameSymbol[], right: NameSymbol[]): number {
  const idOf = (symbol: NameSymbol): string =>
    typeof symbol === 'string' ? symbol : getCaseId(symbol);
  let length = 0;
  while (
    length < left.length &&
    length < right.length &&
    idOf(left[length]) === idOf(right[length])
  ) {
    length++;
  }
  return length;
}

function startsDiffer(left: NameSymbol[], right: NameSymbol[]): boolean {
  const excludes = ([item]: NameSymbol[], second: NameSymbol[]): boolean =>
    item === undefined
      ? second.some(symbol => typeof symbol === 'string' || symbol.type === 'integer')
      : typeof item !== 'string' &&
        item.type === 'integer' &&
        typeof second[0] === 'string' &&
        !/[\d-]/.test(second[0]);
  return (
    (typeof left[0] === 'string' && typeof right[0] === 'string') ||
    excludes(left, right) ||
    excludes(right, left)
  );
}

/** Whether what is left of two names, once their shared ends are gone, cannot be equal. */
function areUnequal(left: NameSymbol[], right: NameSymbol[]): boolean {
  const [first, second] = [left[0], right[0]];
  if (
    left.length === 1 &&
    right.length === 1 &&
    typeof first !== 'string' &&
    typeof second !== 'string'
  ) {
    return areDistinct(first, second);
  }
  return lacksLetter(left, right) || lacksLetter(right, left);
}

/** Whether `symbols` can hold only digits and its own characters, and `other` has one more. */
function lacksLetter(symbols: NameSymbol[], second: NameSymbol[]): boolean {
  return (
    listHoles(symbols).every(hole => hole.type === 'integer') &&
    second.some(
      symbol => typeof symbol === 'string' && !/[\d-]/.test(symbol) && !symbols.includes(symbol)
    )
  );
}

function areDistinct(left: IUnknownValue, right: IUnknownValue): boolean {
  if (left.linear && left.linear.base === right.linear?.base) {
    return left.linear.offset !== right.linear.offset;
  }
  return (
    !!left.distinct &&
    left.distinct.family === right.distinct?.family &&
    left.distinct.index !== right.distinct.index
  );
}

/** A name for a message, with `…` for what only the run knows. */
export function describeName(parts: TextParts): string {
  return parts.map(part => (typeof part === 'string' ? part : '…')).join('');
}
