/** Which batched calls the target Spark has, and how they behave. */
import type { IOptions, ISparkVersion } from '../types';
import { findLowestSparkVersion } from './requirements';

export interface ISparkTarget {
  readonly version?: string;
  readonly hasWithColumns: boolean;
  /** `withColumnsRenamed`, and `drop` of several Columns. */
  readonly hasBatchedRenames: boolean;
  /** Whether `withColumnsRenamed` follows its dict's order and allows duplicate names. */
  readonly renamesInOrder: boolean;
}

const GLUE_VERSION = /^[ \t]*(?:# (?:MAGIC )?)?%glue_version[ \t]+["']?(\d+)/m;
const CONFIGURED_GLUE_VERSION =
  /%%configure\b[^]*?["'](?:--)?glue[_-]?version["']\s*:\s*["']?(\d+)/i;
/** Indexed by Glue's major version. A later Glue has at least the last entry. */
const SPARK_OF_GLUE = ['2.2', '2.4', '2.4', '3.1', '3.3', '3.5'];
const INSTALL_COMMAND =
  /^[ \t]*(?:# (?:MAGIC )?[%!]|[%!]|(?=pip))(?:\S+ -m |uv )?(?:pip3?|conda|mamba)[ \t]+(?:-\S+[ \t]+)*install\b((?:\\\r?\n|.)*)/gm;

/** Returns the version that `cells`, the host or the project declare, in that order of precedence. */
export function findDeclaredSparkVersion(
  cells: readonly string[],
  { dialect, hostSparkVersion, pinnedSparkVersion }: IOptions
): ISparkVersion | undefined {
  // In a notebook, a magic in a comment is not executed.
  const texts = dialect === 'script' ? cells : cells.map(cell => cell.replace(/^[ \t]*#.*/gm, ''));
  return (
    findGlueVersion(texts) ?? hostSparkVersion ?? findInstalledVersion(texts) ?? pinnedSparkVersion
  );
}

function findGlueVersion(cells: readonly string[]): ISparkVersion | undefined {
  const declarations = cells.flatMap(cell =>
    [
      { major: GLUE_VERSION.exec(cell)?.[1], source: '%glue_version' },
      { major: CONFIGURED_GLUE_VERSION.exec(cell)?.[1], source: '%%configure' }
    ].filter(({ major }) => major !== undefined)
  );
  const [lowest] = declarations.toSorted((left, right) => Number(left.major) - Number(right.major));
  return (
    lowest && {
      version: SPARK_OF_GLUE[Number(lowest.major)] ?? SPARK_OF_GLUE.at(-1),
      source: lowest.source
    }
  );
}

function findInstalledVersion(cells: readonly string[]): ISparkVersion | undefined {
  const requirements = cells
    .filter(cell => cell.includes('install'))
    .flatMap(cell => [...cell.matchAll(INSTALL_COMMAND)])
    .flatMap(([, args]) => [...args.replace(/\s#.*/, '').matchAll(/"([^"]*)"|'([^']*)'|\S+/g)])
    .map(([word, doubleQuoted, singleQuoted]) => doubleQuoted ?? singleQuoted ?? word);
  const version = findLowestSparkVersion(requirements);
  return version ? { version, source: 'an install command in the code' } : undefined;
}

/** With no version given or declared, the target is 3.5 and everything later. */
export function getSparkTarget(cells: readonly string[], options: IOptions): ISparkTarget {
  const version = options.sparkVersion ?? findDeclaredSparkVersion(cells, options)?.version;
  const [major, minor = 0] = (version ?? '3.5').split('.').map(part => parseInt(part));
  const isAtLeast = (expected: number): boolean => major * 100 + minor >= expected;
  return {
    version,
    hasWithColumns: isAtLeast(303),
    hasBatchedRenames: isAtLeast(304),
    renamesInOrder: isAtLeast(400)
  };
}
