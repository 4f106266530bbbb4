/** Whether two accesses can reach the same column. */
import { foldCase, getParts } from '../interpreter/values';
import type { IColumnAccess } from '../pyspark/accesses';
import { isNamed } from '../pyspark/accesses';
import type { AliasResult } from '../pyspark/names';
import { compareNames, compareRead, getLiteralName, resolveRead } from '../pyspark/names';

export function compareAccesses(first: IColumnAccess, second: IColumnAccess): AliasResult {
  if (first.kind === 'key' || second.kind === 'key') {
    return first.kind === 'key'
      ? compareRead(second, getParts(first.value), first.isScalar)
      : compareRead(first, getParts(second.value), second.isScalar);
  }
  const [left, right] = [first, second].map(resolveRead);
  return isNamed(first) && isNamed(second) && !left.isOpen && !right.isOpen
    ? compareNames(left.parts, right.parts)
    : 'maybe';
}

export function getFoldedLiteral(access: IColumnAccess): string | undefined {
  const literal = isNamed(access) ? getLiteralName(resolveRead(access).parts) : undefined;
  return literal === undefined ? undefined : foldCase(literal);
}
