import type { TranslationBundle } from '@jupyterlab/translation';

import {
  formatDuration,
  formatElapsed,
  computeSpeedup,
  type BadgeState,
  type StateCause,
  type ICellTiming,
  type IRun
} from '../../timing';

/** Formats timings for the badge, its tooltip and the panel. */
export class TimingFormatter {
  private readonly states: Record<BadgeState, string>;
  private readonly causes: Record<StateCause, string>;
  /** Created lazily, because `Intl.DateTimeFormat` is slow to construct. */
  private dateFormat: Intl.DateTimeFormat | undefined;

  constructor(private readonly trans: TranslationBundle) {
    this.states = {
      queued: trans.__('Queued'),
      running: trans.__('Running'),
      done: trans.__('Done'),
      failed: trans.__('Failed'),
      interrupted: trans.__('Interrupted'),
      stale: trans.__('Stale')
    };
    this.causes = {
      edited: trans.__('The cell has been edited since it ran.'),
      restarted: trans.__('The kernel has restarted or stopped since this cell ran.'),
      killed: trans.__('The kernel restarted or stopped during this run.'),
      offline: trans.__('Not connected to the kernel.'),
      missed: trans.__('The run ended while this page was closed or disconnected.'),
      recorded: trans.__("From the notebook's metadata, which does not say what text ran."),
      unconfirmed: trans.__(
        'The kernel may have moved on to a queued cell while this page was closed.'
      )
    };
  }

  formatState(state: BadgeState): string {
    return this.states[state];
  }

  /** Returns the badge's text while its timer is not running. */
  formatValue({ state, cause, run, durationMs }: ICellTiming): string {
    if (run && durationMs !== null) {
      return formatRunDuration(run, durationMs);
    }
    if (cause === 'offline') {
      return this.trans.__('offline');
    }
    if (state === 'queued') {
      return this.trans.__('queued');
    }
    if (state === 'running') {
      return this.trans.__('running');
    }
    return run?.outcome === 'killed' ? this.trans.__('stopped') : this.trans.__('unknown');
  }

  /** Returns the suffix of the duration, such as `was 9.7 s, 20x faster`. */
  formatSpeedup({ beforeRewriteMs, durationMs }: ICellTiming): string | null {
    if (beforeRewriteMs === null || durationMs === null) {
      return null;
    }
    const before = formatDuration(beforeRewriteMs);
    const speedup = computeSpeedup(beforeRewriteMs, durationMs);
    return speedup === null
      ? this.trans.__('was %1', before)
      : this.trans.__('was %1, %2x faster', before, speedup);
  }

  /** Returns the text alternative for the badge's icon and color. */
  formatSummary(timing: ICellTiming, isSlow: boolean): string {
    const { run } = timing;
    const parts = [
      this.formatState(timing.state),
      timing.state === 'stale' && run && run.outcome !== 'done' && this.formatOutcome(run),
      run?.outcome === 'failed' && run.errorName,
      run && run.durationMs !== null && formatRunDuration(run, run.durationMs),
      isSlow && this.trans.__('slow'),
      this.formatSpeedup(timing)
    ];
    const head = parts.filter(Boolean).join(', ');
    return timing.cause ? `${head}. ${this.causes[timing.cause]}` : head;
  }

  /** The tooltip's lines below the summary. */
  formatDetails({ startDate, queueMs, previousRuns }: ICellTiming): string[] {
    const { trans } = this;
    return [
      startDate !== null && trans.__('Started %1', this.formatDate(startDate)),
      queueMs !== null && trans.__('Queued for %1', formatDuration(queueMs)),
      previousRuns.length > 0 && trans.__('Earlier runs:'),
      ...previousRuns.map(previousRun => `  ${this.formatRun(previousRun)}`)
    ].filter(line => typeof line === 'string');
  }

  private formatOutcome({ outcome }: IRun): string {
    return outcome === 'unknown'
      ? this.trans.__('Outcome unknown')
      : this.formatState(outcome === 'killed' ? 'interrupted' : outcome);
  }

  private formatRun(run: IRun): string {
    const { durationMs, startDate } = run;
    return [
      this.formatOutcome(run),
      durationMs !== null && formatRunDuration(run, durationMs),
      startDate !== null && this.formatDate(startDate)
    ]
      .filter(Boolean)
      .join(', ');
  }

  private formatDate(date: number): string {
    this.dateFormat ??= new Intl.DateTimeFormat(undefined, {
      dateStyle: 'medium',
      timeStyle: 'medium'
    });
    return this.dateFormat.format(date);
  }
}

function formatRunDuration({ isLowerBound }: IRun, durationMs: number): string {
  return isLowerBound ? `≥${formatElapsed(durationMs)}` : formatDuration(durationMs);
}
