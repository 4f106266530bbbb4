/** What the planner decides. A plan refers to syntax nodes and holds no generated code. */
import type { IOrigin } from '../interpreter/values';
import type { IContext, ILoweredLoop } from '../lowering/context';
import type { IReduction } from '../lowering/reduce';
import type { ReasonArguments, ReasonId } from '../messages';
import { createReason } from '../messages';
import type { ICallSite, OperationKind } from '../pyspark/call-sites';
import type { Expr, IFor, Loop, Statement } from '../syntax/ast';
import type { IRefusalReason, IRewrite } from '../types';
import type { Predicate } from './guard-predicates';

/** One frame that one loop carries from iteration to iteration. */
export interface ILoopContext extends IContext {
  readonly loop: Loop;
  readonly sites: readonly ICallSite[];
  /** Whether the loop carries another frame too, and so must stay a loop. */
  readonly sharesLoop: boolean;
}

export type Clause = { readonly loop: IFor } | { readonly test: Expr; readonly isNegated: boolean };

/** One call: a site's operations, for all of the loop's items or for a slice of them. */
export interface IComprehensionCall {
  readonly site: ICallSite;
  readonly isNonEmpty: boolean;
  readonly slice?: readonly [number, number | undefined];
  /** The dict or the names that the comprehension would only copy. */
  readonly copied?: Expr;
  /** A container that is empty exactly if the call has no operations, so the call can depend on it. */
  readonly emptinessTest?: Expr;
}

/** The loop becomes one call with a comprehension, or a few. */
export interface IComprehensionForm {
  readonly type: 'comprehension';
  readonly context: ILoopContext;
  readonly clauses: readonly Clause[];
  readonly calls: readonly IComprehensionCall[];
}

export interface IStages {
  readonly kinds: readonly OperationKind[];
  readonly bySite: ReadonlyMap<ICallSite, number>;
  /** The sites whose columns get a null in an earlier stage, which keeps the column order. */
  readonly placeholders: ReadonlyMap<ICallSite, number>;
}

/** The check stands before `statement`, or before one call in its chain. */
export interface IGuard {
  readonly statement: Statement;
  readonly site?: ICallSite;
  /** The batch is flushed if any of them holds. */
  readonly predicates: readonly Predicate[];
}

/** The loop stays and fills one collection for each stage. */
export interface IBatchForm {
  readonly type: 'batches';
  readonly context: ILoopContext;
  readonly stages: IStages;
  /** The stages that surely have an operation once the loop has ended. */
  readonly nonEmptyStages: ReadonlySet<number>;
  readonly guard?: IGuard;
  /** The sites whose name must be evaluated before their value. */
  readonly orderedSites: ReadonlySet<ICallSite>;
  /** The `df[c]` that must become `col(c)`, because an earlier stage changes the column. */
  readonly staleReferences: readonly Expr[];
}

/** The column that every iteration builds on becomes one expression in a variable. */
export interface IFoldForm {
  readonly type: 'fold';
  readonly context: ILoopContext;
  /** The column's name, if the source shows it. */
  readonly columnName?: string;
  /** The read of the column in each site. */
  readonly references: ReadonlyMap<ICallSite, Expr>;
  readonly predicates: readonly Predicate[];
  /** How many operations may fold into one expression, if the loop may have more. */
  readonly maxDepth?: number;
  /** False if it surely runs an operation and needs no check. */
  readonly countsDepth: boolean;
}

/** The loop stays as it is, on a `ColumnBatch`. */
export interface IColumnBatchForm {
  readonly type: 'columnBatch';
  readonly context: ILoopContext;
  /** The `df[name]` and `df.name` that become `col(name)`. */
  readonly references: readonly Expr[];
  /** The `df` of each `df.columns`, which the batch answers. */
  readonly columnLists: readonly Expr[];
  /** The `df` in a header or an operation's argument, where the batch is applied in place. */
  readonly inlineFlushes: readonly Expr[];
  /** The statements that use the whole frame, and whether each assigns it. */
  readonly flushes: ReadonlyMap<Statement, boolean>;
}

/** The forms that rewrite one frame of one loop. */
export type LoopForm = IComprehensionForm | IBatchForm | IFoldForm | IColumnBatchForm;

export type RewriteForm =
  | LoopForm
  /** Each group of consecutive calls becomes one. */
  | {
      readonly type: 'chain';
      readonly context: IContext;
      readonly groups: readonly (readonly ICallSite[])[];
    }
  /** One form for each frame of a loop. */
  | {
      readonly type: 'combined';
      readonly forms: readonly LoopForm[];
    }
  | { readonly type: 'lowered'; readonly lowering: ILoweredLoop; readonly form: RewriteForm }
  /** One call on the start value replaces the `reduce` call. */
  | {
      readonly type: 'reduceCall';
      readonly context: IContext;
      readonly reduction: IReduction;
      readonly form: IComprehensionForm;
    };

/** Why a rewrite keeps the result. */
export type Rationale =
  | { readonly id: 'independent'; readonly kind: OperationKind }
  | { readonly id: 'idempotent' | 'columnBatch' }
  | { readonly id: 'assumed'; readonly assumed: readonly IOrigin[] }
  | { readonly id: 'stages'; readonly callCount: number }
  | { readonly id: 'guarded'; readonly context: ILoopContext; readonly guard: IGuard }
  | { readonly id: 'folded'; readonly form: IFoldForm };

export type Caveat = 'caseCollision' | 'duplicateNames';

/** The forms that the user has not enabled, and may choose. */
interface IAlternativeForms {
  readonly helper?: RewriteForm;
  readonly plain?: IPlainPlan;
}

export interface IRewritePlan<Form extends RewriteForm = RewriteForm> extends IAlternativeForms {
  readonly kind: IRewrite['kind'];
  readonly form: Form;
  readonly rationale: Rationale;
  readonly caveat?: Caveat;
}

export interface IRefusal extends IAlternativeForms {
  readonly kind: 'refusal';
  readonly reason: IRefusalReason;
}

/** The proven form where nothing but an unknown is in the way. Only the user may choose it. */
export interface IPlainPlan {
  readonly form: RewriteForm;
  /** The accesses that it assumes to be independent. */
  readonly assumed: readonly IOrigin[];
}

export type Outcome<Form extends RewriteForm = RewriteForm> = IRewritePlan<Form> | IRefusal;

export function refuse<Id extends ReasonId>(id: Id, ...args: ReasonArguments<Id>): IRefusal {
  return { kind: 'refusal', reason: createReason(id, ...args) };
}

export interface IPlanningResult {
  readonly outcome: Outcome;
  /** Of a loop: how often it calls its first site, if the source shows that. */
  readonly iterationCount?: number;
  /** Of a chain: how many calls remain. */
  readonly callCount?: number;
}
