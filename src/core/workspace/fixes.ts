/** Applies every default rewrite in a document. */
import { listDeclaredNames } from '../codegen/annotations';
import type { IEdit } from '../text/edits';
import { applyEdits, unmapOffset } from '../text/edits';
import type { IFinding } from '../types';
import type { IAnalysis, IAppliedRewrite, IFixResult } from './types';

/** A rewrite can enable another, as an inner loop's does for a chain around it. */
const MAX_ROUNDS = 50;

export interface IRewrittenCells extends Pick<IFixResult, 'cells' | 'rewriteCount' | 'rewrites'> {
  /** The ascending indices of the cells that got the helper form. */
  readonly helperCells: readonly number[];
}

/**
 * `analyze` gives the analysis of one state of the cells. Only the cells in `only` may change, and
 * only by the rewrites in `keys`.
 */
export function applyRewrites(
  analyze: (cells: readonly string[]) => IAnalysis,
  original: readonly string[],
  only?: readonly number[],
  keys?: ReadonlySet<string>
): IRewrittenCells {
  let cells = original;
  const rewrites: IAppliedRewrite[] = [];
  const editsByRound: IEdit[][][] = [];
  const helperCells = new Set<number>();
  const locateFinding = (
    cell: number,
    { rule, range }: IFinding
  ): { key: string; offset: number } => {
    const offset = editsByRound.reduceRight(
      (current, edits) => unmapOffset(edits[cell], current),
      range.from
    );
    return { key: `${cell} ${offset} ${rule}`, offset };
  };
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const analysis = analyze(cells);
    const selected = cells.map((_, cell) =>
      only && !only.includes(cell)
        ? []
        : selectDisjointRewrites(
            analysis
              .getFindings(cell)
              .filter(finding => keys?.has(locateFinding(cell, finding).key) ?? true)
          )
    );
    if (selected.every(rewrites => rewrites.length === 0)) {
      break;
    }
    selected.forEach((findings, cell) => {
      for (const finding of findings) {
        const { rule, rewrite } = finding;
        const { key, offset } = locateFinding(cell, finding);
        const line = original[cell].slice(0, offset).split('\n').length;
        rewrites.push({ ...rewrite!, key, rule, cell, offset, line, source: cells[cell] });
        if (rewrite!.kind === 'helper') {
          helperCells.add(cell);
        }
      }
    });
    const edits = selected.map(findings => findings.flatMap(finding => finding.rewrite!.edits));
    editsByRound.push(edits);
    cells = cells.map((text, cell) => applyEdits(text, edits[cell]));
  }
  return {
    cells,
    rewriteCount: rewrites.length,
    rewrites: rewrites.sort((left, right) => left.cell - right.cell || left.offset - right.offset),
    helperCells: [...helperCells].sort((left, right) => left - right)
  };
}

/** The rewrites that can be applied together. The others wait for the next round. */
function selectDisjointRewrites(findings: readonly IFinding[]): IFinding[] {
  const all = findings
    .filter(finding => finding.rewrite)
    .sort((left, right) => left.rewrite!.edits[0].from - right.rewrite!.edits[0].from);
  let end = -1;
  const declaredNames = new Set<string>();
  return all.filter(({ rewrite }) => {
    const { edits } = rewrite!;
    const names = listDeclaredNames(edits);
    if (edits[0].from <= end || names.some(name => declaredNames.has(name))) {
      return false;
    }
    end = edits.at(-1)!.to;
    names.forEach(name => declaredNames.add(name));
    return true;
  });
}
