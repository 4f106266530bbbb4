/** What a piece of code does to one frame, as an immutable sequence of events. */
import type { IState } from '../interpreter/state';
import type { Value } from '../interpreter/values';
import type { IColumnAccess } from '../pyspark/accesses';
import type { ICallSite } from '../pyspark/call-sites';
import type { IEvaluation } from '../pyspark/evaluation';
import type { ColumnExpression } from '../pyspark/expressions';
import type { FrameUse } from '../pyspark/frame-uses';
import type { ISparkTarget } from '../pyspark/versions';
import type { Expr, IModule, Statement } from '../syntax/ast';

export interface IColumnEffects {
  readonly reads: readonly IColumnAccess[];
  /** The names that it adds, replaces or drops. A rename has its old and its new name. */
  readonly writes: readonly IColumnAccess[];
  readonly evaluation: IEvaluation;
  /** What a `withColumn` assigns. */
  readonly expression?: ColumnExpression;
  /** Set if repeating the operation on its own column changes nothing. */
  readonly idempotentShape?: string;
  /** Whether it leaves the frame's list of names exactly as it is. */
  readonly keepsNames: boolean;
}

/** An operation, which changes the frame (`site`), or a read of the frame (`use`). */
export interface ITraceEvent extends IColumnEffects {
  /** Its index in the trace. */
  readonly time: number;
  readonly node: Expr;
  readonly site?: ICallSite;
  readonly use?: FrameUse;
  /** Whether a side effect of one argument may show in the other, so that their order matters. */
  readonly isOrdered?: boolean;
  readonly iteration: number;
  /** Whether its iteration stands for any later one, rather than the next. */
  readonly isDistant: boolean;
  readonly isCertain: boolean;
  /** How many of the real run's events it stands for, if the source shows that. */
  readonly multiplicity?: number;
  readonly arms: IState['arms'];
  /** The points on the path to it where a guard could stand. Its own is last. */
  readonly insertionPoints: readonly IInsertionPoint[];
}

/** The point before a statement, or before one call of a chain. */
export interface IInsertionPoint {
  readonly statement: Statement;
  readonly site?: ICallSite;
  readonly time: number;
  readonly state: IState;
  /** The expressions that the statement or call surely evaluates. */
  readonly evaluated: ReadonlyMap<Expr, Value>;
}

export interface ITrace {
  readonly events: readonly ITraceEvent[];
  /** Whether the code may have a side effect. */
  readonly hasEffects: boolean;
  /** Whether a loop ran item by item. If not, the trace is symbolic. */
  readonly hasUnrolled: boolean;
  /** What `node` would give at `point`. */
  readonly evaluateAt: (point: IInsertionPoint, node: Expr, module: IModule) => Value;
}

export interface IHazardOptions {
  readonly target: ISparkTarget;
  /** Which of the consecutive calls an operation goes into. */
  readonly getStage: (operation: ITraceEvent) => number;
  /** Whether keys known only at run time count as possibly differing in case alone. */
  readonly assumeCaseCollision?: boolean;
}

/** How often the code reaches `site`, if the source shows it. */
export function countExecutions({ events }: ITrace, site: ICallSite): number | undefined {
  const counts = events.filter(event => event.site === site).map(event => event.multiplicity);
  return counts.length > 0 && counts.every(count => count !== undefined)
    ? counts.reduce((sum, count) => sum + count, 0)
    : undefined;
}
