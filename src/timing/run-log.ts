import { CellHistory } from './cell-history';
import { hashSource } from './hash';
import { KernelClock } from './kernel-clock';
import { ExecuteRequest, type RequestOrigin } from './request';
import { isInterruptOutput } from './run';
import type { IStoredRuns } from './stored-runs';
import type { ICellTiming, IReply, IRun, IRunError } from './types';

/** After a longer absence than a reload, the kernel may be running any of the restored requests. */
const MAX_RELOAD_MS = 30_000;

export interface IRunListener {
  onChanged(cellId: string): void;
  onFinished(requestId: string, run: IRun): void;
}

/**
 * One notebook's runs, built from its kernel messages.
 *
 * State is keyed by cell id, because moving a cell replaces its widget and its model.
 */
export class RunLog {
  private cells = new Map<string, CellHistory>();
  /** By message id, in the order sent. */
  private pendingRequests = new Map<string, ExecuteRequest>();
  /** Requests whose reply appears lost. Kept in case the kernel replies out of order. */
  private lostRequests = new Map<string, ExecuteRequest>();
  private barrier: { id: string; sequenceNumber: number } | null = null;
  /** Its output may still arrive, because the reply is on another channel. */
  private lastFinished: { id: string; cellId: string } | null = null;
  private sentCount = 0;
  private clock = new KernelClock();
  private isOnline = true;

  constructor(private listener: IRunListener) {}

  get isBusy(): boolean {
    return this.pendingRequests.size > 0;
  }

  /** Returns the timing of a cell whose current text is `source`. */
  getTiming(cellId: string, source: string): ICellTiming | null {
    return this.cells.get(cellId)?.getTiming(source, this.isOnline) ?? null;
  }

  hasRequest(id: string): boolean {
    return !!this.findRequest(id) || this.lastFinished?.id === id;
  }

  recordRequest(
    id: string,
    cellId: string,
    source: string,
    now: number,
    origin: RequestOrigin = 'page'
  ): void {
    this.addRequest(
      id,
      new ExecuteRequest(cellId, hashSource(source), now, this.sentCount++, origin)
    );
  }

  /** Replaces the placeholder `id` of a server-side request, once its message id is known. */
  renameRequest(id: string, messageId: string): void {
    this.pendingRequests = new Map(
      [...this.pendingRequests].map(([key, request]) => [key === id ? messageId : key, request])
    );
  }

  /** Removes a request that never reached the kernel. */
  cancelRequest(id: string): void {
    const request = this.findRequest(id);
    if (request) {
      this.finishRequest(id, request, 'skipped');
    }
  }

  recordBusy(id: string): void {
    const request = this.findRequest(id);
    if (request) {
      request.hasBusyStatus = true;
      this.markRestoredLostBefore(request);
    }
  }

  recordStart(id: string, date: number | null, now: number): void {
    const request = this.findRequest(id);
    if (!request) {
      return;
    }
    const at = Math.max(request.sentAt, this.clock.estimateSendTime(date, now));
    request.start = { date, at };
    request.lastActiveAt = at;
    if (request.isReplyLost && this.lostRequests.delete(id)) {
      request.isReplyLost = false;
      this.pendingRequests.set(id, request);
    }
    this.listener.onChanged(request.cellId);
    this.finishIfComplete(id, request);
  }

  recordReply(id: string, reply: IReply, now: number): void {
    const request = this.findRequest(id);
    if (request) {
      request.reply = { ...reply, at: now };
      this.markLostBefore(request.sequenceNumber);
      this.finishIfComplete(id, request);
    }
  }

  /** Records any output of the request `id`. `streamText` is set for a `stream` message. */
  recordOutput(id: string, now: number, streamText = ''): void {
    const isInterrupted = isInterruptOutput(streamText);
    const request = this.findRequest(id);
    if (request) {
      request.hasInterruptOutput ||= isInterrupted;
      if (request.origin === 'restored' && (request.isUnconfirmed || !request.isRunning)) {
        request.isUnconfirmed = false;
        this.markRestoredLostBefore(request);
        this.listener.onChanged(request.cellId);
      }
      request.lastActiveAt = request.isReplyLost ? request.lastActiveAt : now;
    } else if (isInterrupted && this.lastFinished?.id === id) {
      this.amendLatestRun(this.lastFinished.cellId, { outcome: 'interrupted', baselineMs: null });
    }
  }

