import type { IEditorTracker } from '@jupyterlab/fileeditor';
import { Signal } from '@lumino/signaling';

import { isPythonPath } from '../documents/file';
import { forEachView } from '../notebooks';

/** The text of the Python files whose editors have unsaved changes. */
export class UnsavedFiles {
  /** Emits the server path of a file that was edited, saved or closed. */
  readonly changed = new Signal<this, string>(this);

  constructor(private readonly editors: IEditorTracker | null) {
    if (editors) {
      forEachView(editors, ({ context, disposed }) => {
        const emitChange = (): void => this.changed.emit(context.path);
        context.model.contentChanged.connect(emitChange);
        context.model.stateChanged.connect(emitChange);
        disposed.connect(emitChange);
      });
    }
  }

  getText(path: string): string | undefined {
    const widget = this.editors?.find(
      ({ context, isDisposed }) =>
        !isDisposed && context.path === path && context.isReady && context.model.dirty
    );
    return isPythonPath(path) ? widget?.context.model.toString() : undefined;
  }
}
