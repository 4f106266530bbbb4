/** Compares the runs of a program with those of its rewrite. */
import type { IRun } from './spark';

export interface IDifference {
  /** The original's run in which the difference appears. */
  readonly originalRun: IRun;
  /** The rewrite's error, or null if it completed with another result. */
  readonly error: string | null;
  readonly description: string;
}

const DUPLICATE_COLUMN_ERROR = /\[COLUMN_ALREADY_EXISTS\] The column (.*) already exists/;

/** Returns the first difference. The guarantee excludes a run in which the original raises. */
export function findDifference(
  original: readonly IRun[],
  rewritten: readonly IRun[]
): IDifference | null {
  for (const [index, originalRun] of original.entries()) {
    const description = originalRun.error ? null : describeChange(originalRun, rewritten[index]);
    if (description) {
      const { error } = rewritten[index];
      return { originalRun, error, description: `run ${index + 1} ${description}` };
    }
  }
  return null;
}

/**
 * Whether the guarantee allows the rewrite's error: the original wrote the reported name in two
 * spellings that do not come from rows, or it renamed with duplicate names before Spark 4.
 */
export function isAllowedError(
  { error, originalRun }: IDifference,
  dataNamePrefixes: readonly string[]
): boolean {
  const reportedName = DUPLICATE_COLUMN_ERROR.exec(error ?? '')?.[1];
  if (reportedName === undefined) {
    return false;
  }
  const normalizeName = (name: string) => name.replaceAll('`', '').toLowerCase();
  const name = normalizeName(reportedName);
  const isCaseVariant = originalRun.caseVariants.map(normalizeName).includes(name);
  const isFromData = dataNamePrefixes.some(prefix => name.startsWith(prefix));
  return (isCaseVariant && !isFromData) || originalRun.renamesDuplicates;
}

function describeChange(before: IRun, after: IRun): string | null {
  if (after.error) {
    return `raises ${after.error}`;
  }
  const comparisons = [
    ...Object.entries(before.frames).flatMap(([name, { schema, rows }]) => [
      { subject: `the schema of ${name}`, expected: schema, actual: after.frames[name]?.schema },
      { subject: `the rows of ${name}`, expected: rows, actual: after.frames[name]?.rows }
    ]),
    { subject: 'the printed text', expected: [before.printed], actual: [after.printed] }
  ];
  for (const { subject, expected, actual = [] } of comparisons) {
    const indexes = Array(Math.max(expected.length, actual.length)).keys();
    const index = indexes.find(each => expected[each] !== actual[each]);
    if (index !== undefined) {
      return `changes ${subject} at index ${index}\nfrom ${expected[index]}\nto   ${actual[index]}`;
    }
  }
  return null;
}
