import { hashSource } from './hash';
import type { ExecuteRequest } from './request';
import type { IStoredCell } from './stored-runs';
import type { BadgeState, StateCause, ICellTiming, IRun } from './types';

const MAX_RUN_COUNT = 5;

/** One cell's pending requests and finished runs, from which its state is derived. */
export class CellHistory {
  /** Oldest first. There are several when a running cell is run again. */
  requests: ExecuteRequest[] = [];
  /** Newest first. */
  runs: readonly IRun[] = [];
  /** Whether the newest run produced the cell's current output. */
  private isCurrent = false;
  private hasKernelEnded = false;
  private hashed = { source: '', hash: hashSource('') };

  add(run: IRun): void {
    this.runs = [run, ...this.runs].slice(0, MAX_RUN_COUNT);
    this.isCurrent = true;
    this.hasKernelEnded = false;
  }

  /** Changes fields of the newest run, for facts that are known only after its reply. */
  amendLatest(fields: Partial<IRun>): void {
    this.runs = this.runs.map((run, index) => (index === 0 ? { ...run, ...fields } : run));
  }

  clear(): void {
    this.isCurrent = false;
    this.requests = this.requests.filter(request => !request.isReplyLost);
  }

  markKernelEnded(): void {
    this.hasKernelEnded = true;
  }

  /** A request whose reply is lost is stored as a finished run. */
  serialize(): IStoredCell {
    const lostRun = this.requests.findLast(request => request.isReplyLost)?.getLostResult();
    return {
      runs: (lostRun ? [lostRun, ...this.runs] : this.runs)
        .filter(run => !run.isFromMetadata)
        .slice(0, MAX_RUN_COUNT),
      isCurrent: !!lostRun || (this.isCurrent && !this.runs[0].isFromMetadata),
      hasKernelEnded: this.hasKernelEnded
    };
  }

  restore({ runs, isCurrent, hasKernelEnded }: IStoredCell): void {
    this.runs = runs.slice(0, MAX_RUN_COUNT);
    this.isCurrent = isCurrent && runs.length > 0;
    this.hasKernelEnded = hasKernelEnded;
  }

  getTiming(source: string, isOnline: boolean): ICellTiming | null {
    const pending = this.requests.filter(request => !request.isReplyLost);
    const running = pending.findLast(request => request.isRunning);
    if (running) {
      const cause = running.isUnconfirmed ? 'unconfirmed' : null;
      return {
        ...this.createPendingTiming('running', isOnline ? cause : 'offline'),
        runningSinceAt: isOnline ? (running.start?.at ?? null) : null,
        startDate: running.start?.date ?? null,
        queueMs: running.queueMs
      };
    }
    if (pending.length > 0) {
      return this.createPendingTiming('queued', isOnline ? null : 'offline');
    }
    if (this.requests.length > 0) {
      return this.createFinishedTiming(
        [this.requests.at(-1)!.getLostResult(), ...this.runs],
        source
      );
    }
    return this.isCurrent ? this.createFinishedTiming(this.runs, source) : null;
  }

  private createPendingTiming(state: BadgeState, cause: StateCause | null): ICellTiming {
    return {
      state,
      cause,
      durationMs: null,
      runningSinceAt: null,
      startDate: null,
      queueMs: null,
      run: null,
      previousRuns: this.runs,
      beforeRewriteMs: null
    };
  }

  private createFinishedTiming(
    [run, ...previousRuns]: readonly IRun[],
    source: string
  ): ICellTiming {
    const [state, cause] = this.getState(run, source);
    return {
      state,
      cause,
      durationMs: run.durationMs,
      runningSinceAt: null,
      startDate: run.startDate,
      queueMs: run.queueMs,
      run,
      previousRuns,
      beforeRewriteMs: state === 'done' ? run.baselineMs : null
    };
  }

  private getState(run: IRun, source: string): [BadgeState, StateCause | null] {
    if (source !== this.hashed.source) {
      this.hashed = { source, hash: hashSource(source) };
    }
    if (this.hashed.hash !== run.sourceHash) {
      return ['stale', 'edited'];
    }
    if (run.isFromMetadata) {
      return ['stale', 'recorded'];
    }
    if (run.outcome === 'unknown') {
      return ['stale', 'missed'];
    }
    if (run.outcome === 'killed') {
      return ['interrupted', 'killed'];
    }
    return this.hasKernelEnded ? ['stale', 'restarted'] : [run.outcome, null];
  }
}
