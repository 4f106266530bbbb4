import type { NotebookPanel } from '@jupyterlab/notebook';
import { Token } from '@lumino/coreutils';

import type { KernelMonitor } from './monitor';
import type { NotebookStore } from './notebook-store';

export interface IKernelMonitors {
  /** Keeps what was observed of each kernel across page loads. */
  readonly store: NotebookStore;
  /** Returns the notebook's monitor, which is disposed of with its last view. */
  get(panel: NotebookPanel): KernelMonitor;
}

export const IKernelMonitors = new Token<IKernelMonitors>(
  'jupyterlab-withcolumns:IKernelMonitors',
  'The kernel monitor of each open notebook.'
);
