/** Generates PySpark notebooks that look like ordinary code and whose operations often conflict. */
import type { Inputs } from '../spark';
import { ProgramBuilder, type IOverride, type Profile } from './builder';
import { generateContainer } from './containers';
import { generateValidRowCondition } from './evaluation';
import { generateRead, GLOBAL_SCOPE } from './names';
import { formatLiteral } from './python';
import { Random } from './random';

const IMPORTS = `from collections.abc import Callable
from functools import reduce
from itertools import cycle
from types import SimpleNamespace
from pyspark.sql import Column, DataFrame, Window, WindowSpec, functions as F`;

export interface IGeneratedProgram {
  readonly seed: number;
  readonly profile: Profile;
  /** The setup, the parameters if there are any, the definitions, the main cell and the report. */
  readonly cells: readonly string[];
  /** The index of the cell that is tagged `parameters`. */
  readonly parametersCellIndex?: number;
  readonly inputs: Inputs;
  readonly overrides: readonly IOverride[];
  /** Prefixes of the column names that are computed from rows. */
  readonly dataNamePrefixes: readonly string[];
  /** The Spark version that the analysis is given. `installed` is the engine's own. */
  readonly targetVersion: '3.2' | '3.3' | 'installed' | undefined;
}

/** The program uses only functions that exist in Spark `sparkMajor`. */
export function generateProgram(seed: number, sparkMajor = 4): IGeneratedProgram {
  const random = new Random(seed);
  const profile = random.oneOf<Profile>(
    [42, () => 'general'],
    [22, () => 'catalog'],
    [10, () => 'sql'],
    [9, () => 'windows'],
    [10, () => 'pushdown'],
    [4, () => 'udfs'],
    [3, () => 'files']
  );
  const builder = new ProgramBuilder(random, profile, sparkMajor);
  const main = [
    ...generateContainer(builder),
    ...(profile === 'general' && random.chance(0.1) ? generateContainer(builder) : []),
    ...generateDownstreamFilter(builder)
  ];
  const { parameterLines, definitions, inputs, modules, overrides, dataNamePrefixes } = builder;
  const cells = [
    generateSetup(builder),
    ...(parameterLines.length ? [parameterLines] : []),
    definitions,
    main,
    ['print(log)']
  ];
  return {
    seed,
    profile,
    cells: cells.map(lines => lines.join('\n')),
    parametersCellIndex: parameterLines.length ? 1 : undefined,
    inputs: { ...inputs, modules },
    overrides,
    dataNamePrefixes,
    targetVersion: random.oneOf<IGeneratedProgram['targetVersion']>(
      [14, () => undefined],
      [4, () => 'installed'],
      [1, () => '3.2'],
      [1, () => '3.3']
    )
  };
}

/** Applies the edits that a user or a caller makes after the analysis. */
export function applyOverrides(
  cells: readonly string[],
  overrides: readonly IOverride[]
): string[] {
  const replacements = new Map(overrides.map(each => [each.analyzedLine, each.executedLine]));
  return cells.map(cell => cell.replace(/^.+$/gm, line => replacements.get(line) ?? line));
}

function generateSetup({ profile, schema }: ProgramBuilder): string[] {
  const view =
    profile === 'files' ? 'sales_files' : profile === 'pushdown' ? 'sales_stored' : 'sales';
  const renames = formatLiteral(Object.fromEntries(schema.renames));
  return [
    IMPORTS,
    `df = spark.table("${view}")`,
    ...(schema.renames.length ? [`df = df.toDF(*[${renames}.get(n, n) for n in df.columns])`] : []),
    'log = []'
  ];
}

function generateDownstreamFilter(builder: ProgramBuilder): string[] {
  if (builder.profile === 'pushdown') {
    return [`df = df.filter(${generateValidRowCondition(builder)})`];
  }
  return builder.random.chance(builder.getWeight(['windows', 'udfs'], 0.3, 0.05))
    ? [`df = df.filter(${generateRead(builder, GLOBAL_SCOPE, 'integer')} > 1)`]
    : [];
}
