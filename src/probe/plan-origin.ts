/** Links a slow or failed run to the cell that built its deep plan. */
import { describePlanOrigin, type Symptom } from './messages';
import { DEEP_PLAN_THRESHOLD, getDepth, type IPlan, type PlanRegistry } from './plans';
import type { ICellRun, IKernelNote, IRunResult } from './types';

const STACK_OVERFLOW_PATTERN = /StackOverflowError|RecursionError/;

/**
 * Matches the nesting errors of the Connect client, protobuf and the server. A server that cannot
 * decode the request reports only the last alternative.
 */
const NESTING_LIMIT_PATTERN =
  /levels of nesting|recursion ?limit|too deep|CONNECT_INVALID_PLAN|\bDecodeError|Application error processing RPC/i;

/** `usedPlans` holds the plans that `run` read or assigned, by variable name. */
export function findPlanOrigin(
  run: ICellRun,
  usedPlans: readonly (readonly [string, IPlan])[],
  plans: PlanRegistry
): IKernelNote | null {
  const symptom = run.result && classifySymptom(run.result);
  if (!symptom || usedPlans.length === 0) {
    return null;
  }
  const [variable, plan] = usedPlans.reduce((a, b) => (getDepth(b[1]) > getDepth(a[1]) ? b : a));
  const origin = getDepth(plan) >= DEEP_PLAN_THRESHOLD ? plans.findOrigin(plan) : null;
  const isSameCell = origin?.cellId === run.cellId;
  // A slow cell that built the plan already has a `deep-plan` warning.
  if (!origin || (isSameCell && symptom === 'slow')) {
    return null;
  }
  const note = describePlanOrigin(
    symptom,
    variable,
    getDepth(plan),
    origin.projectionCount,
    isSameCell
  );
  return { ...note, cellId: origin.cellId };
}

function classifySymptom({ error, isSlow }: IRunResult): Symptom | null {
  if (STACK_OVERFLOW_PATTERN.test(error)) {
    return 'overflow';
  }
  if (NESTING_LIMIT_PATTERN.test(error)) {
    return 'nesting';
  }
  return isSlow ? 'slow' : null;
}
