import type { ISharedCodeCell } from '@jupyter/ydoc';
import type { Kernel, KernelMessage } from '@jupyterlab/services';
import { UUID } from '@lumino/coreutils';
import type { IDisposable } from '@lumino/disposable';
import { Signal } from '@lumino/signaling';

import { parseDate, type IReply, type RunLog } from '../../timing';
import type { KernelMonitor, ProcessChange } from '../monitor/monitor';

const IOPUB_DELAY_MS = 1000;

export interface IRecorderHost {
  readonly cells: ReadonlyMap<string, ISharedCodeCell>;
  onRequested(requestId: string, cellId: string, source: string): void;
  onRequestRenamed(requestId: string, messageId: string): void;
  /** The kernel has started code that is not a cell of this notebook. */
  onExternalCode(): void;
}

/** A cell that JupyterLab has scheduled without sending an `execute_request`. */
interface IScheduledCell {
  readonly placeholderId: string;
  readonly cellId: string;
  readonly source: string;
}

/**
 * Updates a run log from kernel messages. It is passive, so it needs no setting, writes no metadata
 * and works with any kernel.
 *
 * Under server-side execution the page sees only IOPub messages, and matches them to a cell by code.
 */
export class RunRecorder implements IDisposable {
  isDisposed = false;
  /** Scheduled in the current task. A request from this page follows synchronously. */
  private readonly unsentIds = new Set<string>();
  private serverQueue: IScheduledCell[] = [];

  constructor(
    private readonly monitor: KernelMonitor,
    private readonly log: RunLog,
    private readonly host: IRecorderHost
  ) {
    monitor.anyMessage.connect(this.onMessage, this);
    monitor.processChanged.connect(this.onProcessChanged, this);
    monitor.connectionChanged.connect(this.onConnectionChanged, this);
    this.onConnectionChanged(monitor);
  }

  onCellScheduled(cellId: string): void {
    this.unsentIds.add(cellId);
    queueMicrotask(() => {
      const source = this.host.cells.get(cellId)?.getSource();
      if (this.unsentIds.delete(cellId) && source?.trim() && this.monitor.kernel) {
        const placeholderId = UUID.uuid4();
        this.serverQueue.push({ placeholderId, cellId, source });
        this.recordRequest(placeholderId, cellId, 'observed');
      }
    });
  }

  /**
   * Call when the server has rejected a cell or reports it as idle. Its requests that have not
   * started are cancelled, after a delay for IOPub messages, which use another connection.
   */
  onCellIdle(cellId: string): void {
    const unstarted = this.serverQueue.filter(scheduled => scheduled.cellId === cellId);
    if (unstarted.length > 0) {
      window.setTimeout(() => {
        if (this.host.cells.get(cellId)?.executionState !== 'running') {
          this.cancelServerRequests(scheduled => unstarted.includes(scheduled));
        }
      }, IOPUB_DELAY_MS);
    }
  }

  dispose(): void {
    this.isDisposed = true;
    Signal.clearData(this);
  }

  private cancelServerRequests(isCancelled: (cell: IScheduledCell) => boolean): void {
    const cancelled = this.serverQueue.filter(isCancelled);
    this.serverQueue = this.serverQueue.filter(scheduled => !cancelled.includes(scheduled));
    cancelled.forEach(({ placeholderId }) => this.log.cancelRequest(placeholderId));
  }

  private recordRequest(id: string, cellId: string, origin: 'page' | 'observed'): void {
    const source = this.host.cells.get(cellId)?.getSource();
    if (source !== undefined) {
      this.log.recordRequest(id, cellId, source, performance.now(), origin);
      this.host.onRequested(id, cellId, source);
    }
  }

  private onProcessChanged(_: unknown, change: ProcessChange): void {
    if (change !== 'attached') {
      this.cancelServerRequests(() => true);
      this.log.recordKernelExit(change === 'ended' ? performance.now() : null);
    }
  }

  private onConnectionChanged(monitor: KernelMonitor): void {
    this.log.setOnline(monitor.isConnected, performance.now());
  }

