/** The two inputs on which a rewrite raises where the original did not. */
import type { ITraceEvent } from '../dependence/trace';
import { getParts, listHoles } from '../interpreter/values';
import { compareNames } from '../pyspark/names';
import type { ISparkTarget } from '../pyspark/versions';
import type { Caveat } from './plan';

/** Enough operations to compare each call site's names with those of a later iteration. */
const MAX_COMPARED_NAMES = 60;

/** With `checksKeys`, a guard flushes the batch before a key that repeats in another case. */
export function getCaveat(
  target: ISparkTarget,
  events: readonly ITraceEvent[],
  checksKeys = false
): Caveat | undefined {
  if (!target.renamesInOrder && events.some(event => event.site?.kind === 'rename')) {
    return 'duplicateNames';
  }
  const names = events
    .filter(event => event.site?.kind === 'columns')
    .flatMap(event => event.writes.map(write => getParts(write.value)));
  const runtimeNames = names
    .filter(name => listHoles(name).some(hole => hole.type !== 'integer'))
    .slice(0, MAX_COMPARED_NAMES);
  const mayCollide = runtimeNames.some(name =>
    names.some(other => compareNames(name, other) === 'maybe')
  );
  return mayCollide && !checksKeys && target.hasWithColumns ? 'caseCollision' : undefined;
}
