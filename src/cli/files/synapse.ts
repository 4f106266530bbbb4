/** Synapse commits a notebook as a `.json` resource, with the notebook under `properties`. */
import { closeSync, openSync, readSync } from 'node:fs';

const HEADER_BYTES = 16_384;
const HEADER =
  /^\ufeff?\s*\{\s*(?="(?:name|id|type|etag|properties)").*?"properties"\s*:\s*\{.*?"(?:nbformat|cell_type)"\s*:/s;

/** Reads only the start of `path`, since other JSON files may be large data. */
export function isSynapseNotebook(path: string): boolean {
  const header = Buffer.allocUnsafe(HEADER_BYTES);
  const descriptor = openSync(path, 'r');
  try {
    const text = header.toString('utf8', 0, readSync(descriptor, header));
    return /"(?:nbformat|cell_type)"/.test(text) && HEADER.test(text);
  } finally {
    closeSync(descriptor);
  }
}
