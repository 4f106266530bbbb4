/** Stores the results of `check`, and returns one while nothing that it depends on has changed. */
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { crc32 } from 'node:zlib';
import { version } from '../../package.json';
import { evaluateDependency, getFileStamp } from './files/dependencies';
import { findNearestConfiguration } from './files/project-settings';
import { resolveSettings } from './settings';
import type { IFileFinding, IFileResult, IJob } from './types';

const FORMAT_VERSION = 1;
const MARKER_FILES = {
  '.gitignore': '# Created by withcolumns.\n*\n',
  'CACHEDIR.TAG': 'Signature: 8a477f597d28d172789f06886806bc55\n'
};

/** A file that needed no analysis has only a stamp. Numbers index `IStore.strings`. */
type Entry = readonly [
  stamp: string,
  settings?: number,
  findings?: readonly IFileFinding[],
  dependencies?: readonly (readonly [query: number, result: number])[]
];

interface IStore {
  /** Shared, since the files of a project have the same settings and import the same modules. */
  readonly strings: string[];
  readonly entries: [absolutePath: string, entry: Entry][];
}

export class ResultCache {
  private readonly strings: string[];
  private readonly entries: Map<string, Entry>;
  private readonly currentResults = new Map<string, string>();
  private readonly requestedPaths = new Set<string>();

  private constructor(
    private readonly directory: string,
    private readonly job: IJob
  ) {
    const store = readStore(join(directory, 'results'));
    this.strings = store?.strings ?? [];
    this.entries = new Map(store?.entries);
  }

  static async open(job: IJob): Promise<ResultCache> {
    // An invalid configuration here is an error only if it applies to a checked file.
    const located = await findNearestConfiguration(process.cwd()).catch(() => undefined);
    const root = located?.directory ?? '.';
    return new ResultCache(
      process.env.WITHCOLUMNS_CACHE_DIR || join(root, '.withcolumns_cache'),
      job
    );
  }

  async getResult(path: string): Promise<IFileResult | undefined> {
    const absolutePath = resolve(path);
    this.requestedPaths.add(absolutePath);
    const [stamp, settings, findings = [], dependencies = []] =
      this.entries.get(absolutePath) ?? [];
    const isCurrent =
      stamp !== undefined &&
      stamp === getFileStamp(absolutePath) &&
      (settings === undefined || this.strings[settings] === (await this.getSettingsKey(path))) &&
      dependencies.every(
        ([query, result]) =>
          this.currentResults.getOrInsertComputed(this.strings[query], evaluateDependency) ===
          this.strings[result]
      );
    return isCurrent ? { path, findings, errors: [] } : undefined;
  }

  /** Adds `results`, and drops the entries of deleted files. */
  save(results: readonly IFileResult[]): void {
    const cacheable = results.filter(({ inputs, errors }) => inputs && errors.length === 0);
    if (cacheable.length === 0) {
      return;
    }
    const indexes = new Map<string, number>();
    const intern = (text: string): number => indexes.getOrInsert(text, indexes.size);
    const reindex = (index: number): number => intern(this.strings[index]);
    const entries = new Map<string, Entry>();
    for (const { path, findings, inputs } of cacheable) {
      const { stamp, settings, dependencies = [] } = inputs!;
      const pairs = dependencies.map(([query, result]) => [intern(query), intern(result)] as const);
      entries.set(
        resolve(path),
        settings ? [stamp, intern(createSettingsKey(settings)), findings, pairs] : [stamp]
      );
    }
    for (const [path, [stamp, settings, findings, dependencies = []]] of this.entries) {
      if (!entries.has(path) && (this.requestedPaths.has(path) || stamp === getFileStamp(path))) {
        const pairs = dependencies.map(
          ([query, result]) => [reindex(query), reindex(result)] as const
        );
        entries.set(
          path,
          settings === undefined ? [stamp] : [stamp, reindex(settings), findings, pairs]
        );
      }
    }
    writeStore(this.directory, { strings: [...indexes.keys()], entries: [...entries] });
  }

  private getSettingsKey(path: string): Promise<string | undefined> {
    // On an error the file is processed, which reports it.
    return resolveSettings(path, this.job).then(createSettingsKey, () => undefined);
  }
}

/** The working directory is the root of the imports of a file outside any project. */
function createSettingsKey(settings: object): string {
  return JSON.stringify([process.cwd(), settings]);
}

/** The bundle's stamp distinguishes two builds of one version. */
function createHeader(body: Uint8Array): string {
  return `withcolumns ${FORMAT_VERSION} ${version} ${getFileStamp(__filename)} ${crc32(body)}\n`;
}

/** Returns undefined if `path` is missing, corrupt, or from another build. */
function readStore(path: string): IStore | undefined {
  try {
    const bytes = readFileSync(path);
    const bodyStart = bytes.indexOf('\n') + 1;
    const body = bytes.subarray(bodyStart);
    const isValid = bytes.toString('utf8', 0, bodyStart) === createHeader(body);
    return isValid ? JSON.parse(body.toString()) : undefined;
  } catch {
    return undefined;
  }
}

function writeStore(directory: string, store: IStore): void {
  const body = Buffer.from(JSON.stringify(store));
  try {
    // A directory that exists may be the user's own, which must not become ignored.
    if (mkdirSync(directory, { recursive: true })) {
      Object.entries(MARKER_FILES).forEach(([name, text]) =>
        writeFileSync(join(directory, name), text)
      );
    }
    // The rename keeps concurrent runs from reading a partial file.
    const temporaryPath = join(directory, `results.${process.pid}.tmp`);
    writeFileSync(temporaryPath, Buffer.concat([Buffer.from(createHeader(body)), body]));
    renameSync(temporaryPath, join(directory, 'results'));
  } catch {
    // A read-only checkout is checked without a cache.
  }
}
