import type { ISessionContext } from '@jupyterlab/apputils';
import type { Kernel, KernelMessage } from '@jupyterlab/services';
import type { IDisposable } from '@lumino/disposable';
import { Signal } from '@lumino/signaling';

/**
 * - `attached`: the session had no kernel and now has one.
 * - `ended`: the process has just exited, and queued requests are lost.
 * - `replaced`: a new process responded after an unobserved restart, and serves queued requests.
 */
export type ProcessChange = 'attached' | 'ended' | 'replaced';

/** Relays the messages of a session's current kernel and detects its restarts. Sends nothing. */
export class KernelMonitor implements IDisposable {
  /** Emitted before `anyMessage` for the message that reveals the change. */
  readonly processChanged: Signal<KernelMonitor, ProcessChange> = new Signal(this);
  readonly anyMessage: Signal<KernelMonitor, Kernel.IAnyMessageArgs> = new Signal(this);
  readonly connectionChanged: Signal<KernelMonitor, void> = new Signal(this);
  /** Emitted when `processId` is set. */
  readonly processIdentified: Signal<KernelMonitor, void> = new Signal(this);
  /** Emitted when the notebook closes, while `kernel` and `processId` are still valid. */
  readonly closing: Signal<KernelMonitor, void> = new Signal(this);
  kernel: Kernel.IKernelConnection | null = null;
  /** Whether JupyterLab's debugger is attached to the kernel. */
  isDebugging = false;
  isDisposed = false;

  /** The `header.session` of the kernel process. Null until a new process has responded. */
  processId: string | null = null;
  private endedProcessId: string | null = null;

  constructor(sessionContext: ISessionContext) {
    sessionContext.kernelChanged.connect(this.onKernelChanged, this);
    sessionContext.disposed.connect(this.dispose, this);
    this.onKernelChanged(sessionContext);
  }

  get isConnected(): boolean {
    return this.kernel?.connectionStatus === 'connected';
  }

  dispose(): void {
    this.closing.emit();
    this.isDisposed = true;
    Signal.clearData(this);
  }

  private onKernelChanged({ session }: ISessionContext): void {
    const previous = this.kernel;
    const kernel = session?.kernel ?? null;
    if (kernel === previous) {
      return;
    }
    this.kernel = kernel;
    kernel?.anyMessage.connect(this.onMessage, this);
    kernel?.statusChanged.connect(this.onStatusChanged, this);
    kernel?.connectionStatusChanged.connect(() => this.connectionChanged.emit(), this);
    if (previous) {
      Signal.disconnectBetween(previous, this);
      this.endProcess();
    } else {
      this.processChanged.emit('attached');
    }
    this.connectionChanged.emit();
  }

  private onStatusChanged(_: unknown, status: Kernel.Status): void {
    if (status === 'restarting' || status === 'autorestarting' || status === 'dead') {
      this.endProcess();
    }
  }

  private onMessage(kernel: Kernel.IKernelConnection, args: Kernel.IAnyMessageArgs): void {
    if (args.direction === 'recv') {
      this.detectRestart(args.msg, kernel.clientId);
    }
    if (
      args.msg.header.msg_type === 'debug_request' ||
      args.msg.header.msg_type === 'debug_reply'
    ) {
      this.detectDebugger(args.msg as KernelMessage.IDebugReplyMsg);
    }
    this.anyMessage.emit(args);
  }

  private detectRestart({ header, parent_header }: KernelMessage.IMessage, clientId: string): void {
    switch (header.msg_type) {
      case 'kernel_info_reply':
        // Every connection starts with this reply, so it reveals a restart while disconnected.
        return this.setProcessId(header.session);
      case 'execute_input':
      case 'execute_reply': {
        // Some kernels echo the requester's session id, so other clients' requests are ignored.
        const isOwnRequest = (parent_header as Partial<KernelMessage.IHeader>).session === clientId;
        if (isOwnRequest && header.session !== this.endedProcessId) {
          this.setProcessId(header.session);
        }
        return;
      }
      case 'shutdown_reply':
        // The only notice of a restart by another client. After a local restart it follows the
        // status change, when cells may already be queued for the next process.
        if (this.processId !== null) {
          this.endProcess();
        }
    }
  }

  private detectDebugger({ content: { command, body } }: KernelMessage.IDebugReplyMsg): void {
    if (command === 'initialize' || command === 'disconnect') {
      this.isDebugging = command === 'initialize';
    } else if (command === 'debugInfo' && body) {
      this.isDebugging = !!body.isStarted;
    }
  }

  private setProcessId(processId: string): void {
    if (processId === this.processId) {
      return;
    }
    const isReplaced = this.processId !== null;
    if (isReplaced) {
      this.endedProcessId = this.processId;
    }
    this.processId = processId;
    if (isReplaced) {
      this.processChanged.emit('replaced');
    }
    this.processIdentified.emit();
  }

  private endProcess(): void {
    this.endedProcessId = this.processId ?? this.endedProcessId;
    this.processId = null;
    this.isDebugging = false;
    this.processChanged.emit('ended');
  }
}
