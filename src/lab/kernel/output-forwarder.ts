import type { CodeCell } from '@jupyterlab/cells';
import type { KernelMessage } from '@jupyterlab/services';

import type { ProbeFuture } from './send';

const OUTPUT_MESSAGE_TYPES = new Set([
  'stream',
  'display_data',
  'update_display_data',
  'clear_output'
]);

/**
 * The kernel attributes output from threads and the JVM to its latest request, which is now the
 * probe. This forwards it to the cell before the probe, where it would otherwise have appeared.
 */
export class OutputForwarder {
  private readonly futuresWithDisplays = new WeakSet<ProbeFuture>();
  private lastFuture: ProbeFuture | undefined;

  forward(future: ProbeFuture, cell: CodeCell | undefined): void {
    const cellFuture = cell?.outputArea?.future;
    future.onIOPub = (message: KernelMessage.IIOPubMessage) => {
      // A cell that was run again or cleared has another future.
      if (
        OUTPUT_MESSAGE_TYPES.has(message.header.msg_type) &&
        cellFuture &&
        !cellFuture.isDisposed
      ) {
        if ((message as KernelMessage.IDisplayDataMsg).content.transient?.display_id) {
          this.futuresWithDisplays.add(future);
        }
        void cellFuture.onIOPub(message);
      }
    };
  }

  /** Keeps the latest future for late output, and any through which a display may be updated. */
  recordReply(future: ProbeFuture): void {
    if (this.lastFuture && !this.futuresWithDisplays.has(this.lastFuture)) {
      this.lastFuture.dispose();
    }
    this.lastFuture = future;
  }
}
