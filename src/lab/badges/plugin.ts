import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import { ICommandPalette } from '@jupyterlab/apputils';
import { INotebookTracker, NotebookActions, type Notebook } from '@jupyterlab/notebook';
import { ITranslator } from '@jupyterlab/translation';

import { IKernelMonitors } from '../monitor/tokens';
import { forEachView, cachePerDocument, getActiveNotebook } from '../notebooks';
import { ISettings } from '../settings';
import { loadTranslations } from '../translation';
import { NotebookTimings } from './model';
import { BadgeOverlay } from './overlay';
import { Ticker } from './ticker';
import { ITimings } from './tokens';
import { TimingFormatter } from './formatter';

const CLEAR_TIMINGS = 'withcolumns:clear-timings';
const INTERRUPT_COMMANDS = ['notebook:interrupt-kernel', 'kernelmenu:interrupt'];

export const badgesPlugin: JupyterFrontEndPlugin<ITimings> = {
  id: 'jupyterlab-withcolumns:badges',
  description: 'Times every cell, and shows its state and duration under its prompt.',
  autoStart: true,
  requires: [INotebookTracker, IKernelMonitors, ISettings],
  optional: [ICommandPalette, ITranslator],
  provides: ITimings,
  activate: (
    { commands, shell },
    notebooks: INotebookTracker,
    monitors: IKernelMonitors,
    settings: ISettings,
    palette: ICommandPalette | null,
    translator: ITranslator | null
  ) => {
    const trans = loadTranslations(translator);
    const services = {
      settings,
      formatter: new TimingFormatter(trans),
      ticker: new Ticker()
    };
    const get = cachePerDocument(
      panel => new NotebookTimings(panel.context, monitors.get(panel), monitors.store)
    );
    forEachView(notebooks, panel => {
      const overlay = new BadgeOverlay(panel, get(panel), services);
      panel.disposed.connect(() => overlay.dispose());
    });

    const findTimings = (notebook: Notebook): NotebookTimings | undefined => {
      const panel = notebooks.find(view => view.content === notebook);
      return panel && get(panel);
    };
    NotebookActions.executionScheduled.connect((_, { notebook, cell }) =>
      findTimings(notebook)?.recorder.onCellScheduled(cell.model.id)
    );
    NotebookActions.executed.connect((_, { notebook, cell }) =>
      findTimings(notebook)?.recorder.onCellIdle(cell.model?.id)
    );
    // JupyterLab 4.0 lacks this signal. There only a cleared execution count clears a badge.
    NotebookActions.outputCleared?.connect((_, { notebook, cell }) =>
      findTimings(notebook)?.clearCell(cell.model.id)
    );
    commands.commandExecuted.connect((_, { id }) => {
      const panel = INTERRUPT_COMMANDS.includes(id) && getActiveNotebook(shell, notebooks);
      if (panel) {
        get(panel).recordInterrupt();
      }
    });

    commands.addCommand(CLEAR_TIMINGS, {
      label: trans.__('Clear Stored Cell Timings'),
      caption: trans.__('Removes the timings of all notebooks from this browser'),
      describedBy: { args: { type: 'object', properties: {} } },
      execute: () => {
        notebooks.forEach(panel => get(panel).clearAll());
        monitors.store.clear();
      }
    });
    palette?.addItem({ command: CLEAR_TIMINGS, category: 'withColumns' });
    return { get };
  }
};
