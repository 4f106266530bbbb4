/** The JSON request and report of `src/lab/kernel/probe`. */

export interface IProbeRequest {
  /** Variables to describe first, if they hold frames. */
  readonly variables: readonly string[];
  /** Variables to search for frames in dicts, lists and attributes. */
  readonly containers: readonly string[];
  /** The names through which the cells call functions, which are searched for loops. */
  readonly calledNames: readonly string[];
  readonly hasLastCellFailed: boolean;
  /** Whether to describe all other frames too, except those whose key is in `knownKeys`. */
  readonly includeAll: boolean;
  readonly knownKeys: Readonly<Record<string, string>>;
  /** The column names to look up, for each of `variables`. */
  readonly columnLookup: Readonly<Record<string, readonly string[]>>;
}

interface ISparkReport {
  readonly flavor: 'classic' | 'connect' | 'snowpark';
  /** The newest Spark version that a rewrite may require. */
  readonly version?: string;
}

export interface IColumnLookup {
  readonly columns: readonly string[];
  /** For each requested name, whether any node of the frame's plan had such a column. */
  readonly existed: Readonly<Record<string, boolean | undefined>>;
  /** The columns of the plan that the frame no longer has. Set only if a name did not exist. */
  readonly removed?: readonly string[];
}

interface IFrameReport {
  /** Changes when another frame is assigned to the variable. */
  readonly key: string;
  /** Each stack of projections in the plan, from the top, as its nodes' ids joined by spaces. */
  readonly stacks: readonly string[];
  /** Missing or null if the columns cannot be read without side effects. */
  readonly columnLookup?: IColumnLookup | null;
}

/** A loop that stacks projections, in a function that the cells can call. */
export interface ILoopLocation {
  /** Relative to the kernel's initial directory or to `site-packages`. Null for a notebook cell. */
  readonly path: string | null;
  /** 1-based. */
  readonly line: number;
  /** The text of that line. */
  readonly code: string;
  readonly function: string;
  /** The method or function that each iteration calls. */
  readonly callee: string;
  /** The one of `calledNames` that leads to it. */
  readonly entry: string;
}

export interface IProbeReport {
  readonly spark: ISparkReport | null;
  readonly canImportSpark: boolean;
  /** How many frames the process has created so far, or null if Spark does not say. */
  readonly createdCount: number | null;
  readonly loops: readonly ILoopLocation[];
  /** Every frame, as a variable or as an expression such as `frames["b"]`. */
  readonly variables: readonly string[];
  readonly frames: Readonly<Record<string, IFrameReport>>;
  /** False if the time budget expired before the last frame. */
  readonly complete: boolean;
}
