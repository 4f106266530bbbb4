import { createColors } from 'picocolors';
import { version } from '../../../package.json';
import { showProgress } from '../progress';
import { formatAnnotations } from '../reports/github';
import { formatText } from '../reports/text';
import type { IFileFinding } from '../types';
import {
  checkPaths,
  UNFIXABLE_LOOP,
  IMPORTS,
  LOOP,
  createNotebook,
  runCli,
  SCRIPT,
  runShell,
  writeFiles
} from './harness';

function createResults(path: string, overrides: Partial<IFileFinding>) {
  const finding: IFileFinding = {
    ...{ cell: null, line: 9, column: 5, endLine: 9, endColumn: 8, code: ['x = abc'] },
    ...{ rule: 'drop-loop', severity: 'warning', message: 'Slow.', rewrite: null, reason: 'No.' },
    ...overrides
  };
  return [{ path, findings: [finding], rewriteCount: 0, diff: '', errors: [] }];
}

const formatLines = (overrides: Partial<IFileFinding>) =>
  formatText(createResults('a.py', overrides), createColors(false)).split('\n');

describe('text', () => {
  test('has the location, the underlined code and the reason', () => {
    expect(formatLines({ cell: 3 })).toEqual([
      'a.py:cell 3:9:5: warning[drop-loop] Slow.',
      '   |',
      ' 9 | x = abc',
      '   |     ^^^',
      '   = Not rewritten: No.',
      '',
      ''
    ]);
  });

  test('aligns the carets under tabs and wide characters', () => {
    expect(formatLines({ code: ['\t列 =abc'] }).slice(2, 4)).toEqual([
      ' 9 |     列 =abc',
      '   |         ^^^'
    ]);
  });

  test('truncates a long line around the finding', () => {
    const code = ['-'.repeat(500) + 'abc' + '-'.repeat(500)];
    const [line, carets] = formatLines({ code, column: 501, endColumn: 504 }).slice(2);
    expect(line.length).toBeLessThan(180);
    expect(carets.indexOf('^^^')).toBe(line.indexOf('abc'));
  });

  test('replaces control characters in user text', () => {
    expect(formatLines({ message: '`a\x1b[2J\nb`' })[0]).toMatch(/`a\ufffd\[2J b`$/);
  });

  test('ends with what fix would do, and has no color in a pipe', () => {
    writeFiles({ 'a.py': SCRIPT + UNFIXABLE_LOOP });
    const { status, stdout } = runCli('check .');
    expect(status).toBe(1);
    expect(stdout).not.toContain('\x1b');
    expect(stdout.split('\n').slice(-3)).toEqual([
      'Found 2 warnings and 0 hints.',
      '`withcolumns fix` would rewrite 1 (1 proven, 0 guarded) and leave 1.',
      ''
    ]);
  });

  test('a closed pipe causes no error', () => {
    writeFiles({ 'a.py': IMPORTS + `${LOOP}\n`.repeat(400) });
    expect(runShell('withcolumns check . | head -c 4')).toMatchObject({
      stdout: 'a.py',
      stderr: ''
    });
  });
});

test('JSON counts Markdown cells, and columns in characters', () => {
  const loop = LOOP.replace('df = ', '"😀"; df = ');
  writeFiles({ 'a.ipynb': createNotebook([{ cell_type: 'markdown', source: '' }, IMPORTS, loop]) });
  const [finding] = checkPaths();
  expect(Object.keys(finding).join(' ')).toBe(
    'path cell line column endLine endColumn rule severity message rewrite reason'
  );
  expect(finding).toMatchObject({ path: 'a.ipynb', cell: 3, line: 2, endLine: 2 });
  const marked = [...loop.split('\n')[1]].slice(finding.column - 1, finding.endColumn - 1);
  expect(marked.join('')).toMatch(/^(df\.)?withColumn\(c, F\.trim\(c\)\)$/);
});

test('a hint alone exits with 0', () => {
  const chain = [...'abc'].map(name => `.withColumn("${name}", F.lit(1))`).join('');
  writeFiles({ 'a.py': `${IMPORTS}df = df${chain}` });
  expect(runCli('check --format github .')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^::notice file=a\.py,title=withcolumns \(with-column-chain\)/)
  });
});

describe('annotations', () => {
  test("a user's text cannot start another workflow command", () => {
    expect(formatAnnotations(createResults('a,b:c.py', { message: '5%\r\n::error::x' }))).toBe(
      '::warning file=a%2Cb%3Ac.py,title=withcolumns (drop-loop),line=9,endLine=9,col=5,endColumn=8' +
        '::a,b:c.py:9:5: drop-loop 5%25%0D%0A::error::x%0ANot rewritten: No.\n'
    );
  });

  test("include a notebook's cell and line in the message", () => {
    expect(formatAnnotations(createResults('a.ipynb', { cell: 3 }))).toMatch(
      /^::warning file=a\.ipynb,title=[^,]*::a\.ipynb:cell 3:9:5: drop-loop Slow\./
    );
  });
});

describe('progress', () => {
  function captureProgress(isTTY: boolean, msPerFile: number): string {
    const now = jest.spyOn(Date, 'now').mockReturnValue(0);
    const write = jest.fn();
    const progress = showProgress(3, { isTTY, write });
    for (const completedCount of [1, 2, 3]) {
      now.mockReturnValue(completedCount * msPerFile);
      progress.update(completedCount);
    }
    progress.finish();
    now.mockRestore();
    return write.mock.calls.join('');
  }

  test('prints nothing on a short run', () => expect(captureProgress(true, 100)).toBe(''));
  test('prints whole lines without a TTY', () =>
    expect(captureProgress(false, 3000)).toBe('2 of 3 files\n'));
  test('clears its line in a TTY', () => {
    expect(captureProgress(true, 600)).toBe('\r\x1b[K2 of 3 files\r\x1b[K');
  });
});

test('--help and --version exit with 0', () => {
  expect(runCli('--version')).toMatchObject({ status: 0, stdout: `${version}\n` });
  expect(runCli('--help')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('Exit code')
  });
});
