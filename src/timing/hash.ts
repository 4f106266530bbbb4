import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';

/** Returns the first 64 bits of the SHA-256 of `source`, in hexadecimal. */
export function hashSource(source: string): string {
  return bytesToHex(sha256(utf8ToBytes(source)).subarray(0, 8));
}
