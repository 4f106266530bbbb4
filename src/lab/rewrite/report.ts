/** Lists what Rewrite All has changed, and what it has left and why. */
import type { TranslationBundle } from '@jupyterlab/translation';

import type { IRewrite } from '../../core';
import type { IDocumentEdit, IDocumentFindings, IReportEntry, IRewriteReport } from '../findings';
import { getLineNumber } from '../text';
import { computeLineEdits, mapOffset } from './line-edits';

/** `findings` must be current for `cellIds`. */
export function createReport(
  edit: IDocumentEdit | undefined,
  findings: IDocumentFindings,
  cellIds: readonly string[],
  trans: TranslationBundle
): IRewriteReport {
  const rewritesByCell = Map.groupBy(edit?.rewrites ?? [], ({ cellId }) => cellId);
  const applied = (edit?.changed ?? []).flatMap(({ id: cellId, text, previousText }) => {
    const edits = computeLineEdits(previousText, text);
    return (rewritesByCell.get(cellId) ?? []).map(rewrite => {
      const offset = mapOffset(rewrite.offset, edits);
      const line = getLineNumber(text, offset);
      return { cellId, rule: rewrite.rule, offset, line, text: getRewriteLabel(rewrite, trans) };
    });
  });
  const selectedIds = new Set(cellIds);
  const remaining = listRemaining(findings, trans).filter(({ cellId }) => selectedIds.has(cellId));
  return { applied, remaining };
}

/** Returns every current finding, with the reason that it is not rewritten. */
export function listRemaining(
  findings: IDocumentFindings,
  trans: TranslationBundle
): (IReportEntry & { readonly isRewritable: boolean })[] {
  const readOnlyReason =
    findings.source.kind === 'file'
      ? trans.__('The file is read-only.')
      : trans.__('The cell is read-only.');
  return findings.list().map(({ cellId, finding: { rule, range, rewrite, reason, message } }) => {
    const isRewritable = !!rewrite && findings.isEditable(cellId);
    return {
      cellId,
      rule,
      isRewritable,
      offset: range.from,
      line: getLineNumber(findings.getAnalyzedText(cellId)!, range.from),
      text: isRewritable
        ? trans.__('It was not selected.')
        : rewrite
          ? readOnlyReason
          : (reason?.text ?? message)
    };
  });
}

export function getRewriteLabel({ kind }: IRewrite, trans: TranslationBundle): string {
  return {
    proven: trans.__('Rewrite, proven from the source'),
    helper: trans.__('Rewrite with `ColumnBatch`'),
    guarded: trans.__('Rewrite, guarded by a check at run time'),
    plain: trans.__('Rewrite without a check')
  }[kind];
}
