import { applyEdits } from '../../core';
import {
  ProbeSession,
  mayUseSpark,
  mentionsSpark,
  relocateFindings,
  type ILoopLocation,
  type IProbeReport,
  type IProbe,
  type IRunResult,
  type IProbeResult
} from '..';
import type { IColumnLookup } from '../protocol';
import { getLastCellOutline } from '../../core/workspace/outline/__tests__/support';

/** The ids of a stack of projections. */
const createNodeIds = (prefix: string, count: number) =>
  Array.from({ length: count }, (_, index) => `${prefix}${index}`);

type Frames = Record<string, string[] | string[][] | IColumnLookup>;

/** Simulates the kernel. A frame is given as its stack, its stacks or its column lookup. */
class FakeKernel {
  readonly session = new ProbeSession();
  private readonly variables = new Set<string>();
  private readonly nodeIds = new Set<string>();
  private executionCount = 0;
  private createdCount = 0;

  send(cellId: string, source: string, result?: Partial<IRunResult> | null, isRewrite = false) {
    const outcome = { outcome: 'done', isSlow: false, error: '', ...result } as const;
    const outline = getLastCellOutline(source);
    this.session.addRun({
      cellId,
      source,
      outline,
      isRewrite,
      result: result === null ? undefined : outcome
    });
    this.session.recordExecutionCount(++this.executionCount);
    return this;
  }

  runExternalCode() {
    this.executionCount++;
    return this;
  }

  /** By default, Spark has created one frame for each new projection. */
  reply(
    frames: Frames = {},
    { createdCount, loops = [] }: Partial<IProbeReport> = {}
  ): IProbeResult[] {
    const probe: IProbe = this.session.createProbe('last') ?? this.session.createProbe('between')!;
    const knownCount = this.nodeIds.size;
    const frameReports = Object.entries(frames).map(([name, frame]) => {
      this.variables.add(name);
      const stacks = !Array.isArray(frame)
        ? []
        : Array.isArray(frame[0])
          ? (frame as string[][])
          : [frame as string[]];
      stacks.flat().forEach(id => this.nodeIds.add(id));
      const columnLookup = Array.isArray(frame) ? null : frame;
      return [
        name,
        {
          key: `key${this.executionCount}`,
          stacks: stacks.map(stack => stack.join(' ')),
          columnLookup
        }
      ];
    });
    this.createdCount += createdCount ?? this.nodeIds.size - knownCount;
    return this.session.processReport(probe, {
      spark: null,
      canImportSpark: true,
      createdCount: this.createdCount,
      loops,
      variables: [...this.variables],
      frames: Object.fromEntries(frameReports),
      complete: true
    });
  }
}

const FLAGS_LOOP: ILoopLocation = {
  path: 'etl/flags.py',
  line: 6,
  code: 'df = df.withColumn(name, one)',
  function: 'add_flags',
  callee: 'withColumn',
  entry: 'add_flags'
};

const getMessages = (results: IProbeResult[]) =>
  results.map(({ findings }) => findings.map(finding => finding.message.split('. ')[0]));

const WIDEN = 'df = widen(df)';
const DEEP = createNodeIds('a', 300);

