import { hashSource } from './hash';
import { getOutcome, parseDate, selectStartDate } from './run';
import type { IRun, IRunError } from './types';

/**
 * Reads a run from the `execution` metadata that JupyterLab's `recordTiming` and nbclient write.
 * The metadata has no status, so `error` comes from the cell's outputs.
 */
export function readRecordedRun(
  execution: unknown,
  source: string,
  error: IRunError | null
): IRun | null {
  const timestamps = (execution ?? {}) as Record<string, unknown>;
  // A cell skipped after a failure has every timestamp except this one.
  const inputDate = parseDate(timestamps['iopub.execute_input']);
  const endDate = parseDate(timestamps['shell.execute_reply']);
  if (inputDate === null || endDate === null) {
    return null;
  }
  const startDate = selectStartDate(
    parseDate(timestamps['shell.execute_reply.started']),
    inputDate
  )!;
  if (endDate < startDate) {
    return null;
  }
  return {
    outcome: getOutcome(error),
    sourceHash: hashSource(source),
    startDate,
    durationMs: endDate - startDate,
    isLowerBound: false,
    queueMs: null,
    errorName: error?.name ?? null,
    isFromMetadata: true,
    baselineMs: null
  };
}
