/** Reads the line length from a project's `pyproject.toml` and Ruff configuration. */
import { parse } from 'smol-toml';
import { isStyleFile } from './hosts';
import type { IProjectDirectory } from './project-pins';

/** The files and tables that can hold `line-length`, in order of precedence. */
const LOCATIONS = [
  ['pyproject.toml', 'tool', 'withcolumns'],
  ['.ruff.toml'],
  ['ruff.toml'],
  ['pyproject.toml', 'tool', 'ruff'],
  ['pyproject.toml', 'tool', 'black']
];

/** Ruff's limit. */
const MAX_LINE_LENGTH = 320;

/** Throws if a file mentions the line length and is invalid. */
export async function readLineLength(directory: IProjectDirectory): Promise<number | undefined> {
  const files = new Map<string, unknown>();
  for (const fileName of directory.fileNames.filter(isStyleFile)) {
    const text = (await directory.readFile(fileName)).replace(/^\ufeff/, '');
    if (/line[-_]length/.test(text)) {
      files.set(fileName, parseFile(text, directory.getPath(fileName)));
    }
  }
  for (const [fileName, ...keys] of LOCATIONS) {
    const table = keys.reduce(getEntry, files.get(fileName));
    // Black also accepts an underscore and a quoted number.
    const value = getEntry(table, 'line-length') ?? getEntry(table, 'line_length');
    if (value === undefined) {
      continue;
    } else if (!/^[1-9]\d*$/.test(String(value))) {
      throw new Error(
        `line-length in ${directory.getPath(fileName)} must be a positive integer, not ${JSON.stringify(value)}`
      );
    }
    return Math.min(Number(value), MAX_LINE_LENGTH);
  }
  return undefined;
}

function getEntry(table: unknown, key: string): unknown {
  return (table as Record<string, unknown> | undefined)?.[key];
}

function parseFile(text: string, path: string): unknown {
  try {
    return parse(text);
  } catch (cause) {
    const [summary] = (cause as Error).message.split('\n');
    throw new Error(`cannot read the line length from ${path}: ${summary}`, { cause });
  }
}