describe('deep plans', () => {
  it('warns from 50 new projections', () => {
    const getMessagesAtDepth = (count: number) =>
      getMessages(new FakeKernel().send('1', WIDEN).reply({ df: createNodeIds('a', count) }));
    expect(getMessagesAtDepth(49)).toEqual([[]]);
    expect(getMessagesAtDepth(50)).toEqual([['`df` gained 50 stacked projections in this cell']]);
  });

  it('does not warn on a cell that only builds on a deep plan', () => {
    const kernel = new FakeKernel();
    kernel.send('1', WIDEN).reply({ df: DEEP });
    expect(getMessages(kernel.send('2', 'top = tidy(df)').reply({ top: ['b', ...DEEP] }))).toEqual([
      []
    ]);
  });

  it('reports only the deepest of the frames that share projections', () => {
    const results = new FakeKernel()
      .send('1', 'half = widen(df)\nall = widen(half)')
      .reply({ half: DEEP.slice(150), all: DEEP });
    expect(getMessages(results)).toEqual([['`all` gained 300 stacked projections in this cell']]);
  });

  it('marks the first line if the cell does not name the variable', () => {
    const [{ findings }] = new FakeKernel().send('1', '\n%run build.py').reply({ df: DEEP });
    expect(findings.map(finding => finding.range)).toEqual([{ from: 1, to: 14 }]);
  });

  it('blames no cell after another client has run code, unless a probe came in between', () => {
    expect(
      getMessages(new FakeKernel().runExternalCode().send('1', WIDEN).reply({ df: DEEP }))
    ).toEqual([[]]);
    const kernel = new FakeKernel().runExternalCode();
    kernel.reply({ df: DEEP });
    expect(
      getMessages(kernel.send('1', WIDEN).reply({ df: [...createNodeIds('b', 60), ...DEEP] }))
    ).toEqual([['`df` gained 60 stacked projections in this cell']]);
  });

  it('reports nothing if either of two cells may have built the plan', () => {
    const results = new FakeKernel()
      .send('1', WIDEN, { isSlow: true })
      .send('2', WIDEN)
      .reply({ df: DEEP });
    expect(getMessages(results)).toEqual([[], []]);
  });

  it('warns on the cell that completes a deep plan', () => {
    const kernel = new FakeKernel();
    expect(getMessages(kernel.send('1', WIDEN).reply({ df: DEEP.slice(0, 40) }))).toEqual([[]]);
    expect(getMessages(kernel.send('2', WIDEN).reply({ df: DEEP.slice(0, 85) }))).toEqual([
      ['`df` gained 45 stacked projections in this cell, and now has 85']
    ]);
  });

  it("sees the right side of a join, but not a self-join's copy", () => {
    const getJoinMessages = (createdCount: number) => {
      const kernel = new FakeKernel();
      kernel.send('1', WIDEN).reply({ df: DEEP });
      const both = [['top'], DEEP, createNodeIds('b', 60)];
      return getMessages(kernel.send('2', 'both = combine(df)').reply({ both }, { createdCount }));
    };
    expect(getJoinMessages(61)).toEqual([['`both` gained 60 stacked projections in this cell']]);
    expect(getJoinMessages(1)).toEqual([[]]);
  });

  it('marks the call that builds a frame in a container, and names the loop', () => {
    const source = 'print(f())\nframes["b"] = add_flags(base, 60)';
    const [{ findings, loop }] = new FakeKernel()
      .send('1', source)
      .reply({ 'frames["b"]': DEEP }, { loops: [FLAGS_LOOP] });
    expect(findings[0].message).toMatch(/^`frames\["b"\]` gained 300/);
    expect(source.slice(findings[0].range.from, findings[0].range.to)).toBe('add_flags');
    expect(findings[0].reason?.text).toContain(
      '`add_flags` calls `withColumn` in a loop, at `etl/flags.py:6`.'
    );
    expect(loop).toBe(FLAGS_LOOP);
  });

  it('does not blame a cell for a plan that was hidden from the previous probe', () => {
    const kernel = new FakeKernel();
    kernel.send('1', 'remember(widen(df))').reply({}, { createdCount: 300 });
    const results = kernel
      .send('2', 'clean = recall().dropna()')
      .reply({ clean: DEEP }, { createdCount: 1 });
    expect(getMessages(results)).toEqual([[]]);
    expect(kernel.send('3', 'clean.count()', { isSlow: true }).reply()[0].planOrigin).toBeNull();
  });

  it('reports a frame that reaches no variable only with both a count and a loop', () => {
    const simulate = (createdCount: number, loops: ILoopLocation[], comment = '') =>
      getMessages(
        new FakeKernel()
          .send('1', `add_flags(base).count()${comment}`)
          .reply({}, { createdCount, loops })
      ).flat();
    expect(simulate(61, [FLAGS_LOOP])).toEqual([
      expect.stringMatching(/^This cell created 61 DataFrames/)
    ]);
    expect([
      simulate(61, []),
      simulate(9, [FLAGS_LOOP]),
      simulate(61, [FLAGS_LOOP], '  # withcolumns: ignore')
    ]).toEqual([[], [], []]);
  });

  it('reports nothing for a suppression comment or a cell that only reads the frame', () => {
    for (const source of [`${WIDEN}  # withcolumns: ignore`, 'df = frames[0]']) {
      expect(getMessages(new FakeKernel().send('1', source).reply({ df: DEEP }))).toEqual([[]]);
    }
  });

  it('reports the depth before and after an edit, and the residual depth', () => {
    const simulate = (stack: string[]) => {
      const kernel = new FakeKernel();
      kernel.send('1', WIDEN).reply({ df: DEEP });
      return kernel.send('1', 'df = batch(df)').reply({ df: stack })[0].depthChange;
    };
    expect(simulate(['b'])?.label).toBe('depth 300 → 1');
    expect(simulate(['b'])?.text).not.toContain('still');
    expect(simulate(['b', ...DEEP])?.text).toContain('still 301 deep');
  });

  it('shows a small change of depth only after a rewrite', () => {
    const simulate = (isRewrite: boolean) => {
      const kernel = new FakeKernel();
      kernel.send('1', WIDEN).reply({ df: createNodeIds('a', 5) });
      return kernel.send('1', 'df = batch(df)', {}, isRewrite).reply({ df: ['b'] })[0].depthChange;
    };
    expect(simulate(true)?.label).toBe('depth 5 → 1');
    expect(simulate(false)).toBeNull();
  });
});

