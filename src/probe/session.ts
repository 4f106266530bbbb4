import type { ICellOutline } from '../core';
import { findPlanOrigin } from './plan-origin';
import { attributeProjections, createDeepPlanFindings, type IDepthIncrease } from './deep-plans';
import { describeDepthChange } from './messages';
import { DEEP_PLAN_THRESHOLD, getRootVariable, PlanRegistry, type IPlan } from './plans';
import type { IProbeReport, IProbeRequest } from './protocol';
import { ProbeScheduler } from './scheduler';
import type { ICellRun, IKernelNote, IProbeResult } from './types';
import { UnknownColumnDetector } from './unknown-columns';

/** Whether more cells are queued behind a probe. */
export type ProbePosition = 'between' | 'last';

/** A request, and the number of runs that precede it in the kernel's queue. */
export interface IProbe {
  readonly request: IProbeRequest;
  readonly runCount: number;
}

/**
 * The probe state of one kernel process. The kernel executes requests in order, so a report covers
 * exactly the runs that were sent before its probe.
 */
export class ProbeSession {
  private readonly _plans = new PlanRegistry();
  private readonly _scheduler = new ProbeScheduler();
  private readonly _unknownColumns = new UnknownColumnDetector();
  private readonly _lastIncreases = new Map<string, { source: string; increase: IDepthIncrease }>();
  private readonly _candidates = new WeakSet<ICellRun>();
  private _unprobedRuns: ICellRun[] = [];
  private _runCount = 0;
  private _pendingProbes: IProbe[] = [];
  private _executionCount: number | null = null;
  /** The previous report's count of frames. */
  private _createdCount: number | null = null;
  /** Whether only `_unprobedRuns` have run since the previous report, or since the kernel started. */
  private _isHistoryComplete = false;

  /** Call with each reply's `executionCount`. A gap means that another client has run code. */
  recordExecutionCount(executionCount: number): void {
    if (executionCount === 1 && this._executionCount === null && this._createdCount === null) {
      this._isHistoryComplete = true;
      this._createdCount = 0;
    }
    this._isHistoryComplete &&= executionCount <= (this._executionCount ?? executionCount) + 1;
    this._executionCount = executionCount;
  }

  /** Call when the kernel runs other code than a cell, such as a console's or a widget's. */
  recordExternalCode(): void {
    this._isHistoryComplete = false;
    this._executionCount = null;
    this._scheduler.recordExternalCode();
  }

  /** Call for each cell above the first that is run, since it may have run before a reload. */
  recordPrecedingCell(source: string, outline: ICellOutline): void {
    this._scheduler.recordCell(source, outline);
  }

  /** Returns which cell built each projection, for `restoreOrigins` after a reload. */
  serializeOrigins(): Record<string, string> {
    return this._plans.serialize();
  }

  restoreOrigins(nodesByCell: Readonly<Record<string, string>>): void {
    this._plans.restore(nodesByCell);
  }

  needsProbeBefore(source: string, outline: ICellOutline): boolean {
    return this._scheduler.needsProbeBefore(source, outline);
  }

  addRun(run: ICellRun): void {
    if (this._scheduler.isCandidate(run.source, run.outline)) {
      this._candidates.add(run);
    }
    this._unprobedRuns.push(run);
    this._runCount++;
    this._scheduler.recordRun(run);
  }

  /**
   * Returns a probe for the runs that no pending probe covers. If there are none, it returns null
   * after the last cell, and otherwise a probe of the state before the next cell.
   */
  createProbe(position: ProbePosition, hasLastCellFailed = false): IProbe | null {
    const lastPending = this._pendingProbes.at(-1);
    const runs = this._unprobedRuns.slice(lastPending ? this._countCoveredRuns(lastPending) : 0);
    if (runs.length === 0 && position === 'last') {
      return null;
    }
    const outlines = runs.map(run => run.outline);
    const names = collectColumnNames(runs);
    const variables = new Set([
      ...names.keys(),
      ...outlines.flatMap(({ writes, assigned }) => [...(writes ?? assigned.keys())])
    ]);
    const knownContainers = [...this._plans.byVariable.keys()]
      .map(getRootVariable)
      .filter(name => !this._plans.byVariable.has(name));
    const request: IProbeRequest = {
      variables: [...variables],
      containers: [
        ...new Set([
          ...variables,
          ...outlines.flatMap(({ reads }) => [...reads]),
          ...(position === 'last' ? knownContainers : [])
        ])
      ],
      calledNames: [...new Set(runs.flatMap(listCalledNames))],
      hasLastCellFailed,
      // To minimize the delay, a probe between queued cells describes only their variables.
      includeAll: position === 'last' || !lastPending || outlines.some(({ writes }) => !writes),
      knownKeys: Object.fromEntries(
        [...this._plans.byVariable].map(([path, { key }]) => [path, key])
      ),
      columnLookup: Object.fromEntries(names)
    };
    const probe = { request, runCount: this._runCount };
    this._pendingProbes.push(probe);
    this._scheduler.recordProbe();
    return probe;
  }

