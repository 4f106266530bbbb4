import { PromiseDelegate } from '@lumino/coreutils';

import type { IOptions, IParserFiles } from '../../core';
import type { ProjectFiles } from './project-files';
import type {
  IFileSnapshot,
  IFindingSummary,
  IWorkerRequest,
  IWorkerResult,
  WorkerReply
} from './worker-protocol';

/** The worker that all files share. It starts on the first request. */
export class AnalysisWorker {
  private worker: Worker | undefined;
  private readonly pending = new Map<number, PromiseDelegate<IWorkerResult | null>>();
  private requestCount = 0;
  private hasFailed = false;

  constructor(
    private readonly parserFiles: IParserFiles,
    private readonly onLoadError: (error: unknown) => void
  ) {}

  /** Resolves to null if the worker or its parser cannot load. */
  async request(
    request: Omit<IWorkerRequest, 'id' | 'parserFiles'>
  ): Promise<IWorkerResult | null> {
    if (this.hasFailed) {
      return null;
    }
    const id = this.requestCount++;
    const reply = new PromiseDelegate<IWorkerResult | null>();
    this.pending.set(id, reply);
    this.getWorker().postMessage({ ...request, id, parserFiles: this.parserFiles });
    return reply.promise.finally(() => this.pending.delete(id));
  }

  private getWorker(): Worker {
    if (!this.worker) {
      this.worker = new Worker(new URL('./worker.ts', import.meta.url));
      this.worker.onerror = event => this.fail(event);
      this.worker.onmessage = ({ data }: MessageEvent<WorkerReply>) => {
        if ('result' in data) {
          this.pending.get(data.id)?.resolve(data.result);
        } else if (data.isParserError) {
          this.fail(data.error);
        } else {
          this.pending.get(data.id)?.reject(data.error);
        }
      };
    }
    return this.worker;
  }

  private fail(error: unknown): void {
    this.hasFailed = true;
    this.worker?.terminate();
    this.pending.forEach(reply => reply.resolve(null));
    this.onLoadError(error);
  }
}

/** Analyzes one file in the worker, and supplies the files that it imports. */
export class BackgroundAnalyzer {
  private reads: Pick<IWorkerResult, 'listedPaths' | 'readPaths'> = {
    listedPaths: [],
    readPaths: new Map()
  };
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly worker: AnalysisWorker,
    private readonly files: ProjectFiles
  ) {}

  /** Waits for the previous call, and resolves to null once `isCurrent` returns false. */
  analyze(
    text: string,
    options: IOptions,
    isCurrent: () => boolean
  ): Promise<readonly IFindingSummary[] | null> {
    const result = this.queue.then(() => this.analyzeWithFiles(text, options, isCurrent));
    // The caller handles a rejection.
    this.queue = result.catch(() => undefined);
    return result;
  }

  private async analyzeWithFiles(
    text: string,
    options: IOptions,
    isCurrent: () => boolean
  ): Promise<readonly IFindingSummary[] | null> {
    const { files } = this;
    while (isCurrent()) {
      const snapshot = this.takeSnapshot();
      if (files.hasPending) {
        await files.fetchPending();
        continue;
      }
      const path = files.documentPath;
      const result = await this.worker.request({ path, text, options, snapshot });
      if (!result) {
        return [];
      }
      const { listedPaths, readPaths } = this.reads;
      // Accumulating the reads of incomplete analyses guarantees that this loop ends.
      this.reads = result.isComplete
        ? result
        : {
            listedPaths: [...new Set([...listedPaths, ...result.listedPaths])],
            readPaths: new Map([...readPaths, ...result.readPaths])
          };
      if (result.isComplete) {
        return result.findings;
      }
    }
    return null;
  }

  private takeSnapshot(): IFileSnapshot {
    const { files, reads } = this;
    const snapshot: IFileSnapshot = { listings: new Map(), files: new Map() };
    for (const path of reads.listedPaths) {
      const listing = files.listDirectory(path);
      snapshot.listings.set(
        path,
        listing && { fileNames: listing.fileNames, directoryNames: listing.directoryNames }
      );
    }
    for (const [path, maxBytes] of reads.readPaths) {
      snapshot.files.set(path, { maxBytes, text: files.readFile(path, maxBytes) });
    }
    return snapshot;
  }
}
