/** Finds the loops and `reduce` calls that carry a frame from iteration to iteration. */
import { memoizeQuery } from '../collections';
import { getLoopFlow } from '../dependence/loop-flow';
import { MAX_REPARSED_CHARACTERS } from '../lowering/context';
import { isReduceCall } from '../lowering/reduce';
import { FINDING_MESSAGES } from '../messages';
import type { IPlanningResult } from '../planning/plan';
import { refuse } from '../planning/plan';
import { planRewrite } from '../planning/planner';
import type { ICallSite, OperationKind } from '../pyspark/call-sites';
import { getTargetFrame } from '../pyspark/call-sites';
import { isSparkFrame, isSparkSite } from '../pyspark/frame-inference';
import type { RuleId } from '../rule-catalog';
import { getAccessPath, getChainBase } from '../syntax/access-paths';
import type { Expr, ICall, Loop } from '../syntax/ast';
import { getRoot, isKeyword, listEnclosingLoops } from '../syntax/walk';
import { contains } from '../text/ranges';
import { isFlush, isMergedAlready } from './batched-calls';
import type { IDiagnostic, IRuleContext } from './rule';
import { getMethodStart } from './rule';

export const LOOP_RULES: Readonly<Record<OperationKind, RuleId>> = {
  columns: 'with-column-loop',
  rename: 'rename-loop',
  drop: 'drop-loop'
};

/** The calls that belong to no loop, and so are left to the other rules. */
export const listUncarriedSites = memoizeQuery((context: IRuleContext): ICallSite[] => {
  const reduced = new Set(findReductions(context).flatMap(({ sites }) => sites));
  return context.sites.filter(site => !findCarryingLoops(context).has(site) && !reduced.has(site));
});

export function checkCarriedLoops(context: IRuleContext): IDiagnostic[] {
  const reductions = findReductions(context);
  const isTooComplex = reductions.length * context.module.text.length > MAX_REPARSED_CHARACTERS;
  return [
    ...checkNestedLoops(context, [...findCarryingLoops(context).keys()], 0),
    ...reductions.flatMap(({ call, sites }) => {
      const enabled = sites.filter(site =>
        context.isEnabled(LOOP_RULES[site.kind], [getMethodStart(site), call.from])
      );
      return enabled.length === 0
        ? []
        : reportSites(
            context,
            enabled,
            isTooComplex
              ? { outcome: refuse('tooComplex') }
              : planRewrite(context, { kind: 'reduce', call })
          );
    })
  ];
}

/** The loops that carry each site's frame, outermost first. */
const findCarryingLoops = memoizeQuery(
  ({ program, module, sites }: IRuleContext): ReadonlyMap<ICallSite, Loop[]> => {
    const carriers = new Map<ICallSite, Loop[]>();
    for (const [statement, chain] of Map.groupBy(sites, site => site.statement)) {
      const enclosing = listEnclosingLoops(statement).reverse();
      for (const site of chain) {
        const loops = enclosing.filter(loop => getLoopFlow(loop).carries(site));
        if (loops.length > 0 && !isFlush(site) && isSparkSite(program, module, site)) {
          carriers.set(site, loops);
        }
      }
    }
    return carriers;
  }
);

const findReductions = memoizeQuery(
  (context: IRuleContext): { call: ICall; sites: ICallSite[] }[] =>
    context.program
      .getIndex(context.module)
      .calls.filter(call => call.args.length >= 2 && isReduceCall(context, call))
      .map(call => ({ call, sites: listReducedSites(context, call) }))
      .filter(({ sites }) => sites.length > 0)
);

/** Where the loop at `depth` cannot be rewritten, an inner one often can. */
function checkNestedLoops(
  context: IRuleContext,
  carried: readonly ICallSite[],
  depth: number
): IDiagnostic[] {
  const carriers = findCarryingLoops(context);
  return [...Map.groupBy(carried, site => carriers.get(site)![depth])].flatMap(([loop, sites]) => {
    const isSuppressedAt = (site: ICallSite): boolean =>
      !context.isEnabled(LOOP_RULES[site.kind], [
        getMethodStart(site),
        site.statement.from,
        ...listEnclosingLoops(site.statement).map(({ from }) => from)
      ]);
    // Suppressing a rule on one call suppresses it for the loop.
    const suppressedKinds = new Set(sites.filter(isSuppressedAt).map(site => site.kind));
    const enabled = sites.filter(site => !suppressedKinds.has(site.kind));
    if (enabled.length === 0) {
      return [];
    }
    const result = planRewrite(context, { kind: 'loop', loop, sites });
    if (result.outcome.kind !== 'refusal') {
      return reportSites(context, enabled, result);
    }
    const isNested = (site: ICallSite): boolean => carriers.get(site)!.length > depth + 1;
    const direct = enabled.filter(site => !isNested(site) && !isMergedAlready(context, site, loop));
    return [
      ...reportSites(context, direct, result),
      ...checkNestedLoops(context, enabled.filter(isNested), depth + 1)
    ];
  });
}

/** One diagnostic for each kind of operation. */
function reportSites(
  { source }: IRuleContext,
  sites: readonly ICallSite[],
  { outcome, iterationCount }: IPlanningResult
): IDiagnostic[] {
  return [...Map.groupBy(sites, site => site.kind).values()].map(([site]) => {
    const frame = source.getText(getTargetFrame(site));
    const message = describeLoop(site, frame, { outcome, iterationCount });
    return { site, severity: 'warning', message, outcome };
  });
}

/** The calls that `reduce`'s function makes on its first parameter and returns. */
function listReducedSites({ program, module, sites }: IRuleContext, call: ICall): ICallSite[] {
  const [values, , start] = call.args.map(argument => argument.value);
  const defined =
    values.kind === 'name'
      ? program.getVariable(module, values).bindings.find(binding => binding.module === module)
          ?.binder
      : undefined;
  const reducer =
    values.kind === 'lambda' ? values : defined?.kind === 'function' ? defined : undefined;
  if (reducer?.parameters.length !== 2) {
    return [];
  }
  const isFrame = (node: Expr): boolean =>
    getAccessPath(getRoot(node)) === reducer.parameters[0].name.id;
  const isResult = ({ call: inner, statement }: ICallSite): boolean =>
    reducer.kind === 'lambda'
      ? getRoot(reducer.body).from <= inner.from || reducer.body.kind === 'conditional'
      : statement.kind === 'assign' || isKeyword(statement, 'return');
  return sites.filter(
    site =>
      contains(reducer.body, site.call) &&
      isFrame(site.receiver) &&
      isResult(site) &&
      (site.kind !== 'drop' || (!!start && isSparkFrame(program, module, getChainBase(start))))
  );
}

export function describeLoop(
  site: ICallSite,
  frame: string,
  { outcome, iterationCount }: IPlanningResult
): string {
  return outcome.kind === 'refusal'
    ? FINDING_MESSAGES.declinedLoop(outcome.reason, site.method, frame, iterationCount)
    : FINDING_MESSAGES.loop(site.method, frame, iterationCount);
}
