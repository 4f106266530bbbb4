import type { CellChange, ISharedCell } from '@jupyter/ydoc';
import type { ICellModel } from '@jupyterlab/cells';
import {
  NotebookActions,
  type INotebookModel,
  type INotebookTracker,
  type NotebookPanel
} from '@jupyterlab/notebook';
import { Signal } from '@lumino/signaling';

import { findParameterCells, readHost } from '../../core';
import { activateCell, revealCell } from './reveal';
import type { HostOptions, ICellSource, ICellText, IEditorHost, IEditorView } from './types';
import { writeSource } from './write';

/**
 * The cell with `ColumnBatch` is added and removed outside the undo history. The undo of a cell
 * operation would delete the class and leave the rewritten loops that need it.
 */
const IS_HELPER_CELL_UNDOABLE = false;

export class NotebookSource implements ICellSource {
  readonly kind = 'notebook';
  readonly changed: Signal<ICellSource, readonly string[]> = new Signal(this);
  isDisposed = false;
  private readonly model: INotebookModel;
  private cellsById: Map<string, { cell: ICellModel; number: number }> | undefined;

  constructor(
    private readonly context: NotebookPanel['context'],
    private readonly notebooks: INotebookTracker
  ) {
    this.model = context.model;
    this.model.cells.changed.connect(this.onCellsChanged, this);
    this.model.metadataChanged.connect(() => this.changed.emit([]), this);
    this.onCellsChanged();
  }

  get path(): string {
    return this.context.path;
  }

  getCells(): ICellText[] {
    return this.getCodeCells().map(cell => ({ id: cell.id, text: cell.sharedModel.getSource() }));
  }

  getHostOptions(): HostOptions {
    const metadata = this.getCodeCells().map(cell => ({ tags: cell.getMetadata('tags') }));
    return { ...readHost(this.model.metadata), parameterCells: findParameterCells(metadata) };
  }

  isEditable(cellId: string): boolean {
    const cell = this.findCell(cellId)?.cell;
    return (
      cell?.type === 'code' &&
      cell.getMetadata('editable') !== false &&
      !this.model.readOnly &&
      // JupyterLab 4.0 does not set `readOnly` from the file's permissions.
      this.context.contentsModel?.writable !== false
    );
  }

  getCellNumber(cellId: string): number | null {
    return this.findCell(cellId)?.number ?? null;
  }

  writeCell(cellId: string, text: string): string {
    const { cell } = this.findCell(cellId)!;
    const editors = this.notebooks
      .filter(panel => panel.context === this.context)
      .flatMap(panel => panel.content.widgets.find(widget => widget.model === cell)?.editor ?? []);
    return writeSource(cell.sharedModel, editors, text);
  }

  insertCell({ id, text }: ICellText, nextId: string): void {
    const { sharedModel } = this.model;
    const metadata = { jupyter: { source_hidden: true }, trusted: true };
    const cell = { id, cell_type: 'code', source: text, metadata };
    const index = this.getCellNumber(nextId)! - 1;
    sharedModel.transact(() => sharedModel.insertCell(index, cell), IS_HELPER_CELL_UNDOABLE);
  }

  removeCell(cellId: string): void {
    const { sharedModel } = this.model;
    const index = this.getCellNumber(cellId)! - 1;
    sharedModel.transact(() => sharedModel.deleteCell(index), IS_HELPER_CELL_UNDOABLE);
  }

  dispose(): void {
    this.isDisposed = true;
    Signal.clearData(this);
  }

  private listCells(): ICellModel[] {
    return this.model.isDisposed ? [] : [...this.model.cells];
  }

  private getCodeCells(): ICellModel[] {
    return this.listCells().filter(cell => cell.type === 'code');
  }

  private findCell(cellId: string): { cell: ICellModel; number: number } | undefined {
    this.cellsById ??= new Map(
      this.listCells().map((cell, index) => [cell.id, { cell, number: index + 1 }])
    );
    const entry = this.cellsById.get(cellId);
    return entry?.cell.isDisposed ? undefined : entry;
  }

  private onCellsChanged(): void {
    this.cellsById = undefined;
    // Connecting twice is a no-op, and a cell drops its connections when it is disposed of.
    for (const cell of this.getCodeCells()) {
      cell.sharedModel.changed.connect(this.onCellChanged, this);
    }
    this.changed.emit([]);
  }

  private onCellChanged(cell: ISharedCell, change: CellChange): void {
    // `editable` decides what the findings offer, and `tags` marks a parameter cell.
    if (change.sourceChange || ['editable', 'tags'].some(key => change.metadataChange?.has(key))) {
      this.changed.emit([cell.getId()]);
    }
  }
}

export class NotebookView implements IEditorView {
  constructor(readonly widget: NotebookPanel) {}

  get activeCellId(): string | undefined {
    return this.widget.content.activeCell?.model?.id;
  }

  getSelectedCellIds(): string[] {
    const { content } = this.widget;
    return content.widgets
      .filter(cell => content.isSelectedOrActive(cell))
      .map(cell => cell.model.id);
  }

  getEditorHosts(): Map<string, IEditorHost> {
    const cells = this.widget.isDisposed ? [] : this.widget.content.widgets;
    return new Map(cells.filter(cell => cell.model).map(cell => [cell.model.id, cell]));
  }

  activateCell(cellId: string): void {
    activateCell(this.widget, cellId);
  }

  focusCell(cellId: string): void {
    activateCell(this.widget, cellId);
    const { activeCell, mode, node } = this.widget.content;
    // In JupyterLab 4.0 the notebook takes the focus, and not its cells.
    const focusTarget = activeCell?.node.hasAttribute('tabindex') ? activeCell.node : node;
    (mode === 'edit' ? activeCell?.editor : focusTarget)?.focus();
  }

  revealCell(cellId: string, offset?: number): Promise<void> {
    const finding = offset === undefined ? undefined : { range: { from: offset } };
    return revealCell(this.widget, cellId, finding);
  }

  runCell(cellId: string): void {
    const { widget } = this;
    if (!widget.isDisposed && activateCell(widget, cellId)) {
      void NotebookActions.run(widget.content, widget.sessionContext);
    }
  }
}
