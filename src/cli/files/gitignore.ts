/** Which paths git ignores. All paths are absolute real paths. */
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { findRepositoryRoot, listIgnoredPaths } from './git';

/** The rules that apply in one directory. */
export interface IIgnoreRules {
  ignores(path: string, isDirectory: boolean): boolean;
  /** `names` are the entries of `directory`, a subdirectory. */
  enterDirectory(directory: string, names: readonly string[]): IIgnoreRules;
}

interface IIgnoreFile {
  /** The directory that its patterns are relative to, with a final separator. */
  readonly base: string;
  readonly patterns: Ignore;
}

/** Only git knows what is tracked and what `core.excludesFile` lists, so it decides if it can. */
export function loadIgnoreRules(directory: string): IIgnoreRules {
  const root = findRepositoryRoot(directory);
  const ignoredPaths = root ? listIgnoredPaths(directory) : undefined;
  if (ignoredPaths) {
    const rules: IIgnoreRules = {
      ignores: path => ignoredPaths.has(path),
      enterDirectory: (inner, names) => (names.includes('.git') ? loadIgnoreRules(inner) : rules)
    };
    return rules;
  }
  const readFrom = (current: string): PatternRules =>
    (root && current !== root ? readFrom(dirname(current)) : new PatternRules([])).addFiles(
      current
    );
  return readFrom(directory);
}

/** Evaluates `.gitignore` files without git. */
class PatternRules implements IIgnoreRules {
  /** `files` is innermost first, because the nearest file takes precedence. */
  constructor(private readonly files: readonly IIgnoreFile[]) {}

  enterDirectory(directory: string, names: readonly string[]): IIgnoreRules {
    if (names.includes('.git')) {
      return loadIgnoreRules(directory);
    }
    return this.files.length > 0 || names.includes('.gitignore') ? this.addFiles(directory) : this;
  }

  addFiles(directory: string): PatternRules {
    // Drop files that ignore `directory`: a nearer file or an explicit path has overridden them.
    const inherited = this.files.filter(file => !matchPath(file, directory, true).ignored);
    const text = ['.git/info/exclude', '.gitignore']
      .map(name => join(directory, name))
      .filter(existsSync)
      .map(path => new TextDecoder().decode(readFileSync(path)))
      .join('\n');
    if (!text) {
      return new PatternRules(inherited);
    }
    const patterns = ignore({ ignorecase: false, allowRelativePaths: true }).add(text);
    return new PatternRules([{ base: join(directory, sep), patterns }, ...inherited]);
  }

  ignores(path: string, isDirectory: boolean): boolean {
    for (const file of this.files) {
      const { ignored, unignored } = matchPath(file, path, isDirectory);
      if (ignored || unignored) {
        return ignored;
      }
    }
    return false;
  }
}

function matchPath(
  file: IIgnoreFile,
  path: string,
  isDirectory: boolean
): ReturnType<Ignore['test']> {
  return file.patterns.test(path.slice(file.base.length) + (isDirectory ? '/' : ''));
}
