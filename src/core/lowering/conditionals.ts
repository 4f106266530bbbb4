/** Lowers `df = df.withColumn(...) if test else df` in a loop to an `if` statement. */
import { memoizeQuery } from '../collections';
import type { ICallSite } from '../pyspark/call-sites';
import { listFrameUpdates, listTrailingSites } from '../pyspark/call-sites';
import { getAccessPath } from '../syntax/access-paths';
import type { Expr, Loop, Statement } from '../syntax/ast';
import type { SourceText } from '../syntax/source-text';
import { getOuterRange, isOneLogicalLine, isPrimary } from '../syntax/source-text';
import { listDescendants, listEnclosingLoops } from '../syntax/walk';
import type { IEdit } from '../text/edits';
import { contains } from '../text/ranges';
import type { IContext, ILoweredLoop, ILowering } from './context';
import { applyLowering, getFramePath, locateLoop, MAX_REPARSED_CHARACTERS } from './context';

/** Undefined unless such statements are all that keeps `sites` from being plain updates. */
export function lowerConditionals(
  context: IContext,
  loop: Loop,
  sites: readonly ICallSite[]
): ILoweredLoop | 'tooComplex' | undefined {
  const statements = [...new Set(sites.map(site => site.statement))].filter(
    statement => listFrameUpdates(statement).length === 0
  );
  const edits = statements.flatMap(statement => lowerConditional(context.source, statement) ?? []);
  if (edits.length === 0 || edits.length < statements.length) {
    return undefined;
  }
  const framePaths = new Set(sites.map(getFramePath));
  const shared = lowerModule(context);
  const lowered =
    shared.edits.filter(edit => contains(loop, edit)).length === edits.length &&
    locateLoop(context, shared, loop, framePaths);
  if (lowered) {
    return lowered;
  }
  return shared.edits.length * context.module.text.length > MAX_REPARSED_CHARACTERS
    ? 'tooComplex'
    : locateLoop(context, { edits, context: applyLowering(context, edits) }, loop, framePaths);
}

/** One parse serves all loops of the module. */
const lowerModule = memoizeQuery((context: IContext): ILowering => {
  const edits = listDescendants(context.module.root).flatMap(node =>
    node.kind === 'assign' &&
    node.value.kind === 'conditional' &&
    listEnclosingLoops(node).length > 0
      ? (lowerConditional(context.source, node) ?? [])
      : []
  );
  return { edits, context: applyLowering(context, edits) };
});

function lowerConditional(source: SourceText, statement: Statement): IEdit | undefined {
  if (
    statement.kind !== 'assign' ||
    statement.value.kind !== 'conditional' ||
    statement.operator ||
    statement.annotation ||
    statement.targets.length > 1 ||
    !source.startsLine(statement.from) ||
    !/^\s*(#|$)/.test(source.text.slice(statement.to, source.getLineEnd(statement.to))) ||
    source.listComments(statement).length > 0
  ) {
    return undefined;
  }
  const [target] = statement.targets;
  const { test, then, otherwise } = statement.value;
  const isFrame = (node?: Expr): boolean =>
    !!getAccessPath(node) && getAccessPath(node) === getAccessPath(target);
  const steps = [then, otherwise].filter(arm => !isFrame(arm));
  if (!steps.every(arm => isFrame(listTrailingSites(arm)[0]?.receiver))) {
    return undefined;
  }
  const indent = source.getLineIndent(statement.from);
  const unit = source.getIndentUnit(statement);
  const code = (node: Expr): string => {
    const own = source.getText(getOuterRange(node));
    return isOneLogicalLine(own) ? own : `(${own})`;
  };
  const negated =
    test.kind === 'operation' && test.operator === 'in'
      ? test.operands.map(code).join(' not in ')
      : `not ${isPrimary(test) || test.parentheses ? code(test) : `(${source.getText(test)})`}`;
  const bodies = steps.map(arm => `:\n${indent}${unit}${source.getText(target)} = ${code(arm)}`);
  return source.createEdit(
    statement,
    `if ${isFrame(then) ? negated : code(test)}${bodies.join(`\n${indent}else`)}`
  );
}
