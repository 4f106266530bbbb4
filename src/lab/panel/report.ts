import type { INotebookModel } from '@jupyterlab/notebook';

import type { ICellTiming } from '../../timing';
import type { INotebookTimings } from '../badges/tokens';
import type { ICellFinding, IDocumentFindings } from '../findings';

const MAX_FIRST_LINE_LENGTH = 200;

/** A code cell's row in the panel and the CSV file. */
export interface ICellReport {
  readonly id: string;
  /** The 1-based position among all cells, as on the command line. */
  readonly number: number;
  readonly firstLine: string;
  readonly timing: ICellTiming | null;
  readonly findings: readonly ICellFinding[];
}

export interface IRankedCell extends ICellReport {
  readonly timing: ICellTiming;
  readonly durationMs: number;
  /** The fraction of the total duration, from 0 to 1. */
  readonly share: number;
}

export function createCellReports(
  notebook: INotebookModel,
  timings: INotebookTimings,
  findings: IDocumentFindings | undefined
): ICellReport[] {
  return [...notebook.cells].flatMap(({ id, type, sharedModel }, index) =>
    type === 'code'
      ? {
          id,
          number: index + 1,
          firstLine: getFirstLine(sharedModel.getSource()),
          timing: timings.get(id),
          findings: findings?.get(id) ?? []
        }
      : []
  );
}

/** Returns the running cells, and then those whose duration is known, slowest first. */
export function rankCells(
  cells: readonly ICellReport[],
  now: number
): {
  ranked: IRankedCell[];
  totalMs: number;
} {
  const timed = cells.flatMap(({ timing, ...cell }) => {
    if (timing?.state === 'running') {
      return { ...cell, timing, durationMs: now - (timing.runningSinceAt ?? now) };
    }
    return typeof timing?.durationMs === 'number'
      ? { ...cell, timing, durationMs: timing.durationMs }
      : [];
  });
  const totalMs = timed.reduce((sum, cell) => sum + cell.durationMs, 0);
  const ranked = timed
    .map(cell => ({ ...cell, share: totalMs && cell.durationMs / totalMs }))
    .sort((a, b) => Number(isRunning(b)) - Number(isRunning(a)) || b.durationMs - a.durationMs);
  return { ranked, totalMs };
}

export function isRunning({ timing }: ICellReport): boolean {
  return timing?.state === 'running';
}

function getFirstLine(source: string): string {
  const [line] = source.trimStart().split(/[\r\n]/, 1);
  // Truncate by code point, to avoid splitting a surrogate pair.
  return [...line.slice(0, 2 * MAX_FIRST_LINE_LENGTH)]
    .slice(0, MAX_FIRST_LINE_LENGTH)
    .join('')
    .trimEnd();
}
