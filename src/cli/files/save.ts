import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { FileError, getSystemErrorMessage } from '../errors';

/** Replaces `path` atomically. Follows symlinks and preserves the mode and the owner. */
export function saveFile(path: string, chunks: readonly Buffer[]): void {
  const target = fs.realpathSync(path);
  const temporaryPath = getTemporaryPath(target);
  try {
    // A rename needs only write access to the directory, and would replace a read-only file.
    fs.accessSync(target, fs.constants.W_OK);
    const { mode, uid, gid } = fs.statSync(target);
    writeExclusive(temporaryPath, chunks, mode);
    restoreOwner(temporaryPath, uid, gid);
    fs.chmodSync(temporaryPath, mode);
    fs.renameSync(temporaryPath, target);
  } catch (error) {
    fs.rmSync(temporaryPath, { force: true });
    throw new FileError(`cannot be written: ${getSystemErrorMessage(error)}`);
  }
}

/** Creates `path` with its whole content at once. Returns false if it exists. */
export function createFile(path: string, chunks: readonly Buffer[]): boolean {
  if (fs.lstatSync(path, { throwIfNoEntry: false })) {
    return false;
  }
  const temporaryPath = getTemporaryPath(path);
  try {
    writeExclusive(temporaryPath, chunks, 0o666);
    // Unlike a hard link, a rename works on every file system.
    fs.renameSync(temporaryPath, path);
  } finally {
    fs.rmSync(temporaryPath, { force: true });
  }
  return true;
}

function getTemporaryPath(path: string): string {
  return join(dirname(path), `.withcolumns-${Math.random().toString(36).slice(2)}.tmp`);
}

function writeExclusive(path: string, chunks: readonly Buffer[], mode: number): void {
  const descriptor = fs.openSync(path, 'wx', mode);
  try {
    chunks.forEach(chunk => fs.writeFileSync(descriptor, chunk));
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

function restoreOwner(path: string, uid: number, gid: number): void {
  try {
    // Any member of the group may set `gid`, but only root may set `uid`.
    fs.chownSync(path, -1, gid);
    fs.chownSync(path, uid, -1);
  } catch {
    // The file then belongs to whoever fixed it, as it would after a `git checkout`.
  }
}
