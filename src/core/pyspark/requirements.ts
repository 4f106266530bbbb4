/** Reads the PySpark version from requirement strings, such as `pyspark[sql]>=3.4,<4`. */
import { compare, satisfies, valid, validRange } from '@renovatebot/pep440';

const REQUIREMENT =
  /^\s*pyspark(?:[-_](?:client|connect))?\s*(?:\[[^\]]*\])?\s*\(?\s*([<>=!~^][^;#)\\]*)/i;
/** `^` and `~` are Poetry's operators, and `=` is conda's. */
const LOWER_BOUND = /^(?:={1,3}|>=?|~=?|\^)\s*v?(\d+(?:\.\d+)*)/;
/** The last release of each minor version before the default target, newest first. */
const OLDER_RELEASES = ['3.4.4', '3.3.4', '3.2.4', '3.1.3', '3.0.3', '2.4.8'];

/** Returns the lowest PySpark version that any of `requirements` allows, if one constrains it. */
export function findLowestSparkVersion(requirements: readonly string[]): string | undefined {
  return requirements
    .flatMap(requirement => REQUIREMENT.exec(requirement)?.[1].split(/\s--/)[0].split('||') ?? [])
    .flatMap(specifier => getLowestVersion(specifier.trim()) ?? [])
    .toSorted(compare)[0];
}

function getLowestVersion(specifier: string): string | undefined {
  const lowerBound = specifier
    .split(',')
    .flatMap(clause => LOWER_BOUND.exec(clause.trim())?.[1] ?? [])
    .filter(version => valid(version))
    .toSorted(compare)
    .at(-1);
  if (lowerBound) {
    return lowerBound.includes('.') ? lowerBound : `${lowerBound}.0`;
  }
  // With only an upper bound, an installer selects the newest release below it.
  return validRange(specifier) && !['3.5.0', '3.5.1'].some(version => satisfies(version, specifier))
    ? OLDER_RELEASES.find(version => satisfies(version, specifier))
    : undefined;
}
