import { stringify } from 'csv-stringify/browser/esm/sync';

import type { ICellReport } from './report';

/** Durations are integer milliseconds, because the decimal separator depends on the locale. */
export function toCsv(cells: readonly ICellReport[]): string {
  return stringify(
    cells.map(({ number, firstLine, timing, findings }) => [
      number,
      escapeEmbeddedFormulas(firstLine),
      timing?.state,
      typeof timing?.durationMs === 'number' && !timing.run?.isLowerBound
        ? Math.round(timing.durationMs)
        : null,
      findings.map(finding => finding.rule).join(' '),
      timing?.run?.outcome
    ]),
    {
      header: true,
      columns: ['cell', 'first line', 'state', 'duration (ms)', 'findings', 'outcome'],
      // Without it, Excel reads the file in a legacy encoding.
      bom: true,
      record_delimiter: 'windows',
      quoted_string: true,
      escape_formulas: true
    }
  );
}

/** In many locales a spreadsheet splits at `;` or a tab, and what follows starts a field too. */
function escapeEmbeddedFormulas(text: string): string {
  return text.replace(/([;\t][\s"]*)(?=[=+\-@])/g, "$1'");
}
