/** `--add-ignore`: suppresses every current finding with a comment. */
import { applyEdits, type IAnalysis } from '../core';

/** Suppressing a finding can expose another, such as that of an inner loop. */
const MAX_ROUNDS = 10;

export function addIgnores(
  analyze: (cells: readonly string[]) => IAnalysis,
  original: readonly string[]
): { cells: readonly string[]; ignoredCount: number } {
  let [cells, ignoredCount] = [original, 0];
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const analysis = analyze(cells);
    const findings = cells.map((_, cell) => analysis.getFindings(cell));
    if (findings.flat().length === 0) {
      break;
    }
    ignoredCount += findings.flat().length;
    cells = cells.map((text, cell) =>
      findings[cell].length > 0
        ? applyEdits(text, analysis.createIgnoreEdits(cell, findings[cell]))
        : text
    );
  }
  return { cells, ignoredCount };
}
