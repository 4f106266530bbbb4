/** Finds the configuration, the PySpark pin and the line length that apply in a directory. */
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import {
  findConfiguration,
  findLineLength,
  findSparkPin,
  type IConfiguration,
  type IProjectDirectory
} from '../../core';
import { ConfigurationError, FileError, getSystemErrorMessage } from '../errors';

interface ILocated<Setting> {
  readonly setting: Setting;
  /** The absolute path of the directory that has the setting. */
  readonly directory: string;
}

export type LocatedConfiguration = ILocated<IConfiguration>;

export const findNearestConfiguration = createSearch(
  findConfiguration,
  message => new ConfigurationError(message)
);
export const findNearestSparkPin = createSearch(
  findSparkPin,
  message => new FileError(`${message}; fix that file or pass --spark-version`)
);
export const findNearestLineLength = createSearch(
  findLineLength,
  message => new FileError(message)
);

const listings = new Map<string, readonly string[]>();

/** Saves the searches from listing `directory` again. */
export function rememberListing(directory: string, fileNames: readonly string[]): void {
  listings.set(directory, fileNames);
}

/**
 * Returns a function that gives the setting in an absolute directory, or in the nearest one above
 * it that has one, within its repository.
 */
function createSearch<Setting>(
  readSetting: (directory: IProjectDirectory) => Promise<Setting | undefined>,
  createError: (message: string) => Error
): (directory: string) => Promise<ILocated<Setting> | undefined> {
  const results = new Map<string, Promise<ILocated<Setting> | undefined>>();
  const findNearest = (directory: string): Promise<ILocated<Setting> | undefined> =>
    results.getOrInsertComputed(directory, searchDirectory);
  const searchDirectory = async (directory: string): Promise<ILocated<Setting> | undefined> => {
    const fileNames = listings.getOrInsertComputed(directory, listDirectory);
    const getPath = (fileName: string): string => relative('.', join(directory, fileName));
    const setting = await readSetting({
      fileNames,
      getPath,
      readFile: async fileName => readTextFile(getPath(fileName))
    }).catch((error: Error) => {
      throw createError(error.message);
    });
    if (setting !== undefined) {
      return { setting, directory };
    }
    const isRoot = fileNames.includes('.git') || dirname(directory) === directory;
    return isRoot ? undefined : findNearest(dirname(directory));
  };
  return findNearest;
}

function listDirectory(directory: string): string[] {
  try {
    return readdirSync(directory);
  } catch {
    // An ancestor may allow traversal but not listing.
    return [];
  }
}

function readTextFile(path: string): string {
  try {
    const bytes = readFileSync(path);
    // `pip freeze > requirements.txt` writes UTF-16 in Windows PowerShell.
    return bytes.toString(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf16le' : 'utf8');
  } catch (cause) {
    throw new Error(`cannot read ${path}: ${getSystemErrorMessage(cause)}`, { cause });
  }
}
