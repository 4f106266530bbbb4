import type { IAnalysis, IChoice, IFinding } from '../../core';

/** A finding of the core, or one that another plugin reports under a rule id of its own. */
export interface ICellFinding extends Omit<IFinding, 'rule' | 'choices'> {
  readonly rule: string;
  readonly choices: readonly (Omit<IChoice, 'id'> & { readonly id?: string })[];
}

/** The rule id of the hint on a cell that exceeds a limit. It has no page and no suppression. */
export const SKIP_RULE = 'not-analysed';

export function getCellFindings(
  analysis: IAnalysis,
  index: number,
  text: string
): readonly ICellFinding[] {
  const skipReason = analysis.getSkipReason(index);
  return skipReason === null ? analysis.getFindings(index) : [createSkipHint(skipReason, text)];
}

/** Returns true for the choices that are offered only in the preview, which shows their effect. */
export function isFormChoice({ id }: ICellFinding['choices'][number]): boolean {
  return id === 'plain-form' || id === 'helper-form';
}

/** Marks the start of a cell that exceeds a limit, so that it does not appear to be clean. */
function createSkipHint(message: string, text: string): ICellFinding {
  const { index: from, 0: start } = /\S.{0,40}/u.exec(text)!;
  return {
    rule: SKIP_RULE,
    severity: 'hint',
    range: { from, to: from + start.length },
    message,
    rewrite: null,
    reason: null,
    choices: []
  };
}
