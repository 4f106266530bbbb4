/**
 * JupyterLab's editor counts a CRLF as one character and the cell model as two, but each applies
 * the other's changes at the same offsets. Any edit to a CRLF cell therefore corrupts one of them.
 */
import type { EditorView } from '@codemirror/view';
import type { ISharedText } from '@jupyter/ydoc';
import { ySyncAnnotation, ySyncFacet } from '@jupyterlab/codemirror';

export function normalizeLineEndings(text: string): string {
  return text.replaceAll('\r\n', '\n');
}

/** Converts `offset` in the model's `text` to an offset in the editor. */
export function toEditorOffset(text: string, offset: number): number {
  return normalizeLineEndings(text.slice(0, offset)).length;
}

/** Converts CRLF to LF in the model, to match `editors`. Python treats both alike. */
export function normalizeCellLineEndings(cell: ISharedText, editors: readonly EditorView[]): void {
  const source = cell.getSource();
  if (!source.includes('\r\n')) {
    return;
  }
  // Pad each editor to the model's length, without syncing, so that the replaced range is valid.
  for (const editor of editors) {
    const { length } = editor.state.doc;
    editor.dispatch({
      changes: { from: length, insert: ' '.repeat(source.length - length) },
      annotations: ySyncAnnotation.of(editor.state.facet(ySyncFacet))
    });
  }
  const undoable = false;
  cell.transact(() => cell.setSource(normalizeLineEndings(source)), undoable);
}
