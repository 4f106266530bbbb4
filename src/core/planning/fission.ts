/** Decides whether a loop may add all its columns first, and run its other statements afterwards. */
import { createWordSet } from '../collections';
import { getFoldedLiteral } from '../dependence/aliasing';
import { traceLoop } from '../dependence/tracer';
import { ComplexityError } from '../interpreter/call-stack';
import { isPure } from '../interpreter/purity';
import { getExactItems } from '../interpreter/sequences';
import { isPlain } from '../interpreter/values';
import type { ILoweredLoop } from '../lowering/context';
import { splitLoop } from '../lowering/fission';
import { evaluateOutside } from '../pyspark/library';
import { getFunctionSignature } from '../pyspark/signatures';
import { isMutatingUse } from '../semantic/usage';
import { getAccessPath } from '../syntax/access-paths';
import type { IAttribute, ICall, IFor, IName, Node, Statement } from '../syntax/ast';
import { getOuterRange } from '../syntax/source-text';
import {
  getMethodName,
  getRoot,
  isDefinition,
  isKeyword,
  listDescendants,
  listNames
} from '../syntax/walk';
import type { ILoopContext } from './plan';
import { checkLoop } from './preconditions';

/** The calls that the second loop may make besides those of PySpark and of methods. */
const REPORTING_FUNCTIONS = createWordSet('print display len str int float round format');

/** Returns the loop split in two, if no statement of the second can tell that all columns exist already. */
export function planFission(context: ILoopContext): ILoweredLoop | undefined {
  const { source, loop, sites } = context;
  const statements = new Set(sites.map(site => site.statement));
  const [updates, rest] = [
    loop.body.body.slice(0, statements.size),
    loop.body.body.slice(statements.size)
  ];
  if (
    loop.kind !== 'for' ||
    loop.otherwise ||
    rest.length === 0 ||
    !updates.every(statement => statements.has(statement)) ||
    ![updates[0], rest[0]].every(statement => source.startsLine(statement.from)) ||
    !sites.every(site => site.kind === 'columns') ||
    source.listComments(getOuterRange(loop.iterable)).length > 0 ||
    !isIndependent(context, loop, updates, rest)
  ) {
    return undefined;
  }
  try {
    const lowering = readsOnlyFinalColumns(context, rest)
      ? splitLoop(context, loop, updates)
      : undefined;
    const first = lowering && {
      ...lowering.context,
      loop: lowering.loop,
      sites: lowering.sites,
      sharesLoop: false
    };
    const uses = first && checkLoop(first);
    return first && uses instanceof Map && !traceLoop({ ...first, uses }, true).hasEffects
      ? lowering
      : undefined;
  } catch (error) {
    if (error instanceof ComplexityError) {
      return undefined;
    }
    throw error;
  }
}

/** Whether the list can be iterated twice, and `rest` changes nothing that `updates` use. */
function isIndependent(
  { program, module, sites }: ILoopContext,
  loop: IFor,
  updates: readonly Statement[],
  rest: readonly Statement[]
): boolean {
  const iterable = evaluateOutside(program, module, loop.iterable, loop);
  const isView = /^(items|keys|values)$/.test(getMethodName(loop.iterable) ?? '');
  const listed = isView ? ((loop.iterable as ICall).callee as IAttribute).object : loop.iterable;
  const isRepeatable =
    iterable.kind === 'sequence' &&
    !!getExactItems(iterable) &&
    isPlain(iterable) &&
    (isView || iterable.type !== 'iterator') &&
    isPure(listed) &&
    listNames(listed).every(name => name.id !== (getRoot(sites[0].receiver) as IName).id);
  const targets = new Set(listNames(loop.target).map(name => name.id));
  const frame = getAccessPath(sites[0].receiver);
  const inputs = new Set([loop.iterable, ...updates].flatMap(listNames).map(name => name.id));
  const isHarmless = (node: Node): boolean => {
    if (node.kind !== 'name') {
      return (
        !isKeyword(node, 'break', 'continue', 'return', 'raise', 'assert') &&
        node.kind !== 'other' &&
        node.kind !== 'lambda' &&
        !isDefinition(node)
      );
    }
    const { bindings } = program.getVariable(module, node);
    const isLibrary = bindings.every(({ binder }) => binder.kind === 'import');
    if (node.parent?.kind === 'call' && node.parent.callee === node) {
      return isLibrary && (REPORTING_FUNCTIONS.has(node.id) || !!getFunctionSignature(node.id));
    }
    const isRead = !('binder' in program.getOccurrence(module, node)) && !isMutatingUse(node);
    return targets.has(node.id) || node.id === frame || isLibrary ? isRead : !inputs.has(node.id);
  };
  return isRepeatable && rest.flatMap(statement => listDescendants(statement)).every(isHarmless);
}

/** Whether each action in `rest` reads only columns that no later iteration writes. */
function readsOnlyFinalColumns(context: ILoopContext, rest: readonly Statement[]): boolean {
  const uses = checkLoop(context);
  if (
    !(uses instanceof Map) ||
    uses.values().some(use => use.kind !== 'action' || use.node.from < rest[0].from)
  ) {
    return false;
  }
  const { events } = traceLoop({ ...context, uses }, true);
  const literals = new Set<string | undefined>();
  return events.toReversed().every(({ site, reads, writes, evaluation }) => {
    writes.forEach(write => literals.add(getFoldedLiteral(write)));
    // A later window or random column would change how the action's own rows are ordered or drawn.
    return site
      ? !literals.has(undefined) &&
          evaluation.windows.length === 0 &&
          !evaluation.traits.has('nondeterministic')
      : reads.every(
          read => getFoldedLiteral(read) !== undefined && !literals.has(getFoldedLiteral(read))
        );
  });
}
