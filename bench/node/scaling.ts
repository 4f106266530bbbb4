/** Prints the time and memory of analyzing programs of a typical size and of ten times that. */
import { loadWorkspace, type IWorkspace, type IAnalysis } from '../../src/core';

const WARM_UPS = 4;
const REPEATS = 7;
const FACTOR = 10;

const IMPORTS = 'from pyspark.sql import functions as F\ndf = spark.table("sales")';

const generate = (count: number, createText: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => createText(n));
const createLoop = (n: number) =>
  `for name in ["a${n}", "b${n}"]:\n    df = df.withColumn(name, F.col(name) + ${n})\ndf.show()`;
const createLine = (n: number) => `total_${n} = df.where(F.col("a") > ${n}).count()`;
const createCall = (n: number) => `.withColumn("c${n}", F.col("a") + ${n})`;

const SHAPES: { label: string; baseCount: number; createCells(count: number): string[] }[] = [
  {
    label: 'cells',
    baseCount: 100,
    createCells: count => generate(count, n => (n % 5 ? createLine(n) : createLoop(n)))
  },
  {
    label: 'lines',
    baseCount: 300,
    createCells: count => [[...generate(count, createLine), createLoop(0)].join('\n')]
  },
  {
    label: 'chained calls',
    baseCount: 50,
    createCells: count => [`df = df${generate(count, createCall).join('')}`]
  },
  { label: 'loops', baseCount: 30, createCells: count => [generate(count, createLoop).join('\n')] }
];

function analyze(workspace: IWorkspace, cells: string[]): IAnalysis {
  const analysis = workspace.openDocument().update([IMPORTS, ...cells], { dialect: 'ipython' });
  const findings = cells.flatMap((_, index) => analysis.getFindings(index + 1));
  if (!findings.some(finding => finding.rewrite)) {
    throw new Error(`Nothing was rewritten in: ${cells[0].slice(0, 200)}`);
  }
  return analysis;
}

function getHeapUsage(): number {
  gc!();
  return process.memoryUsage().heapUsed;
}

/** The cost of one program, as the mean of several where one is too small to measure. */
function measureAnalysis(workspace: IWorkspace, cells: string[], copyCount: number) {
  // V8 retains parts of the most recent analysis, so make that one minimal.
  analyze(workspace, [createLoop(0)]);
  const before = getHeapUsage();
  const start = performance.now();
  const analyses = Array.from({ length: copyCount }, () => analyze(workspace, cells));
  const ms = (performance.now() - start) / copyCount;
  return { ms, kilobytes: (getHeapUsage() - before) / 1000 / analyses.length };
}

async function main(): Promise<void> {
  const grammar = require.resolve('tree-sitter-python/tree-sitter-python.wasm');
  const workspace = await loadWorkspace({ grammar });
  const results = SHAPES.map(({ label, baseCount, createCells }) => {
    const rounds = Array.from({ length: WARM_UPS + REPEATS }, () => ({
      small: measureAnalysis(workspace, createCells(baseCount), FACTOR),
      large: measureAnalysis(workspace, createCells(baseCount * FACTOR), 1)
    }));
    return { label, baseCount, factor: FACTOR, rounds: rounds.slice(WARM_UPS) };
  });
  console.log(JSON.stringify(results));
}

void main();
