import { ILabShell, ILayoutRestorer, type JupyterFrontEndPlugin } from '@jupyterlab/application';
import { ICommandPalette } from '@jupyterlab/apputils';
import { INotebookTracker } from '@jupyterlab/notebook';
import { ITranslator } from '@jupyterlab/translation';
import { LabIcon } from '@jupyterlab/ui-components';

import timerSvg from '../../../style/icons/timer.svg';
import { ITimings } from '../badges/tokens';
import { IFindingsTracker } from '../findings';
import { getActiveNotebook } from '../notebooks';
import { SHOW_PANEL } from '../rewrite/ids';
import { loadTranslations } from '../translation';
import { OverviewPanel } from './widget';

const EXPORT_CSV = 'withcolumns:export-csv';

export const panelPlugin: JupyterFrontEndPlugin<void> = {
  id: 'jupyterlab-withcolumns:panel',
  description: "Lists the current document's findings, and its cells by duration.",
  autoStart: true,
  requires: [INotebookTracker, ITimings],
  optional: [IFindingsTracker, ICommandPalette, ILayoutRestorer, ILabShell, ITranslator],
  activate: (
    app,
    notebooks: INotebookTracker,
    timings: ITimings,
    findings: IFindingsTracker | null,
    palette: ICommandPalette | null,
    restorer: ILayoutRestorer | null,
    labShell: ILabShell | null,
    translator: ITranslator | null
  ) => {
    const trans = loadTranslations(translator);
    const panel = new OverviewPanel(app.shell, app.commands, notebooks, timings, findings, trans);
    panel.id = 'jp-withcolumns-panel';
    panel.title.icon = new LabIcon({ name: 'withcolumns:timer', svgstr: timerSvg });
    panel.title.caption = trans.__('Findings and Timings');
    panel.node.setAttribute('role', 'region');
    panel.node.setAttribute('aria-label', panel.title.caption);
    app.shell.add(panel, 'right', { rank: 200 });
    restorer?.add(panel, panel.id);

    app.commands.addCommand(SHOW_PANEL, {
      label: trans.__('Show Findings and Timings'),
      describedBy: { args: { type: 'object', properties: {} } },
      execute: () => app.shell.activateById(panel.id)
    });
    app.commands.addCommand(EXPORT_CSV, {
      label: trans.__('Export Cell Timings as CSV'),
      describedBy: { args: { type: 'object', properties: {} } },
      isEnabled: () => getActiveNotebook(app.shell, notebooks) !== null,
      execute: () => panel.exportCsv()
    });
    // Notebook 7, which has no `ILabShell`, adds a palette item for each side panel itself.
    for (const command of labShell ? [SHOW_PANEL, EXPORT_CSV] : [EXPORT_CSV]) {
      palette?.addItem({ command, category: 'withColumns' });
    }
  }
};
