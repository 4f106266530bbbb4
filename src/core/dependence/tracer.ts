/** Runs the interpreter on a loop or a chain, and records what it does to one frame. */
import type { CallStack } from '../interpreter/call-stack';
import { evaluateArguments } from '../interpreter/calls';
import { Interpreter } from '../interpreter/interpreter';
import type { IObserver } from '../interpreter/runtime';
import { copyState } from '../interpreter/state';
import type { ISymbolicIteration, Value } from '../interpreter/values';
import { getKey, listArguments } from '../interpreter/values';
import type { ICallSite } from '../pyspark/call-sites';
import { followsJoin } from '../pyspark/duplicate-columns';
import { NO_EVALUATION } from '../pyspark/evaluation';
import { getFrameReads } from '../pyspark/frame-reads';
import type { FrameUse } from '../pyspark/frame-uses';
import { SparkLibrary } from '../pyspark/library';
import type { Program } from '../semantic/program';
import { getAccessPath } from '../syntax/access-paths';
import type { Expr, IModule, Loop, Node, Statement } from '../syntax/ast';
import { listDescendants, walkAncestors } from '../syntax/walk';
import { isDuplicateSensitive } from './duplicates';
import { refineReads } from './effects';
import { OPERATIONS } from './operations';
import type { IColumnEffects, IInsertionPoint, ITrace, ITraceEvent } from './trace';

export interface ITraceSubject {
  readonly program: Program;
  readonly module: IModule;
  readonly loop?: Loop;
  readonly sites: readonly ICallSite[];
  /** The other uses of the frame, by the node of the frame itself. */
  readonly uses: ReadonlyMap<Node, FrameUse>;
}

/** With `unrolls`, a loop over a known list is traced item by item. Throws `ComplexityError`. */
export function traceLoop(subject: ITraceSubject & { loop: Loop }, unrolls: boolean): ITrace {
  const run = (assumesDuplicates: boolean): Tracer => {
    const tracer = new Tracer(subject, unrolls, assumesDuplicates);
    tracer.interpreter.executor.execute(subject.loop);
    return tracer;
  };
  const tracer = run(false);
  return (
    tracer.hasListedColumns && isDuplicateSensitive(tracer.events) ? run(true) : tracer
  ).toTrace();
}

/** The operations of consecutive calls outside a loop. Throws `ComplexityError`. */
export function traceChain(
  program: Program,
  module: IModule,
  sites: readonly ICallSite[]
): readonly ITraceEvent[] {
  const tracer = new Tracer({ program, module, sites: [], uses: new Map() }, true, false);
  sites.forEach(site => tracer.recordOperation(site));
  return tracer.events;
}

type OpenInsertionPoint = IInsertionPoint & { readonly evaluated: Map<Expr, Value> };

class Tracer implements IObserver {
  readonly events: ITraceEvent[] = [];
  readonly interpreter: Interpreter;
  /** Whether names were taken from a frame's `columns`, `dtypes` or `schema`. */
  hasListedColumns = false;
  private readonly stack: CallStack;
  private readonly frame: Value;
  /** The nodes that contain an operation or another use of the frame. */
  private readonly observedNodes = new Set<Node>();
  private readonly sitesByStatement: ReadonlyMap<Statement, ICallSite[]>;
  private insertionPoints: OpenInsertionPoint[] = [];
  private iterationCount = 0;
  private position: Pick<ITraceEvent, 'iteration' | 'isDistant' | 'multiplicity'> = {
    iteration: 0,
    isDistant: false,
    multiplicity: 1
  };

  /** With `assumesDuplicates`, any frame may list a name twice; otherwise only another frame after a join. */
  constructor(
    private readonly subject: ITraceSubject,
    unrolls: boolean,
    assumesDuplicates: boolean
  ) {
    const { program, module, loop, sites, uses } = subject;
    const library = new SparkLibrary(program, origin => {
      this.hasListedColumns = true;
      return (
        assumesDuplicates ||
        (getAccessPath(origin.node) !== getAccessPath(sites[0]?.receiver) &&
          followsJoin(program, origin.module, origin.node))
      );
    });
    this.frame = library.createFrame('carried');
    this.interpreter = new Interpreter(program, module, library, { loop, unrolls, observer: this });
    this.stack = this.interpreter.stack;
    this.sitesByStatement = Map.groupBy(sites, site => site.statement);
    for (const node of [...this.sitesByStatement.keys(), ...uses.keys()]) {
      [node, ...walkAncestors(node)].forEach(outer => this.observedNodes.add(outer));
    }
  }

  toTrace(): ITrace {
    const { stack, interpreter, subject } = this;
    const callSite = subject.program.getPoint(subject.module, subject.loop!.body.body[0]);
    return {
      events: this.events,
      hasEffects: stack.hasEffects,
      hasUnrolled: interpreter.executor.hasUnrolled,
      evaluateAt: ({ state }, node, module) =>
        stack.enterFrame(module, copyState(state), callSite, () => interpreter.evaluate(node))
    };
  }

  wrapExpression(node: Expr, evaluate: () => Value): Value {
    const { stack } = this;
    const use = this.subject.uses.get(node);
    if (use && stack.evaluationDepth === 0) {
      this.recordRead(use);
    }
    const value = use ? this.frame : evaluate();
    if (stack.evaluationDepth === 0 && stack.conditionalDepth === 0) {
      this.insertionPoints.at(-1)?.evaluated.set(node, value);
    }
    return value;
  }

