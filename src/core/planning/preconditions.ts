/** The conditions under which no code can tell that a frame is assigned later, or less often. */
import type { ITrace, ITraceEvent } from '../dependence/trace';
import type { IContext } from '../lowering/context';
import type { FrameUse } from '../pyspark/frame-uses';
import { findSessionChange } from '../pyspark/session-effects';
import { catchesErrors, mayCallerCatch } from '../semantic/error-handling';
import { isLazilyEvaluated } from '../semantic/escape-analysis';
import { mayRunSetter } from '../semantic/setters';
import { findReflectiveUses } from '../semantic/unseen-code';
import { getAccessPath } from '../syntax/access-paths';
import type { Expr, IName, Loop, Node } from '../syntax/ast';
import {
  getRoot,
  getStatement,
  isDefinition,
  isKeyword,
  listDescendants,
  listEnclosingNodes
} from '../syntax/walk';
import { contains, overlaps } from '../text/ranges';
import {
  findFrameHolders,
  findFrameUses,
  isCheckpoint,
  isMention,
  refuseFrameUse
} from './frame-access';
import type { ILoopContext, IRefusal } from './plan';
import { refuse } from './plan';

/** The loop's other uses of its frame, each of which reads only named columns; or a refusal. */
export function checkLoop(context: ILoopContext): Map<Node, FrameUse> | IRefusal {
  const { source, sites } = context;
  const frame = sites[0].receiver;
  const uses = checkLoopSyntax(context) ?? findLoopUses(context);
  if (!(uses instanceof Map)) {
    return uses;
  }
  const wholeUses = [...uses.values()].filter(use => use.kind === 'whole').map(use => use.node);
  const obstacle =
    [...uses].find(([node, use]) => !isTraceable(context, node, use))?.[0] ??
    wholeUses.find(node => isCheckpoint(getStatement(node))) ??
    wholeUses.at(0);
  return obstacle
    ? refuseFrameUse(source, frame, obstacle)
    : (checkLoopEffects(context, uses) ?? uses);
}

/** Applies to a loop, and to a chain that spans statements. */
export function checkFrameStorage(context: IContext, frame: Expr): IRefusal | undefined {
  const { program, module, source } = context;
  const { scope } = program.getPoint(module, frame);
  const outlivesCall =
    !!scope.parent && (frame.kind !== 'name' || program.getVariable(module, frame).scope !== scope);
  if (mayRunSetter(program, module, frame)) {
    return refuse('setter', source.getText(frame));
  }
  return outlivesCall && (context.isImportable || mayCallerCatch(program, frame))
    ? refuse('callerCatches', source.getText(frame))
    : undefined;
}

export function checkSession(
  { program, module, source }: IContext,
  nodes: readonly Node[]
): IRefusal | undefined {
  const call = findSessionChange(program, module, nodes);
  return call && refuse('sessionChanged', source.getText(call));
}

/** An operation that cannot share a call with any other. It splits a chain, and stops a loop. */
export function checkOperation(
  { source }: IContext,
  { site, isOrdered, evaluation }: ITraceEvent
): IRefusal | undefined {
  if (isOrdered && site!.args[0].from > site!.args[1].from) {
    return refuse('argumentOrder', source.getText(site!.call));
  }
  return evaluation.traits.has('generator')
    ? refuse('generator', source.getText(site!.args.at(-1)!))
    : undefined;
}

/** What only the trace of a loop shows. */
export function checkTrace(
  context: ILoopContext,
  { events, hasEffects }: ITrace
): IRefusal | undefined {
  const { program, source, loop } = context;
  const position = events.find(event => event.use?.kind === 'position');
  // A rename leaves every other column at its index.
  if (position && events.some(event => !event.keepsNames && event.site?.kind !== 'rename')) {
    return refuse(
      'frameUsed',
      source.getText(position.node),
      source.getText(getRoot(position.node))
    );
  }
  return (
    events
      .values()
      .map(event => checkOperation(context, event))
      .find(Boolean) ??
    (hasEffects && mayCallerCatch(program, loop) ? refuse('callerSeesEffects') : undefined)
  );
}

