/** An abstract interpreter of Python: it runs code on what the source shows of its values. */
import type { Program } from '../semantic/program';
import type { IBinding } from '../semantic/scopes';
import type { Expr, IFunction, ILambda, IModule, Loop } from '../syntax/ast';
import { listChildren, listTargetLeaves } from '../syntax/walk';
import { CallStack, ComplexityError } from './call-stack';
import { evaluateNode } from './evaluator';
import { Executor } from './executor';
import { FlagTracker } from './flags';
import { evaluateImport } from './imports';
import type { ILibrary } from './library';
import { VariableLookup } from './lookup';
import { evaluateParameter } from './parameters';
import { ProjectLookup } from './project-lookup';
import type { IObserver, IRuntime } from './runtime';
import { getItemAt, iterate, sampleItem } from './sequences';
import { createState } from './state';
import type { Value } from './values';
import { createUnknown, isPlain } from './values';

export interface IInterpreterOptions {
  /** The loop whose iterations the caller has the interpreter follow. */
  readonly loop?: Loop;
  /** Whether a loop over a known list runs once per item, not as three symbolic iterations. */
  readonly unrolls?: boolean;
  readonly observer?: IObserver;
}

export class Interpreter implements IRuntime {
  readonly stack: CallStack;
  readonly flags = new FlagTracker();
  readonly lookup: ProjectLookup;
  readonly executor: Executor;
  readonly observer?: IObserver;

  constructor(
    program: Program,
    module: IModule,
    readonly library: ILibrary,
    { loop, unrolls = true, observer }: IInterpreterOptions = {}
  ) {
    this.stack = new CallStack(program, module);
    this.lookup = new ProjectLookup(
      program,
      owner =>
        new VariableLookup(owner, library, binding => this.evaluateBinding(binding), module, loop)
    );
    this.executor = new Executor(this, unrolls);
    this.observer = observer;
  }

  get callDepth(): number {
    return this.executor.runningFunctions.length;
  }

  evaluate(node: Expr): Value {
    const evaluate = (): Value => {
      const value = this.stack.nest(() => this.flags.propagate(() => evaluateNode(this, node)));
      return (value.kind === 'unknown' && !value.origin) || value.kind === 'external'
        ? { ...value, origin: this.stack.getOrigin(node) }
        : value;
    };
    return this.observer ? this.observer.wrapExpression(node, evaluate) : evaluate();
  }

  evaluateConditionally(node: Expr): Value {
    this.stack.conditionalDepth++;
    try {
      return this.evaluate(node);
    } finally {
      this.stack.conditionalDepth--;
    }
  }

  assign(target: Expr, value: Value): void {
    if (target.kind === 'name') {
      this.stack.state.values.set(this.stack.getVariable(target), value);
    } else if (target.kind !== 'collection') {
      listChildren(target).forEach(part => this.evaluate(part as Expr));
    } else if (target.items.some(item => item.kind === 'starred')) {
      listTargetLeaves(target).forEach(leaf =>
        this.assign(leaf, createUnknown(isPlain(value) ? 'plain' : 'any'))
      );
    } else {
      target.items.forEach((item, index) => this.assign(item, getItemAt(value, index)));
    }
  }

  executeBody(node: IFunction | ILambda): Value {
    return this.executor.executeBody(node);
  }

  isRunning(node: IFunction | ILambda): boolean {
    return this.executor.runningFunctions.includes(node);
  }

  /** The value that a binding outside the interpreted statements gives its variable. */
  private evaluateBinding(binding: IBinding): Value {
    const { stack } = this;
    const { hasEffects } = stack;
    try {
      return stack.enterFrame(binding.module, createState(), undefined, () =>
        this.executeBinder(binding)
      );
    } catch (error) {
      if (error instanceof ComplexityError && !stack.isBudgetSpent) {
        return createUnknown();
      }
      throw error;
    } finally {
      stack.hasEffects = hasEffects;
    }
  }

  private executeBinder(binding: IBinding): Value {
    const { binder, node, isParameter } = binding;
    if (isParameter) {
      return evaluateParameter(this, binding);
    } else if (binder.kind === 'for') {
      this.assign(binder.target, sampleItem(iterate(this.evaluate(binder.iterable))));
    } else if (binder.kind === 'import') {
      return evaluateImport(this, binder.names.find(({ local }) => local === node)!.path);
    } else if (binder.kind === 'assign' || binder.kind === 'function') {
      this.executor.execute(binder);
    }
    return this.stack.state.values.get(this.stack.getVariable(node)) ?? createUnknown();
  }
}
