/** Records what the analysis of a file asks of the file system, so that a cache can ask it again. */
import { statSync } from 'node:fs';
import type { IDirectoryListing, IFileSystem } from '../../core';
import type { Dependency } from '../types';
import { projectFiles } from './project-files';

/** The coarsest tick of a kernel's file clock, and of a file system that stores whole seconds. */
const CLOCK_TICK_MS = 20;
const WHOLE_SECOND_TICK_MS = 2000;

/** Returns a value that changes with the content of `path`. Unlike mtime, ctime cannot be reset. */
export function getFileStamp(path: string): string {
  return readStamp(path).stamp;
}

/** Returns undefined if `path` changed so recently that another change could keep its stamp. */
export function getStableFileStamp(path: string): string | undefined {
  const { stamp, changedAt } = readStamp(path);
  const tickMs = changedAt % 1000 === 0 ? WHOLE_SECOND_TICK_MS : CLOCK_TICK_MS;
  // Measured from the start of the process, since the content may have been read at any time since.
  return changedAt < processStart - tickMs ? stamp : undefined;
}

const processStart = Date.now() - process.uptime() * 1000;

function readStamp(path: string): { stamp: string; changedAt: number } {
  try {
    const { size, mtimeMs, ctimeMs, ino } = statSync(path);
    return { stamp: `${size}:${mtimeMs}:${ctimeMs}:${ino}`, changedAt: ctimeMs };
  } catch {
    return { stamp: 'missing', changedAt: 0 };
  }
}

export class RecordingFileSystem implements IFileSystem {
  readonly defaultRoot = projectFiles.defaultRoot;
  private readonly results = new Map<string, string | undefined>();

  /** Records each lookup, not the listing, so that an unrelated new file invalidates nothing. */
  listDirectory(path: string): IDirectoryListing {
    const listing = projectFiles.listDirectory(path)!;
    const recordLookups = (kind: keyof IDirectoryListing): IDirectoryListing[typeof kind] => ({
      has: name => {
        const isPresent = listing[kind].has(name);
        this.results.set(`${kind}\0${path}\0${name}`, String(isPresent));
        return isPresent;
      }
    });
    return {
      fileNames: recordLookups('fileNames'),
      directoryNames: recordLookups('directoryNames')
    };
  }

  readFile(path: string, maxBytes: number): string | null | undefined {
    const text = projectFiles.readFile(path, maxBytes);
    this.results.set(
      `content\0${path}`,
      importStamps.getOrInsertComputed(path, getStableFileStamp)
    );
    return text;
  }

  /** Returns undefined if a file that was read has no stable stamp. */
  listDependencies(): Dependency[] | undefined {
    const dependencies = [...this.results];
    return dependencies.every((entry): entry is [string, string] => entry[1] !== undefined)
      ? dependencies
      : undefined;
  }
}

const importStamps = new Map<string, string | undefined>();

/** Returns the current result of a recorded `query`. */
export function evaluateDependency(query: string): string {
  const [kind, path, name] = query.split('\0');
  return kind === 'content'
    ? getFileStamp(path)
    : String(projectFiles.listDirectory(path)![kind as keyof IDirectoryListing].has(name));
}
