import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { version } from '../../package.json';
import { ALL_RULE_IDS, findUnknownRuleId, isHelperLocation, isSparkVersion } from '../core';
import { isForeignFile } from './files/helper-module';
import { toCorePath } from './files/project-files';
import { FORMATS, type IJob } from './types';

const EPILOGUE = `
Examples:
  withcolumns check .                 report on every .py and .ipynb file here
  withcolumns fix --diff etl.ipynb    show the rewrites and change nothing
  withcolumns fix jobs/               apply them
  withcolumns check --add-ignore .    suppress today's findings, to gate on new ones

Settings are read from [tool.withcolumns] in the nearest pyproject.toml, and
flags override them.

Directory searches skip what git ignores, notebook checkpoints and
virtual environments. To suppress a finding, end its loop's or its call's line
with "# withcolumns: ignore" or "# withcolumns: ignore[rule-id]".

Exit code: 0 when no warning remains, 1 when one does, 2 when a file could not
be processed or the arguments are invalid.`;

/** Returns the job, or a status after printing the help, the version or a usage error. */
export function parseArguments(argv: readonly string[]): IJob | 'handled' | 'invalid' {
  let job: IJob | undefined;
  const program = new Command('withcolumns')
    .description('Finds slow PySpark withColumn loops and rewrites them with the same result.')
    .version(version)
    .addHelpText('afterAll', EPILOGUE)
    .showHelpAfterError('Run with --help for usage.')
    .exitOverride();
  const addSubcommand = (name: string): Command =>
    program
      .command(name)
      .argument('[paths...]', 'notebooks, scripts (.py), directories, or - for standard input')
      .option(
        '--spark-version <version>',
        "the Spark that runs the code, such as 3.3 (default: the notebook's own, else 3.5 and later)",
        parseSparkVersion
      )
      .option(
        '--helper <inline|path>',
        'rewrite further loops with the ColumnBatch class, added to each file or written to one module',
        parseHelperLocation
      )
      .option(
        '--unsafe-fixes',
        'also rewrite loops that only unknown values prevent; this may change the result'
      )
      .option('--no-unsafe-fixes', 'override unsafe-fixes in the configuration')
      .option('--select <ids>', 'run only these rules, separated by commas', parseRuleIds)
      .option('--ignore <ids>', 'also disable these rules, separated by commas', parseRuleIds)
      .option('--exclude <glob>', 'skip matching paths; may be repeated', parseList)
      .option('--force-exclude', 'apply the exclusions to the paths given, too')
      .option('--stdin-filename <name>', 'the path that standard input is treated as')
      .option('--no-cache', 'neither read nor write .withcolumns_cache');

  addSubcommand('check')
    .description('report findings')
    .addOption(new Option('--format <format>', 'output format').choices(FORMATS).default('text'))
    .option('--add-ignore', 'add a comment that suppresses each current finding')
    .action((paths, { addIgnore, ...options }, command) => {
      job = createJob(command, { ...options, mode: addIgnore ? 'add-ignore' : 'check', paths });
    });
  addSubcommand('fix')
    .description('apply every rewrite in place, and report the remaining findings')
    .option('--diff', 'print the rewrites instead of applying them')
    .action((paths, { diff, ...options }, command) => {
      job = createJob(command, { ...options, mode: diff ? 'diff' : 'fix', format: 'text', paths });
    });

  try {
    program.parse(argv);
  } catch (error) {
    if (!(error instanceof CommanderError)) {
      throw error;
    }
    return error.exitCode === 0 ? 'handled' : 'invalid';
  }
  return job ?? 'invalid';
}

/** Validates the combination of paths and flags. */
function createJob(command: Command, job: IJob): IJob {
  const { paths, stdinFilename, mode, cache } = job;
  const readsStdin = paths.includes('-') || !!stdinFilename;
  if (readsStdin && paths.some(path => path !== '-')) {
    command.error('error: standard input (- or --stdin-filename) cannot be combined with paths');
  } else if (!readsStdin && paths.length === 0) {
    command.error("error: missing required argument 'paths'");
  }
  return {
    ...job,
    stdinFilename: readsStdin ? stdinFilename || '-' : undefined,
    cache: cache && mode === 'check' && !readsStdin
  };
}

function parseList(text: string, previous: readonly string[] = []): string[] {
  const items = text.split(',').map(item => item.trim());
  return [...previous, ...items.filter(Boolean)];
}

function parseRuleIds(text: string, previous?: readonly string[]): string[] {
  const ids = parseList(text, previous);
  const unknownId = ids.length === 0 ? text : findUnknownRuleId(ids);
  if (unknownId !== undefined) {
    throw new InvalidArgumentError(
      `Unknown rule \`${unknownId}\`. The rules are ${ALL_RULE_IDS.join(', ')}.`
    );
  }
  return ids;
}

function parseSparkVersion(text: string): string {
  if (!isSparkVersion(text)) {
    throw new InvalidArgumentError('Expected a Spark version such as 3.5 or 4.1.2.');
  }
  return text;
}

function parseHelperLocation(text: string): string {
  if (!isHelperLocation(text)) {
    throw new InvalidArgumentError(
      'Expected "inline" or the path of a Python module, such as etl/column_batch.py.'
    );
  } else if (text === 'inline') {
    return text;
  } else if (isForeignFile(text)) {
    throw new InvalidArgumentError(
      'The path exists and was not written by withcolumns. Choose another.'
    );
  }
  return toCorePath(text);
}
