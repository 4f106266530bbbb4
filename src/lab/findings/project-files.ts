import type { Contents } from '@jupyterlab/services';

import type { IDirectoryListing, IFileSystem } from '../../core';

type ContentsClient = Pick<Contents.IManager, 'get' | 'save' | 'driveName' | 'localPath'>;

interface IListing extends IDirectoryListing {
  readonly entries: ReadonlyMap<string, Contents.IModel>;
}

/**
 * The files that a document can import. A read of one that is not cached is queued for `fetchPending`.
 * The core asks only for paths that a listing shows, so no request gets a 404.
 */
export class ProjectFiles implements IFileSystem {
  readonly defaultRoot = '';
  private readonly listings = new Map<string, IListing>();
  private readonly texts = new Map<string, { version: string; text: string | null }>();
  private readonly queued = new Map<string, () => Promise<void>>();
  private readonly requests = new Map<string, Promise<void>>();
  private readonly readPaths = new Set<string>();
  /** The server path of a file whose unsaved text was read since the last `invalidate`. */
  unsavedPath: string | undefined;

  constructor(
    private readonly contents: ContentsClient,
    private readonly getDocumentPath: () => string,
    private readonly getUnsavedText: (serverPath: string) => string | undefined
  ) {}

  /** The document's path in the core's form. */
  get documentPath(): string {
    return `/${this.contents.localPath(this.getDocumentPath())}`;
  }

  get hasPending(): boolean {
    return this.queued.size > 0;
  }

  /** False if no analysis has depended on another file. */
  get isInUse(): boolean {
    return this.listings.size > 0;
  }

  /** Returns true if an analysis has depended on the file at `serverPath`. */
  wasRead(serverPath: string): boolean {
    return this.readPaths.has(serverPath);
  }

  listDirectory(path: string): IListing | undefined {
    const listing = this.listings.get(path);
    if (!listing) {
      this.queued.set(
        path,
        async () => void this.listings.set(path, await this.fetchListing(path))
      );
    }
    return listing;
  }

  readFile(path: string, maxBytes: number): string | null | undefined {
    const listing = this.listDirectory(path.slice(0, path.lastIndexOf('/')));
    const entry = listing?.entries.get(path.slice(path.lastIndexOf('/') + 1));
    if (!entry || (entry.size ?? 0) > maxBytes) {
      return listing && null;
    }
    const serverPath = this.toServerPath(path);
    const unsavedText = this.getUnsavedText(serverPath);
    this.readPaths.add(serverPath);
    if (unsavedText !== undefined) {
      this.unsavedPath = path === this.documentPath ? this.unsavedPath : serverPath;
      return unsavedText;
    }
    const version = `${entry.last_modified} ${entry.size}`;
    const cached = this.texts.get(path);
    if (cached?.version === version) {
      return cached.text;
    }
    this.queued.set(
      path,
      async () => void this.texts.set(path, { version, text: await this.fetchText(path) })
    );
    return undefined;
  }

  async fetchPending(): Promise<void> {
    for (const [path, fetch] of this.queued) {
      if (!this.requests.has(path)) {
        this.requests.set(
          path,
          fetch().finally(() => {
            this.queued.delete(path);
            this.requests.delete(path);
          })
        );
      }
    }
    await Promise.all(this.requests.values());
  }

  /** Discards the listings. A file is then fetched again only if its time or size has changed. */
  invalidate(): void {
    this.listings.clear();
    this.unsavedPath = undefined;
  }

  /** Creates missing directories too. */
  async writeFile(path: string, content: string): Promise<void> {
    const directories = [...path.matchAll(/(?<=.)\//g)].map(slash => path.slice(0, slash.index));
    for (const directory of directories.filter(directory => !this.listings.has(directory))) {
      await this.contents.save(this.toServerPath(directory), { type: 'directory' });
    }
    await this.contents.save(this.toServerPath(path), { type: 'file', format: 'text', content });
    this.invalidate();
  }

  private async fetchListing(path: string): Promise<IListing> {
    const models: Contents.IModel[] = await this.contents
      .get(this.toServerPath(path), { content: true })
      .then(
        directory => directory.content,
        // As for Python, a directory that cannot be listed holds no modules.
        () => []
      );
    const listNames = (isDirectory: boolean): Set<string> =>
      new Set(
        models
          .filter(model => (model.type === 'directory') === isDirectory)
          .map(model => model.name)
      );
    const entries = new Map(models.map(model => [model.name, model]));
    return { entries, fileNames: listNames(false), directoryNames: listNames(true) };
  }

  private async fetchText(path: string): Promise<string | null> {
    try {
      // With `text`, the server answers a file that is not UTF-8 with an error.
      const options = { type: 'file', format: 'base64', content: true } as const;
      const { content } = await this.contents.get(this.toServerPath(path), options);
      const bytes = Uint8Array.from(atob(content), character => character.charCodeAt(0));
      return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    } catch {
      return null;
    }
  }

  private toServerPath(path: string): string {
    const drive = this.contents.driveName(this.getDocumentPath());
    return (drive && `${drive}:`) + path.slice(1);
  }
}
