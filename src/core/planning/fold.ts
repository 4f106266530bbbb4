/** A column that every iteration builds on becomes one expression in a Python variable. */
import { createWordSet } from '../collections';
import { compareAccesses } from '../dependence/aliasing';
import type { IHazard } from '../dependence/hazards';
import { findHazards } from '../dependence/hazards';
import type { ITrace, ITraceEvent } from '../dependence/trace';
import { isPure } from '../interpreter/purity';
import { getKey, getKnownText, getNameKey, getParts } from '../interpreter/values';
import type { IColumnAccess } from '../pyspark/accesses';
import type { ICallSite } from '../pyspark/call-sites';
import type { ColumnExpression } from '../pyspark/expressions';
import { isCallOf, listNodes } from '../pyspark/expressions';
import { findFunctionAlias } from '../pyspark/function-aliases';
import { resolveRead } from '../pyspark/names';
import { findFunctions } from '../semantic/definitions';
import type { Program } from '../semantic/program';
import type { Expr, ICall, IName, Node } from '../syntax/ast';
import { getCalleeName, getLiteralText, listNames, walkAncestors } from '../syntax/walk';
import { contains } from '../text/ranges';
import { MAX_PREDICATES, planGuard } from './guard';
import type { Predicate } from './guard-predicates';
import { listHoistedArguments } from './guard-predicates';
import type { IFoldForm, ILoopContext, IRewritePlan } from './plan';

/** Spark Connect refuses an expression some 48 calls deep; this leaves room for the innermost operation. */
const MAX_NESTING = 30;
const MAX_STEP_DEPTH = 15;
/**
 * These use their argument once, and give the same type for an expression as for a column. Others
 * double the expression at each operation, or take a field name from it.
 */
const FOLDABLE =
  createWordSet(`when otherwise coalesce nvl ifnull nanvl greatest least concat concat_ws
  regexp_replace replace translate trim ltrim rtrim lower upper cast astype abs round array_union
  array_remove array_except array_distinct map_concat bitwiseAND bitwiseOR bitwiseXOR withField
  dropFields`);
/** Undefined if the loop is not of this kind. `exact` has the real iterations where they are known. */
export function planFold(
  context: ILoopContext,
  exact: ITrace,
  getSymbolic: () => ITrace
): IRewritePlan<IFoldForm> | undefined {
  const { program, module, loop, sites } = context;
  const symbolic = getSymbolic();
  const operations = symbolic.events.filter(event => event.site);
  const references = isFoldable(context, operations)
    ? findReferences(context, operations)
    : undefined;
  if (!references) {
    return undefined;
  }
  const nesting = Math.max(
    ...[...references].map(([site, node]) => listEnclosingLevels(node, site).length),
    1
  );
  const canReadColumn =
    !!findFunctionAlias(program, module, loop, 'col') ||
    references.values().some(node => node.kind === 'call');
  const predicates =
    canReadColumn && nesting * 2 <= MAX_NESTING
      ? findPredicates(context, exact, symbolic)
      : undefined;
  const exactOperations = exact.events.filter(event => event.site);
  const isShallow =
    exactOperations.every(event => !event.isDistant) &&
    exactOperations.length * nesting <= MAX_NESTING;
  const testCount = (predicates?.length ?? 0) + Number(!isShallow);
  if (!predicates || testCount > (sites.length > 1 ? 0 : MAX_PREDICATES)) {
    return undefined;
  }
  const form: IFoldForm = {
    type: 'fold',
    context,
    columnName: getKnownText(operations[0].writes[0].value),
    references,
    predicates,
    maxDepth: isShallow ? undefined : Math.floor(MAX_NESTING / nesting),
    countsDepth: testCount > 0 || !exactOperations.some(event => event.isCertain)
  };
  return { kind: testCount > 0 ? 'guarded' : 'proven', form, rationale: { id: 'folded', form } };
}

/** Whether every operation sets one loop-invariant column to a shallow expression. */
function isFoldable(
  { program, module, loop, sites }: ILoopContext,
  operations: readonly ITraceEvent[]
): boolean {
  const [name] = sites[0].args;
  const isInvariant = (node: IName): boolean =>
    !program
      .getVariable(module, node)
      .bindings.some(binding => binding.module === module && contains(loop, binding.node));
  return (
    isPure(name) &&
    listNames(name).every(isInvariant) &&
    sites.every(site => operations.some(operation => operation.site === site)) &&
    operations.every(
      ({ site, evaluation, expression, writes }) =>
        site!.method === 'withColumn' &&
        evaluation.traits
          .values()
          .every(trait => trait === 'udf' || (trait === 'expensive' && sites.length === 1)) &&
        expression!.depth <= MAX_STEP_DEPTH &&
        !listNodes(expression!).some(mayUpdateNestedField) &&
        getKey(writes[0].value) === getKey(operations[0].writes[0].value)
    )
  );
}

