/** Runs once for each engine of `jest.config.js`. One file, so that all tests share a session. */
import type { IWorkspace } from '../src/core';
import { loadTestWorkspace } from '../src/core/__tests__/support';
import { getColumnMethodSignature, getFunctionSignature } from '../src/core/pyspark/signatures';
import table from '../src/core/pyspark/signatures.json';
import { readCases } from './cases';
import { findDifference } from './compare';
import catalog from './generator/calls.json';
import { checkGeneratedPrograms, formatFailure } from './property';
import { Spark, type IEngine } from './spark';

declare const ENGINE: IEngine;

const FIRST_SEED = Number(process.env.SEED ?? ENGINE.firstSeed);
const PROGRAM_COUNT = Number(process.env.PROGRAMS ?? 30);

let spark: Spark;
let version: string;
let workspace: IWorkspace;

beforeAll(async () => {
  spark = new Spark(ENGINE);
  [version, workspace] = await Promise.all([spark.getVersion(), loadTestWorkspace()]);
});

afterAll(() => spark.stop());

test('the table of argument roles agrees with PySpark', async () => {
  const parseEntries = (entries: object, lookup: typeof getFunctionSignature) =>
    Object.fromEntries(Object.keys(entries).map(name => [name, lookup(name)]));
  const mismatches = await spark.findSignatureMismatches(
    parseEntries(table.functions, getFunctionSignature),
    parseEntries(table.columnMethods, getColumnMethodSignature)
  );
  expect(mismatches).toEqual([]);
});

test('the generator has a call for every function in the table, or lists it as unsupported', () => {
  const known = new Set([...catalog.calls.map(({ name }) => name), ...catalog.unsupported]);
  const methods = Object.keys(table.columnMethods).map(name => `Column.${name}`);
  const names = [...Object.keys(table.functions), ...methods];
  expect(names.filter(name => !known.has(name))).toEqual([]);
});

describe('a case keeps its result', () => {
  const cases = readCases().filter(
    ({ outcomes, options }) =>
      outcomes.length > 0 && parseInt(options.sparkVersion ?? '3') <= ENGINE.major
  );

  test.each(cases.map(testCase => [testCase.name, testCase] as const))(
    '%s',
    async (_, testCase) => {
      const { cells, rewriteCount } = workspace
        .openDocument()
        .fixAll(testCase.cells, testCase.options);
      for (const inputs of [...testCase.inputs, ...testCase.mayRaise]) {
        const original = await spark.run(testCase.cells, inputs);
        expect(original[0].error).toBeNull();
        if (rewriteCount === 0) {
          return;
        }
        const rewritten = await spark.run(cells, inputs);
        const difference = findDifference(original, rewritten);
        if (difference && !(difference.error && testCase.mayRaise.includes(inputs))) {
          throw new Error(
            `With ${JSON.stringify(inputs)}, ${difference.description}\n\n${cells.join('\n')}`
          );
        }
        if (
          inputs === testCase.inputs[0] &&
          testCase.outcomes.some(outcome => !outcome.startsWith('declined'))
        ) {
          expect(rewritten[0].projections).toBeLessThanOrEqual(
            testCase.calls ?? original[0].projections - 1
          );
        }
      }
    }
  );
});

test(
  'generated programs keep their results',
  async () => {
    const seeds = Array.from({ length: PROGRAM_COUNT }, (_, index) => FIRST_SEED + index);
    const failures: string[] = [];
    const counts = await checkGeneratedPrograms(seeds, {
      sparkVersion: version,
      runProgram: (cells, inputs) => spark.run(cells, inputs),
      onFailure: failure => failures.push(formatFailure(failure))
    });
    process.stderr.write(`Generated programs on Spark ${version}: ${JSON.stringify(counts)}\n`);
    if (failures.length) {
      throw new Error(failures.join('\n\n'));
    }
    // The test would pass vacuously if the programs were declined or raised.
    expect(counts.outcomes.same).toBeGreaterThanOrEqual(Math.floor(PROGRAM_COUNT / 4));
  },
  Math.max(300_000, PROGRAM_COUNT * 5000)
);
