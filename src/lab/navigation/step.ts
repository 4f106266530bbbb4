import type { IDocumentView } from '../findings';
import { getCursorOffset } from '../rewrite/targets';

/** Moves the cursor to the next finding, or to the previous one if `direction` is -1. Wraps around. */
export async function revealAdjacentFinding(view: IDocumentView, direction: 1 | -1): Promise<void> {
  const { findings, activeCellId } = view;
  const getPosition = (cellId: string): number => findings.source.getCellNumber(cellId) ?? 0;
  const cellPosition = activeCellId ? getPosition(activeCellId) : 0;
  const offset = activeCellId ? getCursorOffset({ view, cellId: activeCellId }) : 0;
  const entries = direction === 1 ? findings.list() : findings.list().toReversed();
  const target =
    entries.find(
      ({ cellId, finding }) =>
        Math.sign(getPosition(cellId) - cellPosition || finding.range.from - offset) === direction
    ) ?? entries.at(0);
  if (target) {
    await view.revealCell(target.cellId, target.finding.range.from);
  }
}
