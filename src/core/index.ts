/** The front ends' only entry point into the core. */
import type { IConfiguration } from './workspace/file-options';
import { isPinFile, isStyleFile } from './workspace/hosts';
import type { IProjectDirectory } from './workspace/project-pins';
import type { Formatter, IParserFiles, ISparkVersion } from './types';
import type { IWorkspace } from './workspace/types';

export * from './types';
export type * from './workspace/types';
export { ALL_RULE_IDS, findUnknownRuleId, RULE_IDS, type RuleId } from './rule-catalog';
export { applyEdits, type IEdit } from './text/edits';
export type { IConfiguration, IProjectDirectory };
export { listDisabledRules, matchesPatterns } from './workspace/file-options';
export type { IRange } from './text/ranges';
export {
  findParameterCells,
  isPinFile,
  isSparkVersion,
  isStyleFile,
  readHost
} from './workspace/hosts';
export { isHelperLocation, readHelperVersion } from './workspace/helper/header';
export type { ColumnStep, ICellOutline, INameArgument } from './workspace/outline/types';
export { mayHaveFindings } from './workspace/prefilter';

/** Returns `[tool.withcolumns]` of the `pyproject.toml` in `directory`. Throws if it is invalid. */
export async function findConfiguration(
  directory: IProjectDirectory
): Promise<IConfiguration | undefined> {
  if (!directory.fileNames.includes('pyproject.toml')) {
    return undefined;
  }
  const { readConfiguration } = await import('./workspace/configuration');
  return readConfiguration(directory);
}

/** Returns the PySpark version that the files of `directory` pin. Loads its parsers on first use. */
export async function findSparkPin(
  directory: IProjectDirectory
): Promise<ISparkVersion | undefined> {
  const fileNames = directory.fileNames.filter(isPinFile);
  if (fileNames.length === 0) {
    return undefined;
  }
  const { readSparkPin } = await import('./workspace/project-pins');
  return readSparkPin({ ...directory, fileNames });
}

/** Returns the line length that the files of `directory` configure. Loads its parser on first use. */
export async function findLineLength(directory: IProjectDirectory): Promise<number | undefined> {
  if (!directory.fileNames.some(isStyleFile)) {
    return undefined;
  }
  const { readLineLength } = await import('./workspace/line-length');
  return readLineLength(directory);
}

/**
 * Loads the parser and the analysis. Nothing heavy is fetched or evaluated before this call.
 * `formatter` is called only when the edits of a finding are read.
 */
export async function loadWorkspace(
  files: IParserFiles,
  formatter?: Formatter
): Promise<IWorkspace> {
  const { createWorkspace } = await import('./workspace/workspace');
  return createWorkspace(files, formatter);
}
