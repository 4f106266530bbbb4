/** `with-column-chain`: consecutive calls of one method on one frame. */
import { OPERATIONS } from '../dependence/operations';
import { findChains } from '../lowering/chains';
import { FINDING_MESSAGES } from '../messages';
import { LONG_CHAIN_CALLS } from '../planning/chain';
import { planRewrite } from '../planning/planner';
import { isSparkSite } from '../pyspark/frame-inference';
import { listUncarriedSites } from './carried-loops';
import type { IDiagnostic, IRuleContext } from './rule';
import { getMethodStart } from './rule';

const MIN_CALLS_FOR_HINT = 3;

export function checkChains(context: IRuleContext): IDiagnostic[] {
  const { program, module } = context;
  return findChains(context, listUncarriedSites(context)).flatMap(sites => {
    const [site] = sites;
    if (
      sites.length < MIN_CALLS_FOR_HINT ||
      !isSparkSite(program, module, site) ||
      !context.isEnabled('with-column-chain', [site.statement.from, ...sites.map(getMethodStart)])
    ) {
      return [];
    }
    const { outcome, callCount = 1 } = planRewrite(context, { kind: 'chain', sites });
    const message =
      outcome.kind === 'refusal'
        ? FINDING_MESSAGES.declinedChain(site.method, sites.length)
        : FINDING_MESSAGES.chain(
            site.method,
            sites.length,
            OPERATIONS[site.kind].batchMethod,
            callCount
          );
    const severity = sites.length >= LONG_CHAIN_CALLS ? 'warning' : 'hint';
    return callCount < sites.length ? [{ site, severity, message, outcome }] : [];
  });
}