describe('plan origin', () => {
  const getOrigin = (source: string, result: Partial<IRunResult>) => {
    const kernel = new FakeKernel();
    kernel.send('builder', WIDEN).reply({ df: DEEP, small: ['s'] });
    kernel.send('between', 'df = df.drop(name)').reply({ df: ['b', ...DEEP] });
    return kernel.send('user', source, result).reply()[0].planOrigin;
  };

  it.each<[string, Partial<IRunResult>]>([
    ['must analyze', { isSlow: true }],
    ['stack overflow', { outcome: 'failed', error: 'Py4JJavaError: java.lang.StackOverflowError' }],
    [
      'nesting limit',
      { outcome: 'failed', error: 'Protocol message had too many levels of nesting' }
    ]
  ])('links to the cell that built most of the plan: %s', (expectedText, result) => {
    const planOrigin = getOrigin('df.count()', result);
    expect(planOrigin?.cellId).toBe('builder');
    expect(planOrigin?.text).toContain(expectedText);
    expect(planOrigin?.text).toContain('300 of them');
  });

  it('ignores a fast cell, an unrelated error, and a slow cell on a shallow plan', () => {
    expect(getOrigin('df.count()', {})).toBeNull();
    expect(getOrigin('df.count()', { outcome: 'failed', error: 'KeyError: 1' })).toBeNull();
    expect(getOrigin('small.count()', { isSlow: true })).toBeNull();
  });

  it('survives a reload', () => {
    const kernel = new FakeKernel();
    kernel.send('builder', WIDEN).reply({ df: DEEP });
    const reloaded = new FakeKernel().runExternalCode();
    reloaded.session.restoreOrigins(kernel.session.serializeOrigins());
    const [{ planOrigin }] = reloaded
      .send('user', 'df.count()', { isSlow: true })
      .reply({ df: DEEP });
    expect(planOrigin?.cellId).toBe('builder');
  });

  it('considers only the frame of a container that the cell names', () => {
    const kernel = new FakeKernel();
    kernel.send('builder', 'frames = build()').reply({ 'frames["a"]': ['s'], 'frames["b"]': DEEP });
    const getCellId = (source: string) =>
      kernel.send('user', source, { isSlow: true }).reply()[0].planOrigin?.cellId;
    expect([getCellId("frames['a'].count()"), getCellId("frames['b'].count()")]).toEqual([
      undefined,
      'builder'
    ]);
  });

  it('uses the previous plan of a variable that the slow cell reassigns', () => {
    const kernel = new FakeKernel();
    kernel.send('builder', WIDEN).reply({ df: DEEP });
    const [{ planOrigin }] = kernel
      .send('user', 'df = df.checkpoint()', { isSlow: true })
      .reply({ df: [] });
    expect(planOrigin?.cellId).toBe('builder');
  });

  it('explains the failure of the cell that built the plan, but not its slowness', () => {
    const getOwnOrigin = (result: Partial<IRunResult>) =>
      new FakeKernel().send('1', WIDEN, result).reply({ df: DEEP })[0].planOrigin;
    expect(getOwnOrigin({ isSlow: true })).toBeNull();
    expect(getOwnOrigin({ outcome: 'failed', error: 'StackOverflowError' })?.text).toContain(
      'This cell built'
    );
  });
});

