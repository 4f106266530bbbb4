/** The static facts about a cell that the kernel probe uses. */
import type { IRange } from '../../text/ranges';

/** What one call of a chain does to the frame's column names. */
export type ColumnStep =
  | { readonly kind: 'add' | 'remove'; readonly name: string }
  | { readonly kind: 'rename'; readonly name: string; readonly newName: string }
  /** Lists the result's columns. `names` are those given as literals. */
  | { readonly kind: 'select'; readonly names: readonly string[] }
  /** Adds or removes columns that the source does not name. */
  | { readonly kind: 'addUnknown' | 'unknown' };

/**
 * A variable whose plan, once the cell has run, holds every column that a call could see. A name
 * that this plan never had was not in the frame.
 */
export interface IWitness {
  readonly variable: string;
  /** Whether that also holds if the cell raises. */
  readonly holdsOnFailure: boolean;
  /** To get the columns at the call from the variable's: undo these, from last to first... */
  readonly stepsToUndo: readonly ColumnStep[];
  /** ...and apply these. */
  readonly stepsToApply: readonly ColumnStep[];
}

/** A literal column name given to a rename or a drop. */
export interface INameArgument {
  readonly name: string;
  /** The whole string literal. */
  readonly range: IRange;
  readonly method: 'rename' | 'drop';
  readonly newName: string | null;
  readonly witnesses: readonly IWitness[];
}

/** A call that may add many projections. */
export interface IStackingCall {
  /** The name of its function or method. */
  readonly range: IRange;
  /** The variable and attribute names in the call, through which it can reach a function. */
  readonly names: readonly string[];
  /** Whether a comment silences `deep-plan` on it. */
  readonly isSuppressed: boolean;
}

/** The variables that one cell assigns and reads. */
export interface ICellOutline {
  /** The globals that it assigns, each with the binding most likely to deepen its plan. */
  readonly assigned: ReadonlyMap<string, IRange>;
  /** The assigned globals for which a comment suppresses `deep-plan`. */
  readonly suppressed: ReadonlySet<string>;
  /** The variables whose values it may take from earlier cells. */
  readonly reads: ReadonlySet<string>;
  /** The variables that it assigns or mutates, or null if it may change any. */
  readonly writes: ReadonlySet<string> | null;
  /** The frames to which it only adds columns. */
  readonly extended: ReadonlySet<string>;
  /** False only if the source shows that the cell adds no more than a few projections. */
  readonly mayStack: boolean;
  readonly stackingCalls: readonly IStackingCall[];
  readonly nameArguments: readonly INameArgument[];
}
