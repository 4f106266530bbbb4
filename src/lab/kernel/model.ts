import type { CodeCell } from '@jupyterlab/cells';
import type { NotebookPanel } from '@jupyterlab/notebook';
import type { IDisposable } from '@lumino/disposable';
import { Signal } from '@lumino/signaling';

import { isDeepStack, type IProbeReport, type IProbeResult } from '../../probe';
import type { IDocumentFindings, IRewriteEvent } from '../findings';
import type { KernelMonitor } from '../monitor/monitor';
import type { NotebookStore } from '../monitor/notebook-store';
import type { ISettings } from '../settings';
import type { OutlineProvider } from './outlines';
import { Prober, type IProberHost } from './prober';
import type { ResultPublisher } from './publisher';

const STORE_TOPIC = 'plans';

interface IStoredOrigins {
  readonly processId: string | null;
  readonly nodesByCell: Readonly<Record<string, string>>;
}

/** Maintains one `Prober` for the current kernel process, while `kernelProbe` is enabled. */
export class NotebookProbe implements IProberHost, IDisposable {
  isDisposed = false;

  private readonly rewrittenSources = new Map<string, string>();
  private prober: Prober | undefined;

  constructor(
    private readonly context: NotebookPanel['context'],
    private readonly monitor: KernelMonitor,
    private readonly store: NotebookStore,
    private readonly settings: ISettings,
    readonly outlines: OutlineProvider,
    private readonly findings: IDocumentFindings,
    private readonly publisher: ResultPublisher
  ) {
    monitor.processChanged.connect(this.resetProber, this);
    settings.changed.connect(this.onSettingsChanged, this);
    findings.rewritten.connect(this.onRewritten, this);
    this.resetProber();
  }

  onCellScheduled(cell: CodeCell): void {
    this.prober?.onCellScheduled(cell);
  }

  isSlow(durationMs: number): boolean {
    return durationMs >= this.settings.values.slowSeconds * 1000;
  }

  isRewrite(cellId: string, source: string): boolean {
    return this.rewrittenSources.get(cellId) === source;
  }

  publishResults(report: IProbeReport, results: readonly IProbeResult[]): void {
    this.findings.setKernelSpark(report.spark);
    const showsLoops = this.settings.values.rules['deep-plan'] !== false;
    results.forEach(result =>
      this.publisher.publish(showsLoops ? result : { ...result, loop: null })
    );
    // Shallow plans are never linked to a cell, so most reports need no write.
    const hasDeepPlan = Object.values(report.frames).some(({ stacks }) => stacks.some(isDeepStack));
    if (hasDeepPlan && this.prober) {
      const nodesByCell = this.prober.session.serializeOrigins();
      this.store.write(STORE_TOPIC, this.context.path, {
        processId: this.monitor.processId,
        nodesByCell
      });
    }
  }

  readOrigins(): IStoredOrigins['nodesByCell'] {
    const stored = this.store.read(STORE_TOPIC, this.context.path) as
      Partial<IStoredOrigins> | undefined;
    return (stored?.processId === this.monitor.processId && stored.nodesByCell) || {};
  }

  dispose(): void {
    this.isDisposed = true;
    this.prober?.dispose();
    this.publisher.dispose();
    Signal.clearData(this);
  }

  private onRewritten(_: unknown, { cellId, after }: IRewriteEvent): void {
    this.rewrittenSources.set(cellId, after);
  }

  private onSettingsChanged(): void {
    if (this.settings.values.kernelProbe !== !!this.prober) {
      this.resetProber();
    }
  }

  /** Discards the results from the previous kernel process, which do not apply to the next. */
  private resetProber(): void {
    if (this.prober) {
      this.prober.dispose();
      this.findings.setKernelSpark(null);
      this.publisher.clear();
    }
    const { kernel } = this.monitor;
    const canProbe = this.settings.values.kernelProbe && kernel && kernel.status !== 'dead';
    this.prober = canProbe ? new Prober(kernel, this.monitor, this) : undefined;
  }
}
