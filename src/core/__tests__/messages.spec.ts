import type { IFinding, IOptions, IWorkspace } from '..';
import { loadTestWorkspace } from './support';

const PRELUDE = 'from pyspark.sql import functions as F\ndf = spark.table("orders")';

let workspace: IWorkspace;

beforeAll(async () => {
  workspace = await loadTestWorkspace();
});

function getFinding(code: string, options?: Partial<IOptions>): IFinding {
  const analysis = workspace
    .openDocument()
    .update([PRELUDE, code], { dialect: 'ipython', ...options });
  return analysis.getFindings(1)[0];
}

test('a rewritten loop states its cost', () => {
  const { message } = getFinding('for i in range(3):\n    df = df.withColumn(f"c{i}", F.lit(i))');
  expect(message).toBe(
    'Each `withColumn` in this loop re-analyzes a deeper plan for `df` (3 iterations). The rewrite batches the calls.'
  );
});

test.each([
  ['withColumn', 'for c in ["a", "b"]:\n    df = df.withColumn(c, F.col(c) / F.col("a"))', 'a'],
  [
    'withColumnRenamed',
    'for old, new in [("a", "b"), ("b", "c")]:\n    df = df.withColumnRenamed(old, new)',
    'b'
  ]
])(
  'a dependent %s loop opens with the changed result, and names the call',
  (method, code, name) => {
    const { message, reason } = getFinding(code);
    expect(message).toMatch(/^Batching would change the result\. Each /);
    expect(reason?.text).toMatch(
      new RegExp(
        `^\`${method}\\(.*\\)\` depends on \`${name}\`, which an earlier operation changes`
      )
    );
  }
);

test('a loop with unknown reads opens with the missing proof, and mentions the helper', () => {
  const { message, reason } = getFinding(
    'from features import build\nfor c in names:\n    df = df.withColumn(c, build(c))'
  );
  expect(message).toMatch(/^Batching is not proven to preserve the result\. Each /);
  expect(reason?.text).toMatch(/`build\(c\)`.* The `ColumnBatch` helper can batch this loop/);
});

test('a refusal mentions the helper only if it is a choice', () => {
  const { choices, reason } = getFinding(
    'for c in names:\n    df = df.withColumn(c, F.explode(c))'
  );
  expect(choices).toEqual([]);
  expect(reason?.text).not.toContain('ColumnBatch');
});

test('a declined chain does not say that its calls can be merged', () => {
  const { message, reason } = getFinding(
    'df = df.withColumn("a", F.lit(1)).withColumn("b", F.lit(2)).withColumn("c", F.lit(3))',
    { sparkVersion: '3.1' }
  );
  expect(reason?.id).toBe('oldSpark');
  expect(message).toBe('Each of these 3 `withColumn` calls re-analyzes the plan.');
});
