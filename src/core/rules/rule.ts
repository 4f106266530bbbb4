/** What a rule is given, and what it reports. */
import type { IContext } from '../lowering/context';
import type { Outcome } from '../planning/plan';
import type { ICallSite } from '../pyspark/call-sites';
import type { RuleId } from '../rule-catalog';
import type { IRange } from '../text/ranges';
import type { IChoice, IFinding } from '../types';

export interface IRuleContext extends IContext {
  /** Every call in the cell that has a batched form, in source order. */
  readonly sites: readonly ICallSite[];
  /** Whether the rule is on, and not suppressed on the logical line of any of `offsets`. */
  readonly isEnabled: (rule: RuleId, offsets: readonly number[]) => boolean;
}

export interface IDiagnostic {
  readonly site: ICallSite;
  /** The code to mark, if `site` is in a function that it calls. */
  readonly range?: IRange;
  readonly severity: IFinding['severity'];
  readonly message: string;
  readonly outcome: Outcome;
  /** Changes that the rule offers besides the planner's. */
  readonly choices?: readonly IChoice[];
}

export type Rule = (context: IRuleContext) => readonly IDiagnostic[];

export function getMethodStart({ call, method }: ICallSite): number {
  return call.callee.to - method.length;
}
