import { createProgram } from '../../__tests__/programs';
import { getParts } from '../../interpreter/values';
import { matchCallSite } from '../../pyspark/call-sites';
import { describeName } from '../../pyspark/names';
import { getSparkTarget } from '../../pyspark/versions';
import type { Loop } from '../../syntax/ast';
import { listDescendants } from '../../syntax/walk';
import type { IHazard } from '../hazards';
import { findFlushPoints, findHazards } from '../hazards';
import { traceLoop } from '../tracer';

interface ISettings {
  readonly sparkVersion?: string;
  /** The stage of each call site, in source order. By default all share one. */
  readonly stages?: readonly number[];
}

/** `calls` are method calls on `df`, which become the statements of the loop. */
function findLoopHazards(
  header: string,
  calls: readonly string[],
  settings: ISettings = {}
): IHazard[] {
  const body = calls.map(call => `    ${call.replace(/^(if \w+: |else: )?/, '$1df = df.')}`);
  const { program, module } = createProgram(
    ['from pyspark.sql import functions as F', `for ${header}:`, ...body].join('\n')
  );
  const loop = module.root.body.at(-1) as Loop;
  const sites = listDescendants(loop).flatMap(node => matchCallSite(node) ?? []);
  const { events } = traceLoop({ program, module, loop, sites, uses: new Map() }, true);
  return findHazards(events, {
    target: getSparkTarget([], { dialect: 'ipython', sparkVersion: settings.sparkVersion }),
    getStage: ({ site }) => settings.stages?.[sites.indexOf(site!)] ?? 0
  });
}

/** Returns `pending time -> current time: name certainty` for each hazard. */
function formatHazards(hazards: readonly IHazard[]): string[] {
  return hazards.map(
    ({ pending, current, pendingAccess, certainty }) =>
      `${pending.time} -> ${current.time}: ${describeName(getParts(pendingAccess.value))} ${certainty}`
  );
}

test.each<[string, string, string, string[]]>([
  ['independent writes', 'c in ["a", "b"]', 'c, F.col(c) + F.col("x")', []],
  ['a read after a write', 'c in ["a", "b"]', 'c, F.col("a") + 1', ['0 -> 1: a yes']],
  ['a write after a read', 'c in ["a", "b"]', 'c, F.col("b") + 1', []],
  ['a read in another case', 'c in ["a", "b"]', 'c, F.col("A") + 1', ['0 -> 1: a yes']],
  ['a read of a field', 'c in ["a", "b"]', 'c, F.col("a.x")', ['0 -> 1: a yes']],
  ['a read in SQL text', 'c in ["a", "b"]', 'c, F.expr("a + 1")', ['0 -> 1: a yes']],
  ['a string that is a value', 'c in ["a", "b"]', 'c, F.lit("a")', []],
  ['a star', 'c in ["a", "b"]', 'c, F.struct("*")', ['0 -> 1: a yes']],
  ['an unknown operand', 'c in ["a", "b"]', 'c, F.col(c) + offset', ['0 -> 1: a maybe']],
  ['a repeated key', 'c in ["a", "a"]', 'c, F.lit(0)', []],
  ['keys that differ in case', 'c in ["a", "A"]', 'c, F.lit(0)', ['0 -> 1: a yes']],
  ['an idempotent repeat', 'c in ["a", "a"]', 'c, F.trim(c)', []],
  ['any other repeat', 'c in ["a", "a"]', 'c, F.col(c) + 1', ['0 -> 1: a yes']],
  [
    'a write after a read in a lambda',
    'c in ["a", "b"]',
    'c, F.transform("xs", lambda x: x + F.col("b"))',
    ['0 -> 1: b yes']
  ]
])('withColumn: %s', (_, header, args, expected) => {
  expect(formatHazards(findLoopHazards(header, [`withColumn(${args})`]))).toEqual(expected);
});

