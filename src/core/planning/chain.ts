/** Splits a chain into calls that keep the result, merging only where that is more readable. */
import { getFoldedLiteral } from '../dependence/aliasing';
import { EvaluationOrder } from '../dependence/evaluation-order';
import { HazardDetector } from '../dependence/hazards';
import { OPERATIONS } from '../dependence/operations';
import type { ITraceEvent } from '../dependence/trace';
import { traceChain } from '../dependence/tracer';
import { ComplexityError } from '../interpreter/call-stack';
import type { IContext } from '../lowering/context';
import { isNamed } from '../pyspark/accesses';
import type { ICallSite } from '../pyspark/call-sites';
import { listFrameUpdates } from '../pyspark/call-sites';
import { getAccessPath, getChainBase } from '../syntax/access-paths';
import type { IAssign } from '../syntax/ast';
import type { SourceText } from '../syntax/source-text';
import { listDescendants } from '../syntax/walk';
import { getCaveat } from './caveats';
import { findFrameUses } from './frame-access';
import type { IPlanningResult, Outcome } from './plan';
import { refuse } from './plan';
import { checkFrameStorage, checkOperation, checkSession } from './preconditions';
import { checkSparkSupport } from './spark-support';

/** From this many calls, the cost of a chain outweighs its layout. */
export const LONG_CHAIN_CALLS = 10;

/** A call with more lines than this is easier to read alone than as a dict entry. */
const MAX_ENTRY_LINES = 6;
const MAX_LINES_PER_SAVED_CALL = 6;
/** Saving a single call is worth a rewrite only if the arguments are short enough to share a line. */
const MAX_PAIR_CHARACTERS = 88;

export function planChain(context: IContext, sites: readonly ICallSite[]): IPlanningResult {
  const { program, module, target } = context;
  let groups: ITraceEvent[][];
  try {
    groups = selectGroups(context, partition(context, traceChain(program, module, sites)));
  } catch (error) {
    if (error instanceof ComplexityError) {
      return { outcome: refuse('tooComplex'), callCount: 1 };
    }
    throw error;
  }
  const callCount = groups.length;
  const merged = groups.filter(group => group.length > 1);
  const { kind } = sites[0];
  const refusal =
    kind === 'columns' && !target.hasWithColumns
      ? refuse('oldSpark', 'withColumns', '3.3', target.version!)
      : checkSparkSupport(context, sites, groups.flat());
  const outcome: Outcome = refusal ?? {
    kind: 'proven',
    form: { type: 'chain', context, groups: merged.map(group => group.map(event => event.site!)) },
    rationale: callCount > 1 ? { id: 'stages', callCount } : { id: 'independent', kind },
    caveat: getCaveat(target, merged.flat())
  };
  return { outcome, callCount };
}

/** Splits the groups that are safe to merge into those that are also readable. */
function selectGroups({ source }: IContext, safeGroups: ITraceEvent[][]): ITraceEvent[][] {
  const groups = safeGroups.flatMap(group => splitForReadability(source, group));
  const callCount = safeGroups.flat().length;
  const savedCount = callCount - groups.length;
  if (callCount >= LONG_CHAIN_CALLS) {
    return savedCount * 2 < callCount - safeGroups.length ? safeGroups : groups;
  }
  const characterCount = groups
    .filter(group => group.length > 1)
    .flatMap(group => group.flatMap(({ site }) => site!.args))
    .reduce((sum, { from, to }) => sum + to - from, 0);
  return savedCount === 1 && characterCount > MAX_PAIR_CHARACTERS
    ? groups.flat().map(operation => [operation])
    : groups;
}

function splitForReadability(source: SourceText, group: readonly ITraceEvent[]): ITraceEvent[][] {
  const countLines = ({ site }: ITraceEvent): number =>
    source.getText({ from: site!.call.callee.to, to: site!.call.to }).split('\n').length;
  const sections: ITraceEvent[][] = [];
  for (const [index, operation] of group.entries()) {
    const previous = group[index - 1];
    if (
      !previous ||
      startsSection(source, previous.site!, operation.site!) ||
      Math.max(countLines(previous), countLines(operation)) > MAX_ENTRY_LINES
    ) {
      sections.push([]);
    }
    sections.at(-1)!.push(operation);
  }
  return sections.flatMap(section => {
    const lineCount = section.reduce((sum, operation) => sum + countLines(operation), 0);
    return lineCount <= (section.length - 1) * MAX_LINES_PER_SAVED_CALL
      ? [section]
      : section.map(operation => [operation]);
  });
}

