import type { NotebookPanel } from '@jupyterlab/notebook';
import { Token } from '@lumino/coreutils';
import type { ISignal } from '@lumino/signaling';

import type { ICellTiming, IRun } from '../../timing';

/** A button on a cell's badge. */
export interface INote {
  /** The button's short text. */
  readonly label: string;
  /** A sentence, for the tooltip and screen readers. */
  readonly text: string;
  /** Styles the note as a success instead of a warning. */
  readonly isImprovement?: boolean;
  activate(panel: NotebookPanel): unknown;
}

/** A cell that was sent to the kernel. */
export interface IRequestedRun {
  readonly cellId: string;
  readonly source: string;
}

export interface IFinishedRun {
  /** The object that `requested` emitted, or undefined for a request from before a reload. */
  readonly request: IRequestedRun | undefined;
  readonly run: IRun;
}

/** The timings of one notebook, by cell id. All views of the notebook share it. */
export interface INotebookTimings {
  /** Emits the ids of cells whose timing or notes may have changed, at most once per frame. */
  readonly changed: ISignal<INotebookTimings, readonly string[]>;
  readonly requested: ISignal<INotebookTimings, IRequestedRun>;
  /** Emitted when the kernel starts code that is not a cell of this notebook. */
  readonly externalCodeStarted: ISignal<INotebookTimings, void>;
  /** Emitted as each live run ends, and never for a cell that the kernel skipped. */
  readonly finished: ISignal<INotebookTimings, IFinishedRun>;
  /** Whether any cell is queued or running. */
  readonly isBusy: boolean;

  get(cellId: string): ICellTiming | null;
  getNotes(cellId: string): readonly INote[];
  /** Sets or removes the note under `key`. A cell loses its notes when it is run again. */
  setNote(cellId: string, key: string, note: INote | null): void;
  /** Sets the duration before a rewrite, with which the cell's last run is compared. */
  setBaseline(cellId: string, baselineMs: number): void;
}

export interface ITimings {
  /** The model is disposed of with the notebook's last view. */
  get(panel: NotebookPanel): INotebookTimings;
}

export const ITimings = new Token<ITimings>(
  'jupyterlab-withcolumns:ITimings',
  'The state and duration of each cell in each open notebook.'
);
