/** Expands the command-line paths to source files. */
import { readdirSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { ConfigurationError, createFailureResult, FileError } from '../errors';
import { isExcluded } from '../settings';
import type { IFileResult, IJob } from '../types';
import { loadIgnoreRules, type IIgnoreRules } from './gitignore';
import { findNearestConfiguration, rememberListing } from './project-settings';
import { isSynapseNotebook } from './synapse';

const SOURCE_FILE = /\.(?:py|ipynb)$/i;
const JSON_FILE = /\.json$/i;

/** Emacs lock files and macOS resource forks have the extension of the file they accompany. */
const SIDECAR_FILE = /^\.[#_]/;

const SKIPPED_DIRECTORIES = new Set([
  '.git',
  '.ipynb_checkpoints',
  '.virtual_documents',
  '.venv',
  'node_modules',
  'site-packages'
]);

/** Entries that identify a virtual or conda environment with any name. */
const ENVIRONMENT_MARKERS = new Set(['pyvenv.cfg', 'conda-meta']);

interface IDiscovery {
  readonly files: string[];
  readonly failures: IFileResult[];
}

/**
 * Explicit paths bypass the ignore rules. Files are deduplicated by real path. Throws if a
 * configuration that applies to a path is invalid.
 */
export async function findFiles(job: IJob): Promise<IDiscovery> {
  const files = new Map<string, string>();
  const failures: IFileResult[] = [];

  function addFailure(path: string, error: unknown): void {
    if (error instanceof ConfigurationError) {
      throw error;
    }
    failures.push(createFailureResult(path, error));
  }

  async function addExplicitPath(path: string): Promise<void> {
    const stats = statSync(path);
    const realPath = realpathSync.native(path);
    if (await isForceExcluded(path, stats.isDirectory(), job)) {
      return;
    } else if (stats.isDirectory()) {
      await addDirectory(path, realPath);
    } else if (stats.isFile() && isSourceFile(path)) {
      files.getOrInsert(realPath, path);
    } else if (!(job.forceExclude && JSON_FILE.test(path))) {
      throw new FileError('is not a .py file, an .ipynb file, a Synapse notebook or a directory');
    }
  }

  /** `parentRules` is undefined for an explicit directory. */
  async function addDirectory(
    directory: string,
    realDirectory: string,
    parentRules?: IIgnoreRules
  ): Promise<void> {
    const entries = readdirSync(directory, { withFileTypes: true });
    const names = entries.map(entry => entry.name);
    if (parentRules && names.some(name => ENVIRONMENT_MARKERS.has(name))) {
      return;
    }
    const absoluteDirectory = resolve(directory);
    rememberListing(absoluteDirectory, names);
    const configuration = await findNearestConfiguration(absoluteDirectory);
    const rules =
      parentRules?.enterDirectory(realDirectory, names) ?? loadIgnoreRules(realDirectory);
    // Appending each name to a normalized prefix is much faster than `join`.
    const [prefix, realPrefix, absolutePrefix] = [directory, realDirectory, absoluteDirectory].map(
      path => join(path, sep).replace(/^\.[/\\]$/, '')
    );
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const { name } = entry;
      const isDirectory = entry.isDirectory();
      const isCandidate = isDirectory
        ? !SKIPPED_DIRECTORIES.has(name)
        : (SOURCE_FILE.test(name) || JSON_FILE.test(name)) && !SIDECAR_FILE.test(name);
      const [path, realPath] = [prefix + name, realPrefix + name];
      if (
        !isCandidate ||
        rules.ignores(realPath, isDirectory) ||
        isExcluded(absolutePrefix + name, isDirectory, job, configuration)
      ) {
        continue;
      }
      try {
        if (isDirectory) {
          await addDirectory(path, realPath, rules);
        } else if ((entry.isFile() || statSync(path).isFile()) && isSourceFile(path)) {
          // Follow symlinks to files only, because symlinks to directories can form cycles.
          files.getOrInsert(entry.isFile() ? realPath : realpathSync.native(path), path);
        }
      } catch (error) {
        // An unreadable JSON file is unlikely to be a notebook.
        if (isDirectory || !JSON_FILE.test(name)) {
          addFailure(path, error);
        }
      }
    }
  }

  for (const path of job.paths) {
    await addExplicitPath(path).catch(error => addFailure(path, error));
  }
  return { files: [...files.values()], failures };
}

/** Returns true if `--force-exclude` drops the explicit `path`. Throws on an invalid configuration. */
export async function isForceExcluded(
  path: string,
  isDirectory: boolean,
  job: IJob
): Promise<boolean> {
  const absolutePath = resolve(path);
  const configuration = await findNearestConfiguration(
    isDirectory ? absolutePath : dirname(absolutePath)
  );
  return !!job.forceExclude && isExcluded(absolutePath, isDirectory, job, configuration);
}

function isSourceFile(path: string): boolean {
  return SOURCE_FILE.test(path) || (JSON_FILE.test(path) && isSynapseNotebook(path));
}
