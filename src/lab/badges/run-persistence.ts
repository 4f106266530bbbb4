import type { NotebookPanel } from '@jupyterlab/notebook';
import type { IDisposable } from '@lumino/disposable';
import { Signal } from '@lumino/signaling';

import { isStoredRuns, matchStoredCells, type IStoredRuns, type RunLog } from '../../timing';
import type { KernelMonitor } from '../monitor/monitor';
import type { NotebookStore } from '../monitor/notebook-store';

const TOPIC = 'runs';
/** Limits the write rate during Run All. Closing the page or the notebook saves at once. */
const SAVE_DELAY_MS = 1000;

interface IStoredNotebook extends IStoredRuns {
  readonly kernelId?: string | null;
  readonly processId?: string | null;
}

/** Saves a notebook's run log in the browser, and restores it when the notebook opens. */
export class RunPersistence implements IDisposable {
  isDisposed = false;

  private readonly changedIds = new Set<string>();
  private readonly abortController = new AbortController();
  /** The kernel of the restored runs, until the session's own kernel process is known. */
  private restoredKernel: Omit<IStoredNotebook, keyof IStoredRuns> | null = null;
  private path: string;
  private saveTimer = 0;
  private isRestored = false;

  constructor(
    private readonly context: NotebookPanel['context'],
    private readonly monitor: KernelMonitor,
    private readonly store: NotebookStore,
    private readonly log: RunLog,
    private readonly getCellIds: () => Iterable<string>
  ) {
    this.path = context.path;
    context.pathChanged.connect(this.onPathChanged, this);
    monitor.closing.connect(this.dispose, this);
    window.addEventListener('pagehide', () => this.save(), { signal: this.abortController.signal });
  }

  /** Call once the notebook's cells have loaded. */
  restore(sourcesById: ReadonlyMap<string, string>): void {
    const stored = this.read();
    this.isRestored = true;
    if (!stored) {
      return;
    }
    const now = performance.now();
    this.log.restore(matchStoredCells(stored, sourcesById), now, Date.now() - now);
    this.restoredKernel = { kernelId: stored.kernelId, processId: stored.processId };
    this.monitor.processChanged.connect(this.verifyKernel, this);
    this.monitor.processIdentified.connect(this.verifyKernel, this);
    void this.context.sessionContext.ready.then(() => this.verifyKernel());
  }

  markChanged(cellId: string): void {
    if (this.isRestored && !this.isDisposed) {
      this.changedIds.add(cellId);
      this.saveTimer ||= window.setTimeout(() => this.save(), SAVE_DELAY_MS);
    }
  }

  dispose(): void {
    if (!this.isDisposed) {
      this.save();
      this.isDisposed = true;
      this.abortController.abort();
      Signal.clearData(this);
    }
  }

  private read(): IStoredNotebook | undefined {
    const value = this.store.read(TOPIC, this.path);
    return isStoredRuns(value) ? value : undefined;
  }

  /** Makes the restored runs stale if their kernel process is not the session's. */
  private verifyKernel(): void {
    const { restoredKernel } = this;
    const { kernel, processId } = this.monitor;
    if (!restoredKernel || this.isDisposed) {
      return;
    }
    const isReplaced =
      !kernel ||
      kernel.id !== restoredKernel.kernelId ||
      (processId !== null && processId !== restoredKernel.processId);
    if (isReplaced || processId !== null) {
      this.restoredKernel = null;
    }
    if (isReplaced) {
      this.log.recordKernelExit(null);
    }
  }

  private save(): void {
    window.clearTimeout(this.saveTimer);
    this.saveTimer = 0;
    if (this.changedIds.size === 0 && !this.log.isBusy) {
      return;
    }
    const now = performance.now();
    const { cells: changedCells, requests } = this.log.serialize(
      this.changedIds,
      now,
      Date.now() - now
    );
    this.changedIds.clear();
    const kernel = this.restoredKernel ?? {
      kernelId: this.monitor.kernel?.id,
      processId: this.monitor.processId
    };
    // Merging keeps the cells that another tab has run.
    const stored = this.read();
    const isSameProcess = stored?.processId === kernel.processId;
    const merged = new Map([
      ...Object.entries(stored?.cells ?? {}).map(
        ([id, cell]) => [id, isSameProcess ? cell : { ...cell, hasKernelEnded: true }] as const
      ),
      ...Object.entries(changedCells)
    ]);
    const cells = [...this.getCellIds()]
      .filter(id => merged.get(id)?.runs.length || requests.some(({ cellId }) => cellId === id))
      .map(id => [id, merged.get(id)!] as const)
      .filter(([, cell]) => cell);
    if (cells.length === 0 && requests.length === 0) {
      this.store.remove(TOPIC, this.path);
      return;
    }
    // A notebook that exceeds the entry limit keeps only the last run of each cell.
    [Infinity, 1].some(runCount =>
      this.store.write(TOPIC, this.path, {
        ...kernel,
        cells: Object.fromEntries(
          cells.map(([id, cell]) => [id, { ...cell, runs: cell.runs.slice(0, runCount) }])
        ),
        requests
      })
    );
  }

  private onPathChanged(): void {
    this.store.remove(TOPIC, this.path);
    this.path = this.context.path;
    this.store.remove(TOPIC, this.path);
    [...this.getCellIds()].forEach(id => this.markChanged(id));
  }
}
