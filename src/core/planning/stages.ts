/** Shares a loop's operations out over consecutive calls, and keeps the order of new columns. */
import { compareAccesses } from '../dependence/aliasing';
import { getMergeConflict } from '../dependence/evaluation-order';
import type { ITraceEvent } from '../dependence/trace';
import { areExclusive } from '../interpreter/state';
import { createText, getNameKey, getParts } from '../interpreter/values';
import type { IColumnAccess } from '../pyspark/accesses';
import { isNamed } from '../pyspark/accesses';
import type { ICallSite, OperationKind } from '../pyspark/call-sites';
import { NO_EVALUATION } from '../pyspark/evaluation';
import { isPlainName, resolveRead } from '../pyspark/names';
import type { Expr } from '../syntax/ast';
import type { IStages } from './plan';

/** Enough to see how the sites depend on each other. Safety rests on the hazards, not on this. */
const EVENTS_SAMPLED = 150;

export function createSingleStage(sites: readonly ICallSite[]): IStages {
  return {
    kinds: [sites[0].kind],
    bySite: new Map(sites.map(site => [site, 0])),
    placeholders: new Map()
  };
}

/** Each site goes into the first stage of its kind that comes after all that it needs. */
export function assignStages(sites: readonly ICallSite[], events: readonly ITraceEvent[]): IStages {
  const kinds: OperationKind[] = [];
  const bySite = new Map<ICallSite, number>();
  const sample = events
    .filter(event => event.site)
    .slice(0, Math.max(EVENTS_SAMPLED, sites.length));
  // A drop that ends its iteration goes last, where it overtakes no operation that reads its column.
  const endsIteration = (site: ICallSite): boolean =>
    site.kind === 'drop' &&
    !sample.some(
      operation =>
        operation.site === site &&
        sample.some(later => later.site!.kind !== 'drop' && follows(later, operation))
    );
  for (const site of [
    ...sites.filter(site => !endsIteration(site)),
    ...sites.filter(endsIteration)
  ]) {
    let first = 0;
    for (const operation of sample.filter(event => event.site === site)) {
      for (const earlier of sample.filter(
        event => event.time < operation.time && bySite.has(event.site!)
      )) {
        const gap = areExclusive(earlier.arms, operation.arms)
          ? undefined
          : getStageGap(earlier, operation);
        first = gap === undefined ? first : Math.max(first, bySite.get(earlier.site!)! + gap);
      }
    }
    const stage = kinds.indexOf(site.kind, first);
    bySite.set(site, stage < 0 ? kinds.push(site.kind) - 1 : stage);
  }
  const adding = events
    .filter(event => classifyAddition(event, events) === 'adds')
    .map(event => event.site!);
  const ownerModule = adding.reduce((least, site) => Math.min(least, bySite.get(site)!), Infinity);
  return {
    kinds,
    bySite,
    placeholders: new Map(
      adding.filter(site => bySite.get(site)! > ownerModule).map(site => [site, ownerModule])
    )
  };
}

function follows(later: ITraceEvent, operation: ITraceEvent): boolean {
  return (
    later.iteration === operation.iteration &&
    later.time > operation.time &&
    !areExclusive(later.arms, operation.arms)
  );
}

/** How many stages the later operation must be behind; undefined if it is free. */
function getStageGap(earlier: ITraceEvent, operation: ITraceEvent): number | undefined {
  const isSameKind = earlier.site!.kind === operation.site!.kind;
  const isSameIteration = earlier.iteration === operation.iteration;
  const mayAlias = (lefts: readonly IColumnAccess[], others: readonly IColumnAccess[]): boolean =>
    lefts.some(access =>
      others.some(other =>
        isSameKind || !isSameIteration
          ? compareAccesses(access, other) === 'yes'
          : compareAccesses(access, other) !== 'no'
      )
    );
  const repeats =
    operation.idempotentShape && operation.idempotentShape === earlier.idempotentShape;
  if (
    (mayAlias(
      earlier.writes,
      operation.site!.kind === 'rename' ? operation.writes : operation.reads
    ) &&
      !repeats) ||
    (isSameKind &&
      earlier.site !== operation.site &&
      getMergeConflict(earlier.evaluation, operation.evaluation))
  ) {
    return 1;
  }
  return mayAlias([...earlier.writes, ...earlier.reads], operation.writes)
    ? Number(!isSameKind)
    : undefined;
}

