/** The files that a checked file can import. Each is read once, until `fix` changes it. */
import { isUtf8 } from 'node:buffer';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import type { IDirectoryListing, IFileSystem } from '../../core';

const listings = new Map<string, IDirectoryListing>();
const texts = new Map<string, string | null>();

export const projectFiles: IFileSystem = {
  defaultRoot: toCorePath('.'),
  listDirectory: path => listings.get(path) ?? listings.set(path, readListing(path)).get(path),
  readFile: (path, maxBytes) =>
    texts.has(path) ? texts.get(path) : texts.set(path, readText(path, maxBytes)).get(path)
};

export function toCorePath(path: string): string {
  return resolve(path).replaceAll(sep, '/').replace(/\/$/, '');
}

export function invalidateFile(path: string): void {
  texts.delete(path);
  listings
    .keys()
    .filter(directory => path.startsWith(`${directory}/`))
    .forEach(directory => listings.delete(directory));
}

function readListing(path: string): IDirectoryListing {
  const listing = { fileNames: new Set<string>(), directoryNames: new Set<string>() };
  try {
    for (const entry of readdirSync(`${path}/`, { withFileTypes: true })) {
      const isDirectory = entry.isSymbolicLink()
        ? isLinkToDirectory(`${path}/${entry.name}`)
        : entry.isDirectory();
      (isDirectory ? listing.directoryNames : listing.fileNames).add(entry.name);
    }
  } catch {
    // Python cannot import from a directory that it cannot list either.
  }
  return listing;
}

function isLinkToDirectory(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

function readText(path: string, maxBytes: number): string | null {
  try {
    const stats = statSync(path);
    const bytes = stats.isFile() && stats.size <= maxBytes ? readFileSync(path) : undefined;
    return bytes && isUtf8(bytes) ? bytes.toString() : null;
  } catch {
    return null;
  }
}
