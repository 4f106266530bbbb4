import { computeSpeedup, RunComparator } from '..';
import { getLastCellOutline } from '../../core/workspace/outline/__tests__/support';

const LOOP = 'df = base\nfor i in range(N):\n    name = str(i)\n    df = df.withColumn(name, one)';
const BATCH = 'df = base\ndf = df.withColumns({str(i): one for i in range(N)})';
const withoutReset = (source: string) => source.replace('df = base\n', '');

let comparator: RunComparator;
beforeEach(() => {
  comparator = new RunComparator();
});

/** Returns the baseline of the run. */
function runCell(cellId: string, source: string, durationMs: number | null = 1): number | null {
  return comparator.recordRun(cellId, source, getLastCellOutline(source), durationMs);
}

function runAndRewrite(before = LOOP, after = BATCH): void {
  runCell('loop', before, 9700);
  comparator.recordRewrite('loop', before, after);
}

test('every run after a rewrite is compared with the last one before it', () => {
  runCell('loop', LOOP, 5000);
  runAndRewrite();
  const baselines = Array.from({ length: 20 }, () => runCell('loop', BATCH));
  expect(new Set(baselines)).toEqual(new Set([9700]));
});

test('consecutive rewrites share one baseline', () => {
  runAndRewrite(LOOP, `${LOOP}\n`);
  comparator.recordRewrite('loop', `${LOOP}\n`, BATCH);
  expect(runCell('loop', BATCH)).toBe(9700);
});

test('a cell can be rewritten while it runs', () => {
  comparator.recordRewrite('loop', LOOP, BATCH);
  runCell('loop', LOOP, 9700);
  expect(runCell('loop', BATCH)).toBe(9700);
});

test.each([
  'N = 2',
  'N //= 2',
  'base = base.limit(1)',
  'base.cache()',
  'one.parts["a"] = 2',
  'one.clear()',
  'last = one.pop()',
  'del one[0]',
  'shrink(one)',
  'def reset():\n    global N\n    N = 2\nreset()',
  '%run other.py',
  'globals().update(N=2)'
])('there is no baseline after another cell runs %j', source => {
  runCell('setup', 'N = 300');
  runAndRewrite();
  runCell('other', source);
  expect(runCell('loop', BATCH)).toBeNull();
});

test.each(['N = 300', 'other = 2', 'base.show()\nprint(N)', 'i = name = df = None'])(
  'the baseline remains after the setup cell runs %j',
  source => {
    runCell('setup', 'N = 300');
    runAndRewrite();
    runCell('setup', source);
    expect(runCell('loop', BATCH)).toBe(9700);
  }
);

test('a change reaches the cell through the variables computed from it', () => {
  const getBaseline = (size: number) => {
    runCell('size', `size = ${size}`);
    runCell('setup', 'N = size * 2');
    return runCell('loop', BATCH);
  };
  getBaseline(150);
  runAndRewrite();
  expect([getBaseline(1), getBaseline(150)]).toEqual([null, 9700]);
});

test('a cell that only adds columns to its input can be rerun, and one that drops them cannot', () => {
  runAndRewrite(withoutReset(LOOP), withoutReset(BATCH));
  expect(runCell('loop', withoutReset(BATCH))).toBe(9700);
  runAndRewrite('for c in df.columns:\n    df = df.drop(c)', 'df = df.drop(*df.columns)');
  expect(runCell('loop', 'df = df.drop(*df.columns)')).toBeNull();
});

test('Restart and Run All is comparable, and code from another client is not', () => {
  runCell('setup', '%run setup.py');
  runAndRewrite();
  comparator.resetVariables();
  runCell('setup', '%run setup.py');
  expect(runCell('loop', BATCH)).toBe(9700);
  comparator.invalidateVariables();
  expect(runCell('loop', BATCH)).toBeNull();
});

test('a failed run, a manual edit and an undone rewrite have no baseline', () => {
  runCell('failed', LOOP, null);
  comparator.recordRewrite('failed', LOOP, BATCH);
  expect(runCell('failed', BATCH)).toBeNull();
  runAndRewrite();
  expect([
    runCell('loop', BATCH, null),
    runCell('loop', `${BATCH}\n`),
    runCell('loop', LOOP)
  ]).toEqual([null, null, null]);
});

test('a later cell shows the speedup of a rewrite that it depends on, if it is faster', () => {
  const runLaterCells = (durationMs: number) => {
    runCell('derive', 'top = df.limit(5)');
    return [
      runCell('use', 'top.show()', durationMs),
      runCell('unrelated', 'base.show()', durationMs)
    ];
  };
  runAndRewrite();
  runLaterCells(9000);
  expect(runLaterCells(4000)).toEqual([null, null]);
  runCell('loop', BATCH);
  expect(runLaterCells(3900)).toEqual([null, null]);
  expect(runLaterCells(300)).toEqual([4000, null]);
});

test.each([
  [9700, 490, 20],
  [300, 200, 1.5],
  [12_345, 0, 12_000],
  [110, 100, null],
  [100, 900, null]
])('%d ms against %d ms is a speedup of %s', (before, after, expected) => {
  expect(computeSpeedup(before, after)).toBe(expected);
});
