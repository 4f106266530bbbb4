import type { CellChange, ISharedCell, ISharedCodeCell } from '@jupyter/ydoc';
import type { ICellModel } from '@jupyterlab/cells';
import type { IError } from '@jupyterlab/nbformat';
import type { CellList, NotebookPanel } from '@jupyterlab/notebook';
import type { IDisposable } from '@lumino/disposable';
import { Signal } from '@lumino/signaling';

import { readRecordedRun, RunLog, type ICellTiming, type IRun } from '../../timing';
import type { KernelMonitor } from '../monitor/monitor';
import type { NotebookStore } from '../monitor/notebook-store';
import { RunPersistence } from './run-persistence';
import { RunRecorder, type IRecorderHost } from './run-recorder';
import type { IFinishedRun, INote, INotebookTimings, IRequestedRun } from './tokens';

/** Synchronizes a notebook's run log with its cells and its kernel. */
export class NotebookTimings implements INotebookTimings, IRecorderHost, IDisposable {
  readonly changed: Signal<INotebookTimings, readonly string[]> = new Signal(this);
  readonly requested: Signal<INotebookTimings, IRequestedRun> = new Signal(this);
  readonly externalCodeStarted: Signal<INotebookTimings, void> = new Signal(this);
  readonly finished: Signal<INotebookTimings, IFinishedRun> = new Signal(this);
  readonly recorder: RunRecorder;
  cells = new Map<string, ISharedCodeCell>();
  isDisposed = false;

  private readonly log = new RunLog({
    onChanged: cellId => {
      this.markChanged(cellId);
      this.persistence.markChanged(cellId);
    },
    onFinished: (requestId, run) => this.onFinished(requestId, run)
  });
  private readonly persistence: RunPersistence;
  private readonly requests = new Map<string, IRequestedRun>();
  private readonly notesByCell = new Map<string, Map<string, INote>>();
  private readonly changedIds = new Set<string>();
  private animationFrameId = 0;
  private isLoaded = false;

  constructor(context: NotebookPanel['context'], monitor: KernelMonitor, store: NotebookStore) {
    const { model } = context;
    this.persistence = new RunPersistence(context, monitor, store, this.log, () =>
      this.cells.keys()
    );
    this.recorder = new RunRecorder(monitor, this.log, this);
    model.cells.changed.connect(
      (list, change) => this.onCellsChanged(list, change.newValues),
      this
    );
    this.onCellsChanged(model.cells, [...model.cells]);
    void context.ready.then(() => this.onLoaded());
  }

  get isBusy(): boolean {
    return this.log.isBusy;
  }

  get(cellId: string): ICellTiming | null {
    const cell = this.cells.get(cellId);
    return cell ? this.log.getTiming(cellId, cell.getSource()) : null;
  }

  getNotes(cellId: string): readonly INote[] {
    return [...(this.notesByCell.get(cellId)?.values() ?? [])];
  }

  setNote(cellId: string, key: string, note: INote | null): void {
    const notes = this.notesByCell.get(cellId) ?? new Map<string, INote>();
    if (notes.get(key)?.text !== note?.text) {
      this.markChanged(cellId);
    }
    if (note) {
      this.notesByCell.set(cellId, notes.set(key, note));
    } else {
      notes.delete(key);
    }
  }

  setBaseline(cellId: string, baselineMs: number): void {
    this.log.amendLatestRun(cellId, { baselineMs });
  }

  recordInterrupt(): void {
    this.log.recordInterrupt(performance.now());
  }

  clearCell(cellId: string): void {
    this.log.clearCell(cellId);
  }

  clearAll(): void {
    this.notesByCell.clear();
    this.log.clearAll();
  }

  onRequested(requestId: string, cellId: string, source: string): void {
    const request = { cellId, source };
    this.notesByCell.delete(cellId);
    this.requests.set(requestId, request);
    this.requested.emit(request);
  }

  onRequestRenamed(requestId: string, messageId: string): void {
    this.requests.set(messageId, this.requests.get(requestId)!);
    this.requests.delete(requestId);
  }

  onExternalCode(): void {
    this.externalCodeStarted.emit();
  }

  dispose(): void {
    this.isDisposed = true;
    cancelAnimationFrame(this.animationFrameId);
    this.persistence.dispose();
    this.recorder.dispose();
    Signal.clearData(this);
  }

  private onLoaded(): void {
    if (!this.isDisposed) {
      this.isLoaded = true;
      this.persistence.restore(
        new Map([...this.cells].map(([id, cell]) => [id, cell.getSource()]))
      );
      this.importRecordedRuns();
    }
  }

  private onFinished(requestId: string, run: IRun): void {
    this.finished.emit({ request: this.requests.get(requestId), run });
    this.requests.delete(requestId);
    if (!this.log.isBusy) {
      // The kernel has skipped the others.
      this.requests.clear();
    }
  }

  private onCellsChanged(list: CellList, added: readonly ICellModel[]): void {
    this.cells = new Map(getSharedCodeCells([...list]).map(cell => [cell.getId(), cell]));
    for (const cell of getSharedCodeCells(added)) {
      cell.changed.connect(this.onCellChanged, this);
      this.markChanged(cell.getId());
    }
    // Reload from Disk replaces every cell.
    if (this.isLoaded && added.length === list.length) {
      this.importRecordedRuns();
    }
  }

  private onCellChanged(cell: ISharedCell, change: CellChange): void {
    if (change.sourceChange) {
      this.markChanged(cell.getId());
    }
    if (change.executionCountChange?.oldValue && !change.executionCountChange.newValue) {
      this.log.clearCell(cell.getId());
    }
    if (change.executionStateChange?.newValue === 'idle') {
      this.recorder.onCellIdle(cell.getId());
    }
  }

  private importRecordedRuns(): void {
    for (const [cellId, cell] of this.cells) {
      const execution = cell.getMetadata('execution');
      const error =
        execution &&
        (cell.getOutputs().find(output => output.output_type === 'error') as IError | undefined);
      const run =
        execution &&
        readRecordedRun(
          execution,
          cell.getSource(),
          error ? { name: error.ename, text: error.evalue } : null
        );
      if (run) {
        this.log.importRun(cellId, run);
      }
    }
  }

  /** Coalesces changes into one `changed` signal per animation frame. */
  private markChanged(cellId: string): void {
    this.changedIds.add(cellId);
    if (!this.animationFrameId && !this.isDisposed) {
      this.animationFrameId = requestAnimationFrame(() => this.publish());
    }
  }

  private publish(): void {
    const cellIds = [...this.changedIds];
    this.changedIds.clear();
    this.animationFrameId = 0;
    this.changed.emit(cellIds);
  }
}

function getSharedCodeCells(cells: readonly ICellModel[]): ISharedCodeCell[] {
  return cells
    .filter(cell => cell.type === 'code')
    .map(cell => cell.sharedModel as ISharedCodeCell);
}
