/** `withColumnRenamed`: before Spark 4, `withColumnsRenamed` ignores the order of its dict. */
import { areDifferentKeys } from '../../interpreter/sequences';
import { getKey, getParts, listHoles } from '../../interpreter/values';
import { createNameEffects, createUnknownEffects, createWrite, listPairs } from '../effects';
import type { ITraceEvent } from '../trace';
import type { IOperationDescriptor } from './descriptor';

export const RENAME_COLUMN: IOperationDescriptor = {
  batchMethod: 'withColumnsRenamed',
  collection: 'dict',
  batchVariable: 'renames',
  acceptsEmptyBatch: true,

  getEffects(site, values, module, facts) {
    const [oldOrigin, newOrigin] = [site.args[0], site.args.at(-1)!].map(node => ({
      node,
      module
    }));
    const [table] = values;
    // The renames of one call may feed each other, which a single event cannot express.
    const pairs =
      table.kind === 'mapping' && table.entries.items?.length !== 1
        ? undefined
        : listPairs(site, values);
    return pairs
      ? createNameEffects([
          createWrite(pairs[0][0], oldOrigin, facts),
          createWrite(pairs[0][1], newOrigin, facts)
        ])
      : createUnknownEffects(table, oldOrigin, facts);
  },

  listConflicts(pending, current, access, { target }) {
    const isOldName = access === current.writes[0];
    const pendingOldName = pending.writes.slice(0, 1);
    const isOrderIrrelevant =
      target.renamesInOrder ||
      (pending.site === current.site &&
        isNormalizingRename(pending) &&
        isNormalizingRename(current));
    if (isOrderIrrelevant) {
      // Different keys stay different entries, which apply in order.
      const isOtherKey =
        target.renamesInOrder && areDifferentKeys(pending.writes[0].value, access.value);
      return isOldName && !isOtherKey ? pendingOldName : [];
    }
    return isOldName ? pending.writes : pendingOldName;
  }
};

/**
 * A rename of each column to its own normalized name. One can feed another only by making two columns
 * of one name, and then the batched call raises.
 */
function isNormalizingRename({ writes: [old, name] }: ITraceEvent): boolean {
  const parts = name ? getParts(name.value) : [];
  return parts.length === 1 && listHoles(parts)[0]?.normalized?.original.id === getKey(old.value);
}
