import type { CodeCell } from '@jupyterlab/cells';
import type { Kernel, KernelMessage } from '@jupyterlab/services';
import type { IDisposable } from '@lumino/disposable';
import { Signal } from '@lumino/signaling';

import {
  ProbeSession,
  type ICellRun,
  type IProbe,
  type IProbeReport,
  type IRunResult,
  type IProbeResult,
  type ProbePosition
} from '../../probe';
import type { KernelMonitor } from '../monitor/monitor';
import type { OutlineProvider } from './outlines';
import { OutputForwarder } from './output-forwarder';
import { readProbeOutcome, sendProbe, type ProbeFuture } from './send';

/** A kernel keeps aborting requests for a short time after a cell fails. */
const MAX_RETRIES = 3;
const RETRY_DELAY_MS = 200;

export interface IProberHost {
  readonly outlines: OutlineProvider;
  isSlow(durationMs: number): boolean;
  isRewrite(cellId: string, source: string): boolean;
  publishResults(report: IProbeReport, results: readonly IProbeResult[]): void;
  /** Returns the stored `ProbeSession.serializeOrigins` of the current kernel process. */
  readOrigins(): Readonly<Record<string, string>>;
}

/** A cell's execute request. It becomes an `ICellRun` once its outline is available. */
type CellRequest = Omit<ICellRun, 'outline'>;

/** Tracks the cells that a notebook sends to one kernel process, and queues probes after them. */
export class Prober implements IDisposable {
  isDisposed = false;

  readonly session = new ProbeSession();
  /** By message id, in the order sent. */
  private readonly pendingCells = new Map<string, CellRequest>();
  private readonly pendingProbes = new Map<string, { probe: IProbe; future: ProbeFuture }>();
  private readonly cellsAwaitingParser: CellRequest[] = [];
  private scheduledCell: CodeCell | undefined;
  /** The cell that was sent last, and whether the kernel continues if it fails. */
  private lastSent: { widget: CodeCell | undefined; mayFailSilently: boolean } | undefined;
  private readonly outputForwarder = new OutputForwarder();
  private hasLastCellFailed = false;
  private lastReport: IProbeReport | undefined;
  private canProbe = false;
  private remainingRetries = 0;
  private retryTimer = 0;

  constructor(
    private readonly kernel: Kernel.IKernelConnection,
    private readonly monitor: KernelMonitor,
    private readonly host: IProberHost
  ) {
    monitor.anyMessage.connect(this.onMessage, this);
    void kernel.info.then(info => {
      // sparkmagic and Glue name other languages, and would start a remote session for any request.
      this.canProbe = info.language_info?.name === 'python';
      this.probeIfIdle();
    });
  }

  /** Call before `cell` is sent, so that a probe can be queued ahead of it. */
  onCellScheduled(cell: CodeCell): void {
    this.scheduledCell = cell;
    const source = cell.model.sharedModel.getSource();
    const outline = this.isEnabled && this.host.outlines.getOutline(cell.model.id, source);
    if (!outline) {
      return;
    }
    if (!this.lastSent) {
      this.recordPrecedingCells(cell.model.id);
    }
    // The probe must know whether the cell before it has failed.
    const isOutcomeKnown = this.pendingCells.size === 0 || !this.lastSent?.mayFailSilently;
    if (isOutcomeKnown && this.session.needsProbeBefore(source, outline)) {
      this.queueProbe('between');
    }
  }

  dispose(): void {
    this.isDisposed = true;
    window.clearTimeout(this.retryTimer);
    Signal.clearData(this);
  }

  /** A notebook that only imports other code is probed while its kernel can import Spark. */
  private get isEnabled(): boolean {
    const { outlines } = this.host;
    return (
      outlines.mentionsSpark || (outlines.mayUseSpark && this.lastReport?.canImportSpark !== false)
    );
  }

  private recordPrecedingCells(cellId: string): void {
    for (const { id, text } of this.host.outlines.listPrecedingCells(cellId)) {
      this.session.recordPrecedingCell(text, this.host.outlines.getOutline(id, text)!);
    }
  }

  private onMessage(_: unknown, { msg, direction }: Kernel.IAnyMessageArgs): void {
    const parentSession = (msg.parent_header as Partial<KernelMessage.IHeader>).session;
    const isOtherClient =
      msg.header.msg_type === 'execute_input' && parentSession !== this.kernel.clientId;
    const isWidgetEvent =
      direction === 'send' && msg.header.msg_type === 'comm_msg' && this.pendingCells.size === 0;
    if (isOtherClient || isWidgetEvent) {
      this.session.recordExternalCode();
    } else if (direction === 'send' && msg.header.msg_type === 'execute_request') {
      this.onRequest(msg as KernelMessage.IExecuteRequestMsg);
    } else if (direction === 'recv' && msg.header.msg_type === 'execute_reply') {
      // A future resolves asynchronously, which would reorder probe and cell replies.
      const reply = msg as KernelMessage.IExecuteReplyMsg;
      if (this.pendingProbes.has(reply.parent_header.msg_id)) {
        this.onProbeReply(reply);
      } else {
        this.onCellReply(reply);
      }
    }
  }

