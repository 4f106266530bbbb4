/** Column accesses, refined by what a path has shown about run-time values. */
import { getNameParts } from '../interpreter/operators';
import { getItemAt, sampleItem } from '../interpreter/sequences';
import type { IState } from '../interpreter/state';
import type { IOrigin, Value } from '../interpreter/values';
import {
  createText,
  createUnknown,
  getKey,
  getParts,
  isString,
  listHoles
} from '../interpreter/values';
import type { IColumnAccess } from '../pyspark/accesses';
import type { ICallSite } from '../pyspark/call-sites';
import { createUnknownColumn } from '../pyspark/columns';
import { describeEvaluation, NO_EVALUATION } from '../pyspark/evaluation';
import type { IColumnEffects } from './trace';

/** A value used as a name is a string, and so is all that was added up to make it. */
export function createWrite(value: Value, origin: IOrigin, facts: IState['facts']): IColumnAccess {
  const parts = getNameParts(value);
  const added = value.kind === 'text' ? (value.operands ?? []) : listHoles(parts);
  [value, ...added].forEach(value => facts.add(`string:${getKey(value)}`));
  const isWhole = value.kind === 'external' || (value.kind === 'unknown' && !value.concatenation);
  return { ...origin, kind: 'key', value: isWhole ? value : createText(...parts) };
}

/** Narrows the reads by what the iteration has shown about run-time values. */
export function refineReads(
  reads: readonly IColumnAccess[],
  writes: readonly IColumnAccess[],
  facts: IState['facts']
): IColumnAccess[] {
  reads
    .filter(read => read.kind === 'path' && !read.isOptional)
    .forEach(read => facts.add(`string:${getKey(read.value)}`));
  const inNames = new Set(writes.flatMap(write => listHoles(getParts(write.value))).map(getKey));
  return reads.flatMap((read): IColumnAccess[] => {
    const key = getKey(read.value);
    const isKnownString = facts.has(`string:${key}`);
    // A value that is formatted into the new column's name is not a Column or a list.
    const isInName = inNames.has(key);
    if (read.kind === 'operand' || read.kind === 'operands') {
      return isKnownString || isInName ? [] : [read];
    }
    // `df[value]` also takes a position, and SQL text also takes a number.
    const isName =
      read.kind === 'sql'
        ? isInName && (isKnownString || isString(read.value))
        : read.kind === 'anything' &&
          (isKnownString || (isInName && read.node.kind !== 'subscript'));
    const isTarget = writes.some(write => getKey(write.value) === key);
    return [
      {
        ...read,
        kind: isName ? 'path' : read.kind,
        isOptional: !isKnownString && read.isOptional,
        needsIdentifier: read.kind === 'sql' || (read.needsIdentifier && !isTarget)
      }
    ];
  });
}

/** The effects of a call whose arguments the source does not show. */
export function createUnknownEffects(
  value: Value,
  origin: IOrigin,
  facts: IState['facts']
): IColumnEffects {
  const column = createUnknownColumn(origin, value);
  return {
    ...createNameEffects([createWrite(createUnknown(), origin, facts)]),
    reads: column.reads,
    evaluation: describeEvaluation(column),
    expression: column.expression
  };
}

/** The effects of an operation that evaluates no expression. */
export function createNameEffects(writes: readonly IColumnAccess[]): IColumnEffects {
  return { reads: [], writes, evaluation: NO_EVALUATION, keepsNames: false };
}

/** Each name with its value or its new name. Undefined if the source does not show them. */
export function listPairs(
  { args, takesDict }: ICallSite,
  values: readonly Value[]
): (readonly Value[])[] | undefined {
  const [table] = values;
  if (args.some(node => node.kind === 'starred') || (takesDict && table.kind !== 'mapping')) {
    return undefined;
  }
  return table.kind === 'mapping'
    ? (table.entries.items ?? [sampleItem(table.entries)]).map(entry => [
        getItemAt(entry, 0),
        getItemAt(entry, 1)
      ])
    : [values];
}