export function checkLoopSyntax({
  program,
  module,
  source,
  loop,
  sites
}: ILoopContext): IRefusal | undefined {
  const root = getRoot(sites[0].receiver) as IName;
  const opaque = module.opaqueRegions.find(
    region => overlaps(region, loop) && (region.cause === 'syntax' || region.words.has(root.id))
  );
  const reflective = findReflectiveUses(program, program.getVariable(module, root)).find(
    use => use.module === module && overlaps(use.statement, loop.body)
  );
  const elseNodes = loop.otherwise ? listDescendants(loop.otherwise) : [];
  if (reflective) {
    return refuse('magic', source.getText(reflective.statement));
  } else if (opaque) {
    return opaque.cause === 'syntax'
      ? refuse('syntaxError')
      : refuse('magic', source.getText(opaque));
  } else if (
    elseNodes.some(
      node => isKeyword(node, 'break', 'continue') || sites.some(site => site.call === node)
    )
  ) {
    return refuse('loopElse');
  }
  return program.getPoint(module, loop).scope.node.kind === 'class'
    ? refuse('classBody')
    : undefined;
}

export function findLoopUses(context: ILoopContext): Map<Node, FrameUse> | IRefusal {
  const { sites } = context;
  const ownNodes = new Set<Node>(
    sites.flatMap(({ statement, receiver }) =>
      statement.kind === 'assign' && getAccessPath(receiver)
        ? [statement.targets[0], receiver].flatMap(node => listDescendants(node))
        : []
    )
  );
  return findFrameUses(
    context,
    sites[0].receiver,
    listRepeatedNodes(context).filter(node => !ownNodes.has(node))
  );
}

/** The nodes that may be evaluated after an operation. A `for` evaluates its iterable before any. */
function listRepeatedNodes(context: ILoopContext): Node[] {
  const { loop, sites } = context;
  const holders = findFrameHolders(context, sites[0].receiver);
  return [
    ...listDescendants(getHeader(loop)).filter(
      node => loop.kind === 'while' || isLazilyEvaluated(node) || isMention(node, holders)
    ),
    ...[loop.body, loop.otherwise].flatMap(block => (block ? listDescendants(block) : []))
  ];
}

function getHeader(loop: Loop): Expr {
  return loop.kind === 'for' ? loop.iterable : loop.test;
}

/** Whether a guard could stand before the use. In a chain, `df` is the frame from before the statement. */
function isTraceable({ loop, sites }: ILoopContext, node: Node, use: FrameUse): boolean {
  const site = sites.find(({ receiver, call }) =>
    contains({ from: receiver.to, to: call.to }, node)
  );
  return (
    getStatement(node).kind !== 'while' &&
    contains(loop.body, node) &&
    (!site || use.kind === 'column' || !!getAccessPath(site.receiver))
  );
}

export function checkLoopEffects(
  context: ILoopContext,
  uses: ReadonlyMap<Node, FrameUse>
): IRefusal | undefined {
  const { sites } = context;
  return [...sites.map(site => site.call), ...uses.keys()].some(catchesErrors)
    ? refuse('errorsCaught')
    : (checkSession(context, listRepeatedNodes(context)) ??
        checkFrameStorage(context, sites[0].receiver) ??
        checkExits(context));
}

/** Leaving the loop early loses the pending batch, which only a local frame can afford. */
function checkExits({ program, module, source, loop, sites }: ILoopContext): IRefusal | undefined {
  const frame = sites[0].receiver;
  const isLocal =
    frame.kind === 'name' &&
    program.getVariable(module, frame).scope === program.getPoint(module, loop).scope;
  const exit = listDescendants(loop, node => !isDefinition(node)).find(
    node => isKeyword(node, 'return') || (node.kind === 'other' && /yield|await/.test(node.type))
  );
  return exit &&
    (!isLocal ||
      listEnclosingNodes(exit).some(node => node.kind === 'try' && node.finalBlocks.length > 0))
    ? refuse('leavesEarly', source.getText(exit), source.getText(frame))
    : undefined;
}
