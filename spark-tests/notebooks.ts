/** Generated programs as `.ipynb` files. */
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { IGeneratedProgram } from './generator';

export function getNotebookName({ seed }: IGeneratedProgram): string {
  return `seed-${seed}.ipynb`;
}

export function writeNotebook(directory: string, program: IGeneratedProgram): void {
  const notebook = {
    cells: program.cells.map((source, index) => ({
      cell_type: 'code',
      execution_count: null,
      id: `cell-${index}`,
      metadata: index === program.parametersCellIndex ? { tags: ['parameters'] } : {},
      outputs: [],
      source: source.split(/(?<=\n)/)
    })),
    metadata: { kernelspec: { display_name: 'Python 3', language: 'python', name: 'python3' } },
    nbformat: 4,
    nbformat_minor: 5
  };
  mkdirSync(directory, { recursive: true });
  writeFileSync(
    join(directory, getNotebookName(program)),
    `${JSON.stringify(notebook, null, 1)}\n`
  );
}

export function readNotebookCells(directory: string, program: IGeneratedProgram): string[] {
  const text = readFileSync(join(directory, getNotebookName(program)), 'utf8');
  const { cells } = JSON.parse(text) as { cells: { source: string | string[] }[] };
  return cells.map(({ source }) => [source].flat().join(''));
}
