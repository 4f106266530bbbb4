/** The loop rules, where a loop carries its frame only through helpers that can be inlined. */
import { getLoopFlow } from '../dependence/loop-flow';
import { getFramePath, listLoopUpdates } from '../lowering/context';
import type { IHelperCall } from '../lowering/helper-calls';
import { listHelperCalls } from '../lowering/helper-calls';
import { planRewrite } from '../planning/planner';
import { isSparkFrame, isSparkSite } from '../pyspark/frame-inference';
import type { Program } from '../semantic/program';
import { getAccessPath } from '../syntax/access-paths';
import type { IModule } from '../syntax/ast';
import { listEnclosingLoops } from '../syntax/walk';
import { describeLoop, LOOP_RULES } from './carried-loops';
import type { IDiagnostic, IRuleContext } from './rule';
import { getMethodStart } from './rule';
import { isSuppressed } from './suppressions';

export function checkInlinedLoops(context: IRuleContext): IDiagnostic[] {
  const { program, module, source } = context;
  const calls = listHelperCalls(program, module).filter(call =>
    isCarriedHelperCall(program, module, call)
  );
  return [...Map.groupBy(calls, ({ statement }) => listEnclosingLoops(statement)[0])].flatMap(
    ([loop, helperCalls]) => {
      const [{ call, frame, sites, module: helperModule }] = helperCalls;
      const offsets = [call.from, ...listEnclosingLoops(call).map(({ from }) => from)];
      const enabled = sites.filter(
        site =>
          context.isEnabled(LOOP_RULES[site.kind], offsets) &&
          !isSuppressed(program, helperModule, LOOP_RULES[site.kind], [getMethodStart(site)])
      );
      // The loop's own calls get the finding, and its plan inlines the helpers too.
      const hasOwnSites = listLoopUpdates(loop).some(
        site => getFramePath(site) === getAccessPath(frame)
      );
      if (enabled.length === 0 || hasOwnSites) {
        return [];
      }
      const result = planRewrite(context, { kind: 'loop', loop, sites: [], helperCalls });
      return [...Map.groupBy(enabled, site => site.kind)].map(([, [site]]) => ({
        site,
        range: { from: call.from, to: call.to },
        severity: 'warning',
        message: describeLoop(site, source.getText(frame), result),
        outcome: result.outcome
      }));
    }
  );
}

/** Whether the innermost loop around a call in `module` passes a Spark frame through per-column calls. */
export function isCarriedHelperCall(
  program: Program,
  module: IModule,
  { call, frame, statement, sites, module: helperModule }: IHelperCall
): boolean {
  const [loop] = listEnclosingLoops(statement);
  return (
    !!loop &&
    getLoopFlow(loop).carries({ call, receiver: frame, statement }) &&
    sites.every(
      site =>
        !site.takesDict &&
        site.args.every(node => node.kind !== 'starred') &&
        (isSparkSite(program, helperModule, site) ||
          (site.kind === 'drop' && isSparkFrame(program, module, frame)))
    )
  );
}
