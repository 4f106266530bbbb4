import { IMPORTS, readFile, runCli, writeFiles } from './harness';

const SOURCE = `${IMPORTS}
for column_name in ["first_name", "last_name"]:
    df = df.withColumn(column_name, F.trim(column_name))
`;
const ONE_LINE = 'df = df.withColumns({column_name: F.trim(column_name) for column_name in';

test.each([
  ['no configuration', {}, false],
  ['Black', { 'pyproject.toml': '[tool.black]\nline-length = 120' }, true],
  ['Ruff', { 'pyproject.toml': '[tool.ruff]\nline-length = 120' }, true],
  [
    'ruff.toml before pyproject.toml',
    { 'ruff.toml': 'line-length = 120', 'pyproject.toml': '[tool.ruff]\nline-length = 80' },
    true
  ],
  [
    '[tool.withcolumns] first',
    { 'ruff.toml': 'line-length = 120', 'pyproject.toml': '[tool.withcolumns]\nline-length = 80' },
    false
  ]
])('fix takes the line length from %s', (_, files, isOneLine) => {
  writeFiles({ ...files, 'jobs/job.py': SOURCE });
  expect(runCli('fix jobs/job.py').status).toBe(0);
  expect(readFile('jobs/job.py').includes(ONE_LINE)).toBe(isOneLine);
});

test('an invalid line length is an error that names its file', () => {
  writeFiles({ 'ruff.toml': 'line-length = "wide"', 'job.py': SOURCE });
  const { status, stderr } = runCli('fix job.py');
  expect(status).toBe(2);
  expect(stderr).toContain('line-length in ruff.toml must be a positive integer, not "wide"');
  expect(readFile('job.py')).toBe(SOURCE);
});