  /** Call if `probe` returned no report. The next probe then covers its runs. */
  cancelProbe(probe: IProbe): void {
    this._pendingProbes = this._pendingProbes.filter(pending => pending !== probe);
    this._scheduler.recordExternalCode();
  }

  processReport(probe: IProbe, report: IProbeReport): IProbeResult[] {
    this._pendingProbes = this._pendingProbes.slice(this._pendingProbes.indexOf(probe) + 1);
    const runs = this._unprobedRuns
      .splice(0, this._countCoveredRuns(probe))
      .filter(run => run.result);
    this._scheduler.addSparkVariables(report.variables.map(getRootVariable));

    const candidates = runs.filter(run => this._candidates.has(run));
    const createdCount = (report.createdCount ?? NaN) - (this._createdCount ?? NaN);
    const interval = {
      runs,
      candidates: candidates.length > 0 ? candidates : runs.filter(run => run.outline.mayStack),
      isHistoryComplete: this._isHistoryComplete,
      createdCount: createdCount >= 0 ? createdCount : null
    };
    const previousPlans = this._plans.byVariable;
    this._plans.update(report, probe.request.containers);
    const increases = attributeProjections(this._plans, Object.keys(report.frames), interval);
    this._isHistoryComplete = true;
    this._createdCount = report.createdCount;

    const assignments = indexAssignments(runs);
    return runs.map((run, index) => {
      const isUnassignedBeforeRun = (name: string): boolean =>
        index <= (assignments.get(name)?.first ?? index);
      const isUnassignedAfterRun = (name: string): boolean =>
        index >= (assignments.get(name)?.last ?? index);
      const { reads, assigned } = run.outline;
      const usedPlans = [
        ...selectPlans([...reads].filter(isUnassignedBeforeRun), previousPlans, run.source),
        ...selectPlans(
          [...reads, ...assigned.keys()].filter(isUnassignedAfterRun),
          this._plans.byVariable,
          run.source
        )
      ];
      const calledNames = listCalledNames(run);
      const loops = report.loops.filter(({ entry }) => calledNames.includes(entry));
      const deepPlans = createDeepPlanFindings(run, increases.get(run)!, interval, loops);
      return {
        run,
        findings: [...deepPlans, ...this._unknownColumns.detect(run, report, isUnassignedAfterRun)],
        loop: (deepPlans.length > 0 && loops[0]) || null,
        planOrigin: findPlanOrigin(run, usedPlans, this._plans),
        depthChange: this._getDepthChange(run, increases.get(run)!)
      };
    });
  }

  /** Returns how many of `_unprobedRuns` precede `probe`. */
  private _countCoveredRuns({ runCount }: IProbe): number {
    return Math.max(0, this._unprobedRuns.length - (this._runCount - runCount));
  }

  /** Compares `run` with the cell's previous run, if the source has changed in between. */
  private _getDepthChange(run: ICellRun, increases: readonly IDepthIncrease[]): IKernelNote | null {
    if (run.result?.outcome !== 'done') {
      return null;
    }
    const { cellId, source } = run;
    const last = this._lastIncreases.get(cellId);
    this._lastIncreases.delete(cellId);
    if (increases[0]?.isExact) {
      this._lastIncreases.set(cellId, { source, increase: increases[0] });
    }
    const current = increases[0];
    if (
      !last ||
      last.source === source ||
      !current?.isExact ||
      current.path !== last.increase.path
    ) {
      return null;
    }
    const previousCount = last.increase.addedCount;
    return current.addedCount < previousCount &&
      (run.isRewrite || previousCount >= DEEP_PLAN_THRESHOLD)
      ? {
          ...describeDepthChange(current.path, previousCount, current.addedCount, current.depth),
          cellId
        }
      : null;
  }
}

function listCalledNames({ outline }: ICellRun): string[] {
  return outline.stackingCalls.flatMap(call => call.names);
}

function collectColumnNames(runs: readonly ICellRun[]): Map<string, string[]> {
  const names = new Map<string, string[]>();
  for (const { name, witnesses } of runs.flatMap(run => run.outline.nameArguments)) {
    for (const { variable } of witnesses) {
      names.set(variable, [...(names.get(variable) ?? []), name]);
    }
  }
  return names;
}

/** Returns the indices of the first and the last run that assign each variable. */
function indexAssignments(runs: readonly ICellRun[]): Map<string, { first: number; last: number }> {
  const assignments = new Map<string, { first: number; last: number }>();
  runs.forEach((run, last) => {
    for (const name of run.outline.assigned.keys()) {
      assignments.set(name, { first: assignments.get(name)?.first ?? last, last });
    }
  });
  return assignments;
}

/** Returns the frames in the variables `names`. Of a container, those that `source` names, if any. */
function selectPlans(
  names: readonly string[],
  plans: ReadonlyMap<string, IPlan>,
  source: string
): [string, IPlan][] {
  const framesByVariable = Map.groupBy(plans, ([path]) => getRootVariable(path));
  const text = source.replaceAll("'", '"');
  return names.flatMap(name => {
    const frames = framesByVariable.get(name) ?? [];
    const namedFrames = frames.filter(([path]) => text.includes(path));
    return namedFrames.length > 0 ? namedFrames : frames;
  });
}
