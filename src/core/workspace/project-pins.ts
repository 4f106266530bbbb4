/** Reads the PySpark pin from a project's `requirements*.txt` and `pyproject.toml`. */
import { compare } from '@renovatebot/pep440';
import { parse } from 'smol-toml';
import { findLowestSparkVersion } from '../pyspark/requirements';
import type { ISparkVersion } from '../types';

export interface IProjectDirectory {
  readonly fileNames: readonly string[];
  /** Returns the path of `fileName` as messages show it. */
  readonly getPath: (fileName: string) => string;
  readonly readFile: (fileName: string) => Promise<string>;
}

/** Returns the lowest version that the files pin. Throws if one mentions PySpark and is invalid. */
export async function readSparkPin(
  directory: IProjectDirectory
): Promise<ISparkVersion | undefined> {
  const pins = await Promise.all(
    directory.fileNames.toSorted().map(async fileName => {
      const source = directory.getPath(fileName);
      const text = (await directory.readFile(fileName)).replace(/^\ufeff/, '');
      if (!/pyspark/i.test(text)) {
        return [];
      }
      const version = findLowestSparkVersion(
        fileName.endsWith('.toml') ? readPyproject(text, source) : text.split(/\r?\n/)
      );
      return version ? [{ version, source }] : [];
    })
  );
  return pins.flat().toSorted((left, right) => compare(left.version, right.version))[0];
}

function readPyproject(text: string, path: string): string[] {
  try {
    return collectRequirements(parse(text), false);
  } catch (cause) {
    const [summary] = (cause as Error).message.split('\n');
    throw new Error(`cannot read the PySpark version from ${path}: ${summary}`, { cause });
  }
}

/** Collects the entries of every dependency list (PEP 621, PEP 735) and table (Poetry, Pixi). */
function collectRequirements(value: unknown, isDependency: boolean): string[] {
  if (typeof value === 'string') {
    return isDependency ? [value] : [];
  }
  return Object.entries(value ?? {}).flatMap(([key, child]) => {
    const constraints = [child].flat().map(entry => entry?.version ?? entry);
    const isTableEntry =
      isDependency &&
      /^pyspark/i.test(key) &&
      constraints.every(entry => typeof entry === 'string' && /^[\d<>=!~^*]/.test(entry));
    return isTableEntry
      ? constraints.map(constraint => key + String(constraint).replace(/^(?=\d)/, '=='))
      : collectRequirements(child, isDependency || /dependenc/.test(key));
  });
}
