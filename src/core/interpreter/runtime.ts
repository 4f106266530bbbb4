/** The contracts between the parts of the interpreter, and with its observer. */
import type { Expr, IFunction, ILambda, Loop, Statement } from '../syntax/ast';
import type { CallStack } from './call-stack';
import type { FlagTracker } from './flags';
import type { ILibrary } from './library';
import type { ProjectLookup } from './project-lookup';
import type { ISymbolicIteration, Value } from './values';

/** Sees the statements that the interpreter was asked to run, but not the functions that they call. */
export interface IObserver {
  /** Also called inside functions. */
  wrapExpression(node: Expr, evaluate: () => Value): Value;
  wrapStatement(statement: Statement, execute: () => boolean): boolean;
  wrapBlock(execute: () => boolean): boolean;
  /** `length` is the iteration count of a symbolic loop, if the source shows it. */
  wrapIteration(execute: () => boolean, symbolic?: ISymbolicIteration, length?: number): boolean;
  /** Whether the loop has code of interest, so that each iteration must stand for the first too. */
  observesLoop(loop: Loop): boolean;
  onAssumption(test: Expr, outcome: boolean): void;
}

export interface IRuntime {
  readonly stack: CallStack;
  readonly flags: FlagTracker;
  readonly lookup: ProjectLookup;
  readonly library: ILibrary;
  readonly observer?: IObserver;
  evaluate(node: Expr): Value;
  /** Evaluates an expression that may not run. */
  evaluateConditionally(node: Expr): Value;
  assign(target: Expr, value: Value): void;
  /** The values that a function's body returns. */
  executeBody(node: IFunction | ILambda): Value;
  isRunning(node: IFunction | ILambda): boolean;
  readonly callDepth: number;
}
