import { checkPaths, IMPORTS, readFile, runCli, runShell, SCRIPT, writeFiles } from './harness';

const TWO_RULES = `${SCRIPT}for c in ["a", "b"]:\n    df = df.withColumnRenamed(c, c + "_old")\n`;
const UNKNOWN_READS = `${IMPORTS}for c in names:\n    df = df.withColumn(c, build(c))\n`;

const configure = (table: string, directory = '.') =>
  writeFiles({ [`${directory}/pyproject.toml`]: `[tool.withcolumns]\n${table}\n` });
const listRules = (line?: string) => checkPaths(line).map(({ rule }) => rule);
const listPaths = (line?: string) => checkPaths(line).map(({ path }) => path);

test.each([
  ['select = ["rename-loop"]', '', ['rename-loop']],
  ['ignore = ["rename-loop", "deep-plan"]', '', ['with-column-loop']],
  ['select = ["ALL"]\nignore = ["with-column-loop"]', '', ['rename-loop']],
  ['ignore = ["rename-loop"]', '--select rename-loop', ['rename-loop']],
  ['ignore = ["rename-loop"]', '--ignore with-column-loop', []],
  [
    'select = []',
    '--select drop-loop,rename-loop --select with-column-loop',
    ['with-column-loop', 'rename-loop']
  ]
])('%j with the flags %j selects %j', (table, flags, expected) => {
  configure(table);
  writeFiles({ 'a.py': TWO_RULES });
  expect(listRules(`${flags} .`)).toEqual(expected);
});

test('fix leaves the code of a disabled rule', () => {
  configure('ignore = ["with-column-loop"]');
  writeFiles({ 'a.py': SCRIPT });
  expect(runCli('fix .').status).toBe(0);
  expect(readFile('a.py')).toBe(SCRIPT);
});

test('the nearest file that has the table applies, also from a subdirectory', () => {
  configure('ignore = ["rename-loop"]');
  configure('ignore = ["with-column-loop"]', 'own');
  writeFiles({
    'own/a.py': TWO_RULES,
    'other/a.py': TWO_RULES,
    'other/pyproject.toml': '[project]'
  });
  expect(listRules()).toEqual(['with-column-loop', 'rename-loop']);
  expect(runShell('cd other && withcolumns check a.py').stdout).toContain('Found 1 warning');
});

test('exclude applies to searches, and with --force-exclude to explicit paths', () => {
  configure('exclude = ["legacy", "./jobs/*_old.py"]');
  const names = ['a_old.py', 'jobs/a.py', 'jobs/a_old.py', 'jobs/legacy/a.py'];
  names.forEach(name => writeFiles({ [name]: SCRIPT }));
  expect(listPaths()).toEqual(['a_old.py', 'jobs/a.py']);
  expect(listPaths('jobs')).toEqual(['jobs/a.py']);
  expect(listPaths(names.join(' '))).toEqual(names);
  expect(listPaths(`--force-exclude ${names.join(' ')}`)).toEqual(['a_old.py', 'jobs/a.py']);
  expect(listPaths('--exclude "*_old.py" .')).toEqual(['jobs/a.py', 'jobs/legacy/a.py']);
});

test('per-file-ignores match from the directory of the configuration', () => {
  configure('per-file-ignores = { "tests/**" = ["rename-loop"], "!tests" = ["ALL"] }', 'team');
  writeFiles({ 'team/tests/unit/a.py': TWO_RULES, 'team/a.py': TWO_RULES });
  expect(checkPaths()).toMatchObject([{ path: 'team/tests/unit/a.py', rule: 'with-column-loop' }]);
});

test('spark-version applies unless the flag is given', () => {
  configure('spark-version = "3.2"');
  writeFiles({ 'a.py': SCRIPT });
  expect(runCli('fix --diff .').stderr).toContain('Assumed Spark 3.2 (from pyproject.toml).');
  expect(runCli('fix --diff --spark-version 4.0 .').stderr).toContain('Assumed Spark 4.0');
});

test('unsafe-fixes applies unless the flag turns it off', () => {
  configure('unsafe-fixes = true');
  writeFiles({ 'a.py': UNKNOWN_READS });
  expect(checkPaths()[0].rewrite?.kind).toBe('plain');
  expect(checkPaths('--no-unsafe-fixes .')[0].rewrite).toBeNull();
});

test('the path of the helper is relative to the configuration', () => {
  configure('helper = "column_batch.py"');
  writeFiles({ 'jobs/a.py': UNKNOWN_READS, 'jobs/__init__.py': '' });
  expect(runShell('cd jobs && withcolumns fix .').status).toBe(0);
  expect(readFile('column_batch.py')).toContain('class ColumnBatch');
});

test.each([
  [
    'spark_version = "3.5"',
    'unknown key `spark_version` in [tool.withcolumns] of b/pyproject.toml; did you mean `spark-version`?'
  ],
  ['constructor = 1', 'unknown key `constructor`'],
  [
    'spark-version = 3.5',
    'spark-version in b/pyproject.toml must be a string such as "3.5", not 3.5'
  ],
  ['select = "drop-loop"', 'must be a list of rule ids'],
  ['ignore = ["drop-loops"]', 'names the unknown rule `drop-loops`'],
  ['per-file-ignores = { "*.py" = ["x"] }', 'for "*.py" names the unknown rule `x`'],
  ['unsafe-fixes = "yes"', 'must be true or false'],
  ['helper = true', 'must be "inline" or the path'],
  ['exclude = [', 'cannot read b/pyproject.toml, line'],
  ['[tool.withColumns]', 'must be spelled [tool.withcolumns]']
])('%j is an error before any file is changed', (table, message) => {
  configure(table, 'b');
  writeFiles({ 'a.py': SCRIPT, 'b/a.py': '' });
  const { status, stdout, stderr } = runCli('fix .');
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toMatch(/^error: .*\n$/);
  expect(stderr).toContain(message);
  expect(readFile('a.py')).toBe(SCRIPT);
});

test('an unknown rule in a flag is an error', () => {
  const { status, stderr } = runCli('check --select drop-loops .');
  expect(status).toBe(2);
  expect(stderr).toContain('Unknown rule `drop-loops`');
});
