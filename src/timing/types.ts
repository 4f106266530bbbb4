/**
 * Timing types. Values from the two clocks are not comparable: a `…Date` is kernel time in ms since
 * the epoch, and an `…At` is the page's monotonic time.
 */

export interface IRunError {
  readonly name: string;
  readonly text: string;
}

/**
 * - `killed`: the kernel restarted, died or was shut down before it replied.
 * - `unknown`: the run ended while the page was closed or disconnected.
 */
export const OUTCOMES = ['done', 'failed', 'interrupted', 'killed', 'unknown'] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** A finished run of a cell. It holds no text of the cell or its errors, so it can be stored. */
export interface IRun {
  readonly outcome: Outcome;
  /** The hash of the cell's text when it was sent. */
  readonly sourceHash: string;
  readonly startDate: number | null;
  readonly durationMs: number | null;
  /** True if the run's end was not observed, so that it took at least `durationMs`. */
  readonly isLowerBound: boolean;
  readonly queueMs: number | null;
  readonly errorName: string | null;
  /** True if the run was not observed live, so that the text that ran is unknown. */
  readonly isFromMetadata: boolean;
  /** The duration with the same inputs before a rewrite of this cell, or of one that it reads. */
  readonly baselineMs: number | null;
}

/** The relevant fields of an `execute_reply`. */
export interface IReply {
  readonly status: 'ok' | 'error' | 'aborted';
  readonly error: IRunError | null;
  /** The protocol makes both dates optional. */
  readonly startDate: number | null;
  readonly endDate: number | null;
}

export type BadgeState = 'queued' | 'running' | 'done' | 'failed' | 'interrupted' | 'stale';

/** The cause of a state that has several possible causes. */
export type StateCause =
  'edited' | 'restarted' | 'killed' | 'offline' | 'missed' | 'recorded' | 'unconfirmed';

/** The data that a cell's badge displays. */
export interface ICellTiming {
  readonly state: BadgeState;
  readonly cause: StateCause | null;
  readonly durationMs: number | null;
  /** Set while a live timer should count. */
  readonly runningSinceAt: number | null;
  readonly startDate: number | null;
  readonly queueMs: number | null;
  /** The finished run that `state` describes. */
  readonly run: IRun | null;
  /** Newest first. */
  readonly previousRuns: readonly IRun[];
  /** How long the cell took before it was rewritten, if the two runs can be compared. */
  readonly beforeRewriteMs: number | null;
}
