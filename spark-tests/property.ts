/** The property: for every generated program, the rewrite gives the same result as the original. */
import { findDifference, isAllowedError } from './compare';
import { applyOverrides, generateProgram } from './generator';
import { rewritePrograms, type IRewriteOptions, type IRewrittenProgram } from './rewrite';
import type { Inputs, IRun } from './spark';

export type RunProgram = (cells: readonly string[], inputs: Inputs) => Promise<IRun[]>;

type Outcome = 'same' | 'originalRaises' | 'allowedError' | 'different';

export interface IFailure extends IRewrittenProgram {
  readonly description: string;
}

export interface ICounts {
  generated: number;
  rewritten: number;
  /** Rewritten programs by their kinds of rewrite, such as `proven` or `guarded+proven`. */
  readonly kinds: Record<string, number>;
  /** Rewritten programs by outcome. */
  readonly outcomes: Record<Outcome, number>;
}

interface IPropertyOptions extends IRewriteOptions {
  readonly runProgram: RunProgram;
  readonly onFailure: (failure: IFailure) => void;
  readonly onProgress?: (counts: ICounts) => void;
}

export async function checkGeneratedPrograms(
  seeds: readonly number[],
  options: IPropertyOptions
): Promise<ICounts> {
  const programs = seeds.map(seed => generateProgram(seed, parseInt(options.sparkVersion)));
  const outcomes = { same: 0, originalRaises: 0, allowedError: 0, different: 0 };
  const counts: ICounts = { generated: 0, rewritten: 0, kinds: {}, outcomes };
  for (const rewritten of rewritePrograms(programs, options)) {
    counts.generated++;
    if (rewritten.cells.join('\0') !== rewritten.program.cells.join('\0')) {
      const kind = rewritten.kinds.join('+');
      counts.rewritten++;
      counts.kinds[kind] = (counts.kinds[kind] ?? 0) + 1;
      outcomes[await checkProgram(rewritten, options)]++;
    }
    options.onProgress?.(counts);
  }
  return counts;
}

/** The difference, the program and the cells that the rewrite changed or added. */
export function formatFailure({ program, cells, kinds, description }: IFailure): string {
  const { seed, profile, targetVersion, inputs, overrides, parametersCellIndex } = program;
  const formatCell = (cell: string, index: number) =>
    `# %%${index === parametersCellIndex ? ' tags=["parameters"]' : ''}\n${cell}`;
  return [
    `# seed ${seed}, profile ${profile}, ${kinds.join('+')}, target ${targetVersion ?? 'any'}`,
    description.replace(/^/gm, '# '),
    `# inputs: ${JSON.stringify(inputs)}`,
    ...overrides.map(
      each => `# analyzed as \`${each.analyzedLine}\`, run as \`${each.executedLine}\``
    ),
    ...program.cells.map(formatCell),
    ...cells.filter(cell => !program.cells.includes(cell)).map(cell => `# %% rewritten\n${cell}`),
    ''
  ].join('\n');
}

async function checkProgram(
  rewritten: IRewrittenProgram,
  { runProgram, onFailure }: IPropertyOptions
): Promise<Outcome> {
  const { cells, inputs, overrides, dataNamePrefixes } = rewritten.program;
  const originalRuns = await runProgram(applyOverrides(cells, overrides), inputs);
  if (originalRuns[0].error) {
    return 'originalRaises';
  }
  const rewrittenRuns = await runProgram(applyOverrides(rewritten.cells, overrides), inputs);
  const difference = findDifference(originalRuns, rewrittenRuns);
  if (!difference) {
    return 'same';
  }
  if (isAllowedError(difference, dataNamePrefixes)) {
    return 'allowedError';
  }
  onFailure({ ...rewritten, description: difference.description });
  return 'different';
}
