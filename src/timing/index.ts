/** Derives each cell's state and duration from kernel messages. No DOM, clock or analysis. */
export * from './types';
export { formatDuration, formatElapsed } from './format';
export { computeSpeedup, RunComparator, type IVariableUsage } from './run-comparator';
export { isStoredRuns, matchStoredCells, type IStoredRuns } from './stored-runs';
export { readRecordedRun } from './metadata';
export { parseDate } from './run';
export { RunLog } from './run-log';
