import type { IDisposable } from '@lumino/disposable';
import { Signal } from '@lumino/signaling';

import { applyEdits } from '../../core';
import { RunComparator, type IVariableUsage } from '../../timing';
import type { IDocumentFindings, IRewriteEvent } from '../findings';
import { OutlineProvider } from '../kernel/outlines';
import type { KernelMonitor } from '../monitor/monitor';
import type { IFinishedRun, INotebookTimings, IRequestedRun } from './tokens';

/** Gives a run the duration of a comparable run from before a rewrite. */
export class SpeedupTracker implements IDisposable {
  isDisposed = false;
  private readonly comparator = new RunComparator();
  private readonly outlines: OutlineProvider;
  /** Read when a cell is sent, because it may be edited while it runs. */
  private readonly usages = new WeakMap<IRequestedRun, IVariableUsage | undefined>();

  constructor(
    private readonly timings: INotebookTimings,
    findings: IDocumentFindings,
    monitor: KernelMonitor
  ) {
    this.outlines = new OutlineProvider(findings.document);
    timings.requested.connect(this.onRequested, this);
    timings.finished.connect(this.onFinished, this);
    timings.externalCodeStarted.connect(() => this.comparator.invalidateVariables(), this);
    findings.rewritten.connect(this.onRewritten, this);
    monitor.processChanged.connect(() => this.comparator.resetVariables(), this);
  }

  dispose(): void {
    this.isDisposed = true;
    Signal.clearData(this);
  }

  private onRequested(_: unknown, request: IRequestedRun): void {
    const readUsage = (): void =>
      void this.usages.set(
        request,
        this.outlines.getOutline(request.cellId, request.source) ?? undefined
      );
    if (this.outlines.isLoaded) {
      readUsage();
    } else {
      void this.outlines.load().then(readUsage);
    }
  }

  private onFinished(_: unknown, { request, run }: IFinishedRun): void {
    const usage = request && this.usages.get(request);
    if (!usage) {
      this.comparator.invalidateVariables();
      return;
    }
    const durationMs = run.outcome === 'done' ? run.durationMs : null;
    const baselineMs = this.comparator.recordRun(request.cellId, request.source, usage, durationMs);
    if (baselineMs !== null) {
      this.timings.setBaseline(request.cellId, baselineMs);
    }
  }

  private onRewritten(findings: IDocumentFindings, { cellId, before, after }: IRewriteEvent): void {
    // A corrected column name changes the result, so the runs around it are not comparable.
    const isCorrection = findings
      .get(cellId)
      .flatMap(({ rule, choices }) => (rule === 'unknown-column' ? choices : []))
      .some(({ edits }) => applyEdits(before, edits) === after);
    if (!isCorrection) {
      this.comparator.recordRewrite(cellId, before, after);
    }
  }
}
