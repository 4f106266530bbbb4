/** Lowers `reduce(lambda df, c: ..., items, start)` to the `for` loop that it is. */
import { listFrameUpdates } from '../pyspark/call-sites';
import { findMarimoImport } from '../semantic/marimo';
import { NameAllocator } from '../semantic/name-allocator';
import { getAccessPath } from '../syntax/access-paths';
import { listParameterNames } from '../syntax/arguments';
import type { Expr, ICall, ILambda, IName, Statement } from '../syntax/ast';
import type { SourceText } from '../syntax/source-text';
import { getOuterRange, isOneLogicalLine } from '../syntax/source-text';
import { getCalleeName, getStatement, listNames, walkAncestors } from '../syntax/walk';
import type { IRange } from '../text/ranges';
import { overlaps } from '../text/ranges';
import type { IContext, ILoweredLoop } from './context';
import { applyLowering, findLoopAt } from './context';

export interface IReduction {
  readonly statement: Statement;
  readonly call: ICall;
  readonly reducer: ILambda;
  readonly items: Expr;
  readonly start: Expr;
  /** The variable that carries the frame, and whether the statement assigns just that. */
  readonly frameName: string;
  readonly isTarget: boolean;
  readonly names: NameAllocator;
}

/** Returns true if `call` calls `reduce`, under its own name or an alias. */
export function isReduceCall({ program, module }: IContext, call: ICall): boolean {
  const { callee } = call;
  if (getCalleeName(call) === 'reduce' || callee.kind !== 'name') {
    return getCalleeName(call) === 'reduce';
  }
  const variable = program.getVariable(module, callee);
  const imported = findMarimoImport(program, variable);
  const bindings = imported ? [imported] : variable.bindings;
  return (
    bindings.length > 0 &&
    bindings.every(({ binder, node }) =>
      binder.kind === 'import'
        ? binder.names.some(({ local, path }) => local === node && path === 'functools.reduce')
        : binder.kind === 'assign' &&
          /^(functools\.)?reduce$/.test(getAccessPath(binder.value) ?? '')
    )
  );
}

/** Undefined if the call does not have a form that can be written as a loop. */
export function matchReduction(context: IContext, call: ICall): IReduction | undefined {
  const { program, module, source } = context;
  const statement = getStatement(call);
  const [reducer, items, start] = call.args.map(argument => argument.value);
  if (
    reducer.kind !== 'lambda' ||
    !start ||
    walkAncestors(call).some(node => node.kind === 'lambda' || node.kind === 'comprehension') ||
    !['assign', 'expression', 'simple'].includes(statement.kind) ||
    !source.startsLine(statement.from) ||
    reducer.parameters.some(parameter => parameter.star || parameter.defaultValue) ||
    module.opaqueRegions.some(region => overlaps(region, statement)) ||
    call.args.some(argument => argument.keyword || argument.value.kind === 'starred')
  ) {
    return undefined;
  }
  const names = new NameAllocator(program, program.getPoint(module, statement));
  const [accumulator, item] = listParameterNames(reducer);
  const [target, ...otherTargets] =
    statement.kind === 'assign' && statement.value === call && !statement.operator
      ? statement.targets
      : [];
  const assigned = target?.kind === 'name' && otherTargets.length === 0 ? target.id : undefined;
  const parameters = new Set(listParameterUses(context, reducer));
  const mentionsAssigned = (node: Expr): boolean =>
    listNames(node).some(name => name.id === assigned && !parameters.has(name));
  const isTarget =
    !!assigned &&
    assigned !== item &&
    !mentionsAssigned(reducer.body) &&
    (getAccessPath(start) === assigned || !mentionsAssigned(items));
  const frameName = isTarget ? assigned : names.allocate(accumulator, 'frame', 'result');
  return { statement, call, reducer, items, start, frameName, isTarget, names };
}

/** Undefined if the lambda does more to the frame than update it. */
export function lowerReduction(
  context: IContext,
  reduction: IReduction,
  itemName: string
): ILoweredLoop | undefined {
  const { source } = context;
  const { statement, call, reducer, items, start, frameName, isTarget } = reduction;
  const indent = source.getLineIndent(statement.from);
  const unit = source.getIndentUnit(statement);
  const renames = listParameterUses(context, reducer).map(({ from, to, id }) => ({
    from,
    to,
    text: id === reducer.parameters[0].name.id ? frameName : itemName
  }));
  const format = (node: Expr, lineIndent: string): string => {
    const code = source.reindent(node, lineIndent, unit, renames);
    return isOneLogicalLine(code) ? code : `(${code})`;
  };
  const prologue = [
    ...listDisplacedComments(source, reduction).map(comment => source.getText(comment)),
    ...(getAccessPath(start) === frameName ? [] : [`${frameName} = ${format(start, indent)}`])
  ]
    .map(line => `${line}\n${indent}`)
    .join('');
  const loopCode = `for ${itemName} in ${format(items, indent)}:\n${indent}${unit}${frameName} = ${format(reducer.body, indent + unit)}`;
  const epilogue = isTarget
    ? ''
    : `\n${indent}${source.getText({ from: statement.from, to: call.from })}${frameName}${source.getText({ from: call.to, to: statement.to })}`;
  const edit = source.createEdit(statement, prologue + loopCode + epilogue);
  const lowered = applyLowering(context, [edit]);
  const loop = findLoopAt(
    lowered.module,
    statement.from + source.createInsertion(0, prologue).text.length
  );
  const sites = loop?.body.body.flatMap(listFrameUpdates) ?? [];
  const loweredRange = { from: statement.from, to: statement.from + edit.text.length };
  return loop && sites.length > 0
    ? { context: lowered, range: statement, loweredRange, loop, sites }
    : undefined;
}

/** The comments in the call that belong to none of its arguments. */
export function listDisplacedComments(
  source: SourceText,
  { call, reducer, items, start }: IReduction
): IRange[] {
  return source.listComments(call, [reducer.body, items, start].map(getOuterRange));
}

export function listParameterUses({ program, module }: IContext, reducer: ILambda): IName[] {
  return listNames(reducer.body).filter(
    name => program.getVariable(module, name).scope.node === reducer
  );
}
