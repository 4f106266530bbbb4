/** Finds the pairs of events whose result would change if the first were still pending in a batch. */
import { ComplexityError } from '../interpreter/call-stack';
import { areExclusive } from '../interpreter/state';
import type { IColumnAccess } from '../pyspark/accesses';
import { isNamed } from '../pyspark/accesses';
import type { AliasResult } from '../pyspark/names';
import type { IIf } from '../syntax/ast';
import { getStatement } from '../syntax/walk';
import { compareAccesses, getFoldedLiteral } from './aliasing';
import { OPERATIONS } from './operations';
import type { IHazardOptions, ITraceEvent } from './trace';

export interface IHazard {
  readonly pending: ITraceEvent;
  readonly current: ITraceEvent;
  /** The current event's read or write that meets `pendingAccess`, a read or write of the pending one. */
  readonly access: IColumnAccess;
  readonly pendingAccess: IColumnAccess;
  readonly certainty: AliasResult;
}

const MAX_COMPARISONS = 1_000_000;
const MAX_HAZARDS_PER_ACCESS = 500;
/** How far behind a doubtful hazard a sure one is still looked for. One check covers both. */
const MAX_LOOK_BACK = 30;

/** The events so far, found by the names that they access. */
export class HazardDetector {
  private readonly steps: ITraceEvent[] = [];
  private readonly symbolicSteps: ITraceEvent[] = [];
  private readonly writers = new Map<string, ITraceEvent[]>();
  private readonly readers = new Map<string, ITraceEvent[]>();
  private comparisons = 0;

  constructor(private readonly options: IHazardOptions) {}

  add(event: ITraceEvent): void {
    if (!event.site) {
      return;
    }
    this.steps.push(event);
    const isReordered = this.options.getStage(event) > 0;
    const accesses = [
      ...event.writes,
      ...event.reads.filter(read => isReordered || read.isInLambda)
    ];
    if (accesses.some(access => getFoldedLiteral(access) === undefined)) {
      this.symbolicSteps.push(event);
      return;
    }
    for (const entry of accesses) {
      const index = event.writes.includes(entry) ? this.writers : this.readers;
      const name = getFoldedLiteral(entry)!;
      (index.get(name) ?? index.set(name, []).get(name)!).push(event);
    }
  }

  findHazards(current: ITraceEvent): IHazard[] {
    return [...current.reads, ...current.writes].flatMap(access => {
      const name = getFoldedLiteral(access);
      const isWrite = current.writes.includes(access);
      const groups =
        name === undefined
          ? [this.steps]
          : [
              this.symbolicSteps,
              this.writers.get(name),
              isWrite ? this.readers.get(name) : undefined
            ];
      return groups.flatMap(group => this.search(group ?? [], current, access, isWrite));
    });
  }

  /** Latest first. For a read, the latest one that is as sure as any can be stands for the rest. */
  private search(
    group: readonly ITraceEvent[],
    current: ITraceEvent,
    access: IColumnAccess,
    isWrite: boolean
  ): IHazard[] {
    const found: IHazard[] = [];
    for (let index = group.length - 1; index >= 0; index--) {
      if (++this.comparisons > MAX_COMPARISONS || found.length > MAX_HAZARDS_PER_ACCESS) {
        throw new ComplexityError();
      }
      const pending = group[index];
      for (const pendingAccess of listExposedAccesses(
        pending,
        current,
        access,
        isWrite,
        this.options
      )) {
        const result = compareAccesses(pendingAccess, access);
        const isFirst =
          result === 'yes' ||
          !found.some(
            hazard =>
              hazard.pending.node === pending.node &&
              hazard.pendingAccess.node === pendingAccess.node &&
              hazard.pending.writes.includes(hazard.pendingAccess) &&
              pending.writes.includes(pendingAccess)
          );
        if (result !== 'no' && isFirst && !areExclusive(pending.arms, current.arms)) {
          found.push({
            pending,
            current,
            access,
            pendingAccess,
            certainty: result
          });
        }
      }
      if (
        !isWrite &&
        found.length > 0 &&
        (found.at(-1)!.certainty === 'yes' ||
          !isNamed(access) ||
          group.length - index > MAX_LOOK_BACK)
      ) {
        break;
      }
    }
    return found;
  }
}

export function findHazards(events: readonly ITraceEvent[], options: IHazardOptions): IHazard[] {
  const pending = new HazardDetector(options);
  return events.flatMap(event => {
    const hazards = pending.findHazards(event);
    pending.add(event);
    return hazards;
  });
}

/** The pending operation's names that `access` must not meet. */
function listExposedAccesses(
  pending: ITraceEvent,
  current: ITraceEvent,
  access: IColumnAccess,
  isWrite: boolean,
  options: IHazardOptions
): readonly IColumnAccess[] {
  if (!current.site) {
    const asksForNames = current.use?.kind === 'has' || current.use?.kind === 'position';
    return asksForNames && (pending.keepsNames || onlySkipsDrop(current, pending))
      ? []
      : pending.writes;
  }
  const order = options.getStage(pending) - options.getStage(current);
  if (order !== 0) {
    // An operation in an earlier call still comes first. One in a later call is overtaken.
    return order < 0 ? [] : isWrite ? [...pending.writes, ...pending.reads] : pending.writes;
  }
  return OPERATIONS[current.site.kind].listConflicts(pending, current, access, options);
}

/** `if c in df.columns: df = df.drop(c)`, where dropping a name twice does no harm. */
function onlySkipsDrop(question: ITraceEvent, { site }: ITraceEvent): boolean {
  const { arms = [] } = getStatement(question.node) as Partial<IIf>;
  const [dropped] = site!.args;
  const asked = question.use?.kind === 'has' ? question.use.name : undefined;
  const isSameName = dropped.kind === 'name' && asked?.kind === 'name' && dropped.id === asked.id;
  return (
    site!.kind === 'drop' &&
    site!.args.length === 1 &&
    isSameName &&
    arms.length === 1 &&
    arms[0].test === question.node &&
    question.node.kind === 'operation' &&
    question.node.operator === 'in' &&
    arms[0].body.body.length === 1 &&
    arms[0].body.body[0] === site!.statement &&
    site!.statement.kind === 'assign' &&
    site!.statement.value === site!.call &&
    site!.receiver.kind !== 'call'
  );
}

/** The operations at which the batch surely has to be applied, if all of them run. */
export function findFlushPoints(hazards: readonly IHazard[]): IHazard[] {
  const certain = hazards.filter(
    ({ certainty, current }) => certainty === 'yes' && !current.isDistant
  );
  const breaks: IHazard[] = [];
  let start = 0;
  for (const hazard of certain) {
    if (hazard.pending.time >= start) {
      breaks.push(hazard);
      start = hazard.current.time;
    }
  }
  return breaks;
}
