import type { Cell } from '@jupyterlab/cells';
import type { CodeEditor } from '@jupyterlab/codeeditor';
import type { NotebookPanel } from '@jupyterlab/notebook';

import type { IRange } from '../../core';

/** Makes a cell the active one, so that undo acts on it. */
export function activateCell({ content }: NotebookPanel, cellId: string): Cell | undefined {
  const index = content.widgets.findIndex(cell => cell.model.id === cellId);
  if (index !== -1) {
    content.deselectAll();
    content.activeCellIndex = index;
  }
  return content.widgets[index];
}

/**
 * Scrolls to a cell and focuses it, with the cursor on the finding if one is given. If the cell is
 * not rendered yet, any input from the user in the meantime cancels the jump.
 */
export async function revealCell(
  panel: NotebookPanel,
  cellId: string,
  finding?: { readonly range: Pick<IRange, 'from'> }
): Promise<void> {
  const { content } = panel;
  const cell = activateCell(panel, cellId);
  if (!cell) {
    return;
  }
  const userInput = new AbortController();
  for (const type of ['keydown', 'pointerdown', 'wheel']) {
    const options = { capture: true, passive: true, signal: userInput.signal };
    document.addEventListener(type, () => userInput.abort(), options);
  }
  const isCurrent = (): boolean =>
    !userInput.signal.aborted && !cell.isDisposed && content.activeCell === cell;
  // Scrolling renders a placeholder cell, but JupyterLab cancels the scroll if that is slow.
  const scroll = (): Promise<void> => content.scrollToCell(cell);
  try {
    for (const step of cell.isPlaceholder() ? [scroll, () => cell.ready, scroll] : [scroll]) {
      await step();
      if (!isCurrent()) {
        return;
      }
    }
  } finally {
    userInput.abort();
  }
  if (!finding) {
    content.activate();
    return;
  }
  cell.inputHidden = false;
  if (cell.editor) {
    content.mode = 'edit';
    moveCursor(cell.editor, finding.range.from);
  }
}

/** Focuses `editor` and scrolls to `offset`, which is an offset in the model's text. */
export function moveCursor(editor: CodeEditor.IEditor, offset: number): void {
  const lines = editor.model.sharedModel.getSource().slice(0, offset).split('\n');
  editor.focus();
  editor.setCursorPosition({ line: lines.length - 1, column: lines.at(-1)!.length });
}