test.each<[string, string, string | undefined]>([
  ['i in range(n)', 'f"c{i}", F.col("x") + i', undefined],
  ['i in range(n)', 'f"c{i}", F.col(f"c{i}") + 1', undefined],
  ['i in range(n)', 'f"c{i}", F.col(f"c{i - 1}")', 'yes'],
  ['i in range(n)', 'f"c{i}", F.col(f"c{i - 5}")', 'maybe'],
  ['i in range(n, 0, -1)', 'f"c{i}", F.col(f"c{i + 1}")', 'yes'],
  ['c in df.columns', 'c, F.col(c).cast("string")', undefined],
  ['c in names', 'c, F.col(c) + 1', 'maybe'],
  ['c in names', 'f"new_{c}", F.col(f"old_{c}")', undefined],
  ['c in names', '"total", F.col("total") + 1', 'yes']
])('the symbolic loop `for %s` of withColumn(%s) has the hazard %s', (header, args, expected) => {
  const certainties = findLoopHazards(header, [`withColumn(${args})`]).map(
    ({ certainty }) => certainty
  );
  expect(certainties.includes('yes') ? 'yes' : certainties[0]).toBe(expected);
});

test.each<[string, string, string[]]>([
  ['[("a", "x"), ("b", "y")]', '3.5', []],
  ['[("a", "b"), ("b", "c")]', '3.5', ['0 -> 1: b yes']],
  ['[("a", "b"), ("b", "c")]', '4.0', []],
  ['[("b", "c"), ("a", "b")]', '3.5', ['0 -> 1: b yes']],
  ['[("a", "x"), ("a", "y")]', '4.0', ['0 -> 1: a yes']]
])('the renames %s on Spark %s have the hazards %j', (pairs, sparkVersion, expected) => {
  const hazards = findLoopHazards(`old, new in ${pairs}`, ['withColumnRenamed(old, new)'], {
    sparkVersion
  });
  expect(formatHazards(hazards)).toEqual(expected);
});

test('drops have no hazard', () => {
  expect(findLoopHazards('c in names', ['drop(c)'])).toEqual([]);
});

test('the arms of one `if` have no hazard within an iteration', () => {
  const calls = ['if test: withColumn(c, F.lit(0))', 'else: withColumn("b", F.col(c))'];
  expect(findLoopHazards('c in ["a"]', calls)).toEqual([]);
  expect(findLoopHazards('c in ["a", "a"]', calls)).not.toEqual([]);
});

describe('stages', () => {
  const calls = ['withColumn(c + "_log", F.log(c))', 'withColumn(c + "_abs", F.abs(c + "_log"))'];

  test('a read of an earlier stage is no hazard', () => {
    expect(formatHazards(findLoopHazards('c in ["a"]', calls))).toEqual(['0 -> 1: a_log yes']);
    expect(findLoopHazards('c in ["a", "b"]', calls, { stages: [0, 1] })).toEqual([]);
  });

  test('a read that is moved before its write is a hazard', () => {
    const hazards = findLoopHazards('c in ["a", "a_abs"]', calls, { stages: [0, 1] });
    expect(formatHazards(hazards)).toEqual(['1 -> 2: a_abs yes']);
  });

  test('a write that is moved before an earlier read is a hazard', () => {
    const hazards = findLoopHazards(
      'c in ["a", "b"]',
      ['withColumn(c, F.lit(0))', 'withColumn(c + "_copy", F.col("b"))'],
      { stages: [0, 1] }
    );
    expect(formatHazards(hazards)).toEqual(['1 -> 2: b yes']);
  });
});

test('a flush resolves every hazard on the operations before it', () => {
  const hazards = findLoopHazards(
    'name, source in [("a", "x"), ("b", "x"), ("c", "a"), ("d", "b"), ("e", "d")]',
    ['withColumn(name, F.col(source))']
  );
  expect(hazards).toHaveLength(3);
  expect(formatHazards(findFlushPoints(hazards))).toEqual(['0 -> 2: a yes', '3 -> 4: d yes']);
});
