import { findParameterCells, readHost } from '../../core';
import { FileError } from '../errors';
import type { IContent } from '../types';
import { serializeSource } from './cell-source';
import { assertNoMergeConflict } from './conflict';
import { serializeHelperCell } from './helper-cell';
import { findCellRanges } from './source-ranges';

interface INotebookJson {
  /** The keys that lead from the root of the JSON to the list of cells. */
  readonly cellsPath: readonly string[];
  readonly nbformat?: unknown;
  readonly nbformat_minor?: unknown;
  readonly metadata?: unknown;
  readonly cells: readonly ({
    id?: unknown;
    cell_type?: unknown;
    source?: unknown;
    metadata?: unknown;
  } | null)[];
}

const SYNAPSE_KERNEL = { name: 'synapse_pyspark' };

export function readNotebook(json: string): IContent {
  const notebook = parseNotebook(json);
  const codeCells = notebook.cells.flatMap((cell, index) =>
    cell?.cell_type === 'code'
      ? [{ index, metadata: cell.metadata, text: joinSource(cell.source, index) }]
      : []
  );
  return {
    options: {
      ...readHost(notebook.metadata),
      parameterCells: findParameterCells(codeCells.map(cell => cell.metadata))
    },
    cells: codeCells.map(cell => cell.text),
    cellNumbers: codeCells.map(cell => cell.index + 1),
    // Edit the JSON text, because reserializing would change number formats and escapes.
    computeEdits({ cells, originalIndexes }) {
      const ranges = findCellRanges(json, notebook.cellsPath);
      const ids =
        Number(notebook.nbformat_minor) >= 5
          ? new Set(notebook.cells.map(cell => cell?.id))
          : undefined;
      return codeCells.flatMap(({ index, text }, codeIndex) => {
        const newIndex = originalIndexes.indexOf(codeIndex);
        const cell = ranges.cells[index];
        if (newIndex < 0) {
          // Only a cell below another is removed, so a comma precedes it.
          return [{ from: json.lastIndexOf(',', cell.from), to: cell.to, text: '' }];
        }
        const edits = [];
        if (originalIndexes[newIndex - 1] === null) {
          const added = serializeHelperCell(json, cell, cells[newIndex - 1], ids);
          edits.push({ from: cell.from, to: cell.from, text: added });
        }
        if (cells[newIndex] !== text) {
          const { from, to } = ranges.sources[index];
          edits.push({ from, to, text: serializeSource(json.slice(from, to), cells[newIndex]) });
        }
        return edits;
      });
    }
  };
}

function parseNotebook(json: string): INotebookJson {
  let root: (Partial<INotebookJson> & { properties?: Partial<INotebookJson> }) | null;
  try {
    root = JSON.parse(json);
  } catch (error) {
    assertNoMergeConflict(json);
    throw new FileError(`is not valid JSON: ${(error as Error).message}`);
  }
  const synapse = root?.cells ? undefined : root?.properties;
  const { nbformat = 4, nbformat_minor, metadata, cells } = synapse ?? root ?? {};
  if (Number(nbformat) !== 4) {
    throw new FileError(
      `is in nbformat ${nbformat}, and only 4 is supported; convert it with "jupyter nbconvert --to notebook"`
    );
  }
  if (!Array.isArray(cells)) {
    throw new FileError('is not a notebook: it has no list of cells');
  }
  return {
    cellsPath: synapse ? ['properties', 'cells'] : ['cells'],
    nbformat_minor,
    // These keys identify the host, and a notebook that was imported or never attached lacks them.
    metadata: synapse
      ? Object.assign({ kernelspec: SYNAPSE_KERNEL, a365ComputeOptions: {} }, metadata)
      : metadata,
    cells
  };
}

function joinSource(source: unknown, index: number): string {
  const fragments = [source ?? []].flat();
  if (fragments.some(fragment => typeof fragment !== 'string')) {
    throw new FileError(`is not a valid notebook: the source of cell ${index + 1} is not text`);
  }
  return fragments.join('');
}
