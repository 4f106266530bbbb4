/** Inlines `df = helper(df, ...)` and `df = df.transform(helper)`, where the helper is one chain of calls. */
import { memoizeQuery } from '../collections';
import { isPure } from '../interpreter/purity';
import type { ICallSite } from '../pyspark/call-sites';
import { listTrailingSites } from '../pyspark/call-sites';
import { resolveFunction } from '../semantic/callers';
import type { Program } from '../semantic/program';
import { getAccessPath } from '../syntax/access-paths';
import { bindArguments, listParameterNames } from '../syntax/arguments';
import type {
  Expr,
  IArgument,
  IAssign,
  ICall,
  IFunction,
  ILambda,
  IModule,
  IName,
  Statement
} from '../syntax/ast';
import { isOneLogicalLine, isPrimary, SourceText } from '../syntax/source-text';
import {
  getLiteralText,
  listDescendants,
  listEnclosingLoops,
  listNames,
  walkAncestors
} from '../syntax/walk';
import type { IEdit } from '../text/edits';
import { contains, overlaps } from '../text/ranges';

export interface IHelperCall {
  readonly statement: IAssign;
  readonly call: ICall;
  readonly frame: Expr;
  /** The module that defines the helper, its one expression, and the calls in that. */
  readonly module: IModule;
  readonly body: Expr;
  readonly sites: readonly ICallSite[];
  /** Each use of a parameter in `body`, with the code that replaces it. */
  readonly substitutions: readonly IEdit[];
}

interface IApplication {
  readonly helper: IFunction | ILambda;
  readonly module: IModule;
  readonly args: readonly IArgument[];
}

/** The statements in the module's loops that can be inlined. */
export const listHelperCalls = memoizeQuery((program: Program, module: IModule): IHelperCall[] =>
  program
    .getIndex(module)
    .calls.flatMap(({ parent }) =>
      parent?.kind === 'assign' && listEnclosingLoops(parent).length > 0
        ? (matchHelperCall(program, module, parent) ?? [])
        : []
    )
);

/** Returns undefined unless `statement` updates a frame through a helper whose body means the same in its place. */
export function matchHelperCall(
  program: Program,
  module: IModule,
  statement: Statement
): IHelperCall | undefined {
  if (
    statement.kind !== 'assign' ||
    statement.value.kind !== 'call' ||
    statement.operator ||
    statement.targets.length > 1
  ) {
    return undefined;
  }
  const call = statement.value;
  const path = getAccessPath(statement.targets[0]);
  const application = path ? matchApplication(program, module, call) : undefined;
  const body = application && getReturnedExpression(application.helper);
  const sites = body ? listTrailingSites(body) : [];
  if (!application || !body || sites.length === 0) {
    return undefined;
  }
  const { helper } = application;
  const args = bindParameters(application);
  const frame = args?.get(getAccessPath(sites[0].receiver) ?? '');
  const keepsComments = module.comments.every(
    comment => !contains(call, comment) || (helper.kind === 'lambda' && contains(body, comment))
  );
  if (
    !args ||
    !frame ||
    getAccessPath(frame) !== path ||
    !keepsComments ||
    application.module.opaqueRegions.some(region => overlaps(region, helper))
  ) {
    return undefined;
  }
  const { scope } = program.getPoint(module, statement);
  const argumentNames = new Set(
    application.args.flatMap(({ value }) => listNames(value).map(name => name.id))
  );
  const substitutions: IEdit[] = [];
  for (const node of listDescendants(body)) {
    if (node.kind === 'walrus' || node.kind === 'other') {
      return undefined;
    } else if (node.kind !== 'name') {
      continue;
    }
    const variable = program.getVariable(application.module, node);
    const argument = variable.scope.node === helper ? args.get(node.id) : undefined;
    if (argument) {
      const owner =
        contains(helper, argument) && !contains(call, argument) ? application.module : module;
      const text = formatArgument(application.module, node, owner, argument, body);
      if (text === undefined) {
        return undefined;
      }
      substitutions.push({ from: node.from, to: node.to, text });
    } else if (
      variable.scope.module === application.module &&
      variable.scope.parent &&
      contains(body, variable.scope.node)
        ? argumentNames.has(node.id)
        : program.resolveName(node.id, scope) !== variable
    ) {
      return undefined;
    }
  }
  return { statement, call, frame, module: application.module, body, sites, substitutions };
}

