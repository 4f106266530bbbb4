import type { CodeMirrorEditor } from '@jupyterlab/codemirror';
import type { IDocumentWidget } from '@jupyterlab/docregistry';
import type { FileEditor, IEditorTracker } from '@jupyterlab/fileeditor';
import { EditorView } from '@codemirror/view';
import { Signal } from '@lumino/signaling';

import { moveCursor } from './reveal';
import type { HostOptions, ICellSource, ICellText, IEditorHost, IEditorView } from './types';
import { writeSource } from './write';

export type FileWidget = IDocumentWidget<FileEditor>;

/** The id of a file's only cell. */
const FILE_CELL_ID = 'file';

export function isPythonPath(path: string): boolean {
  return path.endsWith('.py');
}

export class FileSource implements ICellSource {
  readonly kind = 'file';
  readonly changed: Signal<ICellSource, readonly string[]> = new Signal(this);
  isDisposed = false;

  constructor(
    private readonly context: FileWidget['context'],
    private readonly editors: IEditorTracker
  ) {
    const emitChange = (): void => this.changed.emit([FILE_CELL_ID]);
    context.model.contentChanged.connect(emitChange, this);
    context.pathChanged.connect(emitChange, this);
  }

  get path(): string {
    return this.context.path;
  }

  getCells(): ICellText[] {
    return !this.isDisposed && isPythonPath(this.path)
      ? [{ id: FILE_CELL_ID, text: this.context.model.toString() }]
      : [];
  }

  getHostOptions(): HostOptions {
    return { dialect: 'script' };
  }

  isEditable(): boolean {
    // JupyterLab 4.0 does not set `readOnly` from the file's permissions.
    return !this.context.model.readOnly && this.context.contentsModel?.writable !== false;
  }

  getCellNumber(): null {
    return null;
  }

  writeCell(_cellId: string, text: string): string {
    const views = this.editors.filter(widget => widget.context === this.context);
    const editors = views.map(({ content }) => content.editor);
    return writeSource(views[0].content.model.sharedModel, editors, text);
  }

  dispose(): void {
    this.isDisposed = true;
    Signal.clearData(this);
  }
}

export class FileView implements IEditorView {
  readonly activeCellId = FILE_CELL_ID;

  constructor(readonly widget: FileWidget) {}

  getSelectedCellIds(): string[] {
    return [FILE_CELL_ID];
  }

  getEditorHosts(): Map<string, IEditorHost> {
    return new Map([[FILE_CELL_ID, this.widget.content]]);
  }

  activateCell(): void {
    // The only cell is always active.
  }

  focusCell(): void {
    this.widget.content.editor.focus();
  }

  async revealCell(_cellId: string, offset?: number): Promise<void> {
    const editor = this.widget.content.editor as CodeMirrorEditor;
    editor.focus();
    if (offset !== undefined) {
      moveCursor(editor, offset);
      const { head } = editor.state.selection.main;
      editor.editor.dispatch({ effects: EditorView.scrollIntoView(head, { y: 'center' }) });
    }
  }
}
