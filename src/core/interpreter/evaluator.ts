/** Evaluates expressions, as far as the source shows their values. */
import { listDeferredBindings } from '../semantic/reaching-definitions';
import type { Expr, IName, IOperation, IString } from '../syntax/ast';
import { listChildren } from '../syntax/walk';
import { createCallable, createCallContext, evaluateCall, evaluateReceiver } from './calls';
import { evaluateCollection, evaluateComprehension } from './containers';
import { getAttribute, getItem, getSlice } from './members';
import { applyOperator, boundText } from './operators';
import type { IRuntime } from './runtime';
import { createTuple, joinValues } from './sequences';
import { formatValue } from './strings';
import type { Value } from './values';
import { createConstant, createText, createUnknown } from './values';

export function evaluateNode(runtime: IRuntime, node: Expr): Value {
  const { stack, flags } = runtime;
  const origin = stack.getOrigin(node);
  switch (node.kind) {
    case 'name':
      return readVariable(runtime, node);
    case 'constant':
      return node.value === undefined
        ? createUnknown('number', `=${stack.module.text.slice(node.from, node.to)}`)
        : createConstant(node.value);
    case 'string':
      return evaluateString(runtime, node);
    case 'attribute':
      return getAttribute(
        evaluateReceiver(runtime, node.object, node.name),
        node.name,
        createCallContext(runtime, node)
      );
    case 'subscript': {
      const object = evaluateReceiver(runtime, node.object);
      return node.index.kind === 'slice'
        ? getSlice(
            object,
            node.index.bounds.map(bound => bound && runtime.evaluate(bound))
          )
        : getItem(object, flags.maskKey(object, runtime.evaluate(node.index)), origin);
    }
    case 'call':
      return evaluateCall(runtime, node);
    case 'operation':
      return node.operator === 'and' || node.operator === 'or'
        ? evaluateShortCircuit(runtime, node)
        : applyOperator(
            node.operator,
            node.operands.map(operand => runtime.evaluate(operand)),
            origin
          );
    case 'conditional': {
      const truth = flags.decide(runtime.evaluate(node.test));
      const arms =
        truth === undefined ? [node.then, node.otherwise] : [truth ? node.then : node.otherwise];
      return joinValues(arms.map(arm => runtime.evaluateConditionally(arm)));
    }
    case 'collection':
      return evaluateCollection(runtime, node);
    case 'pair':
      return createTuple(runtime.evaluate(node.key), runtime.evaluate(node.value));
    case 'comprehension':
      return evaluateComprehension(runtime, node);
    case 'lambda':
      return createCallable(stack, node);
    case 'walrus': {
      const value = runtime.evaluate(node.value);
      stack.hasEffects = true;
      runtime.assign(node.target, stack.conditionalDepth > 0 ? createUnknown() : value);
      return value;
    }
    default:
      listChildren(node).forEach(part => runtime.evaluate(part as Expr));
      return createUnknown();
  }
}

function readVariable({ stack, lookup, flags }: IRuntime, name: IName): Value {
  const variable = stack.getVariable(name);
  // A variable that a function assigns may change at any call.
  if (listDeferredBindings(variable).length > 0) {
    return createUnknown();
  }
  const value = stack.state.values.get(variable);
  if (value) {
    return lookup.invalidateIfMutable(variable, value, () => true);
  }
  const point =
    (!variable.scope.parent && stack.callSite) || stack.program.getOccurrence(stack.module, name);
  return flags.mark(lookup.getValueAt(variable, point));
}

function evaluateString(runtime: IRuntime, node: IString): Value {
  const parts = node.parts.flatMap(part => {
    if (typeof part === 'string') {
      return [part];
    }
    const value = runtime.evaluate(part.value);
    part.nested.forEach(inner => runtime.evaluate(inner));
    return part.nested.length > 0 ? [createUnknown('string')] : formatValue(value, part.format);
  });
  return boundText(createText(...parts));
}

function evaluateShortCircuit(
  runtime: IRuntime,
  { operator, operands: [left, right] }: IOperation
): Value {
  const first = runtime.evaluate(left);
  const truth = runtime.flags.decide(first);
  if (truth === undefined) {
    return joinValues([first, runtime.evaluateConditionally(right)]);
  }
  return truth === (operator === 'and') ? runtime.evaluateConditionally(right) : first;
}
