import type { JupyterFrontEnd } from '@jupyterlab/application';
import type { IWidgetTracker } from '@jupyterlab/apputils';
import type { IDocumentWidget } from '@jupyterlab/docregistry';
import type { INotebookTracker, NotebookPanel } from '@jupyterlab/notebook';
import type { IDisposable } from '@lumino/disposable';
import type { Widget } from '@lumino/widgets';

/**
 * Returns the notebook in front, or null if another kind of widget is. `tracker.currentWidget`
 * alone is the most recently focused notebook, even in a hidden tab.
 */
export function getActiveNotebook(
  shell: JupyterFrontEnd.IShell,
  tracker: INotebookTracker
): NotebookPanel | null {
  return tracker.find(panel => panel === shell.currentWidget && !panel.isDisposed) ?? null;
}

/** Calls `callback` for each current and future widget of `tracker`. */
export function forEachView<View extends Widget>(
  tracker: IWidgetTracker<View>,
  callback: (view: View) => void
): void {
  tracker.forEach(callback);
  tracker.widgetAdded.connect((_, panel) => callback(panel));
}

/** Memoizes `create` per document context, and disposes of the result with the last view. */
export function cachePerDocument<
  T extends IDisposable,
  View extends IDocumentWidget = NotebookPanel
>(create: (panel: View) => T): (panel: View) => T {
  const byContext = new WeakMap<IDocumentWidget['context'], T>();
  return panel => {
    const cached = byContext.get(panel.context);
    if (cached) {
      return cached;
    }
    const created = create(panel);
    byContext.set(panel.context, created);
    panel.context.disposed.connect(context => {
      // JupyterLab may retain the context of a closed notebook.
      byContext.delete(context);
      created.dispose();
    });
    return created;
  };
}
