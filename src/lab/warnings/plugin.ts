import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import { ITranslator } from '@jupyterlab/translation';

import { IFindingsTracker } from '../findings';
import { loadTranslations } from '../translation';
import { Underlines } from './underlines';

export const warningsPlugin: JupyterFrontEndPlugin<void> = {
  id: 'jupyterlab-withcolumns:warnings',
  description: 'Underlines findings in notebooks, Python files and consoles.',
  autoStart: true,
  requires: [IFindingsTracker],
  optional: [ITranslator],
  activate: ({ commands }, tracker: IFindingsTracker, translator: ITranslator | null) => {
    const trans = loadTranslations(translator);
    tracker.forEachView(view => new Underlines(view, commands, trans));
  }
};
