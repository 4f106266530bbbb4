/** The entry point of each thread in worker-pool.ts. */
import { processFile } from './process-file';
import type { IFileResult, IJob } from './types';

export interface IBatch {
  readonly files: readonly string[];
  readonly job: IJob;
}

export default async function processBatch({ files, job }: IBatch): Promise<IFileResult[]> {
  const results: IFileResult[] = [];
  for (const path of files) {
    results.push(await processFile(path, job));
  }
  return results;
}
