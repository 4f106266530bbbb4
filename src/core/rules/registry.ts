/** Runs every rule on one cell. */
import { listHelperCalls } from '../lowering/helper-calls';
import { matchCallSite } from '../pyspark/call-sites';
import { usesSnowpark } from '../pyspark/frame-inference';
import type { ISparkTarget } from '../pyspark/versions';
import type { RuleId } from '../rule-catalog';
import { RULE_IDS } from '../rule-catalog';
import type { Program } from '../semantic/program';
import { SourceText } from '../syntax/source-text';
import type { Formatter, IFinding, IOptions } from '../types';
import { createFinding } from './findings';
import { createLoopRule } from './loop-rules';
import type { IRuleContext, Rule } from './rule';
import { isSuppressed } from './suppressions';
import { checkUnusedResults } from './unused-result';
import { checkChains } from './with-column-chain';

const RULES: Readonly<Record<RuleId, Rule>> = {
  'with-column-loop': createLoopRule('columns'),
  'rename-loop': createLoopRule('rename'),
  'drop-loop': createLoopRule('drop'),
  'with-column-chain': checkChains,
  'unused-result': checkUnusedResults
};

export function checkCell(
  program: Program,
  cellIndex: number,
  options: IOptions,
  target: ISparkTarget,
  formatter?: Formatter
): IFinding[] {
  const { module, index } = program.getCell(cellIndex);
  const sites = index.calls
    .flatMap(call => matchCallSite(call) ?? [])
    .sort((left, right) => left.call.callee.to - right.call.callee.to);
  if (
    (sites.length === 0 && listHelperCalls(program, module).length === 0) ||
    usesSnowpark(program)
  ) {
    return [];
  }
  const context: IRuleContext = {
    program,
    module,
    source: new SourceText(module, options.lineLength),
    target,
    isImportable: options.dialect === 'script' && module.cellMarkers.length === 0,
    options,
    sites,
    isEnabled: (rule, offsets) =>
      !options.disabledRules?.includes(rule) && !isSuppressed(program, module, rule, offsets)
  };
  return RULE_IDS.flatMap(rule =>
    RULES[rule](context).map(diagnostic => createFinding(context, rule, diagnostic, formatter))
  ).sort((left, right) => left.range.from - right.range.from);
}
