import '@microsoft/jest-sarif';
import {
  checkPaths,
  createNotebook,
  FIXED,
  FIXED_SCRIPT,
  IMPORTS,
  LOOP,
  readFile,
  runCli,
  runShell,
  SCRIPT,
  UNFIXABLE_LOOP,
  writeFiles
} from './harness';

const COMMENT = '  # withcolumns: ignore[with-column-loop]';

const runWithInput = (line: string, input: string) => runShell(`withcolumns ${line}`, { input });

describe('--add-ignore', () => {
  test('suppresses the current findings, and not a later one', () => {
    writeFiles({ 'a.py': SCRIPT, 'b.ipynb': createNotebook([IMPORTS, UNFIXABLE_LOOP]) });
    expect(runCli('check --add-ignore .')).toMatchObject({
      status: 0,
      stdout: 'Suppressed 2 findings in 2 files.\n'
    });
    expect(readFile('a.py')).toBe(`${IMPORTS}${LOOP}${COMMENT}\n`);
    expect(readFile('b.ipynb')).toBe(createNotebook([IMPORTS, UNFIXABLE_LOOP + COMMENT]));
    expect(runCli('check --add-ignore .').stdout).toBe('Suppressed 0 findings in 0 files.\n');
    writeFiles({ 'a.py': `${readFile('a.py')}${LOOP}\n` });
    expect(checkPaths()).toMatchObject([{ path: 'a.py', line: 5 }]);
  });

  test('leaves the findings of unselected rules', () => {
    writeFiles({ 'a.py': SCRIPT });
    runCli('check --add-ignore --select drop-loop .');
    expect(readFile('a.py')).toBe(SCRIPT);
  });
});

test('fix lists each rewrite at its original line, with its caveat', () => {
  const rename = 'for c in df.columns:\n    df = df.withColumnRenamed(c, c.lower())';
  writeFiles({
    'a.py': `${SCRIPT}print(df)\n${rename}\n`,
    'b.ipynb': createNotebook([IMPORTS, LOOP])
  });
  const { caveat, kind } = checkPaths()[1].rewrite!;
  expect(caveat).toBeTruthy();
  const caveatLines = `a.py:6: ${kind} rewrite [rename-loop]\n  Caveat: ${caveat}\n`;
  expect(runCli('fix --diff .').stderr).toContain(caveatLines);
  expect(runCli('fix .').stdout).toContain(
    `a.py:3: proven rewrite [with-column-loop]\n${caveatLines}b.ipynb:cell 2:2: proven rewrite [with-column-loop]\n`
  );
});

describe('standard input', () => {
  test('is checked under the given name, with the configuration of that path', () => {
    writeFiles({ 'pyproject.toml': '[tool.withcolumns.per-file-ignores]\n"old/*" = ["ALL"]' });
    const { status, stdout } = runWithInput('check --stdin-filename jobs/a.py -', SCRIPT);
    expect(status).toBe(1);
    expect(stdout).toMatch(/^jobs\/a\.py:3:10: warning/);
    expect(runWithInput('check --stdin-filename old/a.py -', SCRIPT).status).toBe(0);
    expect(runWithInput('check -', SCRIPT).stdout).toMatch(/^-:3:10: warning/);
  });

  test('is fixed to standard output, and the named file is not written', () => {
    writeFiles({ 'a.py': 'x = 1\n' });
    expect(runWithInput('fix --stdin-filename a.py -', SCRIPT)).toMatchObject({
      status: 0,
      stdout: FIXED_SCRIPT,
      stderr: expect.stringContaining('Made 1 rewrite')
    });
    expect(readFile('a.py')).toBe('x = 1\n');
    expect(runWithInput('fix -', '\ufeffx = 1\r\n').stdout).toBe('\ufeffx = 1\r\n');
    expect(
      runWithInput('fix --stdin-filename a.ipynb -', createNotebook([IMPORTS, LOOP])).stdout
    ).toBe(createNotebook([IMPORTS, FIXED]));
  });

  test('is echoed after an error, so that an editor keeps its text', () => {
    expect(runWithInput('fix --stdin-filename a.ipynb -', '{')).toMatchObject({
      status: 2,
      stdout: '{'
    });
  });

  test('cannot be combined with paths', () => {
    expect(runWithInput('check - .', '').stderr).toContain('cannot be combined with paths');
  });
});

test('SARIF is valid, with paths from the repository root and errors as notifications', () => {
  writeFiles({
    'jobs/a b.py': SCRIPT,
    'jobs/b.ipynb': createNotebook([IMPORTS, LOOP]),
    'jobs/c.ipynb': '{'
  });
  const log = JSON.parse(
    runShell('git init -q; cd jobs; withcolumns check --format sarif .').stdout
  );
  expect(log).toBeValidSarifLog();
  const [{ results, invocations }] = log.runs;
  expect(results[0].locations[0].physicalLocation).toEqual({
    artifactLocation: { uri: 'jobs/a%20b.py' },
    region: { startLine: 3, startColumn: 10, endLine: 3, endColumn: 37 }
  });
  expect(results[1].message.text).toMatch(/^Cell 2, line 2: /);
  expect(invocations[0].toolExecutionNotifications[0].message.text).toMatch(/^jobs\/c\.ipynb: /);
  writeFiles({ 'clean.py': '' });
  expect(JSON.parse(runCli('check --format sarif clean.py').stdout)).toBeValidSarifLog();
});

test.each(['.', '"$PWD/a.py"'])('annotations of %s use paths from the repository root', path => {
  writeFiles({ 'jobs/a.py': SCRIPT });
  expect(
    runShell(`git init -q; cd jobs; withcolumns check --format github ${path}`).stdout
  ).toMatch(/^::warning file=jobs\/a\.py,.*::jobs\/a\.py:3:10: with-column-loop /);
});

describe("Synapse's JSON", () => {
  const createResource = (code: string): string =>
    JSON.stringify(
      {
        name: 'daily',
        properties: {
          nbformat: 4,
          nbformat_minor: 2,
          metadata: { language_info: { name: 'python' } },
          cells: [IMPORTS, `%%spark\n${LOOP}`, code].map(text => ({
            cell_type: 'code',
            source: text.replaceAll('\n', '\r\n').split(/(?<=\n)/)
          }))
        }
      },
      null,
      '\t'
    );

  test('is checked and fixed in place', () => {
    writeFiles({ 'notebook/daily.json': createResource(LOOP) });
    expect(checkPaths()).toMatchObject([{ path: 'notebook/daily.json', cell: 3, line: 2 }]);
    expect(runCli('fix notebook/daily.json').status).toBe(0);
    expect(readFile('notebook/daily.json')).toBe(createResource(FIXED));
  });

  test('is told from other JSON files', () => {
    writeFiles({
      'pipeline/a.json': '{"name": "a", "properties": {"activities": []}}',
      'b.json': '{'
    });
    expect(runCli('check .')).toMatchObject({ status: 0, stdout: 'No findings in 0 files.\n' });
    expect(runCli('check b.json').status).toBe(2);
    expect(runCli('check --force-exclude b.json').status).toBe(0);
  });
});

test.each(['a.ipynb', 'a.py'])('a Git LFS pointer in %s is reported as one', name => {
  writeFiles({
    [name]: 'version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n'
  });
  const { status, stderr } = runCli('check .');
  expect(status).toBe(2);
  expect(stderr).toContain(`${name}: is a Git LFS pointer`);
});