/** Returns true if a blank line or a banner such as `# --- Dates ---` separates `site` from `previous`. */
function startsSection(source: SourceText, previous: ICallSite, site: ICallSite): boolean {
  return /\n[ \t]*(?:\n|#.*[-=#*]{3})/.test(
    source.getText({ from: previous.call.to, to: site.call.callee.to })
  );
}

/** Each operation joins the call before it if it can, which keeps the order of the columns. */
function partition(context: IContext, operations: readonly ITraceEvent[]): ITraceEvent[][] {
  const calls: MergedCall[] = [];
  // The optimizer reorders windows in a way that depends on the nondeterministic projections between them.
  const hasTies = operations.some(({ evaluation }) =>
    evaluation.windows.some(window => window.isTieSensitive)
  );
  const isBarrier = (operation?: ITraceEvent): boolean =>
    hasTies && !!operation?.evaluation.traits.has('nondeterministic');
  for (const [index, operation] of operations.entries()) {
    if (
      isBarrier(operation) ||
      isBarrier(operations[index - 1]) ||
      !calls.at(-1)?.accepts(operation)
    ) {
      calls.push(new MergedCall(context));
    }
    calls.at(-1)!.add(operation);
  }
  return calls.map(call => call.operations);
}

class MergedCall {
  readonly operations: ITraceEvent[] = [];
  private readonly hazards: HazardDetector;
  private readonly order = new EvaluationOrder();
  private readonly names = new Set<string | undefined>();

  constructor(private readonly context: IContext) {
    this.hazards = new HazardDetector({ target: context.target, getStage: () => 0 });
  }

  add(operation: ITraceEvent): void {
    this.operations.push(operation);
    this.hazards.add(operation);
    this.order.add(operation, 0);
    this.names.add(operation.writes.map(getFoldedLiteral)[0]);
  }

  accepts(operation: ITraceEvent): boolean {
    const [first] = this.operations;
    const [name] = operation.writes.map(getFoldedLiteral);
    const site = operation.site!;
    return (
      [first, operation].every(
        event => !checkOperation(this.context, event) && !mayHoldUnknownColumn(event)
      ) &&
      !this.order.findConflict(operation, 0) &&
      // A dict would lose the earlier of two equal keys.
      !(
        name !== undefined &&
        this.names.has(name) &&
        OPERATIONS[site.kind].collection === 'dict'
      ) &&
      // An earlier drop may be what makes `col(name)` unambiguous.
      !operation.writes.some(write => write.kind === 'path' && write.node.kind === 'call') &&
      this.hazards.findHazards({ ...operation, idempotentShape: undefined }).length === 0 &&
      !checkSession(
        this.context,
        site.args.flatMap(argument => listDescendants(argument))
      ) &&
      (site.statement === first.site!.statement || canMoveUp(this.context, site, first.site!))
    );
  }
}

/** A Column of unknown origin may be a generator or hold a window. */
function mayHoldUnknownColumn({ reads, writes }: ITraceEvent): boolean {
  return [...reads, ...writes].some(access => !isNamed(access) && access.kind !== 'star');
}

/** A call that moves into an earlier statement no longer sees what that statement assigned. */
function canMoveUp(context: IContext, site: ICallSite, first: ICallSite): boolean {
  const statement = site.statement as IAssign;
  const frame = getChainBase(site.receiver);
  const nodes = listDescendants(statement.value, node => node !== frame).filter(
    node => node !== frame
  );
  const uses = checkFrameStorage(context, frame) ?? findFrameUses(context, frame, nodes);
  return (
    uses instanceof Map &&
    (uses.size === 0 ||
      (getAccessPath(first.receiver) === getAccessPath(frame) &&
        listFrameUpdates(statement).length === 1 &&
        uses.values().every(use => use.kind === 'column')))
  );
}
