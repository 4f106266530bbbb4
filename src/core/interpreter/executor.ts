/** Executes statements. A method that returns a boolean returns false if no path reaches its end. */
import type { IVariable } from '../semantic/scopes';
import type {
  Expr,
  IAssign,
  IBlock,
  IFunction,
  IIf,
  ILambda,
  ITry,
  Loop,
  Statement
} from '../syntax/ast';
import {
  getLiteralText,
  isKeyword,
  listChildren,
  listEnclosingLoops,
  listTargetLeaves
} from '../syntax/walk';
import { evaluateAnnotation } from './annotations';
import { findCounters, listAssignedVariables } from './assignments';
import type { CallStack } from './call-stack';
import { ComplexityError } from './call-stack';
import { createCallable } from './calls';
import { evaluateImport } from './imports';
import { applyOperator } from './operators';
import type { IObserver, IRuntime } from './runtime';
import { iterate, joinValues } from './sequences';
import type { IState } from './state';
import { copyState, joinStates } from './state';
import type { ISequence, ISymbolicIteration, Value } from './values';
import { createConstant, createId, createUnknown, isExpressionObject } from './values';

const MAX_UNROLLED_ITEMS = 3000;
const ITERATION_COST = 20;
/** Each level triples the symbolic iterations. */
const MAX_NESTED_LOOPS = 6;
const MAX_ARMS = 200;

/** The states in which the code left an iteration, a loop or a function. */
type Exits = Record<'continue' | 'break' | 'return', IState[]>;

interface IIteration {
  readonly item: Value | undefined;
  readonly isCertain: boolean;
  /** Whether the item may be missing from its list. */
  readonly maySkip?: boolean;
  readonly symbolic?: ISymbolicIteration;
  /** The iteration count, if the loop is too long to unroll. */
  readonly length?: number;
}

export class Executor {
  /** Whether a loop ran item by item over a list that the source shows. */
  hasUnrolled = false;
  readonly runningFunctions: (IFunction | ILambda)[] = [];
  /** Above zero where the statement may not be reached. */
  private branchDepth = 0;
  private exits: Exits = { continue: [], break: [], return: [] };
  private returnValues: Value[] = [];
  private readonly stack: CallStack;

  constructor(
    private readonly runtime: IRuntime,
    private readonly unrolls: boolean
  ) {
    this.stack = runtime.stack;
  }

  /** Whether every run reaches the current statement. */
  get isCertain(): boolean {
    return this.branchDepth === 0 && !this.hasExits();
  }

  private get observer(): IObserver | undefined {
    return this.stack.evaluationDepth === 0 ? this.runtime.observer : undefined;
  }

  execute(statement: Statement): boolean {
    const { runtime } = this;
    switch (statement.kind) {
      case 'assign':
        this.executeAssignment(statement);
        return true;
      case 'if':
        return this.executeArm(statement, 0);
      case 'for':
      case 'while':
        this.executeLoop(statement);
        return true;
      case 'function':
        runtime.assign(statement.name, this.defineFunction(statement));
        return true;
      case 'import':
        statement.names.forEach(({ local, path }) =>
          runtime.assign(local, evaluateImport(runtime, path))
        );
        return true;
      case 'with':
        for (const { value, target } of statement.items) {
          runtime.evaluate(value!);
          (target ? listTargetLeaves(target) : []).forEach(leaf =>
            runtime.assign(leaf, createUnknown())
          );
        }
        return this.executeBlock(statement.body);
      case 'try':
        return this.executeTry(statement);
      case 'class':
        runtime.assign(statement.name, createUnknown());
        return true;
      default:
        return this.executeSimple(statement);
    }
  }

  executeBody(node: IFunction | ILambda): Value {
    const caller = {
      exits: this.exits,
      returnValues: this.returnValues,
      branchDepth: this.branchDepth
    };
    Object.assign(this, { exits: { continue: [], break: [], return: [] }, returnValues: [] });
    this.runningFunctions.push(node);
    try {
      if (node.kind === 'lambda') {
        return this.runtime.evaluate(node.body);
      }
      const implicit = this.executeBlock(node.body) ? [createConstant(null)] : [];
      return joinValues([...this.returnValues, ...implicit]);
    } finally {
      this.runningFunctions.pop();
      Object.assign(this, caller);
    }
  }

  private executeBlock({ body }: IBlock): boolean {
    const { observer } = this;
    return observer
      ? observer.wrapBlock(() =>
          body.every(statement => observer.wrapStatement(statement, () => this.execute(statement)))
        )
      : body.every(statement => this.execute(statement));
  }

