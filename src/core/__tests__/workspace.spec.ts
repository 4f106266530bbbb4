import type { IDocument } from '..';
import { loadTestWorkspace } from './support';

const OPTIONS = { dialect: 'ipython' } as const;
const IMPORTS = 'from pyspark.sql.functions import col';
const LOOP = 'for i in range(300):\n    df = df.withColumn(f"c{i}", col("x") + i)';

let document: IDocument;
beforeAll(async () => {
  document = (await loadTestWorkspace()).openDocument();
});

test('fixAll applies any subset of the rewrites that it lists', () => {
  const createFunction = (name: string): string =>
    `def ${name}(df, names: list[str]):\n    for c in names:\n        df = df.withColumn(c + "_2", col(c))\n    return df\n`;
  const names = ['first', 'second', 'third'];
  const cells = [[IMPORTS, ...names.map(createFunction)].join('\n')];
  const all = document.fixAll(cells, OPTIONS);
  // Each rewrite adds the same import, so they take more than one round.
  expect(new Set(all.rewrites.map(({ source }) => source)).size).toBeGreaterThan(1);
  expect(all.rewrites.map(({ offset }) => offset)).toEqual(
    Array.from(cells[0].matchAll(/df\.withColumn/g), ({ index }) => index)
  );
  const keys = all.rewrites.map(({ key }) => key);
  const fix = (selected: string[]): string =>
    document.fixAll(cells, OPTIONS, undefined, undefined, new Set(selected)).cells[0];
  expect(fix(keys)).toBe(all.cells[0]);
  for (const index of keys.keys()) {
    const text = fix(keys.toSpliced(index, 1));
    expect(names.filter(name => text.includes(createFunction(name)))).toEqual([names[index]]);
  }
});

test.each([
  ['a flagged loop', [LOOP.replace('df =', '$df =')], true],
  ['a frame derived from a flagged loop', [`${LOOP}\n$wide = df.cache()`], true],
  [
    'a function with a flagged loop',
    [`def widen(df):\n${LOOP.replaceAll(/^/gm, '    ')}\n    return df`, '$wide = widen(base)'],
    true
  ],
  ['an ignored loop', [`${LOOP}  # withColumns: ignore\n$wide = df.cache()`], true],
  [
    'a loop whose rule is ignored',
    [`${LOOP.replace('df =', '$df =')}  # withcolumns: ignore[with-column-loop]`],
    true
  ],
  ['another frame beside a flagged loop', [`${LOOP}\n$wide = widen(base)`], false],
  ['a variable that was assigned again', [`${LOOP}\ndf = base\n$wide = widen(df)`], false],
  ['a loop in an earlier cell', [LOOP, '$wide = widen(df)'], false]
])('derivesFromReportedLoop: %s', (_, marked, expected) => {
  const from = marked.at(-1)!.indexOf('$');
  const cells = [IMPORTS, ...marked.map(text => text.replace('$', ''))];
  const analysis = document.update(cells, OPTIONS);
  expect(analysis.derivesFromReportedLoop(cells.length - 1, { from, to: from + 1 })).toBe(expected);
});
