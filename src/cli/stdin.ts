/** Processes standard input as the content of one file. */
import { buffer } from 'node:stream/consumers';
import { isForceExcluded } from './files/discover';
import { processFile } from './process-file';
import type { IFileResult, IJob } from './types';

/** `content` is the input after any change. */
export async function processStdin(
  path: string,
  job: IJob
): Promise<{ results: IFileResult[]; content: Buffer }> {
  let content = await buffer(process.stdin);
  if (await isForceExcluded(path, false, job)) {
    return { results: [], content };
  }
  const result = await processFile(path, job, {
    read: () => content,
    write: (_, chunks) => (content = Buffer.concat(chunks))
  });
  return { results: [result], content };
}
