/** Runs the bundled command line, as users do, in a new directory for each test. */
import { execFileSync, spawnSync, type SpawnSyncOptions } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { IFileFinding } from '../types';

export const IMPORTS = 'from pyspark.sql import functions as F\n';
export const LOOP = 'for c in ["a", "b"]:\n    df = df.withColumn(c, F.trim(c))';
export const FIXED = 'df = df.withColumns({c: F.trim(c) for c in ["a", "b"]})';
export const UNFIXABLE_LOOP = 'for c in ["a", "b"]:\n    df = df.withColumn(c, F.explode(c))';
export const SCRIPT = `${IMPORTS}${LOOP}\n`;
export const FIXED_SCRIPT = `${IMPORTS}${FIXED}\n`;

const root = fs.mkdtempSync(join(tmpdir(), 'withcolumns-'));
export const bundle = join(root, 'dist', 'withcolumns.cjs');
let directory: string;

beforeAll(() => {
  // One test runs as another user.
  fs.chmodSync(root, 0o755);
  execFileSync(process.execPath, ['scripts/build-cli.mjs', dirname(bundle)]);
});

beforeEach(() => {
  directory = fs.mkdtempSync(join(root, 'test-'));
  fs.chmodSync(directory, 0o777);
});

afterAll(() => fs.rmSync(root, { recursive: true }));

export const resolvePath = (name: string) => join(directory, name);

export const readFile = (name: string) => fs.readFileSync(resolvePath(name), 'utf8');

export function writeFiles(files: Record<string, string | Buffer>): void {
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(resolvePath(name)), { recursive: true });
    fs.writeFileSync(resolvePath(name), content);
  }
}

/** Runs the shell command `line`, in which `withcolumns` invokes the bundle. */
export function runShell(line: string, options?: SpawnSyncOptions) {
  const { status, stdout, stderr } = spawnSync(
    'sh',
    ['-c', `withcolumns() { "$0" "${bundle}" "$@"; }; ${line}`, process.execPath],
    { cwd: directory, env: { PATH: process.env.PATH, CI: 'true' }, ...options, encoding: 'utf8' }
  );
  return { status, stdout, stderr };
}

export const runCli = (line: string) => runShell(`withcolumns ${line}`);

export function checkPaths(paths = '.'): (IFileFinding & { path: string })[] {
  const { stdout, stderr } = runCli(`check --format json ${paths}`);
  expect(stderr).not.toContain('error');
  return JSON.parse(stdout).findings;
}

/** Serializes a notebook as Jupyter does. Each of `cells` is a source or an object of fields. */
export function createNotebook(cells: (string | object)[], metadata: object = {}): string {
  const fullCells = cells.map(cell => ({
    cell_type: 'code',
    execution_count: null,
    metadata: {},
    outputs: [],
    ...(typeof cell === 'string' ? { source: cell.split(/(?<=\n)/) } : cell)
  }));
  return (
    JSON.stringify({ cells: fullCells, metadata, nbformat: 4, nbformat_minor: 4 }, null, 1) + '\n'
  );
}