/** The one read of the column in each site. A restart from a literal would change a decimal's precision. */
function findReferences(
  context: ILoopContext,
  operations: readonly ITraceEvent[]
): Map<ICallSite, Expr> | undefined {
  const references = new Map<ICallSite, Expr>();
  for (const operation of operations) {
    const reads = listOwnReads(operation);
    const node = reads.length === 1 ? findReplaceableRead(context, operation, reads[0]) : undefined;
    if (!node || (references.get(operation.site!) ?? node) !== node) {
      return undefined;
    }
    references.set(operation.site!, node);
  }
  return references;
}

/** The tests for any other read of the column; undefined if no guard can cover them. */
function findPredicates(
  context: ILoopContext,
  exact: ITrace,
  symbolic: ITrace
): Predicate[] | undefined {
  const { module, sites, target } = context;
  const ownReads = symbolic.events.flatMap(listOwnReads);
  const ownNodes = new Set(ownReads.map(read => read.node));
  const findOtherHazards = ({ events }: ITrace): IHazard[] =>
    findHazards(
      events.map(event => {
        const own = listOwnReads(event).find(read => ownNodes.has(read.node));
        return own
          ? {
              ...event,
              idempotentShape: undefined,
              reads: event.reads.filter(read => read !== own)
            }
          : event;
      }),
      { target, getStage: () => 0 }
    );
  const hazards = findOtherHazards(exact).length > 0 ? findOtherHazards(symbolic) : [];
  if (hazards.some(hazard => hazard.certainty === 'yes')) {
    return undefined;
  }
  const guard =
    hazards.length > 0 ? planGuard(context, symbolic, hazards) : { site: sites[0], predicates: [] };
  if (
    'reason' in guard ||
    guard.site !== sites[0] ||
    listHoistedArguments(guard.predicates).length > 0
  ) {
    return undefined;
  }
  // A name with a dot or a backtick is read as a path, and so does not read what was written.
  const subject = { kind: 'expression', node: sites[0].args[0], module } as const;
  return ownReads.some(read => resolveRead(read).isOpen)
    ? [...guard.predicates, { kind: 'isNotIdentifier', subject }]
    : [...guard.predicates];
}

function listOwnReads({ site, reads, writes }: ITraceEvent): IColumnAccess[] {
  return site ? reads.filter(read => compareAccesses(writes[0], read) === 'yes') : [];
}

/** The `col("total")`, `df.total` or `"total"` in the operation that the variable can stand in for. */
function findReplaceableRead(
  { program, module, source }: ILoopContext,
  { site, writes }: ITraceEvent,
  read: IColumnAccess
): Expr | undefined {
  const [name, value] = site!.args;
  const { node } = read;
  if (
    read.module !== module ||
    !contains(value, node) ||
    // The session may be case-sensitive.
    getNameKey(read.value) !== getNameKey(writes[0].value)
  ) {
    return undefined;
  }
  const isName = (node: Expr): boolean =>
    source.getText(node) === source.getText(name) ||
    (getLiteralText(node) ?? 0) === getLiteralText(name);
  const isReference = node.kind !== 'call' || /^(col|column)$/.test(getCalleeName(node) ?? '');
  const found = isReference ? [node] : node.args.map(argument => argument.value).filter(isName);
  const usesOnce = (outer: Node): boolean =>
    ['operation', 'attribute', 'subscript'].includes(outer.kind)
      ? !(outer.kind === 'operation' && /^(and|or)$/.test(outer.operator))
      : outer.kind === 'call' && isFoldableCall(program, outer);
  return found.length === 1 &&
    listEnclosingLevels(found[0], site!).every(usesOnce) &&
    !/^expr$/.test(getCalleeName(node) ?? '')
    ? found[0]
    : undefined;
}

function isFoldableCall(program: Program, call: ICall): boolean {
  const name = getCalleeName(call) ?? '';
  return FOLDABLE.has(name) && findFunctions(program, name).length === 0;
}

/** Spark expands a nested path into one more copy of the struct for each level. */
function mayUpdateNestedField(node: ColumnExpression): boolean {
  const paths = isCallOf(node, 'withField')
    ? node.args.slice(1, 2)
    : isCallOf(node, 'dropFields')
      ? node.args.slice(1)
      : [];
  return paths.some(
    path =>
      path.kind !== 'literal' ||
      getParts(path.value).some(part =>
        typeof part === 'string' ? part.includes('.') : part.type !== 'integer' && !part.hasNoDot
      )
  );
}

function listEnclosingLevels(node: Expr, { call }: ICallSite): Node[] {
  const above = [...walkAncestors(node)];
  return above
    .slice(0, above.indexOf(call))
    .filter(node => !(node.parent?.kind === 'call' && node.parent.callee === node));
}
