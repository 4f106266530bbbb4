import * as fs from 'node:fs';
import {
  checkPaths,
  IMPORTS,
  LOOP,
  createNotebook,
  resolvePath,
  runCli,
  SCRIPT,
  runShell,
  writeFiles
} from './harness';

const writeScripts = (...names: string[]) =>
  writeFiles(Object.fromEntries(names.map(name => [name, SCRIPT])));
const getReportedPaths = (paths?: string) => checkPaths(paths).map(finding => finding.path);

test('searches directories for scripts and notebooks, in a fixed order', () => {
  writeScripts('b.py', 'a/données 1.py', 'a/readme.md', 'a/._b.py');
  writeFiles({ 'C.IPYNB': createNotebook([IMPORTS, LOOP]) });
  expect(getReportedPaths()).toEqual(['C.IPYNB', 'a/données 1.py', 'b.py']);
});

test('skips checkpoints, and environments with any name', () => {
  writeScripts('a.py', '.ipynb_checkpoints/a.py', 'py311/lib/a.py', 'conda/lib/a.py', 'env/a.py');
  writeFiles({ 'py311/pyvenv.cfg': '', 'conda/conda-meta/history': '' });
  expect(getReportedPaths()).toEqual(['a.py', 'env/a.py']);
});

test('ignores what git ignores, from the root and from a directory inside', () => {
  writeScripts('top.py', 'a.gen.py', 'build/a.py', 'local.py');
  writeScripts('src/top.py', 'src/a.gen.py', 'src/keep.gen.py', 'src/build/a.py', 'src/old/a.py');
  runShell('git init');
  writeFiles({
    '.gitignore': '\ufeff/top.py\r\n*.gen.py\r\nbuild/\r\nsrc/old\r\n',
    '.git/info/exclude': 'local.py',
    'src/.gitignore': '!keep.gen.py'
  });
  const expected = ['src/keep.gen.py', 'src/top.py'];
  expect(runShell('git ls-files -o --exclude-standard "*.py"').stdout).toBe(
    expected.join('\n') + '\n'
  );
  expect(getReportedPaths()).toEqual(expected);
  expect(getReportedPaths('src')).toEqual(expected);
});

test('includes an explicit file or directory even if it is ignored', () => {
  writeScripts('a.py', 'build/b.py');
  runShell('git init');
  writeFiles({ '.gitignore': 'a.py\nbuild/' });
  expect(getReportedPaths('a.py build')).toEqual(['a.py', 'build/b.py']);
});

test('does not follow symlink cycles, and reports a file once', () => {
  writeScripts('src/a.py');
  fs.symlinkSync('..', resolvePath('src/up'));
  fs.symlinkSync('a.py', resolvePath('src/b.py'));
  expect(getReportedPaths('. src src/a.py')).toEqual(['src/a.py']);
});

test('the worker pool processes each file once and preserves the order', () => {
  const names = Array.from({ length: 1000 }, (_, index) => `job_${1000 + index}.py`);
  const withLoops = names.filter((_, index) => index % 10 === 0);
  names.forEach(name => writeFiles({ [name]: '' }));
  writeScripts(...withLoops);
  expect(getReportedPaths()).toEqual(withLoops);
  writeFiles({ 'z.ipynb': '{' });
  expect(runCli('fix .')).toMatchObject({
    status: 2,
    stdout:
      withLoops.map(name => `${name}:3: proven rewrite [with-column-loop]\n`).join('') +
      'Assumed Spark 3.5 or later (the default; set another with --spark-version).\nMade 100 rewrites in 100 files.\n1 file had errors.\n'
  });
});

describe('agrees with git on', () => {
  test('a tracked file that matches a pattern', () => {
    writeScripts('build/tracked.py', 'build/other.py');
    writeFiles({ '.gitignore': 'build/' });
    runShell('git init && git add -f build/tracked.py');
    expect(getReportedPaths()).toEqual(['build/tracked.py']);
  });

  test('a nested repository, which has only its own patterns', () => {
    writeScripts('a.gen.py', 'inner/a.gen.py', 'inner/b.py', 'vendor/a.py');
    writeFiles({ '.gitignore': '*.gen.py\nvendor', 'inner/.gitignore': 'b.py' });
    runShell('git init && git init inner && git init vendor');
    expect(getReportedPaths()).toEqual(['inner/a.gen.py']);
  });

  test('core.excludesFile', () => {
    writeScripts('a.py', 'scratch.py');
    writeFiles({ patterns: 'scratch.py' });
    runShell('git init && git config core.excludesFile "$PWD/patterns"');
    expect(getReportedPaths()).toEqual(['a.py']);
  });
});

test('reads .gitignore files itself if git is not installed', () => {
  writeScripts('src/a.py', 'src/a.gen.py', 'src/keep.gen.py');
  writeFiles({ '.gitignore': '*.gen.py', 'src/.gitignore': '!keep.gen.py' });
  const { stdout } = runShell('git init -q; PATH=/nonexistent; withcolumns check src');
  expect(stdout.match(/^src[^:]*/gm)).toEqual(['src/a.py', 'src/keep.gen.py']);
});
