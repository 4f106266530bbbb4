import { getOutcome, selectStartDate } from './run';
import type { IReply, IRun, IRunError, Outcome } from './types';

/** An error this soon after the user's interrupt is its effect, whatever the exception's type. */
const INTERRUPT_WINDOW_MS = 10_000;

/** A kernel message's own timestamp, and its time on the page's clock. */
export interface ITimestamp {
  readonly date: number | null;
  readonly at: number;
}

/**
 * - `page`: this page sent the request, and receives its reply.
 * - `observed`: the server or another client sent it, so only its IOPub messages arrive.
 * - `restored`: likewise, and the messages from before this page loaded are missing.
 */
export type RequestOrigin = 'page' | 'observed' | 'restored';

/** The state of one `execute_request`, from sending until its result is known. */
export class ExecuteRequest {
  start: ITimestamp | null = null;
  reply: (IReply & { readonly at: number }) | null = null;
  /** The kernel's last IOPub message for this request. */
  idle: ITimestamp | null = null;
  /** From the IOPub channel, for a request whose reply does not arrive. */
  error: IRunError | null = null;
  /** The kernel's `busy` status has arrived, so a missing `start` means that it skipped the cell. */
  hasBusyStatus = false;
  /** The last time at which the request is known to have been running. */
  lastActiveAt: number | null = null;
  interruptedAt: number | null = null;
  hasInterruptOutput = false;
  /** The kernel has moved on to a later request, and this one's end was not observed. */
  isReplyLost = false;
  /** The kernel may have moved on to a later request while the page was closed. */
  isUnconfirmed = false;

  constructor(
    readonly cellId: string,
    readonly sourceHash: string,
    readonly sentAt: number,
    readonly sequenceNumber: number,
    readonly origin: RequestOrigin
  ) {}

  get queueMs(): number | null {
    return this.start && this.start.at - this.sentAt;
  }

  /** True without a `start` if the request began while the page was closed. */
  get isRunning(): boolean {
    return this.start !== null || this.lastActiveAt !== null;
  }

  /** `reply` and `start` arrive on different channels, in either order. */
  getResult(): IRun | 'skipped' | 'pending' {
    const { reply, start, idle } = this;
    if (!reply) {
      return idle && (this.origin !== 'page' || this.isReplyLost)
        ? this.getResultWithoutReply(idle)
        : 'pending';
    }
    // xeus skips a queued cell with a bare error reply, and sends no status for it.
    const isBareError = reply.error?.name === '' && reply.startDate === null && !start;
    if (reply.status === 'aborted' || isBareError) {
      return 'skipped';
    }
    if (!start && !idle) {
      return 'pending';
    }
    // Some kernels report a skipped cell as an error with no start time.
    if (!start && reply.startDate === null && reply.status === 'error') {
      return 'skipped';
    }
    const startDate = selectStartDate(reply.startDate, start?.date ?? null);
    return this.createEndedRun(startDate, { date: reply.endDate, at: reply.at }, reply.error);
  }

  /** Returns the result when the kernel exits at `exitAt`, or at an unknown time if that is null. */
  getKilledResult(exitAt: number | null): IRun | 'skipped' {
    if (!this.isRunning) {
      return 'skipped';
    }
    return {
      ...this.createPartialRun('killed', exitAt ?? this.lastActiveAt),
      isLowerBound: exitAt === null
    };
  }

  getLostResult(): IRun {
    return this.createPartialRun('unknown', this.lastActiveAt);
  }

  private getResultWithoutReply(idle: ITimestamp): IRun | 'skipped' {
    return !this.isRunning && this.hasBusyStatus
      ? 'skipped'
      : this.createEndedRun(this.start?.date ?? null, idle, this.error);
  }

  private createEndedRun(startDate: number | null, end: ITimestamp, error: IRunError | null): IRun {
    const { start, interruptedAt } = this;
    const durationMs =
      startDate !== null && end.date !== null ? end.date - startDate : start && end.at - start.at;
    const isInterrupted =
      this.hasInterruptOutput ||
      (error && interruptedAt !== null && end.at - interruptedAt < INTERRUPT_WINDOW_MS);
    return {
      ...this.createPartialRun(isInterrupted ? 'interrupted' : getOutcome(error), null),
      startDate,
      durationMs: durationMs && Math.max(0, durationMs),
      isLowerBound: false,
      errorName: error?.name ?? null
    };
  }

  private createPartialRun(outcome: Outcome, endAt: number | null): IRun {
    const { start } = this;
    return {
      outcome,
      sourceHash: this.sourceHash,
      startDate: start?.date ?? null,
      durationMs: start && endAt !== null ? Math.max(0, Math.round(endAt - start.at)) : null,
      isLowerBound: true,
      queueMs: this.queueMs,
      errorName: null,
      isFromMetadata: false,
      baselineMs: null
    };
  }
}
