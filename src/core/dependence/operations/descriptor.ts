/** All that the analysis and the code generator know about one kind of operation. */
import type { IState } from '../../interpreter/state';
import type { Value } from '../../interpreter/values';
import type { IColumnAccess } from '../../pyspark/accesses';
import type { ICallSite } from '../../pyspark/call-sites';
import type { IModule } from '../../syntax/ast';
import type { IColumnEffects, IHazardOptions, ITraceEvent } from '../trace';

export interface IOperationDescriptor {
  /** The method that applies many operations in one call. */
  readonly batchMethod: string;
  /** What collects them, and the preferred name of its variable. */
  readonly collection: 'dict' | 'list';
  readonly batchVariable: string;
  readonly acceptsEmptyBatch: boolean;
  /** `values` are those of the site's arguments. What they show about run-time values joins `facts`. */
  getEffects(
    site: ICallSite,
    values: readonly Value[],
    module: IModule,
    facts: IState['facts']
  ): IColumnEffects;
  /** The accesses of `pending` that `access` of `current` must not alias if the two share a call. */
  listConflicts(
    pending: ITraceEvent,
    current: ITraceEvent,
    access: IColumnAccess,
    options: IHazardOptions
  ): readonly IColumnAccess[];
}
