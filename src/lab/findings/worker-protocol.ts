/** The messages between the page and worker.ts. */
import type { IChoice, IDirectoryListing, IOptions, IParserFiles, IRewrite } from '../../core';
import type { ICellFinding } from './cell-findings';

/** The entries of `IFileSystem` that the previous analysis read. Undefined ones are not loaded. */
export interface IFileSnapshot {
  readonly listings: Map<string, IDirectoryListing | undefined>;
  readonly files: Map<string, { maxBytes: number; text: string | null | undefined }>;
}

export interface IWorkerRequest {
  readonly id: number;
  readonly parserFiles: IParserFiles;
  readonly path: string;
  readonly text: string;
  readonly options: IOptions;
  readonly snapshot: IFileSnapshot;
}

/** A finding without its edits, whose generation is deferred until one is used. */
export interface IFindingSummary extends Omit<ICellFinding, 'rewrite' | 'choices'> {
  readonly rewrite: Omit<IRewrite, 'edits'> | null;
  readonly choices: readonly (Pick<IChoice, 'label' | 'assumption'> & { readonly id?: string })[];
}

export interface IWorkerResult {
  readonly findings: readonly IFindingSummary[];
  readonly listedPaths: readonly string[];
  /** The `maxBytes` of each file that was read, by path. */
  readonly readPaths: ReadonlyMap<string, number>;
  /** False if the analysis read an entry that the request did not supply. */
  readonly isComplete: boolean;
}

export type WorkerReply = { readonly id: number } & (
  { readonly result: IWorkerResult } | { readonly error: unknown; readonly isParserError: boolean }
);