  private executeAssignment({ targets, value, operator, annotation }: IAssign): void {
    const { runtime } = this;
    const result = operator
      ? applyOperator(
          operator,
          [runtime.evaluate(targets[0]), runtime.evaluate(value)],
          this.stack.getOrigin(value)
        )
      : this.refineByAnnotation(runtime.evaluate(value), annotation);
    // With two names for one list, a mutation through either changes both.
    const isAliased =
      targets.length > 1 && (result.kind === 'sequence' || result.kind === 'mapping');
    const isLiteral = value.kind === 'constant' || getLiteralText(value) !== undefined;
    const assigned = isLiteral ? runtime.flags.mark(result) : result;
    targets.forEach(target => runtime.assign(target, isAliased ? createUnknown() : assigned));
  }

  private refineByAnnotation(value: Value, annotation: Expr | undefined): Value {
    if (!annotation || value.kind !== 'unknown' || value.type !== 'any' || value.isVolatile) {
      return value;
    }
    const declared = evaluateAnnotation(this.runtime, annotation) ?? value;
    return declared.kind === 'unknown'
      ? { ...value, type: declared.type, operands: undefined }
      : declared;
  }

  private executeSimple(statement: Statement): boolean {
    if (isKeyword(statement, 'global', 'nonlocal')) {
      return true;
    }
    const [value] = listChildren(statement).map(part => this.runtime.evaluate(part as Expr));
    const keyword = statement.kind === 'simple' ? statement.keyword : '';
    if (keyword === 'return') {
      this.returnValues.push(value ?? createConstant(null));
    }
    if (keyword === 'return' || keyword === 'break' || keyword === 'continue') {
      this.exits[keyword].push(this.stack.state);
      return false;
    }
    return keyword !== 'raise';
  }

  private executeTry(statement: ITry): boolean {
    const { body, handlers, finalBlocks } = statement;
    // A handler may start from any point of the body.
    const handlerPaths = handlers.map(handler => (): boolean => {
      this.forget(this.listAssigned(statement));
      return this.executeBlock(handler.body);
    });
    const isLive = this.executePaths([() => this.executeBlock(body), ...handlerPaths], false);
    this.executePaths(
      [...finalBlocks.map(block => () => this.executeBlock(block)), () => true],
      false
    );
    this.forget(finalBlocks.flatMap(block => this.listAssigned(block)));
    return isLive;
  }

  private executeArm(statement: IIf, index: number): boolean {
    const { runtime } = this;
    const { subject, arms } = statement;
    const arm = arms[index];
    if (!arm) {
      return true;
    } else if (index > MAX_ARMS) {
      throw new ComplexityError();
    } else if (subject && index === 0) {
      runtime.evaluate(subject);
    }
    arm.captures?.forEach(name => runtime.assign(name, createUnknown()));
    const test =
      arm.test &&
      (index === 0 && !subject
        ? runtime.evaluate(arm.test)
        : runtime.evaluateConditionally(arm.test));
    const truth = subject ? undefined : test ? runtime.flags.decide(test) : true;
    const createPath = (isTaken: boolean) => (): boolean => {
      if (arm.test && !subject) {
        this.observer?.onAssumption(arm.test, isTaken);
      }
      return isTaken ? this.executeBlock(arm.body) : this.executeArm(statement, index + 1);
    };
    return truth === undefined
      ? this.executePaths([createPath(true), createPath(false)], true)
      : createPath(truth)();
  }

  /** Runs each path from the current state, and joins the states in which they end. */
  private executePaths(paths: readonly (() => boolean)[], areExclusive: boolean): boolean {
    const { stack } = this;
    const [start, branchId] = [stack.state, createId()];
    const ends: IState[] = [];
    this.branchDepth++;
    for (const [index, path] of paths.entries()) {
      stack.state = copyState(start);
      if (areExclusive) {
        stack.state.arms.set(branchId, index);
      }
      if (path()) {
        ends.push(stack.state);
      }
    }
    this.branchDepth--;
    stack.state = this.join(ends.length > 0 ? ends : [copyState(start)]);
    return ends.length > 0;
  }

  private join(states: readonly IState[]): IState {
    // A running function's own variable has no earlier value, but any other may.
    return joinStates(states, variable =>
      this.runningFunctions.some(node => node === variable.scope.node) ? [] : [createUnknown()]
    );
  }

  /** Whether some path has left early, so that what follows may not run. */
  private hasExits(): boolean {
    return this.exits.continue.length + this.exits.break.length > 0;
  }

