/** The plain data that enters and leaves the core. */
import type { RuleId } from './rule-catalog';
import type { IEdit } from './text/edits';
import type { IRange } from './text/ranges';

/** A change that keeps the result. Its edits are sorted, disjoint and within the finding's cell. */
export interface IRewrite {
  readonly kind: 'proven' | 'helper' | 'guarded' | 'plain';
  readonly edits: readonly IEdit[];
  /** Why it is safe, in the user's own names. */
  readonly explanation: string;
  /** The input on which the rewritten code raises where the original did not, or what a `plain` rewrite assumes. */
  readonly caveat: string | null;
}

/** A change that only the user may pick, because it rests on something the source cannot show. */
export interface IChoice {
  readonly id: 'helper-form' | 'plain-form' | 'assign-result';
  readonly label: string;
  readonly assumption: string;
  readonly edits: readonly IEdit[];
}

export interface IRefusalReason {
  readonly id: string;
  /** What stands in the way, then what to do by hand. */
  readonly text: string;
}

/** Texts put the user's code between backticks. They are plain text, never markup. */
export interface IFinding {
  readonly rule: RuleId;
  readonly severity: 'warning' | 'hint';
  readonly range: IRange;
  readonly message: string;
  /** Exactly one of `rewrite` and `reason` is set. */
  readonly rewrite: IRewrite | null;
  readonly reason: IRefusalReason | null;
  readonly choices: readonly IChoice[];
}

/**
 * How a program's text is read: `script` is a whole `.py` file given as one cell, and the others
 * are notebooks, which differ in the cell magics that hold Python.
 */
export type Dialect = 'ipython' | 'synapse' | 'databricks' | 'script';

/** A Spark version and where it is declared, such as `requirements.txt`. */
export interface ISparkVersion {
  readonly version: string;
  readonly source: string;
}

export interface IOptions {
  readonly dialect: Dialect;
  /** Set for a SQL, Scala or R notebook, where only `%python` and `%%pyspark` cells are Python. */
  readonly defaultLanguage?: 'other';
  /** Set if the kernel sends the code to a cluster, where the project's files are not importable. */
  readonly isRemote?: boolean;
  /** The indices of the cells whose assignments the notebook's caller overrides. */
  readonly parameterCells?: readonly number[];
  /** The version in the notebook's metadata. Applies if `sparkVersion` and the cells give none. */
  readonly hostSparkVersion?: ISparkVersion;
  /** The project's pin. Applies if nothing else gives a version. */
  readonly pinnedSparkVersion?: ISparkVersion;
  /** Such as `3.5` or `4.1.2`. Without it, rewrites are right on 3.5 and everything later. */
  readonly sparkVersion?: string;
  /** Enables the `ColumnBatch` form: `inline`, or the path of its module, absolute or from the document's directory. */
  readonly helper?: string;
  /** Enables the plain form where no other form applies. */
  readonly unsafeFixes?: boolean;
  readonly disabledRules?: readonly string[];
  /** The project's maximum line length. Without it, each cell's own is inferred. */
  readonly lineLength?: number;
}

/** Ruff's formatter, with the options of `@wasm-fmt/ruff_fmt`. Throws a string on a syntax error. */
export type Formatter = (
  code: string,
  options: {
    indent_style: 'tab' | 'space';
    indent_width: number;
    line_width: number;
    line_ending: 'lf';
    quote_style: 'preserve';
  }
) => string;

/** Where the two WASM files are: a URL in a browser, bytes or a path in Node. */
export interface IParserFiles {
  readonly grammar: string | Uint8Array;
  /** Left out, `web-tree-sitter` looks beside its own script. */
  readonly runtime?: string;
}

/** Supports only lookups, so that a front end can record what a result depends on. */
export interface IDirectoryListing {
  readonly fileNames: Pick<ReadonlySet<string>, 'has'>;
  readonly directoryNames: Pick<ReadonlySet<string>, 'has'>;
}

/**
 * How a front end supplies the files around a document, by the paths of text/paths.ts. A method
 * returns undefined for what is not loaded yet. The analysis then resolves no further import, and
 * the front end repeats it after loading. Only listed paths and the document's ancestors are requested.
 */
export interface IFileSystem {
  /** The project root of a document that has no `pyproject.toml`, `setup.py` or `.git` above it. */
  readonly defaultRoot: string;
  listDirectory(path: string): IDirectoryListing | undefined;
  /** Null if the file is unreadable, is not UTF-8 or has more than `maxBytes`. */
  readFile(path: string, maxBytes: number): string | null | undefined;
}
