import type { NotebookPanel } from '@jupyterlab/notebook';
import { Token } from '@lumino/coreutils';
import type { ISignal } from '@lumino/signaling';

import type { IAppliedRewrite, IEdit, IFixResult } from '../../core';
import type { ICellSource, ICellText, IEditorView } from '../documents/types';
import type { ICellFinding } from './cell-findings';
import type { CoreDocument } from './document';

/** The Spark session that the notebook's kernel reports. */
export interface IKernelSpark {
  readonly flavor: 'classic' | 'connect' | 'snowpark';
  readonly version?: string;
}

/** A finding's `rewrite`, or one of its `choices`. Reading `edits` runs the code generator. */
export interface IChange {
  readonly edits: readonly IEdit[];
}

export interface ICellRewrite extends IAppliedRewrite {
  readonly cellId: string;
}

/** Everything that one or more rewrites change. */
export interface IDocumentEdit extends Pick<IFixResult, 'helperModule'> {
  /** Empty unless the edit comes from `planRewrites` or `rewriteCells`. */
  readonly rewrites: readonly ICellRewrite[];
  readonly changed: readonly (ICellText & { readonly previousText: string })[];
  /** The new cells with `ColumnBatch`, each above the cell `nextId`. */
  readonly added: readonly (ICellText & { readonly nextId: string })[];
  /** The cells that held `ColumnBatch` below its new first use. */
  readonly removedIds: readonly string[];
}

/** The rewrites that the user selected from a plan. */
export interface IRewriteSelection {
  readonly plan: IDocumentEdit;
  readonly keys: ReadonlySet<string>;
}

/** A finding that Rewrite All has applied or left, at its position just afterwards. */
export interface IReportEntry {
  readonly cellId: string;
  readonly rule: string;
  readonly offset: number;
  readonly line: number;
  /** The form that was applied, or the reason that none was. */
  readonly text: string;
}

/** The outcome of the last Rewrite All. */
export interface IRewriteReport {
  readonly applied: readonly IReportEntry[];
  readonly remaining: readonly IReportEntry[];
}

export interface IRewriteEvent {
  readonly cellId: string;
  readonly before: string;
  readonly after: string;
}

/** The findings of one notebook, file or console, by cell id. All its views share it. */
export interface IDocumentFindings {
  readonly source: ICellSource;
  readonly document: CoreDocument;
  /** Emits the ids of cells whose findings have changed, including deleted cells. */
  readonly changed: ISignal<IDocumentFindings, readonly string[]>;
  /** Emitted for each cell that a rewrite or a choice has changed. */
  readonly rewritten: ISignal<IDocumentFindings, IRewriteEvent>;
  /** Setting it emits `changed`. */
  report: IRewriteReport | null;
  /** The last Rewrite All that changed a cell, until it is undone. */
  undoableEdit: IDocumentEdit | null;

  /**
   * Returns the cell's findings in source order, as of the last analysis. Do not retain them: each
   * references its analysis, and `changed` is not emitted if only their edits differ.
   */
  get(cellId: string): readonly ICellFinding[];
  /** Returns the findings of all cells, in document order. */
  list(): { readonly cellId: string; readonly finding: ICellFinding }[];
  /** The text that the ranges and edits of `get` refer to, if the cell has findings. */
  getAnalyzedText(cellId: string): string | undefined;
  /** False for a read-only cell. */
  isEditable(cellId: string): boolean;
  /** Reanalyzes `cellIds` without the debounce, against the current text of the imported files. */
  refresh(cellIds: readonly string[]): Promise<void>;

  /** Must resolve before the edits of a finding are read. Rejects with `ParserUnavailableError`. */
  loadCodeGenerator(): Promise<void>;
  /** Returns what `change`, an offer of the cell's current findings, would do. */
  planChange(cellId: string, change: IChange): IDocumentEdit | undefined;
  /**
   * Applies `change` as one undo step. Resolves to undefined if the cell is read-only or a new
   * analysis no longer offers the same edits. Rejects with `UnsavedModuleError`, or if the helper's
   * module cannot be written.
   */
  apply(cellId: string, change: IChange): Promise<IDocumentEdit | undefined>;
  /** Returns what `rewriteCells` would do. */
  planRewrites(cellIds: readonly string[]): Promise<IDocumentEdit | undefined>;
  /**
   * Like `apply`, for every rewrite in `cellIds`, with one undo step per cell. With `selection`,
   * resolves to undefined unless its plan is still the current one.
   */
  rewriteCells(
    cellIds: readonly string[],
    selection?: IRewriteSelection
  ): Promise<IDocumentEdit | undefined>;
  /** Adds a comment that suppresses `finding`. Resolves to false if it is outdated or read-only. */
  ignore(cellId: string, finding: ICellFinding): Promise<boolean>;

  /** Null when unknown. The user's setting overrides the version; Snowpark gets no findings. */
  setKernelSpark(spark: IKernelSpark | null): void;
  /** Replaces a cell's findings from other plugins. They are shown while its source is `text`. */
  setExternalFindings(cellId: string, text: string, findings: readonly ICellFinding[]): void;
  clearExternalFindings(): void;
}

export interface IDocumentView extends IEditorView {
  readonly findings: IDocumentFindings;
}

export interface IFindingsTracker {
  /** The notebook or Python file in front, on which the commands act. */
  readonly activeView: IDocumentView | null;
  readonly activeViewChanged: ISignal<IFindingsTracker, void>;
  findView(widgetId: string): IDocumentView | undefined;
  /** Calls `callback` for each current and future view of a notebook, a file or a console. */
  forEachView(callback: (view: IDocumentView) => void): void;
  /** The model is disposed of with the notebook's last view. */
  get(panel: NotebookPanel): IDocumentFindings;
}

export const IFindingsTracker = new Token<IFindingsTracker>(
  'jupyterlab-withcolumns:IFindingsTracker',
  'The findings of each open document.'
);
