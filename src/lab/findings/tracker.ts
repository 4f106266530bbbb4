import type { JupyterFrontEnd } from '@jupyterlab/application';
import type { IConsoleTracker } from '@jupyterlab/console';
import type { IEditorTracker } from '@jupyterlab/fileeditor';
import type { INotebookTracker, NotebookPanel } from '@jupyterlab/notebook';
import { Signal } from '@lumino/signaling';
import type { Widget } from '@lumino/widgets';

import { ConsoleDocument } from '../documents/console';
import { FileSource, FileView, isPythonPath, type FileWidget } from '../documents/file';
import { NotebookSource, NotebookView } from '../documents/notebook';
import type { ICellSource, IEditorView } from '../documents/types';
import { cachePerDocument, forEachView } from '../notebooks';
import type { DocumentFindings } from './model';
import type { IDocumentView, IFindingsTracker, IDocumentFindings } from './tokens';

/** Gives each notebook, file editor and console its findings. */
export class FindingsTracker implements IFindingsTracker {
  readonly activeViewChanged: Signal<IFindingsTracker, void> = new Signal(this);
  readonly get: (panel: NotebookPanel) => IDocumentFindings;
  private readonly viewAdded = new Signal<this, IDocumentView>(this);
  private readonly views = new Map<Widget, IDocumentView>();

  constructor(
    private readonly shell: JupyterFrontEnd.IShell,
    notebooks: INotebookTracker,
    editors: IEditorTracker | null,
    consoles: IConsoleTracker | null,
    createFindings: (source: ICellSource) => DocumentFindings
  ) {
    const createForContext = (
      context: (NotebookPanel | FileWidget)['context'],
      source: ICellSource
    ): DocumentFindings => {
      const findings = createFindings(source);
      context.pathChanged.connect(findings.reloadProjectSettings, findings);
      context.pathChanged.connect(this.emitActiveViewChanged, this);
      return findings;
    };
    this.get = cachePerDocument(({ context }) =>
      createForContext(context, new NotebookSource(context, notebooks))
    );
    forEachView(notebooks, panel => this.addView(new NotebookView(panel), this.get(panel)));
    if (editors) {
      const getFindings = cachePerDocument(({ context }: FileWidget) =>
        createForContext(context, new FileSource(context, editors))
      );
      forEachView(editors, widget => this.addView(new FileView(widget), getFindings(widget)));
    }
    if (consoles) {
      forEachView(consoles, panel => {
        const document = new ConsoleDocument(panel);
        const findings = createFindings(document);
        panel.disposed.connect(() => findings.dispose());
        this.addView(document, findings);
      });
    }
    shell.currentChanged?.connect(this.emitActiveViewChanged, this);
    // The shell of Notebook 7.0 has no `currentChanged`.
    notebooks.currentChanged.connect(this.emitActiveViewChanged, this);
  }

  get activeView(): IDocumentView | null {
    const { currentWidget } = this.shell;
    const view = currentWidget?.isDisposed === false ? this.views.get(currentWidget) : undefined;
    const source = view?.findings.source;
    const hasCommands =
      source?.kind === 'notebook' || (source?.kind === 'file' && isPythonPath(source.path));
    return hasCommands ? view! : null;
  }

  findView(widgetId: string): IDocumentView | undefined {
    return this.views.values().find(view => view.widget.id === widgetId);
  }

  forEachView(callback: (view: IDocumentView) => void): void {
    this.views.forEach(view => callback(view));
    this.viewAdded.connect((_, view) => callback(view));
  }

  private addView(editorView: IEditorView, findings: IDocumentFindings): void {
    const view = Object.assign(editorView, { findings });
    this.views.set(view.widget, view);
    view.widget.disposed.connect(widget => this.views.delete(widget));
    this.viewAdded.emit(view);
    this.emitActiveViewChanged();
  }

  private emitActiveViewChanged(): void {
    this.activeViewChanged.emit();
  }
}
