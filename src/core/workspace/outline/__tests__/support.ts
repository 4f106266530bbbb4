import { loadTestWorkspace } from '../../../__tests__/support';
import type { IWorkspace } from '../../types';
import type { ICellOutline } from '../types';

let workspace: IWorkspace;

beforeAll(async () => {
  workspace = await loadTestWorkspace();
});

export function getLastCellOutline(...cells: string[]): ICellOutline {
  return workspace
    .openDocument()
    .update(cells, { dialect: 'ipython' })
    .getOutline(cells.length - 1);
}
