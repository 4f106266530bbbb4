import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { dirname } from 'node:path';
import {
  bundle,
  FIXED_SCRIPT,
  readFile,
  resolvePath,
  runShell,
  SCRIPT,
  writeFiles
} from './harness';

const python = execFileSync('python3', ['-c', 'import sys; print(sys.executable, end="")']);
const COMMAND = `"${python}" -m jupyterlab_withcolumns`;

beforeEach(() => {
  for (const name of ['__init__.py', '__main__.py']) {
    const path = `jupyterlab_withcolumns/${name}`;
    writeFiles({ [path]: fs.readFileSync(path) });
  }
  fs.symlinkSync(dirname(bundle), resolvePath('jupyterlab_withcolumns/cli'));
  writeFiles({ 'a b.py': SCRIPT });
});

test('the Python command forwards its arguments and the exit code', () => {
  expect(runShell(`${COMMAND} check "a b.py"`).status).toBe(1);
  expect(runShell(`${COMMAND} fix "a b.py"`).status).toBe(0);
  expect(readFile('a b.py')).toBe(FIXED_SCRIPT);
});

test('the Python command reports a missing Node', () => {
  const { status, stderr } = runShell(`PATH=/nonexistent ${COMMAND} check .`);
  expect(status).toBe(2);
  expect(stderr).toMatch(/^error: withcolumns needs Node.js 26 or later, and no `node` is on PATH/);
});

test('the launcher reports an outdated Node', () => {
  writeFiles({
    'old.cjs': 'Object.defineProperty(process.versions, "node", { value: "22.1.0" });'
  });
  const { status, stderr } = runShell('export NODE_OPTIONS="-r ./old.cjs"; withcolumns check .');
  expect(status).toBe(2);
  expect(stderr).toMatch(/^error: withcolumns needs Node.js 26 or later, but .* 22\.1\.0\.\n$/);
});

test('no document runs the command by name from a registry', () => {
  const pages = fs.globSync(['*.md', 'docs/**/*.md']);
  const pattern = /\b(?:npx|uvx|pipx run|npm exec|dlx) .*withcolumns/;
  expect(pages.filter(page => pattern.test(fs.readFileSync(page, 'utf8')))).toEqual([]);
});

test('an outdated Node hands over to a supported one on PATH', () => {
  writeFiles({
    'old.cjs': 'Object.defineProperty(process.versions, "node", { value: "22.1.0" });'
  });
  const { status, stdout } = runShell(`"$0" -r ./old.cjs "${bundle}" check "a b.py"`);
  expect(status).toBe(1);
  expect(stdout).toContain('Found 1 warning');
});
