/** `with-column-loop`, `rename-loop` and `drop-loop`: one analysis, reported by kind of operation. */
import { memoizeQuery } from '../collections';
import type { OperationKind } from '../pyspark/call-sites';
import { checkCarriedLoops } from './carried-loops';
import { checkHelperLoops } from './helper-loops';
import { checkInlinedLoops } from './inlined-loops';
import type { IDiagnostic, IRuleContext, Rule } from './rule';

export function createLoopRule(kind: OperationKind): Rule {
  return context => checkAllLoops(context).filter(diagnostic => diagnostic.site.kind === kind);
}

const checkAllLoops = memoizeQuery((context: IRuleContext): IDiagnostic[] => [
  ...checkCarriedLoops(context),
  ...checkInlinedLoops(context),
  ...checkHelperLoops(context)
]);
