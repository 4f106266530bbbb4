/** Rewrites generated programs with a built command line, as a user would. */
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import type { IGeneratedProgram } from './generator';
import { getNotebookName, readNotebookCells, writeNotebook } from './notebooks';

export interface IRewriteOptions {
  /** The engine's version, for the programs that target it. */
  readonly sparkVersion: string;
  /** The path of a built `withcolumns.cjs`. By default the current source is built. */
  readonly cli?: string;
  /** Extra arguments for both `check` and `fix`. */
  readonly cliArguments?: readonly string[];
}

export interface IRewrittenProgram {
  readonly program: IGeneratedProgram;
  readonly cells: readonly string[];
  /** The distinct `rewrite.kind` values of the program's findings, sorted. */
  readonly kinds: readonly string[];
}

interface IReportedFinding {
  readonly path: string;
  readonly rewrite: { readonly kind: string } | null;
}

export function rewritePrograms(
  programs: readonly IGeneratedProgram[],
  { sparkVersion, cli, cliArguments = [] }: IRewriteOptions
): IRewrittenProgram[] {
  const temporaryDirectory = mkdtempSync(join(tmpdir(), 'withcolumns-programs-'));
  try {
    const cliPath = cli ?? buildCli(join(temporaryDirectory, 'cli'));
    return [...Map.groupBy(programs, ({ targetVersion }) => targetVersion)]
      .flatMap(([target, group]) => {
        const version = target === 'installed' ? sparkVersion : target;
        const options = [...(version ? ['--spark-version', version] : []), ...cliArguments];
        return rewriteGroup(group, cliPath, options, join(temporaryDirectory, target ?? 'any'));
      })
      .toSorted((a, b) => a.program.seed - b.program.seed);
  } finally {
    rmSync(temporaryDirectory, { recursive: true });
  }
}

function rewriteGroup(
  programs: readonly IGeneratedProgram[],
  cli: string,
  options: readonly string[],
  directory: string
): IRewrittenProgram[] {
  programs.forEach(program => writeNotebook(directory, program));
  const report = runCli(cli, ['check', '--format', 'json', ...options, directory]);
  const { findings } = JSON.parse(report) as { findings: IReportedFinding[] };
  const findingsByFile = Map.groupBy(findings, ({ path }) => basename(path));
  runCli(cli, ['fix', ...options, directory]);
  return programs.map(program => {
    const ownFindings = findingsByFile.get(getNotebookName(program)) ?? [];
    const kinds = new Set(ownFindings.flatMap(({ rewrite }) => rewrite?.kind ?? []));
    return { program, cells: readNotebookCells(directory, program), kinds: [...kinds].sort() };
  });
}

function buildCli(outputDirectory: string): string {
  const cwd = join(__dirname, '..');
  execFileSync(process.execPath, ['scripts/build-cli.mjs', outputDirectory], { cwd });
  return join(outputDirectory, 'withcolumns.cjs');
}

function runCli(cli: string, cliArguments: readonly string[]): string {
  const { status, stdout, stderr } = spawnSync(process.execPath, [cli, ...cliArguments], {
    encoding: 'utf8',
    maxBuffer: Infinity
  });
  // Exit code 1 means that a warning remains. A crash also gives 1, but prints no report.
  if (status !== 0 && (status !== 1 || !stdout)) {
    throw new Error(`${cli} ${cliArguments.join(' ')} exited with code ${status}:\n${stderr}`);
  }
  return stdout;
}
