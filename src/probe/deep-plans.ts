/** Attributes each new projection to a run, and creates `deep-plan` findings. */
import type { IRange } from '../core';
import {
  createDeepPlanReason,
  describeDepthIncrease,
  describeTemporaryFrames,
  describeTotalDepth
} from './messages';
import { DEEP_PLAN_THRESHOLD, getRootVariable, type PlanRegistry } from './plans';
import type { ILoopLocation } from './protocol';
import type { ICellRun, IKernelFinding } from './types';

/** A cell that adds fewer projections to a deep plan is not its cause. */
const MIN_ADDED_COUNT = 10;
/** On classic Spark, one `withColumn` over a window becomes three projections. */
const MAX_PROJECTIONS_PER_FRAME = 3;

export interface IDepthIncrease {
  /** The frame's expression. */
  readonly path: string;
  readonly addedCount: number;
  readonly depth: number;
  /** False if some of the projections may come from other runs. */
  readonly isExact: boolean;
}

/** What is known about the code that ran between two probes. */
export interface IProbeInterval {
  readonly runs: readonly ICellRun[];
  /** Those of `runs` that may add many projections. */
  readonly candidates: readonly ICellRun[];
  /** False if code other than `runs` may have run. */
  readonly isHistoryComplete: boolean;
  /** The number of frames that Spark created in the interval, or null if it is unknown. */
  readonly createdCount: number | null;
}

/**
 * Attributes the new nodes of the frames `changedPaths` to the runs of `interval`.
 *
 * A node can be new to the probe and yet old: it was in a container that was not searched, or a
 * self-join copied it. A run is therefore blamed only if Spark created enough frames meanwhile.
 */
export function attributeProjections(
  plans: PlanRegistry,
  changedPaths: readonly string[],
  interval: IProbeInterval
): Map<ICellRun, IDepthIncrease[]> {
  const { runs, candidates, createdCount } = interval;
  const pathsByRun = Map.groupBy(changedPaths, path => findBuildingRun(path, interval, plans));
  pathsByRun.get(undefined)?.forEach(path => plans.attribute(plans.byVariable.get(path)!, null));

  const increases = new Map<ICellRun, IDepthIncrease[]>();
  for (const run of runs) {
    const frames = (pathsByRun.get(run) ?? []).map(path => {
      const plan = plans.byVariable.get(path)!;
      const projectionsPerFrame = isWritten(run, path) ? MAX_PROJECTIONS_PER_FRAME : 1;
      const { addedCount } = plans.findGrownStack(plan);
      return { path, plan, addedCount, maxCount: (createdCount ?? Infinity) * projectionsPerFrame };
    });
    const [built, old] = [true, false].map(isBuilt =>
      frames.filter(({ addedCount, maxCount }) => addedCount <= maxCount === isBuilt)
    );
    old.forEach(({ plan }) => plans.attribute(plan, null));
    // Attribute the deepest plan first, so that its ancestor frames are not reported too.
    const runIncreases = built
      .sort((a, b) => b.addedCount - a.addedCount)
      .map(({ path, plan }) => {
        const { addedCount, depth } = plans.findGrownStack(plan);
        plans.attribute(plan, run.cellId);
        const isOnlyBuilder = runs.every(
          other => other === run || !(candidates.includes(other) || isWritten(other, path))
        );
        return {
          path,
          addedCount,
          depth,
          isExact: isOnlyBuilder && addedCount <= (createdCount ?? -1)
        };
      });
    increases.set(run, runIncreases);
  }
  return increases;
}

function isWritten({ outline }: ICellRun, path: string): boolean {
  return outline.writes?.has(getRootVariable(path)) ?? true;
}

function findBuildingRun(
  path: string,
  { runs, candidates, isHistoryComplete }: IProbeInterval,
  plans: PlanRegistry
): ICellRun | undefined {
  if (!isHistoryComplete) {
    return undefined;
  }
  const writers = runs.filter(run => isWritten(run, path));
  if (candidates.length <= 1) {
    // A function can change a variable that the cell does not name.
    const [candidate] = candidates;
    return writers.length === 0 || writers.includes(candidate) ? candidate : writers.at(-1);
  }
  // Several cells share one probe. An earlier one may have passed its plan on in a hidden frame.
  const builders = writers.filter(run => candidates.includes(run));
  const hiddenInputs = [...(builders[0]?.outline.reads ?? [])].filter(
    name => !plans.byVariable.has(name)
  );
  const isIndependent = candidates
    .slice(0, candidates.indexOf(builders[0]))
    .every(earlier => !hiddenInputs.some(name => isWritten(earlier, name)));
  return builders.length === 1 && isIndependent ? builders[0] : undefined;
}

export function createDeepPlanFindings(
  run: ICellRun,
  increases: readonly IDepthIncrease[],
  interval: IProbeInterval,
  loops: readonly ILoopLocation[]
): IKernelFinding[] {
  const { assigned, mayStack, suppressed, stackingCalls } = run.outline;
  if (!mayStack) {
    return [];
  }
  const call =
    stackingCalls.find(({ names }) => names.includes(loops[0]?.entry)) ?? stackingCalls[0];
  const createFinding = (
    message: string,
    range = call?.range ?? findFirstLine(run.source)
  ): IKernelFinding => ({
    rule: 'deep-plan',
    severity: 'warning',
    range,
    message,
    rewrite: null,
    reason: createDeepPlanReason(loops),
    choices: []
  });

  const deepIncreases = increases.filter(
    ({ addedCount, depth }) => depth >= DEEP_PLAN_THRESHOLD && addedCount >= MIN_ADDED_COUNT
  );
  if (deepIncreases.length > 0) {
    return deepIncreases
      .filter(({ path }) => (assigned.has(path) ? !suppressed.has(path) : !call?.isSuppressed))
      .map(({ path, addedCount, depth, isExact }) =>
        createFinding(
          isExact
            ? describeDepthIncrease(path, addedCount, depth)
            : describeTotalDepth(path, depth),
          assigned.get(path)
        )
      );
  }

  // No plan remains to be measured, so the evidence is Spark's counter and a loop in a file.
  const { createdCount, candidates, isHistoryComplete } = interval;
  const heldCount = increases.reduce((sum, { addedCount }) => sum + addedCount, 0);
  const hasTemporaryFrames =
    isHistoryComplete &&
    candidates.length === 1 &&
    candidates[0] === run &&
    (createdCount ?? 0) - heldCount >= DEEP_PLAN_THRESHOLD &&
    !!loops[0]?.path;
  return hasTemporaryFrames && !call?.isSuppressed
    ? [createFinding(describeTemporaryFrames(createdCount!))]
    : [];
}

function findFirstLine(source: string): IRange {
  const line = /\S.*/.exec(source);
  const from = line?.index ?? 0;
  return { from, to: from + (line?.[0].length ?? 0) };
}
