/** Evaluates displays and comprehensions of lists, tuples, sets and dicts. */
import type { ICollection, IComprehension } from '../syntax/ast';
import { concatenateSequences } from './operators';
import type { IRuntime } from './runtime';
import {
  createMapping,
  createSequence,
  createSymbolicSequence,
  createTuple,
  forgetOrder,
  iterate,
  markUniqueItems,
  sampleItem
} from './sequences';
import { copyState } from './state';
import type { ISequence, ISymbolicIteration, Value } from './values';
import { createUnknown } from './values';

const MAX_COMPREHENSION_ITEMS = 5000;

export function evaluateCollection(runtime: IRuntime, { type, items }: ICollection): Value {
  let prefix: ISequence | undefined;
  let run: Value[] = [];
  const endRun = (): ISequence =>
    prefix
      ? concatenateSequences(prefix, createSequence(run))
      : createSequence(run, type === 'tuple' ? 'tuple' : 'list');
  for (const item of items) {
    if (item.kind === 'starred') {
      const value = runtime.evaluate(item.value);
      const entries =
        value.kind === 'mapping'
          ? value.entries
          : createSymbolicSequence(() => createTuple(createUnknown(), createUnknown()));
      [prefix, run] = [concatenateSequences(endRun(), item.double ? entries : iterate(value)), []];
    } else {
      run.push(runtime.evaluate(item));
    }
  }
  return convertSequence(endRun(), type);
}

export function evaluateComprehension(runtime: IRuntime, node: IComprehension): Value {
  const { stack } = runtime;
  const { module, callSite } = stack;
  const source = iterate(runtime.evaluate(node.clauses[0].value));
  const state = copyState(stack.state);
  const hasOneLoop = node.clauses.filter(clause => clause.target).length === 1;
  const items: Value[] = [];
  let [isEnumerated, isPartial] = [true, false];
  // With `iteration`, this gives one item that stands for all. Without, it enumerates them if it can.
  const runClause = (index: number, iteration?: ISymbolicIteration): Value | undefined => {
    const clause = node.clauses[index];
    if (!clause) {
      const element = runtime.evaluateConditionally(node.element);
      items.push(element);
      return element;
    } else if (!clause.target) {
      const truth = runtime.flags.decide(runtime.evaluateConditionally(clause.value));
      isPartial ||= truth === undefined;
      return truth === false && !iteration ? undefined : runClause(index + 1, iteration);
    }
    const sequence = index === 0 ? source : iterate(runtime.evaluateConditionally(clause.value));
    isPartial ||= !!sequence.isPartial;
    isEnumerated &&=
      !!sequence.items && items.length + sequence.items.length < MAX_COMPREHENSION_ITEMS;
    const values =
      isEnumerated && !iteration
        ? sequence.items!
        : [iteration && hasOneLoop ? sequence.sample(iteration) : sampleItem(sequence)];
    let element: Value | undefined;
    for (const value of values) {
      runtime.assign(clause.target, value);
      element = runClause(index + 1, iteration);
    }
    return element;
  };
  runClause(0);
  const sample = (iteration: ISymbolicIteration): Value =>
    stack.enterFrame(module, copyState(state), callSite, () => runClause(0, iteration)!);
  return convertSequence(
    isEnumerated
      ? createSequence([...items], 'list', isPartial)
      : createSymbolicSequence(sample, source.isNonEmpty && node.clauses.length === 1),
    node.type
  );
}

function convertSequence(sequence: ISequence, type: (ICollection | IComprehension)['type']): Value {
  switch (type) {
    case 'dict':
      return createMapping(sequence);
    case 'set':
      return markUniqueItems({ ...forgetOrder(sequence), isSized: true });
    case 'generator':
      return { ...sequence, type: 'iterator' };
    default:
      return { ...sequence, isSized: true };
  }
}
