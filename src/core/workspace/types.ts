/** The core's interface to a front end. */
import type { IIgnoreTarget } from '../rules/suppressions';
import type { IEdit } from '../text/edits';
import type { IRange } from '../text/ranges';
import type { IChoice, IFileSystem, IFinding, IOptions, IRewrite, ISparkVersion } from '../types';
import type { ICellOutline } from './outline/types';

/** One exact state of a notebook's code cells, or of a script. Cells are analyzed on demand. */
export interface IAnalysis {
  /** Parses one cell ahead of need, so that a caller can spread the work over time. */
  parseCell(cell: number): void;
  /** The cell's findings, in source order. */
  getFindings(cell: number): readonly IFinding[];
  /** The insertions that add `# withcolumns: ignore[rule-id]` for `findings`, or extend such a comment. */
  createIgnoreEdits(cell: number, findings: readonly IIgnoreTarget[]): IEdit[];
  /** True if the variable assigned at `range` derives from a loop that has a finding or suppresses one. */
  derivesFromReportedLoop(cell: number, range: IRange): boolean;
  /** Why the cell was not analyzed, if it exceeds a limit of size or nesting. */
  getSkipReason(cell: number): string | null;
  /** The version that the cells, the host or the project declare. `sparkVersion` overrides it. */
  getDeclaredSparkVersion(): ISparkVersion | undefined;
  /** What the cell does to variables, for reasoning about a live kernel. */
  getOutline(cell: number): ICellOutline;
}

/** A notebook or script over time. It keeps the parses of the cells that did not change. */
export interface IDocument {
  update(cells: readonly string[], options: IOptions): IAnalysis;
  /**
   * The cells after every rewrite, repeated until none is left. With `only`, the other cells are
   * read but not rewritten. A copy of `ColumnBatch` is moved or updated only in `editable` cells.
   * With `keys`, from an earlier result's `rewrites`, only those rewrites are applied.
   */
  fixAll(
    cells: readonly string[],
    options: IOptions,
    only?: readonly number[],
    editable?: readonly number[],
    keys?: ReadonlySet<string>
  ): IFixResult;
  /** The cells after one rewrite or choice of a finding in `cell`. Without a helper location, `inline` applies. */
  applyChange(
    cells: readonly string[],
    options: IOptions,
    cell: number,
    change: IRewrite | IChoice,
    editable?: readonly number[]
  ): IFixResult;
}

export interface IFixResult {
  /** A notebook may gain a cell with `ColumnBatch`, and lose the one that held it further down. */
  readonly cells: readonly string[];
  /** The index that each of `cells` had before, or null for a new cell. */
  readonly originalIndexes: readonly (number | null)[];
  readonly rewriteCount: number;
  /** What `fixAll` applied, in source order. */
  readonly rewrites: readonly IAppliedRewrite[];
  /** Set if the class was written into `cells`, or an older copy there was replaced. */
  readonly inlineChange?: 'added' | 'updated';
  /** The module with `ColumnBatch` that the front end must create or update before it saves `cells`. */
  readonly helperModule?: { readonly path: string; readonly text: string };
}

export interface IAppliedRewrite extends IRewrite, Pick<IFinding, 'rule'> {
  /** Identifies the finding across calls of `fixAll` on the same cells. */
  readonly key: string;
  /** The text that `edits` refer to, which includes the rewrites of earlier rounds. */
  readonly source: string;
  /** The start of the finding in the cell's original text. */
  readonly offset: number;
  /** The cell's original index. */
  readonly cell: number;
  /** The finding's 1-based line in the cell's original text. */
  readonly line: number;
}

export interface IWorkspace {
  /**
   * With `path` and `fileSystem`, imports resolve to the project's files. A document holds only
   * garbage-collected memory, so it needs no disposal.
   */
  openDocument(path?: string, fileSystem?: IFileSystem): IDocument;
}