  private onMessage(_: unknown, { msg, direction }: Kernel.IAnyMessageArgs): void {
    if (direction === 'send') {
      this.onSent(msg);
    } else {
      this.onReceived(msg);
    }
  }

  private onSent({ header, channel, metadata, content }: KernelMessage.IMessage): void {
    if (header.msg_type === 'execute_request') {
      const { silent } = content as KernelMessage.IExecuteRequestMsg['content'];
      if (typeof metadata.cellId === 'string' && !silent) {
        this.unsentIds.delete(metadata.cellId);
        this.recordRequest(header.msg_id, metadata.cellId, 'page');
      }
    } else if (header.msg_type === 'kernel_info_request' && channel === 'shell') {
      this.log.recordBarrierRequest(header.msg_id);
    }
  }

  private onReceived(msg: KernelMessage.IMessage): void {
    const id = (msg.parent_header as Partial<KernelMessage.IHeader>).msg_id ?? '';
    const now = performance.now();
    switch (msg.header.msg_type) {
      case 'execute_input':
        if (!this.log.hasRequest(id)) {
          this.matchRequest(msg as KernelMessage.IExecuteInputMsg);
        }
        return this.log.recordStart(id, parseDate(msg.header.date), now);
      case 'execute_reply':
        return this.log.recordReply(id, readReply(msg as KernelMessage.IExecuteReplyMsg), now);
      case 'stream':
        return this.log.recordOutput(id, now, (msg as KernelMessage.IStreamMsg).content.text);
      case 'display_data':
      case 'update_display_data':
      case 'execute_result':
      case 'comm_msg':
        return this.log.recordOutput(id, now);
      case 'error': {
        const { ename, evalue } = (msg as KernelMessage.IErrorMsg).content;
        return this.log.recordError(id, { name: ename, text: evalue }, now);
      }
      case 'status':
        return (msg as KernelMessage.IStatusMsg).content.execution_state === 'idle'
          ? this.log.recordIdle(id, parseDate(msg.header.date), now)
          : this.log.recordBusy(id);
      case 'kernel_info_reply':
        return this.log.recordBarrierReply(id);
    }
  }

  /** Finds the cell of a request that the server or a collaborator has sent. */
  private matchRequest({ parent_header, content: { code } }: KernelMessage.IExecuteInputMsg): void {
    const { msg_id: messageId, session } = parent_header as KernelMessage.IHeader;
    // This page's own cells are known by id, so the request is another plugin's, or was dropped.
    if (session === this.monitor.kernel?.clientId) {
      return this.host.onExternalCode();
    }
    // The server may run the text that a cell has when its turn comes.
    const index = this.serverQueue.findIndex(
      ({ cellId, source }) => source === code || this.host.cells.get(cellId)?.getSource() === code
    );
    const scheduled: IScheduledCell | undefined = this.serverQueue[index];
    if (scheduled?.source === code) {
      this.serverQueue.splice(index, 1);
      this.log.renameRequest(scheduled.placeholderId, messageId);
      this.host.onRequestRenamed(scheduled.placeholderId, messageId);
      return;
    }
    this.cancelServerRequests(other => other === scheduled);
    const cellId =
      scheduled?.cellId ??
      [...this.host.cells].find(
        ([, cell]) => cell.executionState === 'running' && cell.getSource() === code
      )?.[0];
    if (cellId) {
      this.recordRequest(messageId, cellId, 'observed');
    } else if (code.trim()) {
      this.host.onExternalCode();
    }
  }
}

function readReply({ header, metadata, content }: KernelMessage.IExecuteReplyMsg): IReply {
  return {
    // The protocol says `abort`, and ipykernel sends `aborted`.
    status: content.status === 'ok' || content.status === 'error' ? content.status : 'aborted',
    error:
      content.status === 'error' ? { name: content.ename ?? '', text: content.evalue ?? '' } : null,
    startDate: parseDate(metadata.started),
    endDate: parseDate(header.date)
  };
}
