/** Plans a `reduce` as the loop that it lowers to. */
import { OPERATIONS } from '../dependence/operations';
import type { IContext, ILoweredLoop } from '../lowering/context';
import {
  listDisplacedComments,
  listParameterUses,
  lowerReduction,
  matchReduction
} from '../lowering/reduce';
import { getFunctionSignature } from '../pyspark/signatures';
import { getAccessPath } from '../syntax/access-paths';
import { listParameterNames } from '../syntax/arguments';
import type { ICall, ILambda, IName, Statement } from '../syntax/ast';
import { getCalleeName, walkAncestors } from '../syntax/walk';
import { contains } from '../text/ranges';
import type { IComprehensionForm, IPlanningResult, RewriteForm } from './plan';
import { refuse } from './plan';

export function planReduce(
  context: IContext,
  call: ICall,
  planLowered: (lowering: ILoweredLoop) => IPlanningResult
): IPlanningResult {
  const { program, module, source } = context;
  const [{ value: reducer }] = call.args;
  if (reducer.kind !== 'lambda') {
    return { outcome: refuse('reduceHelper', source.getText(reducer)) };
  }
  const reduction = matchReduction(context, call);
  const parameterUses = listParameterUses(context, reducer);
  // Each call of the lambda has its own item, but a loop's iterations share one with any closure.
  if (!reduction || parameterUses.some(name => isCaptured(name, reducer))) {
    return { outcome: refuse('reduceShape') };
  }
  const { statement, start, frameName, names } = reduction;
  const [accumulator, item] = listParameterNames(reducer);
  const planWithItem = (itemName: string): IPlanningResult => {
    const lowering = lowerReduction(context, reduction, itemName);
    return lowering
      ? planLowered(lowering)
      : { outcome: refuse('frameChanged', source.getText(reducer.body), accumulator) };
  };
  // The lambda's own name for an item is safe inside a comprehension.
  const result = planWithItem(item);
  const { outcome } = result;
  const form = outcome.kind === 'refusal' ? undefined : getSingleCallForm(outcome.form);
  const readsFrame = parameterUses.filter(name => name.id === accumulator).length > 1;
  if (
    outcome.kind !== 'refusal' &&
    form &&
    listDisplacedComments(source, reduction).length === 0 &&
    (!readsFrame || getAccessPath(start) === frameName)
  ) {
    return {
      ...result,
      outcome: {
        ...outcome,
        helper: undefined,
        plain: undefined,
        form: { type: 'reduceCall', context, reduction, form }
      }
    };
  } else if (!startsStatement(call, statement)) {
    return {
      outcome:
        outcome.kind === 'refusal'
          ? { kind: 'refusal', reason: outcome.reason }
          : refuse('reduceShape')
    };
  }
  const { bindings, reads } = program.resolveName(item, program.getPoint(module, statement).scope);
  const isFree =
    bindings.length + reads.length === 0 && item !== frameName && item.startsWith(names.prefix);
  return isFree
    ? result
    : planWithItem(names.allocate(...(names.prefix ? [item] : []), `${item}_item`, 'item'));
}

/** The lowered loop's form, if it is one unconditional call. */
function getSingleCallForm(lowered: RewriteForm): IComprehensionForm | undefined {
  const form = lowered.type === 'lowered' ? lowered.form : lowered;
  return form.type === 'comprehension' &&
    form.calls.length === 1 &&
    (form.calls[0].isNonEmpty || OPERATIONS[form.calls[0].site.kind].acceptsEmptyBatch)
    ? form
    : undefined;
}

/** Whether `name` is in a closure that may outlive the call of `reducer`. PySpark calls its lambdas at once. */
function isCaptured(name: IName, reducer: ILambda): boolean {
  return [...walkAncestors(name)].some(
    node =>
      node !== reducer &&
      contains(reducer, node) &&
      node.kind === 'lambda' &&
      !getFunctionSignature(getCalleeName(node.parent) ?? '')?.parameters.some(
        ({ role }) => role === 'lambda'
      )
  );
}

/** Whether the call is the first thing that its statement evaluates. */
function startsStatement(call: ICall, statement: Statement): boolean {
  const value =
    statement.kind === 'simple'
      ? statement.operands[0]
      : statement.kind === 'assign' || statement.kind === 'expression'
        ? statement.value
        : undefined;
  for (
    let node = value;
    node;
    node = node.kind === 'call' ? node.callee : node.kind === 'attribute' ? node.object : undefined
  ) {
    if (node === call) {
      return true;
    }
  }
  return false;
}
