const KEY_PREFIX = 'jupyterlab-withcolumns:';
const FORMAT_VERSION = 1;
const MAX_AGE_MS = 90 * 24 * 3_600_000;
/** For all notebooks together. Browsers allow an origin about five times as much. */
export const MAX_TOTAL_LENGTH = 1_000_000;
const MAX_ENTRY_LENGTH = MAX_TOTAL_LENGTH / 2;
const SAVED_TIME_PATTERN = /^{"version":\d+,"savedTime":(\d+),/;

/**
 * Stores one JSON value for each notebook and topic in the browser, and evicts the oldest.
 *
 * It uses `localStorage`, the only storage that can be written synchronously while a page unloads.
 */
export class NotebookStore {
  constructor(
    /** Throws if the browser blocks storage. */
    private readonly getStorage: () => Storage,
    /** Separates the servers that share an origin, as on JupyterHub. */
    private readonly baseUrl: string
  ) {}

  /** Returns undefined if the value is missing, expired, corrupt or in another format version. */
  read(topic: string, path: string): unknown {
    try {
      const entry = JSON.parse(this.getStorage().getItem(this.getKey(topic, path)) ?? '{}');
      return entry.version === FORMAT_VERSION && !isExpired(entry.savedTime)
        ? entry.value
        : undefined;
    } catch {
      return undefined;
    }
  }

  /** Returns false, and stores nothing, if `value` is too large for one entry. */
  write(topic: string, path: string, value: object): boolean {
    const text = JSON.stringify({ version: FORMAT_VERSION, savedTime: Date.now(), value });
    if (text.length > MAX_ENTRY_LENGTH) {
      return false;
    }
    this.modify(storage => {
      const key = this.getKey(topic, path);
      storage.removeItem(key);
      evictEntries(storage, MAX_TOTAL_LENGTH - text.length);
      storage.setItem(key, text);
    });
    return true;
  }

  remove(topic: string, path: string): void {
    this.modify(storage => storage.removeItem(this.getKey(topic, path)));
  }

  /** Removes every topic of every notebook. */
  clear(): void {
    this.modify(storage => listKeys(storage).forEach(key => storage.removeItem(key)));
  }

  private getKey(topic: string, path: string): string {
    return `${KEY_PREFIX}${topic}:${this.baseUrl}:${path}`;
  }

  private modify(action: (storage: Storage) => void): void {
    try {
      action(this.getStorage());
    } catch (error) {
      console.warn(
        'withcolumns: browser storage is blocked or full, so timings are not kept.',
        error
      );
    }
  }
}

function listKeys(storage: Storage): string[] {
  return Array.from({ length: storage.length }, (_, index) => storage.key(index)!).filter(key =>
    key.startsWith(KEY_PREFIX)
  );
}

function isExpired(savedTime: number): boolean {
  return !(Date.now() - savedTime < MAX_AGE_MS);
}

/** Removes the expired entries, and the oldest of those that exceed `maxLength` together. */
function evictEntries(storage: Storage, maxLength: number): void {
  const entries = listKeys(storage).map(key => {
    const text = storage.getItem(key)!;
    return { key, length: text.length, savedTime: Number(SAVED_TIME_PATTERN.exec(text)?.[1] ?? 0) };
  });
  let totalLength = 0;
  for (const { key, length, savedTime } of entries.sort((a, b) => b.savedTime - a.savedTime)) {
    totalLength += length;
    if (totalLength > maxLength || isExpired(savedTime)) {
      storage.removeItem(key);
    }
  }
}
