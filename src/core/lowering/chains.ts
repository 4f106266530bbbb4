/** Finds consecutive calls of one method on one frame, in one statement or in adjacent ones. */
import type { ICallSite } from '../pyspark/call-sites';
import { catchesErrors } from '../semantic/error-handling';
import { getAccessPath, getChainBase } from '../syntax/access-paths';
import type { Node, Statement } from '../syntax/ast';
import { getBlock } from '../syntax/walk';
import { overlaps } from '../text/ranges';
import type { IContext } from './context';

export function findChains(context: IContext, sites: readonly ICallSite[]): ICallSite[][] {
  const runs: ICallSite[][] = [];
  /** By the call that ends it. */
  const open = new Map<Node, ICallSite[]>();
  const earlier = new Map<Statement, Statement | undefined>();
  const getPrevious = (statement: Statement): Statement | undefined => {
    if (!earlier.has(statement)) {
      getBlock(statement).body.forEach((statement, index, body) =>
        earlier.set(statement, body[index - 1])
      );
    }
    return earlier.get(statement);
  };
  const isMergeable = (site: ICallSite): boolean =>
    !site.takesDict &&
    site.args.every(node => node.kind !== 'starred' || site.kind === 'drop') &&
    !context.module.opaqueRegions.some(region => overlaps(region, site.call));
  for (const site of sites.filter(isMergeable)) {
    const before =
      site.receiver.kind === 'call'
        ? site.receiver.parentheses
          ? undefined
          : site.receiver
        : findContinuedValue(context, site, getPrevious(site.statement));
    const run = before && open.get(before);
    const joined = run?.[0].method === site.method ? run : runs[runs.push([]) - 1];
    joined.push(site);
    open.set(site.call, joined);
  }
  return runs;
}

/** The value of `df = ...` just before a statement `df = df.site(...)...`. */
function findContinuedValue(
  { module }: IContext,
  { statement, receiver }: ICallSite,
  previous: Statement | undefined
): Node | undefined {
  const path = getAccessPath(receiver);
  const assigns = (statement: Statement): boolean =>
    statement.kind === 'assign' &&
    !statement.operator &&
    statement.targets.length === 1 &&
    getAccessPath(statement.targets[0]) === path;
  if (
    !path ||
    previous?.kind !== 'assign' ||
    statement.kind !== 'assign' ||
    !assigns(previous) ||
    !assigns(statement) ||
    getChainBase(statement.value) !== receiver
  ) {
    return undefined;
  }
  const between = { from: previous.to, to: statement.from };
  const isApart =
    module.cellMarkers.some(offset => between.from <= offset && offset < between.to) ||
    module.opaqueRegions.some(region =>
      overlaps(region, { from: previous.from, to: statement.to })
    );
  return isApart || catchesErrors(statement) ? undefined : previous.value;
}
