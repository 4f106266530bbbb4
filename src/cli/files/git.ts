/** Asks git about a working tree. */
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Returns the nearest directory at or above the absolute `directory` that has a `.git`. */
export function findRepositoryRoot(directory: string): string | undefined {
  if (existsSync(join(directory, '.git'))) {
    return directory;
  }
  return dirname(directory) === directory ? undefined : findRepositoryRoot(dirname(directory));
}

/**
 * Returns the absolute paths of the untracked files and directories in `directory` that git
 * ignores. Undefined if git is not installed or rejects the repository, as it does another user's.
 */
export function listIgnoredPaths(directory: string): Set<string> | undefined {
  // Loading this module is slow, and a run on named files does not need it.
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  // A hook inherits variables that would point git at the outer repository.
  const env = { ...process.env };
  ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE'].forEach(name => delete env[name]);
  const { status, stdout } = spawnSync(
    'git',
    // `core.fsmonitor` would run a program that the repository's own configuration names.
    '-c core.fsmonitor=false ls-files -z --others --ignored --exclude-standard --directory'.split(
      ' '
    ),
    { cwd: directory, env, encoding: 'utf8', maxBuffer: Infinity }
  );
  if (status !== 0) {
    return undefined;
  }
  const names = stdout.split('\0').slice(0, -1);
  return new Set(names.map(name => join(directory, name.replace(/\/$/, ''))));
}