export function inlineHelperCall(
  source: SourceText,
  { statement, call, module, body, substitutions }: IHelperCall
): IEdit {
  const code = new SourceText(module).reindent(
    body,
    source.getLineIndent(statement.from),
    source.getIndentUnit(statement),
    substitutions
  );
  return source.createEdit(call, isOneLogicalLine(code) ? code : `(${code})`);
}

function matchApplication(
  program: Program,
  module: IModule,
  call: ICall
): IApplication | undefined {
  const { callee } = call;
  const isTransform =
    callee.kind === 'attribute' &&
    callee.name === 'transform' &&
    call.args.length > 0 &&
    !call.args[0].keyword;
  const [target, args] = isTransform
    ? [call.args[0].value, [{ value: callee.object }, ...call.args.slice(1)]]
    : [callee, call.args];
  const definition =
    target.kind === 'lambda' ? { node: target, module } : resolveFunction(program, module, target);
  return definition && { helper: definition.node, module: definition.module, args };
}

/** The value of `return value`, or of `name = value` and `return name`. */
function getReturnedExpression(helper: IFunction | ILambda): Expr | undefined {
  if (helper.kind === 'lambda') {
    return helper.body;
  }
  const [last, previous, ...others] = helper.body.body
    .filter(
      statement => statement.kind !== 'expression' || getLiteralText(statement.value) === undefined
    )
    .reverse();
  const result =
    last?.kind === 'simple' && last.keyword === 'return' && others.length === 0
      ? last.operands[0]
      : undefined;
  if (!previous) {
    return result;
  }
  return previous.kind === 'assign' &&
    !previous.operator &&
    previous.targets.length === 1 &&
    result?.kind === 'name' &&
    getAccessPath(previous.targets[0]) === result.id
    ? previous.value
    : undefined;
}

/** Returns undefined if the call does not fit, or if evaluating an argument again or later could matter. */
function bindParameters({ helper, args }: IApplication): Map<string, Expr> | undefined {
  const passed = bindArguments({ args }, listParameterNames(helper));
  const values = helper.parameters.map(
    ({ defaultValue }, index) =>
      passed[index] ??
      (defaultValue?.kind === 'constant' || getLiteralText(defaultValue) !== undefined
        ? defaultValue
        : undefined)
  );
  return helper.parameters.every(({ star }) => !star) &&
    args.every(({ value }) => passed.includes(value) && isPure(value)) &&
    values.every(value => value !== undefined)
    ? new Map(helper.parameters.map(({ name }, index) => [name.id, values[index]]))
    : undefined;
}

/** Returns undefined if `argument` cannot stand in the place of `use`. */
function formatArgument(
  helperModule: IModule,
  use: IName,
  owner: IModule,
  argument: Expr,
  body: Expr
): string | undefined {
  const text = owner.text.slice(argument.from, argument.to);
  const ancestors = [
    ...walkAncestors(use).filter(node => contains(body, node) && node.kind !== 'block')
  ];
  // A closure would see the argument's value of a later iteration.
  const isCaptured = ancestors.some(
    node =>
      (node.kind === 'lambda' && contains(body, node) && node.body !== body) ||
      (node.kind === 'comprehension' && node.type === 'generator')
  );
  // Before Python 3.12 an f-string cannot hold its own quotes, and `{name=}` prints the code.
  const breaksString =
    ancestors.some(node => node.kind === 'string') &&
    (!/^[\w.]+$/.test(text) || /^\s*=/.test(helperModule.text.slice(use.to, use.to + 9)));
  const isWholeArgument = use.parent?.kind === 'call' && use.parent.callee !== use;
  return isCaptured || breaksString || text.includes('\n')
    ? undefined
    : isWholeArgument ||
        (isPrimary(argument) && !(argument.kind === 'constant' && use.parent?.kind === 'attribute'))
      ? text
      : `(${text})`;
}
