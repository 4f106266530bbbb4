/** Plans one frame of one loop: the first strategy that keeps the result wins. */
import { compareAccesses } from '../dependence/aliasing';
import { findOrderConflict } from '../dependence/evaluation-order';
import type { IHazard } from '../dependence/hazards';
import { findFlushPoints, findHazards } from '../dependence/hazards';
import type { ITrace, ITraceEvent } from '../dependence/trace';
import { countExecutions } from '../dependence/trace';
import { traceLoop } from '../dependence/tracer';
import { ComplexityError } from '../interpreter/call-stack';
import { getKnownText, getOriginText, getParts, listHoles } from '../interpreter/values';
import type { IColumnAccess } from '../pyspark/accesses';
import { isNamed } from '../pyspark/accesses';
import type { FrameUse } from '../pyspark/frame-uses';
import { describeName } from '../pyspark/names';
import type { Node } from '../syntax/ast';
import type { SourceText } from '../syntax/source-text';
import { getCalleeName, listDescendants } from '../syntax/walk';
import { getCaveat } from './caveats';
import { planFold } from './fold';
import { selectBatchForm, selectSlicedForm, selectUnguardedForm } from './forms';
import { planGuard } from './guard';
import { hasNamesFromRows } from './names-from-rows';
import type {
  IBatchForm,
  IComprehensionForm,
  IFoldForm,
  ILoopContext,
  IPlainPlan,
  IRefusal,
  IStages,
  Outcome,
  Rationale
} from './plan';
import { refuse } from './plan';
import { checkLoop, checkTrace } from './preconditions';
import { checkSparkSupport } from './spark-support';
import { addPlaceholders, assignStages, createSingleStage, isPathSensitive } from './stages';

export type FrameOutcome = Outcome<IComprehensionForm | IBatchForm | IFoldForm>;

/** `iterationCount` is how often the loop calls its first site, if the source shows that. */
export function planFrame(context: ILoopContext): {
  outcome: FrameOutcome;
  iterationCount?: number;
} {
  const uses = checkLoop(context);
  if (!(uses instanceof Map)) {
    return { outcome: uses };
  }
  const planner = new FramePlanner(context, uses);
  for (const unrolls of [true, false]) {
    try {
      const trace = unrolls
        ? (planner.traceCountedLoop() ?? traceLoop({ ...context, uses }, true))
        : planner.getSymbolicTrace();
      return {
        outcome: planner.plan(trace),
        iterationCount: countExecutions(trace, context.sites[0])
      };
    } catch (error) {
      if (!(error instanceof ComplexityError)) {
        throw error;
      }
    }
  }
  return { outcome: refuse('tooComplex') };
}

class FramePlanner {
  private readonly hasNamesFromRows: boolean;
  private symbolicTrace?: ITrace;

  constructor(
    private readonly context: ILoopContext,
    private readonly uses: ReadonlyMap<Node, FrameUse>
  ) {
    this.hasNamesFromRows = hasNamesFromRows(context);
  }

  /** The loop as three iterations that stand for all. */
  getSymbolicTrace(exact?: ITrace): ITrace {
    return (this.symbolicTrace ??=
      exact && !exact.hasUnrolled ? exact : traceLoop({ ...this.context, uses: this.uses }, false));
  }

  /** The symbolic trace decides most loops over a `range`, and costs less than unrolling. */
  traceCountedLoop(): ITrace | undefined {
    const { loop, sites } = this.context;
    const isCounted = (node: Node): boolean =>
      node.kind !== 'for' || getCalleeName(node.iterable) === 'range';
    if (
      sites.length > 1 ||
      !listDescendants(loop, node => node.kind !== 'assign').every(isCounted)
    ) {
      return undefined;
    }
    const trace = this.getSymbolicTrace();
    const isNumbered = trace.events.every(
      ({ reads, writes }) =>
        reads.every(isNamed) &&
        writes.every(write =>
          listHoles(getParts(write.value)).every(hole => hole.type === 'integer')
        )
    );
    return isNumbered && this.findHazards(trace, createSingleStage(sites)).length === 0
      ? trace
      : undefined;
  }

