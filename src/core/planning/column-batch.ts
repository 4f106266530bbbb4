/** Plans a loop on a `ColumnBatch`, which finds the dependencies at run time. */
import { isPure } from '../interpreter/purity';
import { isString } from '../interpreter/values';
import type { IContext } from '../lowering/context';
import { getFramePath } from '../lowering/context';
import type { ReasonId } from '../messages';
import type { ICallSite } from '../pyspark/call-sites';
import { listFrameUpdates } from '../pyspark/call-sites';
import type { FrameUse } from '../pyspark/frame-uses';
import { evaluateOutside } from '../pyspark/library';
import { mayCallerCatch } from '../semantic/error-handling';
import type { Program } from '../semantic/program';
import { findReachingDefinitions } from '../semantic/reaching-definitions';
import { getAccessPath, getPathEnd } from '../syntax/access-paths';
import type { Expr, IModule, IName, Loop, Node, Statement } from '../syntax/ast';
import {
  getRoot,
  getStatement,
  isAssignmentTarget,
  isCompound,
  listEnclosingNodes,
  listNames
} from '../syntax/walk';
import { contains } from '../text/ranges';
import { isCheckpoint } from './frame-access';
import type { IColumnBatchForm, ILoopContext, Outcome, RewriteForm } from './plan';
import { checkLoopEffects, checkLoopSyntax, findLoopUses } from './preconditions';

/** With one call site, these mean that the batch would apply each operation alone. */
const SEQUENTIAL_REASONS: ReadonlySet<string> = new Set<ReasonId>([
  'readsEarlierWrite',
  'generator',
  'evaluatedBeforeFilter',
  'windowOrder',
  'nondeterministicWindow',
  'inputFileWithUdf'
]);
/** These are decided only after the trace has shown that no caller can see a side effect. */
const TRACED_REASONS: ReadonlySet<string> = new Set<ReasonId>([
  'unseenReads',
  'uncheckable',
  'severalBatches'
]);

/** Undefined if the form is unsafe, or would save no call. `outcome` is that of the other forms. */
export function planColumnBatch(
  context: IContext,
  loop: Loop,
  frames: readonly (readonly ICallSite[])[],
  outcome: Outcome
): RewriteForm | undefined {
  const reasonId = outcome.kind === 'refusal' ? outcome.reason.id : undefined;
  const isSequential = reasonId
    ? frames.flat().length === 1 && SEQUENTIAL_REASONS.has(reasonId)
    : outcome.kind !== 'refusal' && outcome.form.type === 'fold';
  if (
    !context.target.hasWithColumns ||
    isSequential ||
    (reasonId && !TRACED_REASONS.has(reasonId) && mayCallerCatch(context.program, loop))
  ) {
    return undefined;
  }
  const statements = new Set(frames.flat().map(site => site.statement));
  const forms = frames.map(sites =>
    planFrameBatch(
      { ...context, loop, sites: listBatchableSites(sites), sharesLoop: frames.length > 1 },
      statements
    )
  );
  return forms.length > 0 && forms.every(form => form !== undefined)
    ? { type: 'combined', forms }
    : undefined;
}

/** A statement with any other call stays as it is, and uses the whole frame. */
function listBatchableSites(sites: readonly ICallSite[]): ICallSite[] {
  const isBatchable = ({ takesDict, args }: ICallSite): boolean =>
    !takesDict &&
    args.every(node => node.kind !== 'starred' || !node.double) &&
    (args.length !== 2 || args[0].from < args[1].from || args.some(isPure));
  return [...Map.groupBy(sites, site => site.statement).values()]
    .filter(chain => chain.every(isBatchable))
    .flat();
}

