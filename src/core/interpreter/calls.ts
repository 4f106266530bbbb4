/** Evaluates calls: of builtins, of the library, and of the program's own functions. */
import { memoizeQuery } from '../collections';
import { findFunctions } from '../semantic/definitions';
import type { Program } from '../semantic/program';
import type { Expr, IAttribute, ICall } from '../syntax/ast';
import { isFinalDecorator, isOverridable } from '../syntax/methods';
import {
  getMethodName,
  isDefinition,
  listDescendants,
  listNames,
  walkAncestors
} from '../syntax/walk';
import type { CallStack } from './call-stack';
import { callExternal, resolveExternal } from './externals';
import { callMethod, getAttribute } from './members';
import type { IRuntime } from './runtime';
import { createMapping, createSequence, createTuple, getExactItems, joinValues } from './sequences';
import { copyState } from './state';
import { impliesString, isStringMethod } from './strings';
import type { IArguments, ICallable, ICallContext, Value } from './values';
import { createText, createUnknown, getKey, listArguments } from './values';

const MAX_CALL_DEPTH = 12;
/** Calls whose result is modelled, but whose order matters. */
const SIDE_EFFECTS =
  /^(builtins\.(print|display)$|(random|numpy\.random|time|uuid|logging|warnings|os|sys)\.|(pop\w*|read\w*|append|remove|setdefault)$)/;

export function evaluateCall(runtime: IRuntime, node: ICall): Value {
  const { stack, library } = runtime;
  const { callee } = node;
  const summary = stack.evaluationDepth > 0 ? library.summarizeCall(node) : undefined;
  if (summary) {
    return summary;
  }
  const receiver =
    callee.kind === 'attribute' ? evaluateReceiver(runtime, callee.object, callee.name) : undefined;
  const isMethod = callee.kind === 'attribute' && receiver?.kind !== 'external';
  const target = isMethod
    ? findOwnMethod(stack.program, callee, receiver!)
    : callee.kind === 'attribute'
      ? getAttribute(receiver!, callee.name, createCallContext(runtime, node))
      : runtime.evaluate(callee);
  const args = maskLookupKey(runtime, receiver, evaluateArguments(runtime, node));
  const { callSite } = stack;
  stack.callSite ??= stack.program.getPoint(stack.module, node);
  try {
    const method = getMethodName(node) ?? '';
    const context = createCallContext(runtime, node);
    const result = target
      ? invoke(runtime, target, args, context)
      : callMethod(receiver!, method, args, context, library);
    stack.hasEffects ||=
      !result || SIDE_EFFECTS.test(target?.kind === 'external' ? target.path : method);
    if (
      result &&
      isMethod &&
      receiver?.kind === 'unknown' &&
      impliesString(method, listArguments(args)) &&
      stack.conditionalDepth === 0
    ) {
      stack.state.facts.add(`string:${getKey(receiver)}`);
    }
    return result ?? createUnknown();
  } finally {
    stack.callSite = callSite;
  }
}

/** The object before a dot or a bracket, refined by what the program shows about its class. */
export function evaluateReceiver(runtime: IRuntime, node: Expr, member?: string): Value {
  const object = runtime.evaluate(node);
  const isCandidate =
    object.kind === 'unknown' && object.type === 'any' && !isStringMethod(member ?? '');
  return (
    (isCandidate && runtime.library.inferObject(object, runtime.stack.getOrigin(node))) || object
  );
}

export function evaluateArguments(runtime: IRuntime, { args }: ICall): IArguments {
  const positional: Value[] = [];
  const keywords = new Map<string, Value>();
  const unpacked: Value[] = [];
  for (const { keyword, value: node } of args) {
    const value = runtime.evaluate(node.kind === 'starred' ? node.value : node);
    const items =
      node.kind !== 'starred' ? [value] : node.double ? undefined : getExactItems(value);
    if (keyword) {
      keywords.set(keyword, value);
    } else {
      (items && unpacked.length === 0 ? positional : unpacked).push(...(items ?? [value]));
    }
  }
  return { positional, keywords, unpacked };
}

export function createCallContext(runtime: IRuntime, node: Expr): ICallContext {
  const { stack, library } = runtime;
  const { module, state } = stack;
  const context: ICallContext = {
    origin: { node, module },
    resolveExternal: path => resolveExternal(library, path),
    apply: (callable, positional) =>
      stack.enterFrame(module, state, stack.callSite, () => {
        const count = callable.kind === 'function' ? callable.node.parameters.length : undefined;
        const args = { positional: positional.slice(0, count), keywords: new Map(), unpacked: [] };
        return invoke(runtime, callable, args, context) ?? createUnknown();
      })
  };
  return context;
}

