import { availableParallelism } from 'node:os';
import { parseArguments } from './arguments';
import { ConfigurationError } from './errors';
import { findFiles } from './files/discover';
import { processFile } from './process-file';
import { showProgress } from './progress';
import { formatReport } from './reports';
import { sanitizeText } from './reports/sanitize';
import type { IFileResult, IJob } from './types';

const EXIT_CODES = { clean: 0, warnings: 1, error: 2 };

/** Amortizes the cost of loading and warming up one parser per thread. */
const FILES_PER_THREAD = 500;
const MAX_THREADS = 8;

async function main(): Promise<number> {
  const job = parseArguments(process.argv);
  if (typeof job === 'string') {
    return job === 'handled' ? EXIT_CODES.clean : EXIT_CODES.error;
  }
  const { results, content } = job.stdinFilename
    ? await (await import('./stdin')).processStdin(job.stdinFilename, job)
    : { results: await processPaths(job), content: undefined };
  const { stdout, stderr } = formatReport(results, job);
  // A changed standard input is written to standard output, which then holds nothing else.
  const isFilter = content && (job.mode === 'fix' || job.mode === 'add-ignore');
  process.stdout.write(isFilter ? content : stdout);
  process.stderr.write(isFilter ? stderr + stdout : stderr);
  if (results.some(result => result.errors.length > 0)) {
    return EXIT_CODES.error;
  }
  const hasWarnings = results.some(({ findings }) =>
    findings.some(finding => finding.severity === 'warning')
  );
  return hasWarnings ? EXIT_CODES.warnings : EXIT_CODES.clean;
}

async function processPaths(job: IJob): Promise<IFileResult[]> {
  const { files, failures } = await findFiles(job);
  const cache = job.cache ? await (await import('./cache')).ResultCache.open(job) : undefined;
  const cached: (IFileResult | undefined)[] = [];
  for (const path of files) {
    cached.push(await cache?.getResult(path));
  }
  const computed = await processFiles(
    files.filter((_, index) => !cached[index]),
    job
  );
  cache?.save(computed);
  const remaining = computed.values();
  return [...failures, ...cached.map(result => result ?? remaining.next().value!)];
}

async function processFiles(files: readonly string[], job: IJob): Promise<IFileResult[]> {
  const progress = showProgress(files.length, process.stderr);
  let results: IFileResult[] = [];
  const threadCount = Math.min(
    Math.floor(files.length / FILES_PER_THREAD),
    availableParallelism(),
    MAX_THREADS
  );
  if (threadCount > 1) {
    const { processFilesInPool } = await import('./worker-pool');
    results = await processFilesInPool(files, job, threadCount, progress.update);
  } else {
    for (const path of files) {
      progress.update(results.push(await processFile(path, job)));
    }
  }
  progress.finish();
  return results;
}

function onOutputError(error: NodeJS.ErrnoException): void {
  // A reader such as `head` may close the pipe early.
  if (error.code !== 'EPIPE') {
    console.error(`error: cannot write the report: ${error.message}`);
    process.exit(EXIT_CODES.error);
  }
}

export function runCommandLine(): void {
  process.stdout.on('error', onOutputError);
  main().then(
    code => (process.exitCode = code),
    error => {
      console.error(
        error instanceof ConfigurationError ? sanitizeText(`error: ${error.message}`) : error
      );
      process.exitCode = EXIT_CODES.error;
    }
  );
}
