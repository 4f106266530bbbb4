/** The command line of `npm run programs`, which `README.md` describes. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { generateProgram } from './generator';
import { writeNotebook } from './notebooks';
import { checkGeneratedPrograms, formatFailure, type ICounts, type RunProgram } from './property';
import { cacheResults } from './result-cache';
import { Spark, type IEngine } from './spark';

interface ICheckOptions {
  readonly seeds: number[];
  readonly engine: string;
  readonly cli?: string;
  readonly output: string;
  readonly cache: string | false;
}

const PROGRESS_INTERVAL = 100;

const { projects } = createRequire(join(__dirname, 'main.ts'))('./jest.config.js') as {
  projects: { displayName: string; globals: { ENGINE: IEngine } }[];
};
const engines = new Map(projects.map(each => [each.displayName, each.globals.ENGINE]));

const createSeedsOption = () =>
  new Option('--seeds <range>', 'FIRST-LAST, or one seed')
    .argParser(parseSeeds)
    .makeOptionMandatory();

const command = new Command('npm run programs --');
command
  .command('check')
  .description('run generated programs and their rewrites on Spark, and compare the results')
  .argument('[cli-arguments...]', 'after --, extra arguments for the withcolumns command line')
  .addOption(createSeedsOption())
  .addOption(new Option('--engine <name>').choices([...engines.keys()]).default('classic'))
  .option('--cli <path>', 'a built withcolumns.cjs (default: build the current source)')
  .option('--output <directory>', 'for the differing programs', 'build/differences')
  .option('--cache <directory>', 'for the results', join(tmpdir(), 'withcolumns-results'))
  .option('--no-cache', 'execute every program')
  .action(checkPrograms);
command
  .command('write')
  .description('write generated programs as notebooks, without Spark')
  .argument('<directory>')
  .addOption(createSeedsOption())
  .action((directory: string, { seeds }: { seeds: number[] }) =>
    seeds.forEach(seed => writeNotebook(directory, generateProgram(seed)))
  );
void command.parseAsync();

async function checkPrograms(cliArguments: string[], options: ICheckOptions): Promise<void> {
  const spark = new Spark(engines.get(options.engine)!);
  try {
    const sparkVersion = await spark.getVersion();
    const runProgram: RunProgram = (cells, inputs) => spark.run(cells, inputs);
    mkdirSync(options.output, { recursive: true });
    const counts = await checkGeneratedPrograms(options.seeds, {
      sparkVersion,
      cli: options.cli && resolve(options.cli),
      cliArguments,
      runProgram: options.cache
        ? cacheResults(runProgram, options.cache, `${options.engine} ${sparkVersion}`)
        : runProgram,
      onFailure: failure => {
        const path = join(options.output, `${options.engine}-${failure.program.seed}.py`);
        writeFileSync(path, formatFailure(failure));
        console.error(`${path}: ${failure.description.split('\n')[0].slice(0, 120)}`);
      },
      onProgress: progress => {
        if (progress.generated % PROGRESS_INTERVAL === 0) {
          console.error(`${progress.generated} programs: ${JSON.stringify(progress.outcomes)}`);
        }
      }
    });
    console.log(`Spark ${sparkVersion} (${options.engine})\n${formatCounts(counts)}`);
    process.exitCode = counts.outcomes.different ? 1 : 0;
  } finally {
    await spark.stop();
  }
}

function formatCounts({ generated, rewritten, kinds, outcomes }: ICounts): string {
  const rows: [string, number][] = [
    ['generated', generated],
    ['rewritten', rewritten],
    ...Object.entries(kinds).map(([kind, count]): [string, number] => [`  ${kind}`, count]),
    ['same result', outcomes.same],
    ['original raises too', outcomes.originalRaises],
    ['allowed error', outcomes.allowedError],
    ['different', outcomes.different]
  ];
  return rows.map(([label, count]) => label.padEnd(22) + String(count).padStart(6)).join('\n');
}

function parseSeeds(range: string): number[] {
  const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(range) ?? [];
  if (first === undefined || Number(last) < Number(first)) {
    throw new InvalidArgumentError('Expected FIRST-LAST with FIRST <= LAST, or one integer.');
  }
  return Array.from({ length: Number(last) - Number(first) + 1 }, (_, i) => Number(first) + i);
}
