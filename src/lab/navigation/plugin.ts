import { showPanel } from '@codemirror/view';
import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import { ICommandPalette } from '@jupyterlab/apputils';
import type { IDocumentWidget } from '@jupyterlab/docregistry';
import { ITranslator } from '@jupyterlab/translation';

import type { FileWidget } from '../documents/file';
import { IFindingsTracker, type IDocumentView } from '../findings';
import { SHOW_PANEL } from '../rewrite/ids';
import { loadTranslations } from '../translation';
import { revealAdjacentFinding } from './step';

const TOOLBAR_ITEM = 'withcolumns-count';

export const navigationPlugin: JupyterFrontEndPlugin<void> = {
  id: 'jupyterlab-withcolumns:navigation',
  description: "Counts a document's findings, and moves between them.",
  autoStart: true,
  requires: [IFindingsTracker],
  optional: [ICommandPalette, ITranslator],
  activate: (
    { commands, shell },
    tracker: IFindingsTracker,
    palette: ICommandPalette | null,
    translator: ITranslator | null
  ) => {
    const trans = loadTranslations(translator);
    for (const [command, label, direction] of [
      ['withcolumns:next-finding', trans.__('Go to Next Finding'), 1],
      ['withcolumns:previous-finding', trans.__('Go to Previous Finding'), -1]
    ] as const) {
      commands.addCommand(command, {
        label,
        isEnabled: () => !!tracker.activeView?.findings.list().length,
        execute: () => tracker.activeView && revealAdjacentFinding(tracker.activeView, direction)
      });
      palette?.addItem({ command, category: 'withColumns' });
    }

    const addCount = async (view: IDocumentView): Promise<void> => {
      const { FindingCount } = await import('./count');
      const widget = view.widget as IDocumentWidget;
      if (widget.isDisposed) {
        return;
      }
      const openPanel = (): void => {
        shell.activateById(widget.id);
        void commands.execute(SHOW_PANEL);
      };
      const count = new FindingCount(view, openPanel, trans);
      if (view.findings.source.kind === 'file') {
        // A file editor has no toolbar. A panel below the text neither moves nor covers it.
        (widget as FileWidget).content.editor.injectExtension(
          showPanel.of(() => ({ dom: count.node }))
        );
        return;
      }
      // A narrow toolbar moves its last items into a menu, so the count precedes the cell type.
      if (!widget.toolbar.insertBefore('cellType', TOOLBAR_ITEM, count)) {
        widget.toolbar.addItem(TOOLBAR_ITEM, count);
      }
    };
    // The toolbar of a document that never had a finding is not modified.
    tracker.forEachView(view => {
      const { findings, widget } = view;
      const onFindingsChanged = (): void => {
        if (findings.list().length > 0) {
          findings.changed.disconnect(onFindingsChanged, widget);
          void addCount(view);
        }
      };
      if (findings.source.kind !== 'console') {
        findings.changed.connect(onFindingsChanged, widget);
        onFindingsChanged();
      }
    });
  }
};