export function createCallable(stack: CallStack, node: ICallable['node']): ICallable {
  const captured =
    stack.evaluationDepth > 0
      ? new Map([...stack.state.values].filter(([variable]) => variable.scope.parent))
      : undefined;
  return { kind: 'function', node, module: stack.module, captured };
}

function maskLookupKey(
  { flags }: IRuntime,
  receiver: Value | undefined,
  args: IArguments
): IArguments {
  const [key] = args.positional;
  return receiver?.kind === 'mapping' && key
    ? { ...args, positional: args.positional.with(0, flags.maskKey(receiver, key)) }
    : args;
}

/** Undefined if the callee is unknown. */
function invoke(
  runtime: IRuntime,
  target: Value,
  args: IArguments,
  context: ICallContext
): Value | undefined {
  switch (target.kind) {
    case 'external':
      return (
        runtime.library.callExternal(target.path, args, context) ??
        callExternal(target.path, args, context)
      );
    case 'function':
      return callFunction(runtime, target, args);
    case 'choice': {
      const results = target.options.map(option => invoke(runtime, option, args, context));
      return results.every(result => result !== undefined) ? joinValues(results) : undefined;
    }
    case 'object':
      return target.call?.(args, context.origin);
    default:
      return undefined;
  }
}

/** `self.method`, where the method is in this class and no subclass can override it. */
function findOwnMethod(
  program: Program,
  { object, name }: IAttribute,
  receiver: Value
): ICallable | undefined {
  const owner =
    object.kind === 'name' && object.id === 'self'
      ? walkAncestors(object).find(node => node.kind === 'class')
      : undefined;
  const [found, ...others] = owner ? findFunctions(program, name) : [];
  if (
    !found ||
    others.length > 0 ||
    found.node.parent?.parent !== owner ||
    isOverridable(found.node)
  ) {
    return undefined;
  }
  const decorators = found.node.decorators
    .filter(decorator => !isFinalDecorator(decorator))
    .map(decorator => (decorator.kind === 'name' ? decorator.id : '?'))
    .join();
  const method = { kind: 'function', ...found } as const;
  return decorators === ''
    ? { ...method, receiver }
    : decorators === 'staticmethod'
      ? method
      : undefined;
}

function callFunction(runtime: IRuntime, callable: ICallable, args: IArguments): Value | undefined {
  const { stack } = runtime;
  const { node } = callable;
  if (
    isGenerator(node) ||
    args.unpacked.length > 0 ||
    runtime.isRunning(node) ||
    runtime.callDepth > MAX_CALL_DEPTH
  ) {
    return undefined;
  }
  const state = copyState(stack.state);
  callable.captured?.forEach((value, variable) => state.values.set(variable, value));
  return stack.enterFrame(callable.module, state, stack.callSite, () => {
    bindParameters(runtime, callable, args);
    return runtime.executeBody(node);
  });
}

const isGenerator = memoizeQuery((node: ICallable['node']): boolean =>
  listDescendants(node.body, inner => !isDefinition(inner)).some(
    inner => inner.kind === 'other' && inner.type === 'yield'
  )
);

function bindParameters(runtime: IRuntime, { node, receiver }: ICallable, args: IArguments): void {
  const positional = [...(receiver ? [receiver] : []), ...args.positional];
  const keywords = new Map(args.keywords);
  for (const { name, star, defaultValue } of node.parameters) {
    const named = keywords.get(name.id);
    keywords.delete(name.id);
    runtime.assign(
      name,
      star === '*'
        ? createTuple(...positional.splice(0))
        : star === '**'
          ? createMapping(
              createSequence(
                [...keywords].map(([key, value]) => createTuple(createText(key), value))
              )
            )
          : (named ?? positional.shift() ?? evaluateDefault(runtime, defaultValue))
    );
  }
}

/** A default was computed when the function was defined, perhaps in an earlier iteration. */
function evaluateDefault(runtime: IRuntime, node: Expr | undefined): Value {
  const { stack } = runtime;
  return node && listNames(node).every(name => !stack.state.values.has(stack.getVariable(name)))
    ? runtime.flags.mark(
        stack.enterFrame(stack.module, stack.state, undefined, () => runtime.evaluate(node))
      )
    : createUnknown();
}
