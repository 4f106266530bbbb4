/** The entry point of planning: every decision on safety is made below `planRewrite`. */
import { lowerConditionals } from '../lowering/conditionals';
import type { IContext, ILoweredLoop } from '../lowering/context';
import { getFramePath, listLoopUpdates } from '../lowering/context';
import type { IHelperCall } from '../lowering/helper-calls';
import { lowerStatements } from '../lowering/statements';
import type { ICallSite } from '../pyspark/call-sites';
import { getTargetFrame, listFrameUpdates } from '../pyspark/call-sites';
import { getAccessPath } from '../syntax/access-paths';
import type { ICall, Loop } from '../syntax/ast';
import { planChain } from './chain';
import { planColumnBatch } from './column-batch';
import { planFission } from './fission';
import { describeOtherCall, isCheckpoint } from './frame-access';
import type { FrameOutcome } from './loop';
import { planFrame } from './loop';
import type { IPlanningResult, IRefusal, Outcome, RewriteForm } from './plan';
import { refuse } from './plan';
import { planReduce } from './reduce';

/** `sites` are the calls whose results the loop carries, or the calls of the chain. */
export type RewriteCandidate =
  | {
      readonly kind: 'loop';
      readonly loop: Loop;
      readonly sites: readonly ICallSite[];
      readonly helperCalls?: readonly IHelperCall[];
    }
  | { readonly kind: 'reduce'; readonly call: ICall }
  | { readonly kind: 'chain'; readonly sites: readonly ICallSite[] };

/** Each operation is compared with every other. */
const MAX_SITES = 200;

export function planRewrite(context: IContext, candidate: RewriteCandidate): IPlanningResult {
  switch (candidate.kind) {
    case 'chain':
      return planChain(context, candidate.sites);
    case 'reduce':
      return planReduce(context, candidate.call, planLoweredLoop);
    case 'loop': {
      const { loop, sites, helperCalls = [] } = candidate;
      const framePaths = new Set([
        ...sites.map(getFramePath),
        ...helperCalls.map(({ frame }) => getAccessPath(frame))
      ]);
      const lowering =
        lowerConditionals(context, loop, sites) ??
        (sites.every(site => listFrameUpdates(site.statement).length > 0)
          ? lowerStatements(context, loop, framePaths)
          : undefined);
      return lowering === 'tooComplex' || (!lowering && sites.length === 0)
        ? { outcome: refuse('tooComplex') }
        : lowering
          ? planLoweredLoop(lowering)
          : planLoop(context, loop, sites);
    }
  }
}

function planLoweredLoop(lowering: ILoweredLoop): IPlanningResult {
  const result = planLoop(lowering.context, lowering.loop, lowering.sites);
  return {
    ...result,
    outcome: mapForms(result.outcome, form => ({ type: 'lowered', lowering, form }))
  };
}

function mapForms(outcome: Outcome, transform: (form: RewriteForm) => RewriteForm): Outcome {
  const helper = outcome.helper && transform(outcome.helper);
  const plain = outcome.plain && { ...outcome.plain, form: transform(outcome.plain.form) };
  return outcome.kind === 'refusal'
    ? { ...outcome, helper, plain }
    : { ...outcome, helper, plain, form: transform(outcome.form) };
}

/** Plans all frames that the loop carries, and selects the first form that applies and is enabled. */
function planLoop(
  context: IContext,
  loop: Loop,
  carriedSites: readonly ICallSite[]
): IPlanningResult {
  const updates = listLoopUpdates(loop);
  if (updates.length > MAX_SITES) {
    return { outcome: refuse('tooComplex') };
  }
  const paths = new Set(carriedSites.map(getFramePath));
  const frames = [
    ...Map.groupBy(
      updates.filter(site => paths.has(getFramePath(site))),
      getFramePath
    ).values()
  ];
  const stray = carriedSites.find(({ call }) => !updates.some(site => site.call === call));
  const result = stray
    ? { outcome: refuseStraySite(context, stray) }
    : planFrames(context, loop, frames);
  const { outcome } = result;
  if (outcome.kind === 'proven') {
    return result;
  }
  const mayNeedFission =
    outcome.kind === 'refusal' && outcome.reason.id === 'readsEarlierWrite' && frames.length === 1;
  const fission =
    mayNeedFission && planFission({ ...context, loop, sites: frames[0], sharesLoop: false });
  const split = fission && planLoweredLoop(fission);
  if (split && split.outcome.kind === 'proven') {
    return split;
  }
  const helper = planColumnBatch(context, loop, frames, outcome);
  const { plain } = outcome;
  if (helper && context.options.helper) {
    return {
      ...result,
      outcome: { kind: 'helper', form: helper, rationale: { id: 'columnBatch' }, plain }
    };
  } else if (outcome.kind === 'refusal' && plain && context.options.unsafeFixes) {
    return {
      ...result,
      outcome: {
        kind: 'plain',
        form: plain.form,
        rationale: { id: 'assumed', assumed: plain.assumed },
        helper
      }
    };
  }
  return { ...result, outcome: { ...outcome, helper } };
}

/** `site` is in a statement that does more to the frame than update it. */
function refuseStraySite({ source }: IContext, site: ICallSite): IRefusal {
  const { statement } = site;
  const frame = source.getText(getTargetFrame(site));
  return isCheckpoint(statement)
    ? refuse('checkpoints', source.getText(statement))
    : refuse('frameChanged', describeOtherCall(source, statement), frame);
}

function planFrames(
  context: IContext,
  loop: Loop,
  frames: readonly (readonly ICallSite[])[]
): IPlanningResult {
  const results = frames.map(sites =>
    planFrame({ ...context, loop, sites, sharesLoop: frames.length > 1 })
  );
  return results.length === 1
    ? results[0]
    : { ...results[0], outcome: combineOutcomes(results.map(result => result.outcome)) };
}

function combineOutcomes(outcomes: readonly FrameOutcome[]): Outcome {
  const refusal = outcomes.find(outcome => outcome.kind === 'refusal');
  const plans = outcomes.filter(outcome => outcome.kind !== 'refusal');
  if (refusal) {
    return { ...refusal, plain: undefined };
  }
  return plans.some(plan => plan.kind === 'guarded')
    ? refuse('severalBatches')
    : {
        kind: 'proven',
        form: { type: 'combined', forms: plans.map(plan => plan.form) },
        rationale: plans[0].rationale,
        caveat: plans.find(plan => plan.caveat)?.caveat
      };
}