  private executeLoop(loop: Loop): void {
    const { stack } = this;
    const source = loop.kind === 'for' ? iterate(this.runtime.evaluate(loop.iterable)) : undefined;
    const outerExits = this.exits;
    const exitDepth = Number(this.hasExits());
    const statesIfEmpty = source?.isNonEmpty ? [] : [copyState(stack.state)];
    this.exits = { continue: [], break: [], return: outerExits.return };
    this.branchDepth += exitDepth;
    if (this.unrolls && source?.items && source.items.length <= MAX_UNROLLED_ITEMS) {
      const { items, isPartial } = source;
      this.hasUnrolled ||= stack.evaluationDepth === 0;
      items.every(item =>
        this.executeIteration(loop, { item, isCertain: !isPartial, maySkip: isPartial })
      );
    } else {
      this.executeSymbolicIterations(loop, source);
    }
    stack.state = this.join([stack.state, ...statesIfEmpty, ...this.exits.break]);
    this.branchDepth -= exitDepth;
    this.exits = outerExits;
    if (loop.otherwise) {
      this.executePaths([() => this.executeBlock(loop.otherwise!), () => true], false);
    }
  }

  private executeSymbolicIterations(loop: Loop, source: ISequence | undefined): void {
    if (listEnclosingLoops(loop).length >= MAX_NESTED_LOOPS) {
      throw new ComplexityError();
    }
    const { stack } = this;
    const { program, module } = stack;
    const family = createId();
    const assigned = this.listAssigned(loop.body);
    const counters = findCounters(
      program,
      module,
      loop,
      variable =>
        stack.state.values.get(variable) ??
        this.runtime.lookup.getValueAt(variable, program.getPoint(module, loop))
    );
    for (const index of [0, 1, 2] as const) {
      // The second iteration follows the first directly, so it may rely on what that one assigned.
      this.forget(
        index === 1 ? [] : assigned.filter(variable => !this.isAccumulator(loop, variable, index))
      );
      counters.forEach((values, variable) =>
        stack.state.values.set(
          variable,
          values.sample({ family: `${family}${variable.name}`, index })
        )
      );
      const symbolic = { family, index };
      this.executeIteration(loop, {
        item: source?.sample(symbolic),
        isCertain: index === 0 && !!source?.isNonEmpty,
        symbolic,
        length: source?.length
      });
    }
  }

  private executeIteration(
    loop: Loop,
    { item, isCertain, maySkip, symbolic, length }: IIteration
  ): boolean {
    const { stack, observer } = this;
    stack.spend(ITERATION_COST + stack.state.values.size + stack.state.facts.size);
    const before = copyState(stack.state);
    this.branchDepth += Number(!isCertain);
    if (loop.kind === 'for') {
      this.runtime.assign(loop.target, item!);
    } else {
      this.runtime.evaluate(loop.test);
    }
    const executeBody = (): boolean => this.executeBlock(loop.body);
    const isLive = observer?.observesLoop(loop)
      ? observer.wrapIteration(executeBody, symbolic, length)
      : executeBody();
    this.branchDepth -= Number(!isCertain);
    const next = [
      ...(isLive ? [stack.state] : []),
      ...this.exits.continue.splice(0),
      ...(maySkip ? [before] : [])
    ];
    stack.state = {
      ...this.join(next.length > 0 ? next : [stack.state]),
      arms: before.arms,
      facts: before.facts
    };
    return next.length > 0;
  }

  /** An expression that the iterations build on ends up with all that any symbolic one adds to it. */
  private isAccumulator(
    loop: Loop,
    variable: IVariable,
    index: ISymbolicIteration['index']
  ): boolean {
    const value = this.stack.state.values.get(variable);
    return (
      !!value &&
      !this.observer?.observesLoop(loop) &&
      (isExpressionObject(value) || (index === 0 && value.kind === 'const' && value.value === null))
    );
  }

  private listAssigned(node: Statement | IBlock): IVariable[] {
    return listAssignedVariables(this.stack.program, this.stack.module, node);
  }

  private forget(variables: readonly IVariable[]): void {
    variables.forEach(variable => this.stack.state.values.set(variable, createUnknown()));
  }

  private defineFunction(node: IFunction): Value {
    const [outermost] = node.decorators.map(decorator => this.runtime.evaluate(decorator));
    return outermost
      ? (this.runtime.library.applyDecorator(outermost) ?? createUnknown())
      : createCallable(this.stack, node);
  }
}