describe('unknown columns', () => {
  const RENAME = "df = df.withColumnRenamed('slary', 'pay')";
  const createMissingLookup = (name: string, ...columns: string[]) => ({
    columns,
    existed: { [name]: false }
  });
  const getFindings = (source: string, df: IColumnLookup, result?: Partial<IRunResult>) =>
    new FakeKernel().send('1', source, result).reply({ df })[0].findings;

  it("offers the nearest name in the cell's own quotes", () => {
    const [{ choices, range }] = getFindings(
      RENAME,
      createMissingLookup('slary', 'name', 'Salary', 'salary_2')
    );
    expect(RENAME.slice(range.from, range.to)).toBe("'slary'");
    expect(applyEdits(RENAME, choices[0].edits)).toBe(RENAME.replace('slary', 'Salary'));
  });

  it('escapes the name that it offers', () => {
    const [{ choices }] = getFindings(RENAME, createMissingLookup('slary', "sl'ary\\"));
    expect(choices[0].edits[0].text).toBe('"sl\'ary\\\\"');
  });

  it('lists the columns when none is near', () => {
    const [{ choices, reason }] = getFindings(RENAME, createMissingLookup('slary', 'id', 'bonus'));
    expect(choices).toEqual([]);
    expect(reason?.text).toContain('include `id`, `bonus`.');
  });

  it('reports nothing if the rename was already applied or the lookup has no result', () => {
    expect(getFindings(RENAME, { columns: ['id'], existed: { slary: true } })).toEqual([]);
    expect(getFindings(RENAME, createMissingLookup('slary', 'pay'))).toEqual([]);
    expect(getFindings(RENAME, { columns: ['salary'], existed: {} })).toEqual([]);
  });

  it.each([
    ['address2', 'address1'],
    ['score_b', 'score_a'],
    ['start_date', 'end_date'],
    ['tmp', 'id']
  ])('reports nothing for a drop of %s beside %s', (name, column) => {
    expect(getFindings(`df = df.drop("${name}")`, createMissingLookup(name, column))).toEqual([]);
  });

  it('gives a misspelled drop a hint, and no edit', () => {
    expect(getFindings('df = df.drop("bnus")', createMissingLookup('bnus', 'bonus'))).toMatchObject(
      [{ severity: 'hint', choices: [], message: expect.stringContaining('Did you mean `bonus`?') }]
    );
  });

  it('reports a misspelled rename that changes only the case', () => {
    const source = 'df = df.withColumnRenamed("Slary", "salary")';
    const [{ choices }] = getFindings(source, createMissingLookup('Slary', 'Salary'));
    expect(choices[0].label).toBe('Change to "Salary"');
  });

  const CALL = '.withColumnRenamed("slary", "pay")';
  it.each([
    [`b = df.withColumn("salary", one)${CALL}`, ['id'], [], 'salary'],
    [`b = df.withColumnRenamed("wage", "salary")${CALL}`, ['wage'], [], 'salary'],
    [`b = df.drop("salary")${CALL}`, ['id', 'salary'], [], undefined],
    [`df = df${CALL}.withColumn("salary", one)`, ['id', 'salary'], [], undefined],
    [`df = df${CALL}\ndf = df.withColumn("salary", one)`, ['id', 'salary'], [], undefined],
    [`df = df${CALL}.join(other)`, ['id', 'salary'], [], undefined],
    [`df = df${CALL}.drop("salary")`, ['id'], ['salary'], 'salary'],
    [`df = df${CALL}.select("id")`, ['id'], ['salary'], 'salary'],
    [`df = df${CALL}.withColumnRenamed("salary", "slary2")`, ['slary2'], ['salary'], 'salary'],
    [`df = df.drop("salary")${CALL}.select("id")`, ['id'], ['salary'], undefined]
  ])('suggests from the columns at the call in %j', (source, columns, removed, expected) => {
    const [{ choices }] = getFindings(source, { columns, removed, existed: { slary: false } });
    expect(choices[0]?.label).toBe(expected && `Change to "${expected}"`);
  });

  it("keeps a cell's other typo when one is corrected, and none after another edit", () => {
    const source = `${RENAME}.withColumnRenamed("nme", "who")`;
    const findings = getFindings(source, {
      columns: ['salary', 'name'],
      existed: { slary: false, nme: false }
    });
    const corrected = applyEdits(source, findings[0].choices[0].edits);
    const [remaining, ...others] = relocateFindings(source, findings, corrected);
    expect(others).toEqual([]);
    expect(applyEdits(corrected, remaining.choices[0].edits)).toBe(
      corrected.replace('nme', 'name')
    );
    expect(relocateFindings(source, findings, source.replace('df.', 'other.'))).toEqual([]);
    expect(relocateFindings(source, findings, `${source}.limit(1)`)).toEqual([]);
  });

  it('reports nothing on a rerun after a checkpoint has truncated the plan', () => {
    const kernel = new FakeKernel();
    const drop = 'df = df.drop("a")';
    kernel.send('1', drop).reply({ df: { columns: ['b'], existed: { a: true } } });
    expect(
      getMessages(kernel.send('1', drop).reply({ df: createMissingLookup('a', 'b') }))
    ).toEqual([[]]);
  });

  it('reports in a failed cell only if the frame predates the cell', () => {
    const names = createMissingLookup('slary', 'salary');
    expect(getFindings(`${RENAME}\ndf["pay"]`, names, { outcome: 'failed' })).toHaveLength(1);
    expect(getFindings(`df = load()\n${RENAME}`, names, { outcome: 'failed' })).toEqual([]);
  });

  it('reports nothing if a later cell has reassigned the frame', () => {
    const results = new FakeKernel()
      .send('1', RENAME)
      .send('2', 'df = other')
      .reply({ df: createMissingLookup('slary') });
    expect(getMessages(results)).toEqual([[], []]);
  });
});