  recordError(id: string, error: IRunError, now: number): void {
    const request = this.findRequest(id);
    if (request) {
      request.error = error;
      this.recordOutput(id, now);
    }
  }

  recordIdle(id: string, date: number | null, now: number): void {
    const request = this.findRequest(id);
    if (request) {
      request.idle = { date, at: now };
      this.markRestoredLostBefore(request);
      this.finishIfComplete(id, request);
    }
  }

  /** Call when the user interrupts the kernel. */
  recordInterrupt(now: number): void {
    this.listRunningRequests().forEach(request => (request.interruptedAt = now));
  }

  /**
   * Records a request that is queued behind the cells, such as `kernel_info_request` after a
   * reconnect. Its reply proves that they have finished, even if their replies were lost.
   */
  recordBarrierRequest(id: string): void {
    // During kernel startup this request overtakes queued cells, and none is running.
    if (this.pendingRequests.values().some(({ start, origin }) => start || origin === 'restored')) {
      this.barrier = { id, sequenceNumber: this.sentCount };
    }
  }

  recordBarrierReply(id: string): void {
    if (this.barrier?.id === id) {
      this.markLostBefore(this.barrier.sequenceNumber);
    }
  }

  setOnline(isOnline: boolean, now: number): void {
    this.updateLastActiveTimes(now);
    this.isOnline = isOnline;
    this.pendingRequests.forEach(request => this.listener.onChanged(request.cellId));
  }

  /**
   * Call when the kernel process has exited at `exitAt`. Pass null for an exit that was not observed:
   * this page's queued requests are then destined for the next process.
   */
  recordKernelExit(exitAt: number | null): void {
    this.cells.forEach((history, cellId) => {
      history.markKernelEnded();
      this.listener.onChanged(cellId);
    });
    for (const [id, request] of this.pendingRequests) {
      if (exitAt === null && request.origin === 'restored') {
        // It may have finished before the exit.
        this.markLost(id, request);
      } else if (request.start || exitAt !== null) {
        this.finishRequest(id, request, request.getKilledResult(this.isOnline ? exitAt : null));
      }
    }
    this.lostRequests.clear();
    this.clock = new KernelClock();
  }

  /**
   * Adds a run from the notebook's metadata, unless a newer run exists or is pending. A copied cell
   * has the metadata of its original, so a run that another cell has is ignored.
   */
  importRun(cellId: string, run: IRun): void {
    const history = this.getHistory(cellId);
    const latestDate = history.runs[0]?.startDate ?? -Infinity;
    const isCopy = this.cells
      .values()
      .some(({ runs }) =>
        runs.some(other => other.startDate === run.startDate && other.durationMs === run.durationMs)
      );
    if (!isCopy && history.requests.length === 0 && (run.startDate ?? 0) > latestDate) {
      history.add(run);
      this.listener.onChanged(cellId);
    }
  }

  /** Clears the cell's current timing. Call when its output is cleared. */
  clearCell(cellId: string): void {
    this.cells.get(cellId)?.clear();
    this.listener.onChanged(cellId);
  }

  /** Removes every finished run. Pending requests are still timed. */
  clearAll(): void {
    for (const [cellId, history] of this.cells) {
      history.runs = [];
      this.clearCell(cellId);
    }
  }

  amendLatestRun(cellId: string, fields: Partial<IRun>): void {
    this.getHistory(cellId).amendLatest(fields);
    this.listener.onChanged(cellId);
  }

  /** Returns `cellIds` and the pending requests. `pageEpoch` is the time at which `now` was 0. */
  serialize(cellIds: Iterable<string>, now: number, pageEpoch: number): IStoredRuns {
    this.updateLastActiveTimes(now);
    const toTime = (at: number | null): number | null =>
      at === null ? null : Math.round(pageEpoch + at);
    return {
      cells: Object.fromEntries([...cellIds].map(id => [id, this.getHistory(id).serialize()])),
      // A server-side request has no message id until it starts.
      requests: [...this.pendingRequests]
        .filter(([, { origin, start }]) => origin !== 'observed' || start)
        .map(([id, request]) => ({
          id,
          cellId: request.cellId,
          sourceHash: request.sourceHash,
          sentTime: toTime(request.sentAt)!,
          startTime: toTime(request.start?.at ?? null),
          startDate: request.start?.date ?? null,
          lastActiveTime: toTime(request.lastActiveAt)
        }))
    };
  }