  plan(trace: ITrace): FrameOutcome {
    const { context } = this;
    const { sites } = context;
    const refusal = checkSparkSupport(context, sites, trace.events) ?? checkTrace(context, trace);
    if (refusal) {
      return refusal;
    }
    const stages = assignStages(sites, trace.events);
    const unseen = trace.events
      .flatMap(event => [...event.reads, ...event.writes])
      .find(access => access.kind === 'unseen');
    if (unseen) {
      return (
        this.checkEvaluationOrder(trace, stages) ?? {
          ...refuse('unseenReads', getOriginText(unseen)),
          plain: this.planPlainForm(trace, stages, this.findHazards(trace, stages), [unseen])
        }
      );
    }
    const staged = this.planStages(trace, stages);
    if (staged.kind !== 'refusal') {
      return staged;
    }
    const canUseOneStage =
      stages.kinds.length > 1 && stages.kinds.every(kind => kind === stages.kinds[0]);
    const fallback =
      planFold(context, trace, () => this.getSymbolicTrace(trace)) ??
      (canUseOneStage ? this.planStages(trace, createSingleStage(sites)) : staged);
    return fallback.kind === 'refusal' ? staged : fallback;
  }

  private planStages(trace: ITrace, stages: IStages): FrameOutcome {
    const { context } = this;
    const { events } = trace;
    const refusal =
      this.checkEvaluationOrder(trace, stages) ?? this.checkPlaceholders(trace, stages);
    if (refusal) {
      return refusal;
    }
    const hazards = this.findHazards(trace, stages);
    const caveat = getCaveat(context.target, events);
    if (hazards.length === 0 && !isPathSensitive(events, stages)) {
      const form = selectUnguardedForm(context, trace, stages);
      return 'reason' in form
        ? form
        : { kind: 'proven', form, rationale: getRationale(events, stages), caveat };
    }
    const flushPoints = findFlushPoints(hazards);
    const iterationCount = new Set(
      events.filter(event => event.site && !event.isDistant).map(event => event.iteration)
    ).size;
    const callCount = flushPoints.length + 1;
    const sliced =
      callCount < iterationCount && hazards.every(hazard => hazard.certainty === 'yes')
        ? selectSlicedForm(context, trace, flushPoints)
        : undefined;
    if (sliced) {
      return { kind: 'proven', form: sliced, rationale: { id: 'stages', callCount }, caveat };
    } else if (flushPoints.length > 0 && flushPoints.length * 2 >= iterationCount) {
      // A batch that is flushed in most iterations saves too little to be worth its guard.
      return refuseDependence(context.source, flushPoints[0], stages);
    }
    return {
      ...(stages.kinds.length > 1
        ? refuse('severalBatches')
        : this.planGuarded(trace, stages, hazards)),
      plain: this.planPlainForm(trace, stages, hazards, [])
    };
  }

  private planGuarded(
    exact: ITrace,
    stages: IStages,
    exactHazards: readonly IHazard[]
  ): FrameOutcome {
    const { context } = this;
    const { source } = context;
    const symbolic = this.getSymbolicTrace(exact);
    const assumeCaseCollision =
      this.hasNamesFromRows ||
      exactHazards.some(
        ({ pending, current, access, pendingAccess }) =>
          current.site?.kind === 'columns' &&
          current.writes.includes(access) &&
          pending.writes.includes(pendingAccess)
      );
    // Where the lists are known, only the operations that they show to be at risk need a test.
    const atRisk = new Set(exactHazards.map(hazard => hazard.current.node));
    const hazards = this.findHazards(symbolic, stages, assumeCaseCollision).filter(hazard =>
      atRisk.has(hazard.current.node)
    );
    const opaqueDrop = symbolic.events.find(
      event => event.site?.kind === 'drop' && event.writes.some(write => write.kind !== 'key')
    );
    if (hazards.length === 0) {
      return refuseDependence(source, exactHazards[0], stages);
    } else if (opaqueDrop) {
      return refuse(
        'uncheckable',
        source.getText(opaqueDrop.node),
        getOriginText(opaqueDrop.writes[0])
      );
    }
    const guard = planGuard(context, symbolic, hazards);
    if ('reason' in guard) {
      return guard;
    }
    const form = selectBatchForm(context, symbolic, stages, guard);
    const caveat = getCaveat(
      context.target,
      exact.events,
      assumeCaseCollision || readsEachKey(symbolic)
    );
    return 'reason' in form
      ? form
      : { kind: 'guarded', form, rationale: { id: 'guarded', context, guard }, caveat };
  }