describe('scheduling', () => {
  /** Queues `cells` as Run All does, and returns the indices of those preceded by a probe. */
  const getProbeIndices = (cells: string[]) => {
    const kernel = new FakeKernel();
    return cells.flatMap((source, index) => {
      const isNeeded =
        kernel.session.needsProbeBefore(source, getLastCellOutline(source)) &&
        kernel.session.createProbe('between');
      kernel.send(String(index), source, null);
      return isNeeded ? [index] : [];
    });
  };

  it('probes only before and after a cell that may build a deep plan', () => {
    const cells = [
      'df = spark.range(1)',
      'x = f(1)',
      WIDEN,
      'df.show()',
      'df = df.limit(1)',
      'y = 2'
    ];
    expect(getProbeIndices(cells)).toEqual([2, 3]);
  });

  it('isolates every such cell of a long Run All', () => {
    expect(getProbeIndices(['df = spark.range(1)', ...Array(200).fill(WIDEN)])).toHaveLength(200);
  });

  it('probes a rename before its frame is replaced, and no sooner', () => {
    const cells = ['df = spark.range(1)', 'df = df.drop("a")', 'df.show()', 'df = other'];
    expect(getProbeIndices(cells)).toEqual([3]);
  });

  it('follows a session that comes from a module', () => {
    expect(getProbeIndices(['from etl import read_orders', 'df = read_orders()', WIDEN])).toEqual([
      1, 2
    ]);
  });

  it.each([
    ['from etl.session import load', true],
    ['import os, helpers as h', true],
    ['from . import shared', true],
    ['%run ./setup', true],
    ['import numpy as np, os.path\nfrom matplotlib import pyplot', false]
  ])('%j may use Spark: %j', (source, expected) => expect(mayUseSpark(source)).toBe(expected));

  it('probes each run once, and again if the probe was cancelled', () => {
    const kernel = new FakeKernel();
    expect(kernel.session.createProbe('last')).toBeNull();
    const probe = kernel.send('1', WIDEN).session.createProbe('last')!;
    expect(kernel.session.createProbe('last')).toBeNull();
    kernel.session.cancelProbe(probe);
    expect(kernel.session.createProbe('last')?.request.variables).toEqual(['df']);
  });

  it('has no result for a cell that the kernel skipped', () => {
    const results = new FakeKernel()
      .send('1', 'x', { outcome: 'failed' })
      .send('2', WIDEN, null)
      .reply();
    expect(results.map(({ run }) => run.cellId)).toEqual(['1']);
  });

  it.each([
    ['import pyspark', true],
    ['spark.table("t")', true],
    ['get_spark().range(1)', true],
    ['createSparkSession()', true],
    ['from snowflake import snowpark', true],
    ['df.withColumn(a, b)', true],
    ['draw_sparkline(sparkle)', false],
    ['df.drop("a")', false]
  ])('%j mentions Spark: %j', (source, expected) => expect(mentionsSpark(source)).toBe(expected));
});
