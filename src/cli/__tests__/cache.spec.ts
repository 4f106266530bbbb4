import * as fs from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { crc32 } from 'node:zlib';
import {
  bundle,
  IMPORTS,
  readFile,
  resolvePath,
  runCli,
  runShell,
  SCRIPT,
  writeFiles
} from './harness';

const STORE = '.withcolumns_cache/results';
const MARKER = 'FROM THE CACHE';
const JOB = `${IMPORTS}from steps import build\nfor c in ["a", "b"]:\n    df = df.withColumn(c, build(c))\n`;
const STEPS = `${IMPORTS}def build(c):\n    return F.trim(c)\n`;

const check = (flags = '') => runCli(`check ${flags} .`).stdout;

/** Fills the cache, and marks each stored message so that a test can tell a hit from a miss. */
async function fillCache(files: Record<string, string>): Promise<string> {
  writeFiles(files);
  // A file that changed within a tick of the file clock is not cached.
  await setTimeout(100);
  const output = check();
  const [header, json] = readFile(STORE).split('\n');
  const body = json.replaceAll('"message":"', `"message":"${MARKER}`);
  writeFiles({ [STORE]: `${header.replace(/\d+$/, String(crc32(body)))}\n${body}` });
  expect(check()).toContain(MARKER);
  return output;
}

test('an unchanged file is served from the cache, also beside a new file', async () => {
  const output = await fillCache({ 'job.py': JOB, 'steps.py': STEPS });
  writeFiles({ 'other.py': '' });
  await setTimeout(100);
  check();
  expect(check()).toContain(MARKER);
  expect(check().replace(MARKER, '')).toBe(output);
  expect(runShell('git init -q; git status --short').stdout).not.toContain('cache');
});

test.each<[string, () => unknown]>([
  ['an imported module', () => writeFiles({ 'steps.py': STEPS.replace('trim', 'explode') })],
  ['a deleted module', () => fs.rmSync(resolvePath('steps.py'))],
  ['a new package that hides the module', () => writeFiles({ 'steps/__init__.py': '' })],
  [
    'the configuration',
    () => writeFiles({ 'pyproject.toml': 'tool.withcolumns.spark-version="3.2"' })
  ],
  ['a pin', () => writeFiles({ 'requirements.txt': 'pyspark==3.2.0' })],
  ['the program', () => fs.utimesSync(bundle.replace(/withcolumns\.cjs$/, 'main.cjs'), 1, 1)],
  [
    'the file, with the same size and modification time',
    () => {
      runShell('touch -r job.py reference');
      writeFiles({ 'job.py': JOB.replace('"b"', '"c"') });
      runShell('touch -r reference job.py');
    }
  ]
])('notices a change of %s', async (_, change) => {
  await fillCache({ 'job.py': JOB, 'steps.py': STEPS });
  change();
  const output = check();
  expect(output).not.toContain(MARKER);
  expect(output).toBe(check('--no-cache'));
});

test('notices a flag', async () => {
  await fillCache({ 'a.py': SCRIPT });
  expect(check('--spark-version 3.2')).not.toContain(MARKER);
});

test.each<[string, (text: string) => string]>([
  ['empty', () => ''],
  ['truncated', text => text.slice(0, -20)],
  ['altered', text => text.replace('"line":3', '"line":4')]
])('a cache that is %s is rebuilt', async (_, corrupt) => {
  const output = await fillCache({ 'a.py': SCRIPT });
  const corrupted = corrupt(readFile(STORE));
  writeFiles({ [STORE]: corrupted });
  expect(runCli('check .')).toEqual({ status: 1, stdout: output, stderr: '' });
  expect(readFile(STORE)).not.toBe(corrupted);
});

test('--no-cache neither reads nor writes', async () => {
  await fillCache({ 'a.py': SCRIPT });
  const stored = readFile(STORE);
  expect(check('--no-cache')).not.toContain(MARKER);
  expect(readFile(STORE)).toBe(stored);
});

test('WITHCOLUMNS_CACHE_DIR moves the cache, and an unusable one is skipped', async () => {
  writeFiles({ 'a.py': SCRIPT });
  await setTimeout(100);
  const run = (directory: string) =>
    runShell(`export WITHCOLUMNS_CACHE_DIR=${directory}; withcolumns check .`);
  expect(run('a.py/cache')).toMatchObject({ status: 1, stderr: '' });
  run('elsewhere');
  expect(fs.readdirSync(resolvePath('.'))).toEqual(['a.py', 'elsewhere']);
});