  private planPlainForm(
    trace: ITrace,
    stages: IStages,
    hazards: readonly IHazard[],
    unseen: readonly IColumnAccess[]
  ): IPlainPlan | undefined {
    const assumed = [...unseen, ...hazards.map(hazard => hazard.access)];
    const isOffered =
      assumed.length > 0 &&
      hazards.every(hazard => hazard.certainty !== 'yes') &&
      this.context.sites.every(
        site => site.kind === 'drop' || site.args.every(node => node.kind !== 'starred')
      ) &&
      (unseen.length === 0 || stages.placeholders.size === 0);
    const form = isOffered ? selectUnguardedForm(this.context, trace, stages) : undefined;
    return !form || 'reason' in form ? undefined : { form, assumed };
  }

  private findHazards(
    trace: ITrace,
    stages: IStages,
    assumeCaseCollision = this.hasNamesFromRows
  ): IHazard[] {
    const { events, getStage } = addPlaceholders(trace.events, stages);
    return findHazards(events, { target: this.context.target, getStage, assumeCaseCollision });
  }

  private checkEvaluationOrder(trace: ITrace, stages: IStages): IRefusal | undefined {
    const { events, getStage } = addPlaceholders(trace.events, stages);
    const conflict = findOrderConflict(events, getStage);
    const describe = ({ site }: ITraceEvent): string =>
      this.context.source.getText(site!.args.at(-1)!);
    return conflict && refuse(conflict.kind, describe(conflict.earlier), describe(conflict.later));
  }

  /** A placeholder would overwrite the value that its own operation reads. */
  private checkPlaceholders({ events }: ITrace, { placeholders }: IStages): IRefusal | undefined {
    const overwritten = events.find(
      ({ site, reads, writes }) =>
        placeholders.has(site!) &&
        reads.some(read => writes.some(write => compareAccesses(write, read) !== 'no'))
    );
    return (
      overwritten && refuse('columnOrder', this.context.source.getText(overwritten.site!.args[0]))
    );
  }
}

function refuseDependence(
  source: SourceText,
  { pending, current, access, pendingAccess }: IHazard,
  { bySite }: IStages
): IRefusal {
  const describe = ({ site, node }: ITraceEvent): string =>
    site
      ? source.getText({ from: site.receiver.to, to: site.call.to }).replace(/^[\s\\)]*\./, '')
      : source.getText(node);
  if (current.site && bySite.get(current.site) !== bySite.get(pending.site!)) {
    return refuse('reorders', describe(pending), describe(current));
  }
  const { value } = pendingAccess;
  const name =
    getKnownText(value) ??
    (isNamed(access) ? getOriginText(access) : describeName(getParts(value)));
  return refuse('readsEarlierWrite', describe(current), name);
}

/** Whether each operation reads the name that it writes, so that the guard sees a key that repeats. */
function readsEachKey({ events }: ITrace): boolean {
  return events.every(
    ({ reads, writes, idempotentShape }) =>
      !idempotentShape &&
      writes.every(write => reads.some(read => compareAccesses(write, read) === 'yes'))
  );
}

function getRationale(events: readonly ITraceEvent[], { kinds }: IStages): Rationale {
  return kinds.length > 1
    ? { id: 'stages', callCount: kinds.length }
    : events.some(event => event.idempotentShape)
      ? { id: 'idempotent' }
      : { id: 'independent', kind: kinds[0] };
}
