/** The module that `--helper PATH` writes. */
import { lstatSync, mkdirSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import { readHelperVersion } from '../../core';
import { FileError, getSystemErrorMessage } from '../errors';
import { invalidateFile, projectFiles, toCorePath } from './project-files';
import { createFile, saveFile } from './save';

/** Returns the current text of `path`, or null if it is missing or unreadable. */
export function readHelperModule(path: string): string | null {
  invalidateFile(toCorePath(path));
  return projectFiles.readFile(toCorePath(path), Infinity) ?? null;
}

/** Returns true if something is at `path` that withcolumns did not write. */
export function isForeignFile(path: string): boolean {
  try {
    lstatSync(path);
  } catch {
    return false;
  }
  return readHelperVersion(readHelperModule(path) ?? '') === undefined;
}

/** Creates or updates the module. Threads that race to do so write the same text, atomically. */
export function writeHelperModule(path: string, text: string): void {
  const chunks = [Buffer.from(text)];
  try {
    mkdirSync(dirname(path), { recursive: true });
    if (!createFile(path, chunks) && readHelperModule(path) !== text) {
      if (isForeignFile(path)) {
        throw new FileError('exists and was not written by withcolumns');
      }
      saveFile(path, chunks);
    }
  } catch (error) {
    const cause =
      error instanceof FileError
        ? error.message
        : `cannot be written: ${getSystemErrorMessage(error)}`;
    throw new FileError(`needs the helper module ${relative('.', path)}, which ${cause}`);
  }
  invalidateFile(path);
}
