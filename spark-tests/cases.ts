/** Reads `cases/*.txt`, whose format `README.md` describes. */
import { readdirSync, readFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import type { IOptions, RuleId } from '../src/core';
import type { Inputs } from './spark';

const OUTCOME = /^(proven|helper|guarded|declined \w+)$/;
const KEYS = [
  'expect',
  'rule',
  'inputs',
  'may-raise',
  'calls',
  'spark',
  'dialect',
  'helper',
  'why'
];

const FIRST_CELL = `from pyspark.sql import Window, functions as F
df = spark.table("orders")
`;

export interface ICase {
  readonly name: string;
  readonly cells: readonly string[];
  readonly options: IOptions;
  /** The outcome of each finding of `rule`, such as `proven` or `declined generator`. */
  readonly outcomes: readonly string[];
  readonly rule: RuleId;
  /** `calls` applies to the first element. */
  readonly inputs: readonly Inputs[];
  readonly mayRaise: readonly Inputs[];
  readonly calls?: number;
}

export function readCases(): ICase[] {
  const directory = join(__dirname, 'cases');
  return readdirSync(directory).flatMap(file =>
    readFileSync(join(directory, file), 'utf8')
      .split(/^=== /m)
      .slice(1)
      .map(text => parseCase(`${parse(file).name}: ${text}`))
  );
}

function parseCase(text: string): ICase {
  const [header, ...cells] = text.split(/^---\n/m);
  const [name, ...lines] = header.trim().split('\n');
  const settings = lines.map(line => line.split(/: (.*)/));
  const getValues = (key: string) =>
    settings.filter(([each]) => each === key).map(([, value]) => value);
  const [expected = ''] = getValues('expect');
  const outcomes = expected === 'quiet' ? [] : expected.split(', ');
  if (
    !outcomes.every(outcome => OUTCOME.test(outcome)) ||
    settings.some(([key]) => !KEYS.includes(key))
  ) {
    throw new Error(`The case "${name}" has an unknown setting or an invalid "expect" value.`);
  }
  const inputs = getValues('inputs').map(json => JSON.parse(json));
  return {
    name,
    cells: [FIRST_CELL, ...cells.map(cell => cell.trimEnd())],
    options: {
      dialect: (getValues('dialect')[0] ?? 'ipython') as IOptions['dialect'],
      sparkVersion: getValues('spark')[0],
      helper: getValues('helper')[0]
    },
    outcomes,
    rule: (getValues('rule')[0] ?? 'with-column-loop') as RuleId,
    inputs: inputs.length ? inputs : [{}],
    mayRaise: getValues('may-raise').map(json => JSON.parse(json)),
    calls: getValues('calls').map(Number)[0]
  };
}
