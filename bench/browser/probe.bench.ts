/**
 * The kernel probe
 *
 * Real JupyterLab, ipykernel and local Spark. Kernel time runs from the probe's `started` stamp to
 * its reply, so it includes ipykernel's own handling. Each cell runs 13 times, and the first 3 are
 * dropped. The deep plan replaces one column 700 times.
 *
 * Run All is timed in the page on classic Spark, where the probe costs more. Its 200 cells derive
 * frames, call a helper, rename, print and count in turn. Runs with and without the probe
 * alternate, after a warm-up.
 *
 * The last rows are behind the threshold of `deep-plan`: the time to build a frame and fetch its
 * rows on classic Spark, by the depth of its plan.
 */
import type { Page } from '@playwright/test';

import { expect, setSetting } from '../../ui-tests/fixtures';
import {
  evaluateInKernel,
  FLAVORS,
  waitForProbe,
  runAndProbe,
  setKernelEnv,
  startConnectServer,
  recordRequests
} from '../../ui-tests/kernel';
import { test } from '../../ui-tests/shared-page';
import { recordRow } from './rows';

const SESSION = `from pyspark.sql import SparkSession, functions as F
spark = SparkSession.builder.config("spark.ui.enabled", "false").getOrCreate()
base = spark.range(5).toDF("x")
def clean_frame(frame):
    return frame.filter(F.col("x") >= 0)`;

const CASES = [
  { cellKind: 'an ordinary cell', atMost: 20, cell: 'df = base.withColumn("y", F.col("x") + 1)' },
  {
    cellKind: 'a cell that makes 100 frames',
    atMost: 100,
    cell: 'globals().update({f"df{i}": base.limit(i) for i in range(100)})'
  },
  {
    cellKind: 'an ordinary cell, with 100 frames in scope',
    atMost: 100,
    cell: 'df = base.limit(1)'
  },
  {
    cellKind: 'a cell that builds on a plan 700 deep',
    atMost: 100,
    setup: 'deep = base\nfor _ in range(700):\n    deep = deep.withColumn("x", F.col("x") + 1)',
    cell: 'df = deep.limit(1)'
  },
  { cellKind: 'a typo on a plan 700 deep', atMost: 100, cell: 'df = deep.drop("z")' }
];

for (const flavor of FLAVORS) {
  test(`kernel time on ${flavor} Spark`, async ({ page, openNotebook }) => {
    const connect = flavor === 'connect' ? await startConnectServer() : undefined;
    await openNotebook([SESSION, ...CASES.flatMap(({ setup, cell }) => [setup ?? 'pass', cell])]);
    await recordRequests(page);
    if (connect) {
      await setKernelEnv(page, 'SPARK_REMOTE', connect.url);
    }
    await runAndProbe(page, 0);
    for (const [index, { cellKind, atMost }] of CASES.entries()) {
      await runAndProbe(page, 1 + 2 * index);
      const samples = [];
      for (let repeat = 0; repeat < 13; repeat++) {
        const { kernelMs, report } = await runAndProbe(page, 2 + 2 * index);
        expect(Object.keys(JSON.parse(report!).frames)).not.toHaveLength(0);
        samples.push(kernelMs!);
      }
      const label = `Kernel time after ${cellKind} (${flavor})`;
      recordRow({ label, unit: 'ms', samples: samples.slice(3), target: { atMost } });
    }
    await connect?.stop();
  });
}

const BUILDERS = `from time import perf_counter
def measure_ms(depth, is_batch):
    start, frame = perf_counter(), base
    columns = {f"c{i}": F.col("x") + i for i in range(depth)}
    for batch in [columns] if is_batch else [{name: columns[name]} for name in columns]:
        frame = frame.withColumns(batch)
    frame.collect()
    return (perf_counter() - start) * 1000`;

test('Run All, and the cost of depth', async ({ page, openNotebook }) => {
  const groups = Array.from({ length: 40 }, (_, group) => [
    `a${group} = base.withColumn("y", F.col("x") + ${group})`,
    `b${group} = clean_frame(a${group})`,
    `b${group} = b${group}.withColumnRenamed("y", "z")`,
    `print(b${group}.columns)`,
    `b${group}.count()`
  ]);
  await openNotebook([`${SESSION}\n${BUILDERS}`, ...groups.flat().slice(0, 199)]);
  await recordRequests(page);
  const [on, off]: number[][] = [[], []];
  for (let round = 0; round < 6; round++) {
    for (const isEnabled of round % 2 ? [true, false] : [false, true]) {
      await setSetting(page, 'kernelProbe', isEnabled);
      (isEnabled ? on : off).push(await measureRunAll(page));
      if (isEnabled) {
        await waitForProbe(page);
      }
    }
  }
  recordRow({
    label: 'Run All of 200 cells',
    unit: 'ms',
    samples: on.slice(1),
    baseline: { label: 'probe off', samples: off.slice(1) },
    target: { ratioAtMost: 1.05 }
  });

  for (const depth of [10, 25, 50, 100]) {
    const measureTimes = async (isBatch: string): Promise<number[]> =>
      JSON.parse(
        await evaluateInKernel(page, `[measure_ms(${depth}, ${isBatch}) for _ in range(6)][1:]`)
      );
    recordRow({
      label: `${depth} columns as ${depth} stacked projections`,
      unit: 'ms',
      samples: await measureTimes('False'),
      baseline: { label: 'one projection', samples: await measureTimes('True') }
    });
  }
});

function measureRunAll(page: Page): Promise<number> {
  return page.evaluate(async () => {
    const start = performance.now();
    await window.jupyterapp.commands.execute('notebook:run-all-cells');
    return performance.now() - start;
  });
}