  private onRequest({ header, metadata, content }: KernelMessage.IExecuteRequestMsg): void {
    const { cellId } = metadata;
    if (typeof cellId !== 'string' || content.silent) {
      return;
    }
    const source = content.code;
    const widget = this.scheduledCell?.model?.id === cellId ? this.scheduledCell : undefined;
    this.lastSent = { widget, mayFailSilently: content.stop_on_error === false };
    const request = { cellId, source, isRewrite: this.host.isRewrite(cellId, source) };
    this.pendingCells.set(header.msg_id, request);
    this.remainingRetries = MAX_RETRIES;
    const { outlines } = this.host;
    if (!this.isEnabled) {
      this.session.recordExternalCode();
      return;
    }
    this.cellsAwaitingParser.push(request);
    if (outlines.isLoaded) {
      this.addOutlinedRuns();
    } else {
      void outlines.load().then(() => {
        this.addOutlinedRuns();
        this.probeIfIdle();
      });
    }
  }

  private addOutlinedRuns(): void {
    for (const request of this.cellsAwaitingParser.splice(0)) {
      const outline = this.host.outlines.getOutline(request.cellId, request.source);
      if (outline) {
        this.session.addRun(Object.assign(request, { outline }));
      } else {
        this.session.recordExternalCode();
      }
    }
  }

  private onCellReply(reply: KernelMessage.IExecuteReplyMsg): void {
    const id = reply.parent_header.msg_id;
    const request = this.pendingCells.get(id);
    if (!request) {
      return;
    }
    // Replies arrive in request order, so the replies to earlier pending requests were lost.
    for (const pendingId of this.pendingCells.keys()) {
      this.pendingCells.delete(pendingId);
      if (pendingId === id) {
        break;
      }
    }
    request.result = this.readRunResult(reply);
    this.hasLastCellFailed = request.result
      ? request.result.outcome === 'failed'
      : this.hasLastCellFailed;
    if (request.result && reply.content.execution_count) {
      this.session.recordExecutionCount(reply.content.execution_count);
    }
    this.probeIfIdle();
  }

  private readRunResult({
    header,
    metadata,
    content
  }: KernelMessage.IExecuteReplyMsg): IRunResult | undefined {
    const isSlow = this.host.isSlow(Date.parse(header.date) - Date.parse(String(metadata.started)));
    if (content.status === 'error') {
      return { outcome: 'failed', isSlow, error: `${content.ename}: ${content.evalue}` };
    }
    return content.status === 'ok' ? { outcome: 'done', isSlow, error: '' } : undefined;
  }

  private probeIfIdle(): void {
    if (this.pendingCells.size === 0) {
      this.queueProbe('last');
    }
  }

  private queueProbe(position: ProbePosition): void {
    // A step past the end of a cell would pause the debugger inside the probe.
    const canSend = this.canProbe && !this.isDisposed && !this.monitor.isDebugging;
    const hasFailed = this.hasLastCellFailed && this.pendingCells.size === 0;
    const probe = canSend && this.session.createProbe(position, hasFailed);
    if (probe) {
      const future = sendProbe(this.kernel, probe.request);
      this.outputForwarder.forward(future, this.lastSent?.widget);
      this.pendingProbes.set(future.msg.header.msg_id, { probe, future });
    }
  }

  private onProbeReply(reply: KernelMessage.IExecuteReplyMsg): void {
    const id = reply.parent_header.msg_id;
    const { probe, future } = this.pendingProbes.get(id)!;
    this.pendingProbes.delete(id);
    this.outputForwarder.recordReply(future);
    const outcome = readProbeOutcome(reply);
    if (outcome === 'refused') {
      this.dispose();
    } else if (outcome === 'lost' || outcome === 'interrupted') {
      this.session.cancelProbe(probe);
      this.scheduleRetry();
      if (outcome === 'interrupted' && this.pendingCells.size > 0) {
        void this.kernel.interrupt();
      }
    } else {
      if (!this.lastReport) {
        this.session.restoreOrigins(this.host.readOrigins());
      }
      this.lastReport = outcome;
      this.host.publishResults(outcome, this.session.processReport(probe, outcome));
    }
  }

  private scheduleRetry(): void {
    window.clearTimeout(this.retryTimer);
    this.retryTimer = window.setTimeout(() => {
      if (this.remainingRetries-- > 0) {
        this.probeIfIdle();
      }
    }, RETRY_DELAY_MS);
  }
}
