/** `df.columns` can hold a name twice. Most loops cannot tell, and need no check for it. */
import { getKey, getParts } from '../interpreter/values';
import { compareAccesses } from './aliasing';
import type { ITraceEvent } from './trace';

/** Whether a second iteration over one name could give a result that a batch does not. */
export function isDuplicateSensitive(events: readonly ITraceEvent[]): boolean {
  const operations = events.filter(event => event.site);
  const bySite = [...Map.groupBy(operations, operation => operation.site).values()];
  if (operations.some(operation => readsOwnColumn(operation) && writesListedName(operation))) {
    // Spark cannot tell which of the two such an operation means, so the loop raises.
    return false;
  } else if (operations.every(operation => operation.site!.kind === 'rename')) {
    return !bySite.every(dependsOnlyOnOldName);
  }
  return bySite.length > 1 || operations.some(readsOwnColumn);
}

function readsOwnColumn({ reads, writes }: ITraceEvent): boolean {
  return reads.some(read => writes.some(write => compareAccesses(write, read) === 'yes'));
}

function writesListedName({ writes }: ITraceEvent): boolean {
  return writes.every(({ value }) =>
    getParts(value).every(part => typeof part !== 'string' && part.type === 'name')
  );
}

/** Whether every iteration makes the new name in the same way from the old one alone. */
function dependsOnlyOnOldName(renames: readonly ITraceEvent[]): boolean {
  const templates = renames.map(({ writes: [old, name = old] }) =>
    getKey(name.value).replaceAll(getKey(old.value), '')
  );
  return new Set(templates).size === 1;
}
