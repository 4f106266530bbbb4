/** Stores the runs of programs on disk, so that a repeated long run executes only what changed. */
import { hash } from 'node:crypto';
import { existsSync, globSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { RunProgram } from './property';

/** The key covers `engineId`, the harness's source, the cells and the inputs. */
export function cacheResults(
  runProgram: RunProgram,
  directory: string,
  engineId: string
): RunProgram {
  const harnessSources = globSync(join(__dirname, 'harness/*.py'))
    .filter(path => !/(discover_calls|signatures|arguments)\.py$/.test(path))
    .sort()
    .map(path => readFileSync(path, 'utf8'));
  const harnessHash = hash('sha256', harnessSources.join('\0'));
  mkdirSync(directory, { recursive: true });
  return async (cells, inputs) => {
    const key = hash('sha256', JSON.stringify([engineId, harnessHash, cells, inputs]));
    const path = join(directory, `${key}.json`);
    if (existsSync(path)) {
      return JSON.parse(readFileSync(path, 'utf8'));
    }
    const runs = await runProgram(cells, inputs);
    // A lost JVM or worker is not a result of the program.
    if (
      !runs.some(({ error }) => /^(Connection|Py4JNetwork|Py4JError)|crashed/.test(error ?? ''))
    ) {
      // The rename is atomic, so an interrupted run leaves no partial entry.
      writeFileSync(`${path}.${process.pid}`, JSON.stringify(runs));
      renameSync(`${path}.${process.pid}`, path);
    }
    return runs;
  };
}
