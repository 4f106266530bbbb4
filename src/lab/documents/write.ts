import type { ISharedText, YFile } from '@jupyter/ydoc';
import type { CodeEditor } from '@jupyterlab/codeeditor';
import type { CodeMirrorEditor } from '@jupyterlab/codemirror';

import { normalizeCellLineEndings, normalizeLineEndings } from './line-endings';
import { computeSplice } from './splice';

/** Changes a cell or a file in one undo step. `editors` are all the editors that show it. */
export function writeSource(
  shared: ISharedText,
  editors: readonly CodeEditor.IEditor[],
  source: string
): string {
  normalizeCellLineEndings(
    shared,
    editors.map(editor => (editor as CodeMirrorEditor).editor)
  );
  const { from, to, text } = computeSplice(shared.getSource(), normalizeLineEndings(source));
  const { undoManager } = shared as YFile;
  // `stopCapturing` keeps adjacent typing out of this undo step.
  undoManager?.stopCapturing();
  shared.updateSource(from, to, text);
  undoManager?.stopCapturing();
  return shared.getSource();
}
