import type { JupyterFrontEndPlugin } from '@jupyterlab/application';

import { cachePerDocument } from '../notebooks';
import { KernelMonitor } from './monitor';
import { NotebookStore } from './notebook-store';
import { IKernelMonitors } from './tokens';

/** A separate plugin, so that neither the badges nor the probe depends on the other. */
export const monitorPlugin: JupyterFrontEndPlugin<IKernelMonitors> = {
  id: 'jupyterlab-withcolumns:kernel-monitor',
  description: "Relays each notebook's kernel messages and detects restarts.",
  provides: IKernelMonitors,
  activate: ({ serviceManager }) => ({
    store: new NotebookStore(() => localStorage, serviceManager.serverSettings.baseUrl),
    get: cachePerDocument(({ context }) => new KernelMonitor(context.sessionContext))
  })
};
