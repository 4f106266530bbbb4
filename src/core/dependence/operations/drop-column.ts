/** `drop`: drops commute with each other. */
import type { IState } from '../../interpreter/state';
import type { IOrigin, Value } from '../../interpreter/values';
import type { IColumnAccess } from '../../pyspark/accesses';
import { Column, toColumn } from '../../pyspark/columns';
import { createNameEffects, refineReads } from '../effects';
import type { IOperationDescriptor } from './descriptor';

export const DROP_COLUMN: IOperationDescriptor = {
  batchMethod: 'drop',
  collection: 'list',
  batchVariable: 'to_drop',
  acceptsEmptyBatch: true,

  getEffects: ({ args }, values, module, facts) =>
    createNameEffects(
      values.flatMap((value, index) =>
        listDroppedColumns(value, { node: args[index], module }, facts)
      )
    ),

  listConflicts: () => []
};

/** `drop` takes a string verbatim, and a Column as a reference. */
function listDroppedColumns(
  value: Value,
  origin: IOrigin,
  facts: IState['facts']
): IColumnAccess[] {
  const isVerbatim = ({ node, kind }: IColumnAccess): boolean =>
    !(value instanceof Column) && node === origin.node && (kind === 'path' || kind === 'star');
  return refineReads(toColumn(value, 'column', origin, true).reads, [], facts).map(access =>
    isVerbatim(access) ? { ...access, kind: 'key' } : access
  );
}
