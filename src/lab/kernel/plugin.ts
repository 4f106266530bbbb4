import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import type { CodeCell } from '@jupyterlab/cells';
import { INotebookTracker, NotebookActions } from '@jupyterlab/notebook';
import { ITranslator } from '@jupyterlab/translation';

import { ITimings } from '../badges/tokens';
import { IFindingsTracker } from '../findings';
import { IKernelMonitors } from '../monitor/tokens';
import { forEachView, cachePerDocument } from '../notebooks';
import { ISettings } from '../settings';
import { loadTranslations } from '../translation';
import { LoopOpener } from './loop-opener';
import { NotebookProbe } from './model';
import { OutlineProvider } from './outlines';
import { ResultPublisher } from './publisher';

export const kernelPlugin: JupyterFrontEndPlugin<void> = {
  id: 'jupyterlab-withcolumns:kernel',
  description: 'Probes the kernel for its Spark version and DataFrame plans after cells run.',
  autoStart: true,
  requires: [INotebookTracker, IFindingsTracker, IKernelMonitors, ISettings],
  optional: [ITimings, ITranslator],
  activate: (
    app,
    notebooks: INotebookTracker,
    findings: IFindingsTracker,
    monitors: IKernelMonitors,
    settings: ISettings,
    timings: ITimings | null,
    translator: ITranslator | null
  ) => {
    const loopOpener = new LoopOpener(app, loadTranslations(translator));
    const getProbe = cachePerDocument(panel => {
      const notebookFindings = findings.get(panel);
      const outlines = new OutlineProvider(notebookFindings.document);
      // Probes can be queued between the cells of a Run All only if the parser has loaded by then.
      if (settings.values.kernelProbe) {
        void panel.context.ready.then(() => outlines.load());
      }
      return new NotebookProbe(
        panel.context,
        monitors.get(panel),
        monitors.store,
        settings,
        outlines,
        notebookFindings,
        new ResultPublisher(panel.context.model, notebookFindings, timings?.get(panel), loopOpener)
      );
    });
    forEachView(notebooks, getProbe);
    NotebookActions.executionScheduled.connect((_, { notebook, cell }) => {
      const panel = notebooks.find(view => view.content === notebook);
      if (panel && cell.model.type === 'code') {
        getProbe(panel).onCellScheduled(cell as CodeCell);
      }
    });
  }
};
