/** Selects the shortest form for a loop's stages: comprehensions, or a loop that fills batches. */
import type { IHazard } from '../dependence/hazards';
import { OPERATIONS } from '../dependence/operations';
import type { ITrace } from '../dependence/trace';
import { isPure } from '../interpreter/purity';
import { getExactItems } from '../interpreter/sequences';
import type { ICallSite } from '../pyspark/call-sites';
import { evaluateOutside } from '../pyspark/library';
import { getAccessPath } from '../syntax/access-paths';
import type { Expr, IAttribute } from '../syntax/ast';
import { getOuterRange } from '../syntax/source-text';
import { getMethodName, listDescendants } from '../syntax/walk';
import { contains } from '../text/ranges';
import { matchClauses } from './clauses';
import type {
  Clause,
  IBatchForm,
  IComprehensionForm,
  IGuard,
  ILoopContext,
  IRefusal,
  IStages
} from './plan';
import { refuse } from './plan';
import { findStaleReferences } from './stages';

const MAX_SLICES = 3;

/** The form with no guard. */
export function selectUnguardedForm(
  context: ILoopContext,
  trace: ITrace,
  stages: IStages
): IComprehensionForm | IBatchForm | IRefusal {
  const { sites, source, loop } = context;
  const hasOneSitePerStage = sites.length === stages.kinds.length && stages.placeholders.size === 0;
  const clauses = hasOneSitePerStage ? findClauses(context) : undefined;
  // Iterating once for each stage must not change the items.
  const canIterateAgain = (): boolean =>
    !trace.hasEffects &&
    trace.events.every(event => event.site && !event.isDistant) &&
    clauses!.every(clause =>
      isRepeatable(context, 'loop' in clause ? clause.loop.iterable : clause.test)
    ) &&
    source.listComments(loop).length === 0;
  if (!clauses || (sites.length > 1 && !canIterateAgain())) {
    return selectBatchForm(context, trace, stages);
  }
  const calls = sites
    .toSorted((left, right) => stages.bySite.get(left)! - stages.bySite.get(right)!)
    .map(site => ({
      site,
      isNonEmpty: trace.events.some(event => event.site === site && event.isCertain),
      copied: findCopiedCollection(context, clauses, site),
      emptinessTest: findEmptinessTest(context, clauses)
    }));
  return { type: 'comprehension', context, clauses, calls };
}

/** A known list whose operations depend on each other at a few indexes is cut there. */
export function selectSlicedForm(
  context: ILoopContext,
  trace: ITrace,
  flushPoints: readonly IHazard[]
): IComprehensionForm | undefined {
  const { program, module, sites, source } = context;
  const [clause, ...others] = findClauses(context) ?? [];
  if (
    !clause ||
    !('loop' in clause) ||
    others.length > 0 ||
    sites.length > 1 ||
    flushPoints.length >= MAX_SLICES
  ) {
    return undefined;
  }
  const { iterable } = clause.loop;
  const isList =
    iterable.kind === 'collection'
      ? /list|tuple/.test(iterable.type)
      : iterable.kind === 'name' &&
        !!getExactItems(evaluateOutside(program, module, iterable, context.loop));
  if (
    !isList ||
    !isRepeatable(context, iterable) ||
    source.listComments(clause.loop).length > 0 ||
    !trace.events.every(event => event.site && event.isCertain && !event.isDistant)
  ) {
    return undefined;
  }
  const starts = [0, ...flushPoints.map(hazard => hazard.current.time)];
  const calls = starts.map((start, index) => ({
    site: sites[0],
    isNonEmpty: true,
    slice: [start, starts[index + 1]] as const
  }));
  return { type: 'comprehension', context, clauses: [clause], calls };
}

