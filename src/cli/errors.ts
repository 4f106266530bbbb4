import { getSystemErrorMap } from 'node:util';
import type { IFileResult } from './types';

/** An error in one file. Its message is printed after the file's path. */
export class FileError extends Error {}

/** An invalid `[tool.withcolumns]`, which ends the run before any file is changed. */
export class ConfigurationError extends Error {}

export function createFailureResult(path: string, error: unknown): IFileResult {
  return { path, findings: [], errors: [describeError(error)] };
}

/** Returns the system's message for `error.errno`, such as "permission denied". */
export function getSystemErrorMessage(error: unknown): string {
  const { errno, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
}

function describeError(error: unknown): string {
  if (error instanceof FileError || error instanceof ConfigurationError) {
    return error.message;
  }
  const isSystemError = (error as NodeJS.ErrnoException).syscall;
  return isSystemError
    ? `cannot be read: ${getSystemErrorMessage(error)}`
    : `internal error: ${error}`;
}
