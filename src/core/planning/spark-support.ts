/** Whether the target Spark and its settings give the batched call the result of the single ones. */
import { getFoldedLiteral } from '../dependence/aliasing';
import type { ITraceEvent } from '../dependence/trace';
import { areExclusive } from '../interpreter/state';
import { foldCase, getParts, listHoles } from '../interpreter/values';
import type { IContext } from '../lowering/context';
import { listLoopUpdates } from '../lowering/context';
import { quote } from '../messages';
import type { ICallSite } from '../pyspark/call-sites';
import { followsJoin, hasUniqueColumns } from '../pyspark/duplicate-columns';
import { listKnownColumns } from '../pyspark/known-columns';
import { compareNames, describeName, getLiteralName } from '../pyspark/names';
import type { Program } from '../semantic/program';
import { programMentions } from '../semantic/program';
import type { IModule } from '../syntax/ast';
import { listEnclosingLoops } from '../syntax/walk';
import type { IRefusal } from './plan';
import { refuse } from './plan';

const CASE_SENSITIVE = /caseSensitive/;
const MAX_COMPARED_RENAMES = 50;

export function checkSparkSupport(
  { program, module, target }: IContext,
  sites: readonly ICallSite[],
  events: readonly ITraceEvent[]
): IRefusal | undefined {
  const version = target.version ?? '';
  const renames = events.filter(event => event.site?.kind === 'rename');
  const hasRenames = sites.some(site => site.kind === 'rename');
  const selects = !target.hasWithColumns && sites.some(site => site.kind === 'columns');
  if (!target.hasBatchedRenames && hasRenames) {
    return refuse('oldSpark', 'withColumnsRenamed', '3.4', version);
  } else if (
    !target.hasBatchedRenames &&
    events.some(
      event => event.site?.kind === 'drop' && event.writes.some(write => write.kind !== 'key')
    )
  ) {
    return refuse('oldSpark', 'drop(*columns)', '3.4', version);
  } else if (
    selects &&
    (sites.some(site => site.takesDict) || programMentions(program, CASE_SENSITIVE))
  ) {
    return refuse('oldSpark', 'withColumns', '3.3', version);
  } else if (
    (selects || (hasRenames && !target.renamesInOrder)) &&
    followsJoin(program, module, sites[0].receiver) &&
    !hasKnownColumns(program, module, sites)
  ) {
    return refuse('duplicateNames', 'the join');
  } else if (selects && !hasUniqueColumns(program, module, sites[0].receiver)) {
    // `select` cannot name either of two columns that share a name.
    return refuse('oldSpark', 'withColumns', '3.3', version);
  } else if (mayDependOnCase(program, events)) {
    return refuse('caseSensitive');
  }
  const repeated = target.renamesInOrder
    ? undefined
    : findRepeatedTarget(renames.filter(operation => operation.writes.length > 1));
  return (
    repeated &&
    refuse(
      'duplicateNames',
      `two renames to ${quote(describeName(getParts(repeated.writes[1].value)))}`
    )
  );
}

/** The analysis compares names without regard to case, which a session can switch off. */
function mayDependOnCase(program: Program, events: readonly ITraceEvent[]): boolean {
  if (!programMentions(program, CASE_SENSITIVE)) {
    return false;
  }
  const names = events
    .flatMap(event => [...event.reads, ...event.writes])
    .map(access => getParts(access.value));
  const literals = new Set(names.flatMap(name => getLiteralName(name) ?? []));
  return (
    names.some(name => listHoles(name).some(hole => hole.caseOf)) ||
    new Set([...literals].map(foldCase)).size < literals.size
  );
}

function findRepeatedTarget(renames: readonly ITraceEvent[]): ITraceEvent | undefined {
  const collide = (left: ITraceEvent, right: ITraceEvent): boolean =>
    !areExclusive(left.arms, right.arms) &&
    compareNames(getParts(left.writes[1].value), getParts(right.writes[1].value)) === 'yes' &&
    compareNames(getParts(left.writes[0].value), getParts(right.writes[0].value)) !== 'yes';
  return [...Map.groupBy(renames, operation => getFoldedLiteral(operation.writes[1])).values()]
    .map(group => group.slice(0, MAX_COMPARED_RENAMES))
    .flatMap(group =>
      group.filter((operation, index) =>
        group.slice(0, index).some(earlier => collide(earlier, operation))
      )
    )[0];
}

/** Whether the source lists the frame's columns, each once, as they are before the first of `sites`. */
function hasKnownColumns(program: Program, module: IModule, sites: readonly ICallSite[]): boolean {
  const [{ receiver, statement }] = sites;
  const [loop, ...outerLoops] = listEnclosingLoops(statement);
  const isOnlyUpdate = !loop || listLoopUpdates(loop).length === sites.length;
  return (
    outerLoops.length === 0 &&
    isOnlyUpdate &&
    sites.every(site => site.kind === sites[0].kind) &&
    !!listKnownColumns(program, module, receiver, loop)
  );
}
