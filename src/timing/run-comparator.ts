/** Decides which two runs of a cell had the same inputs, and differ only by rewrites. */

/** Below this ratio, a difference between two single runs may be noise. */
const MIN_SPEEDUP = 1.2;
/** A cell that was not rewritten itself must also save this much to show a speedup. */
const MIN_DOWNSTREAM_SAVING_MS = 100;
const MAX_RECORDS_PER_CELL = 8;

/** How a cell uses the notebook's variables. */
export interface IVariableUsage {
  readonly reads: ReadonlySet<string>;
  /** The variables that it assigns or mutates, or null if it may change any. */
  readonly writes: ReadonlySet<string> | null;
  /** The frames to which it only adds columns. Its own earlier run cannot make it faster. */
  readonly extended: ReadonlySet<string>;
}

/** Identifies a value by the code and the inputs that computed it (value numbering). */
interface IValue {
  readonly id: number;
  readonly cellId: string | null;
  /** The ids of the rewrites in the code that computed it. They do not change `id`. */
  readonly rewriteIds: ReadonlySet<number>;
  /** The variable's value before the cell `cellId` first extended it. */
  readonly base?: IValue;
}

interface IRunRecord {
  /** The source before any rewrite. */
  readonly originalSource: string;
  readonly source: string;
  readonly reads: ReadonlySet<string>;
  readonly inputs: IEnvironment;
  readonly outputId: number;
  readonly rewriteIds: ReadonlySet<number>;
  readonly durationMs: number;
}

interface IEnvironment {
  readonly variables: ReadonlyMap<string, IValue>;
  /** The value of every other variable. */
  readonly defaultValue: IValue;
}

interface IRewrite {
  readonly originalSource: string;
  readonly ids: readonly number[];
}

const INITIAL_ENVIRONMENT: IEnvironment = {
  variables: new Map(),
  defaultValue: { id: 0, cellId: null, rewriteIds: new Set() }
};

export class RunComparator {
  private environment = INITIAL_ENVIRONMENT;
  /** By cell id, and then by the source after the rewrite. */
  private readonly rewrites = new Map<string, Map<string, IRewrite>>();
  /** The successful runs of each cell, newest first. */
  private readonly records = new Map<string, IRunRecord[]>();
  private readonly combinedIds = new Map<string, number>();
  private nextId = 1;

  /** Records a result-preserving edit of a cell. */
  recordRewrite(cellId: string, before: string, after: string): void {
    const rewrites = this.rewrites.get(cellId) ?? new Map<string, IRewrite>();
    const { originalSource = before, ids = [] } = rewrites.get(before) ?? {};
    rewrites.set(after, { originalSource, ids: [...ids, this.nextId++] });
    this.rewrites.set(cellId, rewrites);
  }

  /** Call when a new kernel process starts with no variables. */
  resetVariables(): void {
    this.environment = INITIAL_ENVIRONMENT;
  }

  /** Call when unknown code has run, such as a console's. */
  invalidateVariables(): void {
    const defaultValue = { ...INITIAL_ENVIRONMENT.defaultValue, id: this.nextId++ };
    this.environment = { variables: new Map(), defaultValue };
  }

  /**
   * Records a run, whose `durationMs` is null unless it succeeded. Returns the duration of the latest
   * run with the same inputs and fewer rewrites, if there is one.
   */
  recordRun(
    cellId: string,
    source: string,
    usage: IVariableUsage,
    durationMs: number | null
  ): number | null {
    const inputs = this.environment;
    const { originalSource = source, ids = [] } = this.rewrites.get(cellId)?.get(source) ?? {};
    const rewriteIds = new Set([
      ...ids,
      ...[...usage.reads].flatMap(name => [...getInput(inputs, name, cellId).rewriteIds])
    ]);
    if (durationMs === null) {
      this.writeVariables(usage, { id: this.nextId++, cellId, rewriteIds });
      return null;
    }

    const records = this.records.get(cellId) ?? [];
    const hasSameInputs = (record: IRunRecord, extenderId: string | null): boolean =>
      [...record.reads.union(usage.reads)].every(
        name =>
          getInput(record.inputs, name, extenderId).id === getInput(inputs, name, extenderId).id
      );
    const comparable = records.filter(
      record => record.originalSource === originalSource && hasSameInputs(record, cellId)
    );
    const identical = comparable.filter(record => hasSameInputs(record, null));
    const outputId = identical[0]?.outputId ?? this.nextId++;
    this.writeVariables(usage, { id: outputId, cellId, rewriteIds });

    const repeated = comparable.filter(
      record => record.rewriteIds.symmetricDifference(rewriteIds).size === 0
    );
    const record = {
      originalSource,
      source,
      reads: usage.reads,
      inputs,
      outputId,
      rewriteIds,
      durationMs
    };
    // Reruns must not evict the baseline, nor the first run on an unextended frame.
    const retained = records.filter(
      other =>
        !repeated.includes(other) || (other === repeated.at(-1) && !identical.includes(other))
    );
    this.records.set(cellId, [record, ...retained].slice(0, MAX_RECORDS_PER_CELL));

    const baselines = comparable.filter(
      other => !repeated.includes(other) && other.rewriteIds.isSubsetOf(rewriteIds)
    );
    const baseline =
      baselines.find(other => other.source !== source) ??
      baselines.find(
        other =>
          other.durationMs - durationMs >= MIN_DOWNSTREAM_SAVING_MS &&
          computeSpeedup(other.durationMs, durationMs) !== null
      );
    return baseline?.durationMs ?? null;
  }

  private getCombinedId(firstId: number, secondId: number): number {
    const key = `${firstId} ${secondId}`;
    const id = this.combinedIds.get(key) ?? this.nextId++;
    this.combinedIds.set(key, id);
    return id;
  }

  private writeVariables({ writes, extended }: IVariableUsage, value: IValue): void {
    const { environment } = this;
    if (!writes) {
      // Each variable now depends on its previous value and on this run.
      const combine = (previous: IValue): IValue => ({
        id: this.getCombinedId(previous.id, value.id),
        cellId: null,
        rewriteIds: previous.rewriteIds.union(value.rewriteIds)
      });
      this.environment = {
        variables: new Map(
          [...environment.variables].map(([name, previous]) => [name, combine(previous)])
        ),
        defaultValue: combine(environment.defaultValue)
      };
      return;
    }
    const variables = new Map(environment.variables);
    for (const name of writes) {
      const base = extended.has(name) ? getInput(environment, name, value.cellId) : undefined;
      variables.set(name, { ...value, base });
    }
    this.environment = { ...environment, variables };
  }
}

/** Returns the value of `name`, without the columns that runs of the cell `extenderId` added. */
function getInput(environment: IEnvironment, name: string, extenderId: string | null): IValue {
  const value = environment.variables.get(name) ?? environment.defaultValue;
  return (value.cellId === extenderId && value.base) || value;
}

/** Returns `beforeMs / afterMs` to two significant digits, or null below `MIN_SPEEDUP`. */
export function computeSpeedup(beforeMs: number, afterMs: number): number | null {
  // Dates have a resolution of 1 ms, so a run can measure 0.
  const ratio = beforeMs / Math.max(afterMs, 1);
  return ratio >= MIN_SPEEDUP ? Number(ratio.toPrecision(2)) : null;
}
