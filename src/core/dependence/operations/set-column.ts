/** `withColumn`: every expression of one `withColumns` sees the frame from before the call. */
import { areDifferentKeys } from '../../interpreter/sequences';
import { createText, getKey, getNameKey, getParts } from '../../interpreter/values';
import type { IColumnAccess } from '../../pyspark/accesses';
import { isNamed } from '../../pyspark/accesses';
import { combineColumns, requireColumn } from '../../pyspark/columns';
import { describeEvaluation } from '../../pyspark/evaluation';
import { createReference } from '../../pyspark/expressions';
import { getShape, isIdempotent } from '../../pyspark/idempotence';
import { differInCase, mayReadField, resolveRead } from '../../pyspark/names';
import { isScalarResult } from '../../pyspark/result-types';
import { createUnknownEffects, createWrite, listPairs, refineReads } from '../effects';
import type { ITraceEvent } from '../trace';
import type { IOperationDescriptor } from './descriptor';

export const SET_COLUMN: IOperationDescriptor = {
  batchMethod: 'withColumns',
  collection: 'dict',
  batchVariable: 'new_columns',
  // Spark Connect raises on an empty dict.
  acceptsEmptyBatch: false,

  getEffects(site, values, module, facts) {
    const [nameOrigin, valueOrigin] = [site.args[0], site.args.at(-1)!].map(node => ({
      node,
      module
    }));
    const pairs = listPairs(site, values);
    if (!pairs) {
      return createUnknownEffects(values[0], nameOrigin, facts);
    }
    const columns = pairs.map(([, value]) => requireColumn(value, valueOrigin));
    const writes = pairs.map(([name], index) => ({
      ...createWrite(name, nameOrigin, facts),
      isScalar: isScalarResult(columns[index].expression, createReference(name).key)
    }));
    const column = columns.length === 1 ? columns[0] : combineColumns('list', columns);
    const reads = refineReads(column.reads, writes, facts);
    const isRepeatable =
      readsOnlyTarget(reads, writes) &&
      column.traits.every(trait => trait === 'expensive') &&
      isIdempotent(column.expression);
    return {
      reads,
      writes,
      evaluation: describeEvaluation(column),
      expression: column.expression,
      idempotentShape: isRepeatable ? getShape(column.expression) : undefined,
      keepsNames: writes.every(write => facts.has(`exists:${getKey(write.value)}`))
    };
  },

  listConflicts(pending, current, access, { target, assumeCaseCollision }) {
    if (!current.writes.includes(access)) {
      return isHarmlessRepeat(pending, current, access) ||
        (target.hasWithColumns && !assumeCaseCollision && readsOwnKey(pending, current, access))
        ? []
        : pending.writes;
    }
    // Equal keys collapse as in the loop, but keys that differ only in case raise.
    const collisions = pending.writes.filter(
      write => assumeCaseCollision || differInCase(getParts(write.value), getParts(access.value))
    );
    return [
      ...(target.hasWithColumns ? collisions : []),
      ...pending.reads.filter(read => read.isInLambda)
    ];
  }
};

function readsOnlyTarget(
  reads: readonly IColumnAccess[],
  writes: readonly IColumnAccess[]
): boolean {
  const named = reads.filter(read => read.kind !== 'operand' && read.kind !== 'operands');
  return (
    writes.length === 1 &&
    named.length > 0 &&
    named.every(
      read =>
        isNamed(read) &&
        getNameKey(createText(...resolveRead(read).parts)) === getNameKey(writes[0].value)
    )
  );
}

/** Whether `access` can only read the result of the same idempotent operation. */
function isHarmlessRepeat(
  pending: ITraceEvent,
  current: ITraceEvent,
  access: IColumnAccess
): boolean {
  return (
    !!current.idempotentShape &&
    current.idempotentShape === pending.idempotentShape &&
    isNamed(access) &&
    !access.needsIdentifier &&
    (pending.writes[0].isScalar || !mayReadField(access))
  );
}

/**
 * Whether `access` reads the name that `current` writes, and `pending` wrote another key of the same
 * dict. Two keys can name one column only by differing in case, and then the batched call raises.
 */
function readsOwnKey(pending: ITraceEvent, current: ITraceEvent, access: IColumnAccess): boolean {
  const [[earlier, ...others], [own]] = [pending.writes, current.writes];
  return (
    others.length === 0 &&
    access.kind === 'path' &&
    !access.needsIdentifier &&
    getNameKey(createText(...resolveRead(access).parts)) === getNameKey(own.value) &&
    areDifferentKeys(earlier.value, own.value) &&
    (earlier.isScalar || !mayReadField(access))
  );
}
