import * as fs from 'node:fs';
import * as cli from './harness';

const {
  FIXED,
  FIXED_SCRIPT,
  IMPORTS,
  LOOP,
  SCRIPT,
  createNotebook,
  resolvePath,
  readFile,
  runCli,
  writeFiles
} = cli;

test('a notebook is byte-identical outside the rewritten lines', () => {
  const serializeNotebook = (code: string) =>
    String.raw`{ "nbformat_minor": 2, "nbformat": 4,
	"metadata": {"z": 1.0, "big": 12345678901234567890, "e": 1E-7, "source": ["x"], "2": 0, "1": "\/"},
	"cells": [
		{"cell_type": "markdown", "source": ${JSON.stringify(LOOP)}},
		{"outputs": [{"source": "\"]}\\", "text": ["caf\u00E9 é \ud83d\ude00"]}], "cell_type": "code",
			"metadata": {"cells": [{"source": ""}]},
			"source": "# \u003cé\u00e9>\n${JSON.stringify(IMPORTS + code).slice(1, -1)}\nprint('\u0021')"}
	]}`;
  writeFiles({ 'a.ipynb': serializeNotebook(LOOP) });
  expect(runCli('fix .').status).toBe(0);
  expect(readFile('a.ipynb')).toBe(serializeNotebook(FIXED));
});

test('preserves CRLF, CR, a BOM, tabs and a missing final newline', () => {
  const toWindowsText = (text: string) => '\ufeff' + text.replaceAll('\n', '\r\n');
  const indentWithTabs = (code: string) =>
    `${IMPORTS}def f(df):\n${code.replace('    ', '\t').replace(/^/gm, '\t')}\n\treturn df`;
  const createFiles = (code: string) => ({
    'windows.py': toWindowsText(`${IMPORTS}${code}\n`),
    'mac.py': `${IMPORTS}# Trim\n${code}\n`.replaceAll('\n', '\r'),
    'tabs.py': indentWithTabs(code),
    'windows.ipynb': toWindowsText(
      createNotebook([IMPORTS, `${code}\r\ndf`.replace(':\n', ':\r\n')])
    )
  });
  writeFiles(createFiles(LOOP));
  runCli('fix .');
  for (const [name, text] of Object.entries(createFiles(FIXED))) {
    expect(readFile(name)).toBe(text);
  }
});

test('a source gives the same result as a string, as lines and as arbitrary fragments', () => {
  const text = `${IMPORTS}# 😀\n${LOOP}\ndf.show()`;
  const forms = { string: text, lines: text.split(/(?<=\n)/), fragments: text.match(/.{1,7}|$/gs) };
  for (const [name, source] of Object.entries(forms)) {
    writeFiles({ [`${name}.ipynb`]: createNotebook([{ source }]) });
  }
  const [first, ...others] = cli.checkPaths().map(finding => ({ ...finding, path: '' }));
  expect(others).toEqual([first, first]);
  runCli('fix .');
  for (const [name, before] of Object.entries(forms)) {
    const { source } = JSON.parse(readFile(`${name}.ipynb`)).cells[0];
    expect(typeof source).toBe(typeof before);
    expect([source].flat().join('')).toBe(text.replace(LOOP, FIXED));
  }
});

test('follows a symlink, preserves the mode and leaves no temporary file', () => {
  writeFiles({ 'real/a.py': SCRIPT });
  fs.chmodSync(resolvePath('real/a.py'), 0o764);
  fs.symlinkSync('real/a.py', resolvePath('link.py'));
  runCli('fix link.py');
  expect(fs.readlinkSync(resolvePath('link.py'))).toBe('real/a.py');
  expect(readFile('real/a.py')).toBe(FIXED_SCRIPT);
  expect(fs.statSync(resolvePath('real/a.py')).mode & 0o777).toBe(0o764);
  expect(fs.readdirSync(resolvePath('real'))).toEqual(['a.py']);
});

test('a file with nothing to fix is not touched, and its warning sets the exit code', () => {
  writeFiles({ 'a.py': IMPORTS + cli.UNFIXABLE_LOOP });
  const { ino, ctimeMs } = fs.statSync(resolvePath('a.py'));
  const { status, stdout } = runCli('fix .');
  expect(status).toBe(1);
  expect(stdout).toContain('Made 0 rewrites in 0 files. Left 1 warning and 0 hints.');
  expect(fs.statSync(resolvePath('a.py'))).toMatchObject({ ino, ctimeMs });
});

test('remaining findings have their positions after the rewrite', () => {
  writeFiles({ 'a.py': SCRIPT + cli.UNFIXABLE_LOOP });
  expect(runCli('fix .').stdout).toMatch(/^a\.py:4:/);
});

test('--diff modifies nothing, and its patch is equivalent to fix', () => {
  writeFiles({ 'a.py': SCRIPT });
  expect(runCli('fix --diff a.py > change.patch')).toMatchObject({
    status: 1,
    stderr:
      'Assumed Spark 3.5 or later (the default; set another with --spark-version).\nWould make 1 rewrite in 1 file, and leave 0 findings.\n'
  });
  expect(readFile('a.py')).toBe(SCRIPT);
  expect(cli.runShell('git apply -p0 change.patch').status).toBe(0);
  expect(readFile('a.py')).toBe(FIXED_SCRIPT);
});

test('--diff shows a notebook cell by cell', () => {
  writeFiles({ 'a.ipynb': createNotebook([IMPORTS, LOOP]) });
  const removed = LOOP.replace(/^/gm, '-');
  expect(runCli('fix --diff .').stdout).toBe(
    `--- a.ipynb:cell 2\n+++ a.ipynb:cell 2\n@@ -1,2 +1,1 @@\n${removed}\n+${FIXED}\n`
  );
});
