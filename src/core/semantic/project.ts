/** Maps module names to the project's files, as Python's import system would for one document. */
import { memoizeQuery } from '../collections';
import type { IModule } from '../syntax/ast';
import { getParentPath, listAncestorPaths, resolvePath } from '../text/paths';
import type { IDirectoryListing, IFileSystem } from '../types';
import type { ModuleCache } from './module-cache';
import type { IProject, IProjectModule, ISourceFile } from './program';
import { STANDARD_MODULES } from './standard-library';

const MAX_FILE_BYTES = 5_000_000;
const MAX_IMPORTED_FILES = 400;
const ROOT_MARKERS = ['pyproject.toml', 'setup.py', 'setup.cfg', '.git'];
const EMPTY_LISTING: IDirectoryListing = { fileNames: new Set(), directoryNames: new Set() };

const IMPORT =
  /(?:^|[;:])[ \t]*(?:from[ \t]+([^\s#]+)[\s\\]+)?import\b[ \t]*(\([^)]*\)|(?:.*\\\r?\n)*.*)/gm;
const SEARCH_PATH_CHANGE =
  /\bsys\.path(?:\.(append|insert|extend)\((?:\s*\d+\s*,)?(?:\s*(?:os\.path\.abspath\()?["']([^"'\\\n]*)["']\)?\s*\))?|(?:\[.*\])?\s*\+?=(?!=))|\b(?:addPyFile|addsitedir|chdir)\(|^[ \t]*%?cd [^=]/gm;

export class Project implements IProject {
  isComplete = true;
  private readonly files = new Map<string, ISourceFile | undefined>();

  /** `texts` are the document's cells. */
  constructor(
    readonly path: string,
    private readonly texts: readonly string[],
    private readonly fileSystem: IFileSystem,
    private readonly cache: ModuleCache
  ) {}

  findModule(name: string, importerPath: string): IProjectModule | undefined {
    const level = /^\.*/.exec(name)![0].length;
    const segments = name.slice(level).split('.').filter(Boolean);
    if (level === 0 && (STANDARD_MODULES.has(segments[0]) || segments[0] === 'pyspark')) {
      return undefined;
    }
    const start =
      level > 0 ? this.findPackage(importerPath, level) : { directories: this.listSearchRoots() };
    return segments.reduce<IProjectModule | undefined>(
      (parent, segment) => parent && this.findSubmodule(parent, segment),
      start
    );
  }

  /** Returns undefined also if several directories have a module named `name`. */
  findSubmodule({ directories }: IProjectModule, name: string): IProjectModule | undefined {
    const candidates = directories.flatMap((parent): IProjectModule[] => {
      const { fileNames, directoryNames } = this.listDirectory(parent);
      const asPackage = directoryNames.has(name) ? this.getPackage(`${parent}/${name}`) : undefined;
      return !asPackage?.path && fileNames.has(`${name}.py`)
        ? [{ path: `${parent}/${name}.py`, directories: [] }]
        : asPackage
          ? [asPackage]
          : [];
    });
    const regular = candidates.filter(candidate => candidate.path);
    if (candidates.length === 0 || regular.length > 1) {
      return undefined;
    }
    return regular[0] ?? { directories: candidates.flatMap(portion => portion.directories) };
  }

  loadFile(path: string): ISourceFile | undefined {
    if (!this.files.has(path)) {
      // The document's own file may be outdated, and a module that imports it back is in a cycle.
      const text = path === this.path ? null : this.readFile(path);
      this.files.set(path, typeof text === 'string' ? this.cache.getFile(path, text) : undefined);
    }
    return this.files.get(path);
  }

  findFile(module: IModule): ISourceFile | undefined {
    return this.cache.findFile(module);
  }

  listImportedFiles(): readonly ISourceFile[] | undefined {
    return this.queryImportedFiles(this);
  }

  /** The directories that may be on `sys.path`. The first is the one that certainly is. */
  listSearchRoots(): readonly string[] {
    return this.querySearchRoots(this);
  }

  /** Returns the text of `path`, null if it is unreadable, or undefined if it is not loaded yet. */
  readFile(path: string): string | null | undefined {
    const text = this.fileSystem.readFile(path, MAX_FILE_BYTES);
    this.isComplete &&= text !== undefined;
    return text && text.replace(/^\ufeff/, '').replace(/\r(?!\n)/g, '\n');
  }

  listDirectory(path: string): IDirectoryListing {
    const listing = this.fileSystem.listDirectory(path);
    this.isComplete &&= !!listing;
    return listing ?? EMPTY_LISTING;
  }

  private getPackage(directory: string): IProjectModule {
    const isRegular = this.listDirectory(directory).fileNames.has('__init__.py');
    return { path: isRegular ? `${directory}/__init__.py` : undefined, directories: [directory] };
  }

  private findPackage(importerPath: string, level: number): IProjectModule | undefined {
    const directory = listAncestorPaths(importerPath).at(level - 1);
    return directory === undefined ? undefined : this.getPackage(directory);
  }

  private readonly querySearchRoots = memoizeQuery((_: Project): string[] => {
    const directory = getParentPath(this.path);
    const ancestors = listAncestorPaths(this.path);
    const { defaultRoot } = this.fileSystem;
    const root =
      ancestors.find(ancestor => {
        const { fileNames, directoryNames } = this.listDirectory(ancestor);
        return ROOT_MARKERS.some(name => fileNames.has(name) || directoryNames.has(name));
      }) ?? (ancestors.includes(defaultRoot) ? defaultRoot : directory);
    const packageRoot = ancestors.find(ancestor => !this.getPackage(ancestor).path) ?? directory;
    const ownRoots = this.path.endsWith('.py')
      ? [packageRoot, directory]
      : [directory, packageRoot];
    const changes = this.texts.flatMap(text => [...text.matchAll(SEARCH_PATH_CHANGE)]);
    const computed = changes.filter(change => change[2] === undefined);
    if (computed.length > 0) {
      // An appended directory may hide the project's other roots, and any other change all of them.
      return computed.every(change => /append|extend/.test(change[1])) ? [ownRoots[0]] : [];
    }
    const added = changes.map(change => resolvePath(directory, change[2]));
    const others = [root, `${root}/src`, ...added];
    return [...new Set([...ownRoots, ...others.filter(path => this.hasDirectory(path))])];
  });

  /** Checks the listings from the document's ancestors down, so as to request no missing path. */
  hasDirectory(path: string): boolean {
    const parent = getParentPath(path);
    return (
      this.path.startsWith(`${path}/`) ||
      (path.includes('/') &&
        this.hasDirectory(parent) &&
        this.listDirectory(parent).directoryNames.has(path.slice(parent.length + 1)))
    );
  }

  private readonly queryImportedFiles = memoizeQuery((_: Project): ISourceFile[] | undefined => {
    const found = new Set<ISourceFile>();
    const addImports = (names: readonly string[], importerPath: string): void => {
      for (const name of names) {
        const path = this.findModule(name, importerPath)?.path;
        const file = path && this.loadFile(path);
        if (file) {
          found.add(file);
        }
      }
    };
    addImports(this.texts.flatMap(scanImports), this.path);
    for (const file of found) {
      if (found.size > MAX_IMPORTED_FILES) {
        return undefined;
      }
      addImports(scanFileImports(file), file.path);
    }
    return [...found];
  });
}

const scanFileImports = memoizeQuery((file: ISourceFile) => scanImports(file.text));

/** Returns a superset of the modules that `text` imports, with their packages, without a parse. */
function scanImports(text: string): string[] {
  const names = [...text.matchAll(IMPORT)].flatMap(([, parent, list]) => {
    const words = list.replace(/#.*/g, '').match(/[\p{L}\p{N}_.]+/gu) ?? [];
    const prefix = !parent || parent.endsWith('.') ? (parent ?? '') : `${parent}.`;
    return [...(parent ? [parent] : []), ...words.map(word => prefix + word)];
  });
  const packages = names.flatMap(name =>
    [...name.matchAll(/(?<=[^.])\./g)].map(dot => name.slice(0, dot.index))
  );
  return [...new Set([...packages, ...names])];
}