  /** The inverse of `serialize`. Call before any request is recorded. */
  restore({ cells, requests }: IStoredRuns, now: number, pageEpoch: number): void {
    for (const [cellId, cell] of Object.entries(cells)) {
      this.getHistory(cellId).restore(cell);
      this.listener.onChanged(cellId);
    }
    for (const {
      id,
      cellId,
      sourceHash,
      sentTime,
      startTime,
      startDate,
      lastActiveTime
    } of requests) {
      const request = new ExecuteRequest(
        cellId,
        sourceHash,
        sentTime - pageEpoch,
        this.sentCount++,
        'restored'
      );
      request.start = startTime === null ? null : { date: startDate, at: startTime - pageEpoch };
      request.lastActiveAt = lastActiveTime === null ? null : lastActiveTime - pageEpoch;
      request.isUnconfirmed =
        requests.length > 1 && now - (request.lastActiveAt ?? now) > MAX_RELOAD_MS;
      this.addRequest(id, request);
    }
  }

  private addRequest(id: string, request: ExecuteRequest): void {
    const history = this.getHistory(request.cellId);
    history.clear();
    history.requests.push(request);
    this.pendingRequests.set(id, request);
    this.listener.onChanged(request.cellId);
  }

  private listRunningRequests(): ExecuteRequest[] {
    return [...this.pendingRequests.values()].filter(request => request.isRunning);
  }

  /** While a barrier is pending, a request may have ended unobserved, so only output counts. */
  private updateLastActiveTimes(now: number): void {
    if (this.isOnline) {
      this.listRunningRequests()
        .filter(({ sequenceNumber }) => sequenceNumber >= (this.barrier?.sequenceNumber ?? 0))
        .filter(({ origin, hasBusyStatus }) => origin !== 'restored' || hasBusyStatus)
        .forEach(request => (request.lastActiveAt = now));
    }
  }

  private findRequest(id: string): ExecuteRequest | undefined {
    return this.pendingRequests.get(id) ?? this.lostRequests.get(id);
  }

  private getHistory(cellId: string): CellHistory {
    const history = this.cells.get(cellId) ?? new CellHistory();
    this.cells.set(cellId, history);
    return history;
  }

  private finishIfComplete(id: string, request: ExecuteRequest): void {
    const result = request.getResult();
    if (result !== 'pending') {
      this.finishRequest(id, request, result);
    }
  }

  private finishRequest(id: string, request: ExecuteRequest, result: IRun | 'skipped'): void {
    const history = this.getHistory(request.cellId);
    this.pendingRequests.delete(id);
    this.lostRequests.delete(id);
    history.requests = history.requests.filter(
      candidate => candidate !== request && !candidate.isReplyLost
    );
    if (result !== 'skipped') {
      history.add(result);
      this.lastFinished = { id, cellId: request.cellId };
      this.listener.onFinished(id, result);
    }
    this.listener.onChanged(request.cellId);
  }

  /** Replies arrive in request order, so those pending before `sequenceNumber` were lost. */
  private markLostBefore(sequenceNumber: number): void {
    for (const [id, request] of this.pendingRequests) {
      if (request.sequenceNumber >= sequenceNumber) {
        break;
      }
      // A server-side request may still be in the server's queue.
      if (!request.reply && (request.origin !== 'observed' || request.start)) {
        this.markLost(id, request);
      }
    }
  }

  /** The kernel is executing `current`, so the restored requests before it have ended. */
  private markRestoredLostBefore(current: ExecuteRequest): void {
    for (const [id, request] of this.pendingRequests) {
      if (request.origin !== 'restored' || request.sequenceNumber >= current.sequenceNumber) {
        break;
      }
      this.markLost(id, request);
    }
  }

  private markLost(id: string, request: ExecuteRequest): void {
    request.isReplyLost = true;
    this.pendingRequests.delete(id);
    this.lostRequests.set(id, request);
    this.listener.onChanged(request.cellId);
    this.finishIfComplete(id, request);
  }
}