/** `siteStatements` are those of all frames that the loop carries. */
function planFrameBatch(
  context: ILoopContext,
  siteStatements: ReadonlySet<Statement>
): IColumnBatchForm | undefined {
  const { sites } = context;
  const uses = sites.length > 0 ? (checkLoopSyntax(context) ?? findLoopUses(context)) : undefined;
  if (!(uses instanceof Map) || checkLoopEffects(context, uses)) {
    return undefined;
  }
  const references: Expr[] = [];
  const columnLists: Expr[] = [];
  const inlineFlushes: Expr[] = [];
  const flushes = new Map<Statement, boolean>();
  for (const [node, use] of uses as Map<Expr, FrameUse>) {
    const statement = getStatement(node);
    const chain = sites.filter(site => site.statement === statement);
    const index = chain.findIndex(site =>
      contains({ from: site.receiver.to, to: site.call.to }, node)
    );
    const isAssigned = isAssignmentTarget(node);
    const isOwnStatement =
      chain.length > 0 ||
      listFrameUpdates(statement).some(site => getFramePath(site) === getAccessPath(node));
    if (
      use.kind === 'column' &&
      index >= 0 &&
      chain.slice(0, index + 1).every(site => site.kind === 'columns') &&
      isNameReference(context, use.node)
    ) {
      references.push(use.node);
    } else if (index > 0 || (siteStatements.has(statement) && !isOwnStatement)) {
      // In a chain, `df` is the frame from before the whole statement.
      return undefined;
    } else if (
      node.parent?.kind === 'attribute' &&
      node.parent.name === 'columns' &&
      !isAssignmentTarget(getPathEnd(node))
    ) {
      columnLists.push(node);
    } else if (index === 0 || isCompound(statement)) {
      inlineFlushes.push(node);
    } else {
      flushes.set(statement, isAssigned || !!flushes.get(statement));
    }
  }
  const form: IColumnBatchForm = {
    type: 'columnBatch',
    context,
    references,
    columnLists: columnLists.filter(node => !flushes.has(getStatement(node))),
    inlineFlushes,
    flushes
  };
  return canReassign(form) && savesCalls(form) ? form : undefined;
}

/** `df[value]` also takes a position or a list, which `col` does not. */
function isNameReference(
  { program, module, source, loop, sites }: ILoopContext,
  node: Expr
): boolean {
  if (node.kind !== 'subscript') {
    return true;
  }
  const { index } = node;
  const listStrings = (name: Expr): Expr[] =>
    name.kind === 'operation' && name.operator === '+'
      ? [name, ...name.operands.flatMap(listStrings)]
      : [name];
  const names = sites
    .filter(site => site.kind === 'columns' && contains(site.statement, node))
    .flatMap(site => listStrings(site.args[0]));
  return (
    (isPure(index) && names.some(name => source.getText(name) === source.getText(index))) ||
    isStringExpression(program, module, loop, index)
  );
}

function isStringExpression(program: Program, module: IModule, loop: Loop, node: Expr): boolean {
  const isAssignedInLoop = (name: IName): boolean =>
    program
      .getVariable(module, name)
      .bindings.some(({ binder }) => binder.kind !== 'for' && contains(loop, binder));
  return (
    node.kind === 'string' ||
    (!listNames(node).some(isAssignedInLoop) &&
      isString(evaluateOutside(program, module, node, loop)))
  );
}

/** A statement that assigns the frame needs a line after it, and the frame must exist before the loop. */
function canReassign({ context, flushes, inlineFlushes }: IColumnBatchForm): boolean {
  const { program, module, source, loop, sites } = context;
  const assignments = [...flushes]
    .filter(([, isAssigned]) => isAssigned)
    .map(([statement]) => statement);
  const variable = program.getVariable(module, getRoot(sites[0].receiver) as IName);
  return (
    !inlineFlushes.some(isAssignmentTarget) &&
    !assignments.some(isCheckpoint) &&
    assignments.every(({ to }) => /^\s*(#|$)/.test(source.text.slice(to, source.getLineEnd(to)))) &&
    (assignments.length === 0 ||
      !!findReachingDefinitions(program, variable, program.getPoint(module, loop), loop).dominating)
  );
}

/** Whether some operation can be followed by the next iteration with no flush in between. */
function savesCalls({
  context: { loop, sites },
  flushes,
  inlineFlushes
}: IColumnBatchForm): boolean {
  const flushing = new Set<Node>([...flushes.keys(), ...inlineFlushes.map(getStatement)]);
  const alwaysFlushes = (node: Node): boolean =>
    flushing.has(node) ||
    (node.kind === 'if' &&
      !node.arms.at(-1)!.test &&
      node.arms.every(arm => arm.body.body.some(alwaysFlushes)));
  return (
    !flushing.has(loop) &&
    sites.some(site =>
      listEnclosingNodes(site.call).every(
        node =>
          node.kind !== 'block' || !contains(loop.body, node) || !node.body.some(alwaysFlushes)
      )
    )
  );
}