/**
 * Whether an operation can add a column. One that reads its own name replaces a column, unless that name
 * turns out to be a path, which as a key is a new column.
 */
function classifyAddition(
  operation: ITraceEvent,
  events: readonly ITraceEvent[]
): 'adds' | 'addsIfPath' | undefined {
  if (operation.site?.kind !== 'columns' || operation.keepsNames) {
    return undefined;
  }
  const results = operation.writes.map(write => {
    const name = getNameKey(write.value);
    const isSame = (other: IColumnAccess): boolean =>
      isNamed(other) &&
      !other.isOptional &&
      getNameKey(
        createText(...(other.kind === 'key' ? getParts(other.value) : resolveRead(other).parts))
      ) === name;
    const previous = events
      .slice(Math.max(0, operation.time - EVENTS_SAMPLED), operation.time)
      .findLast(event => event.writes.some(isSame));
    const wasAdded =
      previous?.iteration === operation.iteration &&
      previous.site!.statement.parent === operation.site!.statement.parent &&
      previous.site!.kind === 'columns';
    const own = operation.reads.find(isSame);
    return wasAdded
      ? undefined
      : !own
        ? 'adds'
        : own.kind === 'key' || isPlainName(getParts(write.value))
          ? undefined
          : 'addsIfPath';
  });
  return results.includes('adds') ? 'adds' : results.find(Boolean);
}

/** The events with an operation for each placeholder, and the stage of each. */
export function addPlaceholders(
  events: readonly ITraceEvent[],
  { bySite, placeholders }: IStages
): { events: ITraceEvent[]; getStage: (operation: ITraceEvent) => number } {
  const stages = new Map<ITraceEvent, number>();
  const all = events.flatMap(event => {
    const stage = event.site && placeholders.get(event.site);
    if (stage === undefined) {
      return [event];
    }
    const placeholder = {
      ...event,
      reads: [],
      idempotentShape: undefined,
      evaluation: NO_EVALUATION
    };
    stages.set(placeholder, stage);
    return [placeholder, event];
  });
  return {
    events: all,
    getStage: operation => stages.get(operation) ?? bySite.get(operation.site!)!
  };
}

/** The `df[c]` that would name a column of the frame from before an earlier stage changed it. */
export function findStaleReferences(
  events: readonly ITraceEvent[],
  { bySite }: IStages,
  isReference: (node: Expr) => boolean
): Set<Expr> {
  const stale = new Set<Expr>();
  const operations = events.filter(event => event.site);
  for (const operation of operations.filter(event => bySite.get(event.site!)! > 0)) {
    for (const read of [...operation.reads, ...operation.writes].filter(access =>
      isReference(access.node)
    )) {
      const changes = (earlier: ITraceEvent): boolean =>
        bySite.get(earlier.site!)! < bySite.get(operation.site!)! &&
        earlier.writes.some(write => compareAccesses(write, read) !== 'no');
      if (!stale.has(read.node) && operations.some(changes)) {
        stale.add(read.node);
      }
    }
  }
  return stale;
}

/** Whether a name that turns out to be a path would add a column out of order. */
export function isPathSensitive(
  events: readonly ITraceEvent[],
  { kinds, bySite }: IStages
): boolean {
  if (kinds.filter(kind => kind === 'columns').length < 2) {
    return false;
  }
  const additions = events.filter(event => classifyAddition(event, events));
  return (
    new Set(additions.map(event => bySite.get(event.site!))).size > 1 &&
    additions.some(event => classifyAddition(event, events) === 'addsIfPath')
  );
}
