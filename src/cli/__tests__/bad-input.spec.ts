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

const NOTEBOOK = createNotebook([IMPORTS, LOOP]);
const createConflict = (text: string) => `<<<<<<< HEAD\n${text}\n=======\n${text}\n>>>>>>> topic\n`;
const encodeLatin1 = (text: string) => Buffer.from(text, 'latin1');

const BAD_FILES: [string, string | Buffer, string][] = [
  ['truncated.ipynb', NOTEBOOK.slice(0, -30), 'is not valid JSON'],
  ['empty.ipynb', '', 'is not valid JSON'],
  ['conflict.ipynb', createConflict(NOTEBOOK), 'has an unresolved merge conflict'],
  [
    'conflict-in-cell.ipynb',
    createNotebook([createConflict(LOOP)]),
    'has an unresolved merge conflict'
  ],
  ['conflict.py', createConflict(SCRIPT), 'has an unresolved merge conflict'],
  ['old.ipynb', '{"nbformat": 3, "worksheets": [{"cells": []}]}', 'is in nbformat 3'],
  ['null.ipynb', 'null', 'is not a notebook'],
  ['number.ipynb', createNotebook([LOOP, { source: [1] }]), 'the source of cell 2 is not text'],
  ['latin.py', encodeLatin1(`# café\n${SCRIPT}`), 'is not UTF-8'],
  ['latin.ipynb', encodeLatin1(createNotebook(['# café', IMPORTS, LOOP])), 'is not UTF-8'],
  ['wide.py', Buffer.from(`\ufeff${SCRIPT}`, 'utf16le'), 'is not UTF-8'],
  ['nested.py', `${SCRIPT}x = ${'('.repeat(500)}1${')'.repeat(500)}`, 'nests more than'],
  ['notes.txt', SCRIPT, 'is not a .py file']
];

test.each(BAD_FILES)('%s causes a one-line error and is not modified', (name, content, cause) => {
  writeFiles({ [name]: content, 'good.py': SCRIPT });
  const { status, stderr } = runCli(`fix ${name} good.py`);
  expect(status).toBe(2);
  expect(stderr.split('\n')).toEqual([expect.stringContaining(`error: ${name}: `), '']);
  expect(stderr).toContain(cause);
  expect(fs.readFileSync(resolvePath(name))).toEqual(Buffer.from(content));
  expect(readFile('good.py')).toBe(FIXED_SCRIPT);
});

test('a missing file is reported, and the JSON report for the other files is valid', () => {
  writeFiles({ 'good.py': SCRIPT });
  const { status, stdout, stderr } = runCli('check --format json gone.py good.py');
  expect(status).toBe(2);
  expect(stderr).toBe('error: gone.py: cannot be read: no such file or directory\n');
  expect(JSON.parse(stdout).findings).toHaveLength(1);
});

test('a read-only file in a writable directory is not replaced', () => {
  writeFiles({ 'a.py': SCRIPT });
  fs.chmodSync(resolvePath('a.py'), 0o444);
  // Root may write any file.
  const user = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : {};
  expect(cli.runShell('withcolumns fix a.py', user)).toMatchObject({
    status: 2,
    stderr: 'error: a.py: cannot be written: permission denied\n'
  });
  expect(readFile('a.py')).toBe(SCRIPT);
});

test('a failed write preserves the original file', () => {
  const text = SCRIPT + '# padding\n'.repeat(1000);
  writeFiles({ 'a.py': text });
  expect(cli.runShell('ulimit -f 2; withcolumns fix a.py')).toMatchObject({
    status: 2,
    stderr: 'error: a.py: cannot be written: file too large\n'
  });
  expect(readFile('a.py')).toBe(text);
  expect(fs.readdirSync(resolvePath('.'))).toEqual(['a.py']);
});

test('invalid UTF-8 is not an error if the file is not rewritten', () => {
  writeFiles({ 'a.py': encodeLatin1(`# café\n${IMPORTS}${cli.UNFIXABLE_LOOP}`) });
  expect(cli.checkPaths()).toHaveLength(1);
  expect(runCli('fix .')).toMatchObject({ status: 1, stderr: '' });
});

test('a syntax error in one cell or function does not affect the others', () => {
  const createScript = (code: string) =>
    `${IMPORTS}def broken():\n    return 1 +* 2\n\ndef fine(df):\n${code.replace(/^/gm, '    ')}\n    return df\n`;
  const serializeCells = (code: string) => createNotebook([IMPORTS, 'print(("half', code]);
  writeFiles({ 'a.py': createScript(LOOP), 'a.ipynb': serializeCells(LOOP) });
  expect(runCli('fix .').stderr).toBe('');
  expect(readFile('a.py')).toBe(createScript(FIXED));
  expect(readFile('a.ipynb')).toBe(serializeCells(FIXED));
});

test('no rewrite spans a syntax error', () => {
  const text = `${SCRIPT}    x = 1 +* 2\n`;
  writeFiles({ 'a.py': text });
  expect(runCli('fix .').stderr).toBe('');
  expect(readFile('a.py')).toBe(text);
});

test.each([
  ['', 'Usage:'],
  ['check', "missing required argument 'paths'"],
  ['chek .', 'Did you mean check?'],
  ['check --format xml .', 'text, json, github'],
  ['fix --spark-version latest .', 'such as 3.5']
])('the invalid arguments "%s" exit with 2', (line, hint) => {
  expect(runCli(line)).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(hint) });
});
