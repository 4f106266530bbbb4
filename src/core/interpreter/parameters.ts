/** What a parameter holds when the analysis starts inside its function. */
import type { ICallers } from '../semantic/callers';
import { findCallers } from '../semantic/callers';
import type { IBinding } from '../semantic/scopes';
import { bindArguments, listParameterNames } from '../syntax/arguments';
import type { IFunction, IParameter } from '../syntax/ast';
import { allowNone, evaluateAnnotation, isNone } from './annotations';
import type { IRuntime } from './runtime';
import { joinValues, sampleItem } from './sequences';
import { createState } from './state';
import type { Value } from './values';
import { createUnknown, isExpressionObject, isPlain } from './values';

/** The callers' arguments if the source shows all callers, or else the annotation. */
export function evaluateParameter(runtime: IRuntime, { binder, node }: IBinding): Value {
  if (binder.kind !== 'function') {
    return createUnknown();
  }
  const parameter = binder.parameters.find(({ name }) => name === node)!;
  if (parameter.star) {
    return createUnknown();
  }
  const { calls, isComplete } = findCallers(runtime.stack.program, runtime.stack.module, binder);
  const annotated = parameter.annotation && evaluateAnnotation(runtime, parameter.annotation);
  const values =
    isComplete || annotated ? evaluatePassedValues(runtime, binder, parameter, calls) : [];
  const passed = isComplete && values.every(isPlain) ? joinValues(values) : undefined;
  const declared =
    annotated && !values.some(value => contradicts(value, annotated)) ? annotated : undefined;
  if (passed && (!declared || passed.kind !== 'unknown' || passed.type !== 'plain')) {
    return passed;
  }
  return !declared
    ? createUnknown()
    : isNone(parameter.defaultValue)
      ? allowNone(declared)
      : declared;
}

/** Whether `value` holds a Column, or is a list where a set is declared, so that items may repeat. */
function contradicts(value: Value, declared: Value): boolean {
  const item = declared.kind === 'sequence' ? sampleItem(declared) : undefined;
  const isSet = item?.kind === 'unknown' && !!item.uniqueKey;
  return holdsExpressionObject(value) || (isSet && value.kind === 'sequence' && !!value.items);
}

function holdsExpressionObject(value: Value): boolean {
  const items = value.kind === 'mapping' ? value.entries : value;
  return items.kind === 'sequence'
    ? (items.items ?? [sampleItem(items)]).some(holdsExpressionObject)
    : isExpressionObject(value);
}

function evaluatePassedValues(
  runtime: IRuntime,
  owner: IFunction,
  parameter: IParameter,
  calls: ICallers['calls']
): Value[] {
  const { stack } = runtime;
  const index = owner.parameters.indexOf(parameter);
  const isKeywordOnly = owner.parameters.slice(0, index).some(({ star }) => star);
  return calls.map(({ call, module }) => {
    const [argument] = isKeywordOnly
      ? call.args.filter(({ keyword }) => keyword === parameter.name.id).map(({ value }) => value)
      : bindArguments(call, listParameterNames(owner)).slice(index);
    // A mutable default is shared by all calls.
    const fallback =
      parameter.defaultValue?.kind === 'collection' ? undefined : parameter.defaultValue;
    const node = argument ?? fallback;
    return node
      ? stack.enterFrame(argument ? module : stack.module, createState(), undefined, () =>
          runtime.evaluate(node)
        )
      : createUnknown();
  });
}
