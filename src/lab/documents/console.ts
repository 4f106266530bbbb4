import type { CodeCell, ICellModel } from '@jupyterlab/cells';
import type { ConsolePanel } from '@jupyterlab/console';
import { Signal } from '@lumino/signaling';

import { readHost } from '../../core';
import type { HostOptions, ICellSource, ICellText, IEditorHost, IEditorView } from './types';

/** A console's executed cells and its prompt. It has one view, and is never rewritten. */
export class ConsoleDocument implements ICellSource, IEditorView {
  readonly kind = 'console';
  readonly changed: Signal<ICellSource, readonly string[]> = new Signal(this);
  isDisposed = false;

  constructor(readonly widget: ConsolePanel) {
    widget.console.promptCellCreated.connect(this.onCellsChanged, this);
    widget.console.cells.changed.connect(this.onCellsChanged, this);
    widget.sessionContext.kernelChanged.connect(this.onCellsChanged, this);
    this.onCellsChanged();
  }

  get path(): string {
    return this.widget.sessionContext.path;
  }

  get activeCellId(): string | undefined {
    return this.widget.console.promptCell?.model.id;
  }

  getCells(): ICellText[] {
    return this.getCodeCells().map(({ model }) => ({
      id: model.id,
      text: model.sharedModel.getSource()
    }));
  }

  getHostOptions(): HostOptions {
    const { session, specsManager } = this.widget.sessionContext;
    return readHost({ kernelspec: specsManager.specs?.kernelspecs[session?.kernel?.name ?? ''] });
  }

  isEditable(): boolean {
    return false;
  }

  getCellNumber(): null {
    return null;
  }

  writeCell(): never {
    throw new Error('A console is read-only.');
  }

  getSelectedCellIds(): string[] {
    return [];
  }

  getEditorHosts(): Map<string, IEditorHost> {
    return new Map(this.getCodeCells().map(cell => [cell.model.id, cell]));
  }

  activateCell(): void {
    // The prompt is always the active cell.
  }

  focusCell(): void {
    this.widget.activate();
  }

  async revealCell(): Promise<void> {
    this.focusCell();
  }

  dispose(): void {
    this.isDisposed = true;
    Signal.clearData(this);
  }

  private getCodeCells(): CodeCell[] {
    const { console } = this.widget;
    const cells = this.isDisposed ? [] : new Set([...console.cells, console.promptCell]);
    return [...cells].filter((cell): cell is CodeCell => cell?.model?.type === 'code');
  }

  private onCellsChanged(): void {
    const { promptCell } = this.widget.console;
    promptCell?.model.contentChanged.connect(this.onPromptChanged, this);
    this.changed.emit([]);
  }

  private onPromptChanged({ id }: ICellModel): void {
    this.changed.emit([id]);
  }
}
