/** The stored form of a notebook's runs. A time in it is the browser's, in ms since the epoch. */
import { hashSource } from './hash';
import { OUTCOMES, type IRun } from './types';

export interface IStoredCell {
  /** Newest first. */
  readonly runs: readonly IRun[];
  readonly isCurrent: boolean;
  readonly hasKernelEnded: boolean;
}

/** A request that was queued or running when the page last saved. */
interface IStoredRequest {
  readonly id: string;
  readonly cellId: string;
  readonly sourceHash: string;
  readonly sentTime: number;
  readonly startTime: number | null;
  /** By the kernel's clock. */
  readonly startDate: number | null;
  readonly lastActiveTime: number | null;
}

export interface IStoredRuns {
  readonly cells: Readonly<Record<string, IStoredCell>>;
  /** In the order sent. */
  readonly requests: readonly IStoredRequest[];
}

/** Storage is shared with other scripts and releases, so a value is validated before use. */
export function isStoredRuns(value: unknown): value is IStoredRuns {
  const { cells, requests } = (value ?? {}) as Partial<IStoredRuns>;
  return (
    typeof cells === 'object' &&
    cells !== null &&
    Object.values(cells).every(cell => Array.isArray(cell?.runs) && cell.runs.every(isRun)) &&
    Array.isArray(requests) &&
    requests.every(isRequest)
  );
}

function isRun(run: IRun | null): boolean {
  return (
    !!run &&
    OUTCOMES.includes(run.outcome) &&
    typeof run.sourceHash === 'string' &&
    [run.startDate, run.durationMs, run.queueMs, run.baselineMs].every(isTimeOrNull)
  );
}

function isRequest(request: IStoredRequest | null): boolean {
  return (
    !!request &&
    [request.id, request.cellId, request.sourceHash].every(text => typeof text === 'string') &&
    [request.sentTime, request.startTime, request.startDate, request.lastActiveTime].every(
      isTimeOrNull
    )
  );
}

function isTimeOrNull(value: unknown): boolean {
  return value === null || (typeof value === 'number' && !Number.isNaN(new Date(value).getTime()));
}

/**
 * Rekeys `stored` by the cell ids of `sourcesById`, and drops the cells that no longer exist. A file
 * older than nbformat 4.5 gets new ids at each opening, so the remaining cells are matched by hash.
 */
export function matchStoredCells(
  stored: IStoredRuns,
  sourcesById: ReadonlyMap<string, string>
): IStoredRuns {
  const storedCells = new Map(Object.entries(stored.cells));
  const orphans = Map.groupBy(
    [...storedCells.keys()].filter(id => !sourcesById.has(id)),
    id =>
      (stored.requests.findLast(({ cellId }) => cellId === id) ?? storedCells.get(id)!.runs[0])
        ?.sourceHash
  );
  const candidates = Map.groupBy(
    orphans.size > 0 ? [...sourcesById.keys()].filter(id => !storedCells.has(id)) : [],
    id => hashSource(sourcesById.get(id)!)
  );
  const newIds = new Map([...sourcesById.keys()].map(id => [id, id]));
  for (const [hash, [id, ...duplicates]] of candidates) {
    if (duplicates.length === 0 && orphans.get(hash)?.length === 1) {
      newIds.set(orphans.get(hash)![0], id);
    }
  }
  return {
    cells: Object.fromEntries(
      [...storedCells].filter(([id]) => newIds.has(id)).map(([id, cell]) => [newIds.get(id), cell])
    ),
    requests: stored.requests
      .filter(({ cellId }) => newIds.has(cellId))
      .map(request => ({ ...request, cellId: newIds.get(request.cellId)! }))
  };
}