export function selectBatchForm(
  context: ILoopContext,
  { events }: ITrace,
  stages: IStages,
  guard?: IGuard
): IBatchForm | IRefusal {
  const { source, sites } = context;
  const frame = sites[0].receiver;
  const isReference = (node: Expr): boolean =>
    (node.kind === 'attribute' || node.kind === 'subscript') &&
    getAccessPath(node.object) === getAccessPath(frame);
  const staleReferences = [...findStaleReferences(events, stages, isReference)];
  const outside = staleReferences.find(node => !sites.some(site => contains(site.call, node)));
  const dictWithPlaceholder = stages.placeholders.keys().find(site => site.takesDict);
  if (dictWithPlaceholder) {
    return refuse('columnOrder', source.getText(dictWithPlaceholder.args[0]));
  } else if (outside) {
    return refuse('frameUsed', source.getText(outside), source.getText(frame));
  }
  const certainSites = events.flatMap(({ site, isCertain }) =>
    site && isCertain && !site.takesDict ? [site] : []
  );
  return {
    type: 'batches',
    context,
    stages,
    nonEmptyStages: new Set(guard ? [] : certainSites.map(site => stages.bySite.get(site)!)),
    guard,
    orderedSites: new Set(events.filter(event => event.isOrdered).map(event => event.site!)),
    staleReferences
  };
}

/** What the loop iterates over, if a comprehension would only copy it. */
function findCopiedCollection(
  { program, module, source }: ILoopContext,
  [clause, ...others]: readonly Clause[],
  { kind, args }: ICallSite
): Expr | undefined {
  if (others.length > 0 || !('loop' in clause)) {
    return undefined;
  }
  const { target, iterable } = clause.loop;
  const joinPaths = (nodes: readonly Expr[]): string =>
    nodes.map(node => getAccessPath(node) ?? '?').join();
  if (OPERATIONS[kind].collection === 'list') {
    return target.kind === 'name' && joinPaths(args) === target.id ? iterable : undefined;
  }
  const table =
    iterable.kind === 'call' &&
    iterable.callee.kind === 'attribute' &&
    iterable.callee.name === 'items'
      ? iterable.callee.object
      : undefined;
  const isCopy =
    table &&
    target.kind === 'collection' &&
    joinPaths(target.items) === joinPaths(args) &&
    source.listComments(iterable, [getOuterRange(table)]).length === 0 &&
    evaluateOutside(program, module, table).kind === 'mapping';
  return isCopy ? table : undefined;
}

/** The variable that the loop iterates over, if it is true exactly if the body runs. */
function findEmptinessTest(
  { program, module, loop }: ILoopContext,
  clauses: readonly Clause[]
): Expr | undefined {
  if (clauses.length > 1 || loop.kind !== 'for') {
    return undefined;
  }
  const { iterable } = loop;
  const isView =
    iterable.kind === 'call' && /^(items|keys|values)$/.test(getMethodName(iterable) ?? '');
  const container = isView ? (iterable.callee as IAttribute).object : iterable;
  const value =
    container.kind === 'name' ? evaluateOutside(program, module, container, loop) : undefined;
  const items = value?.kind === 'mapping' ? value.entries : value;
  return items?.kind === 'sequence' && items.isSized && items.type !== 'iterator'
    ? container
    : undefined;
}

/** Whether it gives the same items when it is evaluated again, after a batch. */
function isRepeatable({ sites }: ILoopContext, node: Expr): boolean {
  const inner =
    node.kind === 'call' && node.callee.kind === 'attribute' && node.callee.name === 'items'
      ? node.callee.object
      : node;
  return (
    isPure(inner) &&
    !listDescendants(node).some(node => getAccessPath(node) === getAccessPath(sites[0].receiver))
  );
}

function findClauses(context: ILoopContext): Clause[] | undefined {
  const { sites, target, sharesLoop } = context;
  const isSingle = sites.every(
    ({ kind, args, takesDict }) =>
      !takesDict &&
      (kind === 'drop' ? args.length === 1 && args[0].kind !== 'starred' : target.hasWithColumns)
  );
  return isSingle && !sharesLoop ? matchClauses(context) : undefined;
}
