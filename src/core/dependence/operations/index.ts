/** The descriptor of each kind of operation. */
import type { OperationKind } from '../../pyspark/call-sites';
import type { IOperationDescriptor } from './descriptor';
import { DROP_COLUMN } from './drop-column';
import { RENAME_COLUMN } from './rename-column';
import { SET_COLUMN } from './set-column';

export const OPERATIONS: Readonly<Record<OperationKind, IOperationDescriptor>> = {
  columns: SET_COLUMN,
  rename: RENAME_COLUMN,
  drop: DROP_COLUMN
};