  wrapStatement(statement: Statement, execute: () => boolean): boolean {
    const sites = this.sitesByStatement.get(statement);
    if (sites) {
      sites.forEach(site => this.recordOperation(site));
      return true;
    }
    const before = this.insertionPoints;
    this.addInsertionPoint(statement);
    const own = this.insertionPoints;
    const isLive = execute();
    this.insertionPoints = this.observedNodes.has(statement) ? own : before;
    return isLive;
  }

  wrapBlock(execute: () => boolean): boolean {
    const { insertionPoints } = this;
    const isLive = execute();
    this.insertionPoints = insertionPoints;
    return isLive;
  }

  wrapIteration(execute: () => boolean, symbolic?: ISymbolicIteration, length?: number): boolean {
    const outer = this.position;
    const share = !symbolic ? 1 : symbolic.index === 0 ? length : 0;
    this.position = {
      iteration: ++this.iterationCount,
      isDistant: outer.isDistant || symbolic?.index === 2,
      multiplicity:
        share === undefined || outer.multiplicity === undefined
          ? undefined
          : share * outer.multiplicity
    };
    const isLive = execute();
    this.position = outer;
    return isLive;
  }

  observesLoop(loop: Loop): boolean {
    return this.observedNodes.has(loop.body);
  }

  onAssumption(test: Expr, outcome: boolean): void {
    if (test.kind !== 'operation') {
      return;
    } else if (test.operator === 'not') {
      this.onAssumption(test.operands[0], !outcome);
    } else if (test.operator === (outcome ? 'and' : 'or')) {
      test.operands.forEach(operand => this.onAssumption(operand, outcome));
    } else if (test.operator === (outcome ? 'in' : 'not in')) {
      const [read] =
        this.events.findLast(event => event.node === test && event.use?.kind === 'has')?.reads ??
        [];
      if (read) {
        this.stack.state.facts
          .add(`exists:${getKey(read.value)}`)
          .add(`string:${getKey(read.value)}`);
      }
    }
  }

  recordOperation(site: ICallSite): void {
    const { stack } = this;
    this.addInsertionPoint(site.statement, site);
    const hadEffects = stack.hasEffects;
    const results = site.args.map(node => {
      stack.hasEffects = false;
      const value = this.interpreter.evaluate(node.kind === 'starred' ? node.value : node);
      return { value, hasEffects: stack.hasEffects };
    });
    stack.hasEffects = hadEffects || results.some(result => result.hasEffects);
    const isOrdered =
      results.length === 2 &&
      (results[0].hasEffects || (results[1].hasEffects && mayAffect(site.args[1], site.args[0])));
    const values = results.map(result => result.value);
    this.record(
      { node: site.call, site, isOrdered },
      OPERATIONS[site.kind].getEffects(site, values, stack.module, stack.state.facts)
    );
  }

  private addInsertionPoint(statement: Statement, site?: ICallSite): void {
    if (this.subject.loop) {
      const state = this.observedNodes.has(statement)
        ? copyState(this.stack.state)
        : this.stack.state;
      this.insertionPoints = [
        ...this.insertionPoints,
        { statement, site, time: this.events.length, state, evaluated: new Map() }
      ];
    }
  }

  private recordRead(use: FrameUse): void {
    const { stack, interpreter } = this;
    const { module, state, callSite } = stack;
    const accesses = getFrameReads(use, module, {
      evaluate: node => stack.enterFrame(module, state, callSite, () => interpreter.evaluate(node)),
      evaluateArguments: call =>
        listArguments(
          stack.enterFrame(module, state, callSite, () => evaluateArguments(interpreter, call))
        )
    });
    if (use.kind === 'position') {
      state.facts.add(`exists:${getKey(accesses[0].value)}`);
    } else if (
      use.kind === 'column' &&
      this.insertionPoints.at(-1)?.site &&
      accesses.every(read => read.kind === 'path' || read.kind === 'anything')
    ) {
      // The operation that takes this Column reads it.
      return;
    }
    const reads = refineReads(
      accesses.map(read => (stack.conditionalDepth > 0 ? { ...read, isOptional: true } : read)),
      [],
      state.facts
    );
    this.record(
      { node: use.node, use },
      { reads, writes: [], evaluation: NO_EVALUATION, keepsNames: true }
    );
  }

  private record(
    source: Pick<ITraceEvent, 'node' | 'site' | 'use' | 'isOrdered'>,
    effects: IColumnEffects
  ): void {
    const { isCertain } = this.interpreter.executor;
    const { multiplicity } = this.position;
    this.events.push({
      ...source,
      ...effects,
      ...this.position,
      time: this.events.length,
      isCertain,
      multiplicity: isCertain || multiplicity === 0 ? multiplicity : undefined,
      arms: new Map(this.stack.state.arms),
      insertionPoints: this.insertionPoints
    });
  }
}

/** Whether a side effect of `value` can change what `name` gives. */
function mayAffect(value: Expr, name: Expr): boolean {
  return (
    listDescendants(name).some(
      node => !['name', 'string', 'constant', 'operation'].includes(node.kind)
    ) || listDescendants(value).some(node => node.kind === 'walrus')
  );
}
