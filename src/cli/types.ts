import type {
  IAppliedRewrite,
  IEdit,
  IFinding,
  IFixResult,
  IOptions,
  ISparkVersion
} from '../core';

/** A query of the file system, and the result that it had. */
export type Dependency = readonly [query: string, result: string];

export const FORMATS = ['text', 'json', 'github', 'sarif'] as const;

export interface IJob {
  readonly mode: 'check' | 'add-ignore' | 'fix' | 'diff';
  readonly format: (typeof FORMATS)[number];
  readonly paths: readonly string[];
  readonly sparkVersion?: string;
  /** `inline`, or the absolute path of the module with `ColumnBatch`. */
  readonly helper?: string;
  readonly unsafeFixes?: boolean;
  readonly select?: readonly string[];
  readonly ignore?: readonly string[];
  readonly exclude?: readonly string[];
  readonly forceExclude?: boolean;
  /** Set if the input is standard input: the path that it is treated as. */
  readonly stdinFilename?: string;
  readonly cache: boolean;
}

export type FixedCells = Pick<IFixResult, 'cells' | 'originalIndexes'>;

/** The parsed content of a script or a notebook. */
export interface IContent {
  /** The options that the file itself determines. */
  readonly options: IOptions;
  /** A notebook's code cells, or a script as one cell. */
  readonly cells: readonly string[];
  /** The 1-based position of each code cell among all cells. Null for a script. */
  readonly cellNumbers: readonly number[] | null;
  /** Returns the edits of the file's text that replace its cells with `fixed`. */
  computeEdits(fixed: FixedCells): IEdit[];
}

/** 1-based. Columns count code points, and `endColumn` is exclusive. */
interface ISpan {
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
}

export interface IFileFinding extends ISpan, Pick<IFinding, 'rule' | 'severity' | 'message'> {
  /** Counts from 1 over all of a notebook's cells. Null in a script. */
  readonly cell: number | null;
  readonly rewrite: {
    readonly kind: 'proven' | 'helper' | 'guarded' | 'plain';
    readonly caveat: string | null;
  } | null;
  readonly reason: string | null;
  /** The whole lines from `line` to `endLine`. */
  readonly code: readonly string[];
}

export interface IFileResult {
  readonly path: string;
  /** The findings that remain when the command ends. */
  readonly findings: readonly IFileFinding[];
  /** The rewrites that were written, or are shown in `diff`. `cell` is as in a finding. */
  readonly rewrites?: readonly (Pick<IAppliedRewrite, 'line' | 'rule' | 'kind' | 'caveat'> &
    Pick<IFileFinding, 'cell'>)[];
  readonly diff?: string;
  /** How many findings `--add-ignore` suppressed. */
  readonly ignoredCount?: number;
  /** The version that the file was analyzed for, if one is given or declared. */
  readonly sparkVersion?: ISparkVersion;
  /** What was done for `ColumnBatch`, or would be. Several files may report the same module. */
  readonly helperChanges?: readonly IHelperChange[];
  readonly errors: readonly string[];
  /** What the result was computed from, if it may be cached. Only `stamp` is set without an analysis. */
  readonly inputs?: {
    readonly stamp: string;
    readonly settings?: object;
    readonly dependencies?: readonly Dependency[];
  };
}

export interface IHelperChange {
  readonly path: string;
  readonly isUpdate: boolean;
  /** The patch of a module of its own, in `diff` mode. */
  readonly diff: string;
}
