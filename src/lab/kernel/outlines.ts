import type { IAnalysis, ICellOutline } from '../../core';
import { mayUseSpark, mentionsSpark } from '../../probe';
import type { ICellText, CoreDocument } from '../findings';

interface ISnapshot {
  readonly cells: readonly ICellText[];
  readonly mentionsSpark: boolean;
  readonly mayUseSpark: boolean;
  analysis?: IAnalysis;
}

/** Provides cell outlines for the probe. Loads the parser only if a cell may use Spark. */
export class OutlineProvider {
  private snapshot: ISnapshot | undefined;

  constructor(private readonly document: CoreDocument) {}

  get isLoaded(): boolean {
    return this.document.isLoaded;
  }

  get mentionsSpark(): boolean {
    return this.getSnapshot().mentionsSpark;
  }

  get mayUseSpark(): boolean {
    return this.getSnapshot().mayUseSpark;
  }

  async load(): Promise<void> {
    if (this.mayUseSpark && this.document.isPython) {
      await this.document.load();
    }
  }

  /** Returns null before the parser has loaded, or if the cell's text is not `source`. */
  getOutline(cellId: string, source: string): ICellOutline | null {
    const snapshot = this.getSnapshot();
    const index = snapshot.cells.findIndex(cell => cell.id === cellId);
    if (!this.isLoaded || snapshot.cells[index]?.text !== source) {
      return null;
    }
    snapshot.analysis ??= this.document.analyze(snapshot.cells)!;
    return snapshot.analysis.getOutline(index);
  }

  listPrecedingCells(cellId: string): readonly ICellText[] {
    const { cells } = this.getSnapshot();
    return cells.slice(
      0,
      Math.max(
        0,
        cells.findIndex(cell => cell.id === cellId)
      )
    );
  }

  /** Cached until the next microtask, because Run All sends every cell synchronously. */
  private getSnapshot(): ISnapshot {
    if (!this.snapshot) {
      const cells = this.document.getCellTexts();
      this.snapshot = {
        cells,
        mentionsSpark: cells.some(cell => mentionsSpark(cell.text)),
        mayUseSpark: cells.some(cell => mayUseSpark(cell.text))
      };
      queueMicrotask(() => (this.snapshot = undefined));
    }
    return this.snapshot;
  }
}
