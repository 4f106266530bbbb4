/** Reads and validates `[tool.withcolumns]` in a `pyproject.toml`. */
import { closest, distance } from 'fastest-levenshtein';
import { parse } from 'smol-toml';
import { ALL_RULE_IDS, findUnknownRuleId } from '../rule-catalog';
import type { IConfiguration } from './file-options';
import { isHelperLocation } from './helper/header';
import { isSparkVersion } from './hosts';
import type { IProjectDirectory } from './project-pins';

const FILE_NAME = 'pyproject.toml';
const MAX_SUGGESTION_DISTANCE = 3;

/** Each returns what is wrong with a value, or undefined if it is valid. */
const VALIDATORS: Readonly<Record<string, (value: unknown) => string | undefined>> = {
  'spark-version': value =>
    expectValue(
      typeof value === 'string' && isSparkVersion(value),
      'a string such as "3.5"',
      value
    ),
  helper: value =>
    expectValue(
      typeof value === 'string' && isHelperLocation(value),
      '"inline" or the path of a Python module',
      value
    ),
  'unsafe-fixes': value => expectValue(typeof value === 'boolean', 'true or false', value),
  select: validateRuleIds,
  ignore: validateRuleIds,
  exclude: value => expectValue(isStringList(value), 'a list of patterns', value),
  'per-file-ignores': value =>
    isTable(value)
      ? Object.entries(value).flatMap(([pattern, ids]) => {
          const problem = validateRuleIds(ids);
          return problem ? [`for ${JSON.stringify(pattern)} ${problem}`] : [];
        })[0]
      : expectValue(false, 'a table from patterns to lists of rule ids', value),
  'line-length': value =>
    expectValue(Number.isInteger(value) && Number(value) > 0, 'a positive integer', value)
};

/** Returns undefined if the file has no such table. Throws if the table is invalid. */
export async function readConfiguration(
  directory: IProjectDirectory
): Promise<IConfiguration | undefined> {
  const path = directory.getPath(FILE_NAME);
  const text = (await directory.readFile(FILE_NAME)).replace(/^\ufeff/, '');
  const table = /withcolumns/i.test(text) ? findTable(text, path) : undefined;
  if (!table) {
    return undefined;
  }
  for (const [key, value] of Object.entries(table)) {
    if (!Object.hasOwn(VALIDATORS, key)) {
      throw new Error(
        `unknown key \`${key}\` in [tool.withcolumns] of ${path}; ${suggestKey(key)}`
      );
    }
    const problem = VALIDATORS[key](value);
    if (problem) {
      throw new Error(`${key} in ${path} ${problem}`);
    }
  }
  return { ...table, path };
}

function findTable(text: string, path: string): Record<string, unknown> | undefined {
  const { tool } = parseToml(text, path);
  const tools = isTable(tool) ? tool : {};
  const misspelled = Object.keys(tools).find(
    name => name !== 'withcolumns' && /^(?:jupyterlab[-_])?withcolumns$/i.test(name)
  );
  if (misspelled) {
    throw new Error(`[tool.${misspelled}] in ${path} must be spelled [tool.withcolumns]`);
  } else if (tools.withcolumns !== undefined && !isTable(tools.withcolumns)) {
    throw new Error(`tool.withcolumns in ${path} must be a table`);
  }
  return tools.withcolumns;
}

function parseToml(text: string, path: string): Record<string, unknown> {
  try {
    return parse(text);
  } catch (cause) {
    const { message, line } = cause as Error & { line: number };
    throw new Error(`cannot read ${path}, line ${line}: ${message.split('\n')[0]}`, { cause });
  }
}

function suggestKey(key: string): string {
  const keys = Object.keys(VALIDATORS);
  const nearest = closest(key, keys);
  return distance(key, nearest) <= MAX_SUGGESTION_DISTANCE
    ? `did you mean \`${nearest}\`?`
    : `the keys are ${keys.join(', ')}`;
}

function validateRuleIds(value: unknown): string | undefined {
  if (!isStringList(value)) {
    return expectValue(false, 'a list of rule ids', value);
  }
  const unknownId = findUnknownRuleId(value);
  return unknownId === undefined
    ? undefined
    : `names the unknown rule \`${unknownId}\`; the rules are ${ALL_RULE_IDS.join(', ')}`;
}

function expectValue(isValid: boolean, expected: string, value: unknown): string | undefined {
  return isValid ? undefined : `must be ${expected}, not ${JSON.stringify(value)}`;
}

function isStringList(value: unknown): value is string[] {
  return Array.isArray(value) && value.every(item => typeof item === 'string');
}

function isTable(value: unknown): value is Record<string, unknown> {
  return (
    typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date)
  );
}
