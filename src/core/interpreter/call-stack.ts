/** Where the interpreter is: the current frame, and the budget that bounds the analysis. */
import type { IProgramPoint, Program } from '../semantic/program';
import type { IVariable } from '../semantic/scopes';
import type { Expr, IModule, IName } from '../syntax/ast';
import type { IState } from './state';
import { createState } from './state';
import type { IOrigin } from './values';

/** Thrown where following the code would take too long or nest too deep. */
export class ComplexityError extends Error {}

const MAX_NESTING_DEPTH = 120;
const MAX_COST = 300_000;

export class CallStack {
  state = createState();
  /** The point from which the running function's globals are looked up. */
  callSite?: IProgramPoint;
  /** Above zero in a called function, and in code outside the statements being interpreted. */
  evaluationDepth = 0;
  /** Above zero in a part of an expression that may not run. */
  conditionalDepth = 0;
  /** Whether the code has done something that may have a side effect. */
  hasEffects = false;
  private nestingDepth = 0;
  private cost = 0;

  constructor(
    readonly program: Program,
    public module: IModule
  ) {}

  get isBudgetSpent(): boolean {
    return this.cost > MAX_COST;
  }

  spend(cost: number): void {
    this.cost += cost;
    if (this.isBudgetSpent || this.nestingDepth > MAX_NESTING_DEPTH) {
      throw new ComplexityError();
    }
  }

  nest<T>(action: () => T): T {
    this.spend(1);
    this.nestingDepth++;
    try {
      return action();
    } finally {
      this.nestingDepth--;
    }
  }

  /** Runs `action` in a new frame, and restores the current one. */
  enterFrame<T>(
    module: IModule,
    state: IState,
    callSite: IProgramPoint | undefined,
    action: () => T
  ): T {
    const caller = { module: this.module, state: this.state, callSite: this.callSite };
    Object.assign(this, { module, state, callSite });
    this.evaluationDepth++;
    try {
      return action();
    } finally {
      this.evaluationDepth--;
      Object.assign(this, caller);
    }
  }

  getVariable(name: IName): IVariable {
    return this.program.getVariable(this.module, name);
  }

  getOrigin(node: Expr): IOrigin {
    return { node, module: this.module };
  }
}
