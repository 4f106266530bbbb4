/** Merges the flags with the project's configuration into the settings of one file. */
import { dirname, relative, resolve, sep } from 'node:path';
import { listDisabledRules, matchesPatterns, type IOptions, type ISparkVersion } from '../core';
import { toCorePath } from './files/project-files';
import {
  findNearestConfiguration,
  findNearestLineLength,
  findNearestSparkPin,
  type LocatedConfiguration
} from './files/project-settings';
import type { IJob } from './types';

export interface IFileSettings {
  readonly options: Partial<IOptions>;
  /** Set if a flag or the configuration gives the version. */
  readonly sparkVersion?: ISparkVersion;
}

export async function resolveSettings(path: string, job: IJob): Promise<IFileSettings> {
  const absolutePath = resolve(path);
  const directory = dirname(absolutePath);
  const located = await findNearestConfiguration(directory);
  const configuration = located?.setting;
  const version = job.sparkVersion ?? configuration?.['spark-version'];
  const source = job.sparkVersion ? '--spark-version' : configuration?.path;
  const relativePath = located ? getRelativePath(located.directory, absolutePath) : '';
  const hasEdits = job.mode === 'fix' || job.mode === 'diff';
  return {
    options: {
      helper: job.helper ?? (located && resolveHelper(located)),
      unsafeFixes: job.unsafeFixes ?? configuration?.['unsafe-fixes'],
      disabledRules: listDisabledRules(configuration, relativePath, job),
      sparkVersion: version,
      pinnedSparkVersion: version ? undefined : (await findNearestSparkPin(directory))?.setting,
      lineLength: hasEdits ? (await findNearestLineLength(directory))?.setting : undefined
    },
    sparkVersion: version && source ? { version, source } : undefined
  };
}

/** `--exclude` replaces the configured patterns, and is relative to the working directory. */
export function isExcluded(
  absolutePath: string,
  isDirectory: boolean,
  job: IJob,
  located: LocatedConfiguration | undefined
): boolean {
  const patterns = job.exclude ?? located?.setting.exclude;
  if (!patterns) {
    return false;
  }
  const base = job.exclude ? process.cwd() : located!.directory;
  const relativePath = getRelativePath(base, absolutePath);
  return relativePath !== '' && matchesPatterns(patterns, relativePath + (isDirectory ? '/' : ''));
}

/** Returns the path from `base` to `path`, with forward slashes. */
export function getRelativePath(base: string, path: string): string {
  return relative(base, path).replaceAll(sep, '/');
}

function resolveHelper({
  setting: { helper },
  directory
}: LocatedConfiguration): string | undefined {
  return !helper || helper === 'inline' ? helper : toCorePath(resolve(directory, helper));
}
