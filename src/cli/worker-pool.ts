/** Distributes the files of a large run over worker threads. */
import { join } from 'node:path';
import { Tinypool } from 'tinypool';
import type { IFileResult, IJob } from './types';
import type { IBatch } from './worker';

/** Amortizes the cost of a message, and is small enough to keep the threads balanced. */
const BATCH_SIZE = 25;

/** Holds the syntax trees of most files until they are garbage, which saves copying them. */
const YOUNG_GENERATION_MB = 192;

/** Returns the results in the order of `files`. */
export async function processFilesInPool(
  files: readonly string[],
  job: IJob,
  threadCount: number,
  onProgress: (completedCount: number) => void
): Promise<IFileResult[]> {
  const pool = new Tinypool({
    filename: join(__dirname, 'worker.cjs'),
    minThreads: threadCount,
    maxThreads: threadCount,
    resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB }
  });
  let completedCount = 0;
  const runBatch = async (batch: IBatch): Promise<IFileResult[]> => {
    const results: IFileResult[] = await pool.run(batch);
    onProgress((completedCount += results.length));
    return results;
  };
  try {
    const pending = Array.from({ length: Math.ceil(files.length / BATCH_SIZE) }, (_, index) =>
      runBatch({ files: files.slice(index * BATCH_SIZE, (index + 1) * BATCH_SIZE), job })
    );
    return (await Promise.all(pending)).flat();
  } finally {
    await pool.destroy();
  }
}
