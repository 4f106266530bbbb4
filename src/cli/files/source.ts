/** Reads a script or a notebook as the cells that the core takes. */
import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { applyEdits, mayHaveFindings, type IEdit } from '../../core';
import { FileError } from '../errors';
import type { FixedCells, IContent } from '../types';
import { assertNoMergeConflict } from './conflict';
import { findDeclaredCodec } from './encoding';
import { readNotebook } from './notebook';

export interface ISource extends Omit<IContent, 'editsFor'> {
  readonly bytes: Buffer;
  decode(bytes: Buffer): string;
  /** Returns the file's content with `cells` substituted, as chunks that share `bytes`. */
  serialize(cells: FixedCells): Buffer[];
}

const BOM = Buffer.from('\ufeff');
const LFS_POINTER = 'version https://git-lfs.github.com/spec/';

/** Just under the longest string that Node can hold. */
const MAX_MEGABYTES = 500;

/** Null for a file that cannot hold a finding, and so needs no parse. */
export function parseSource(path: string, bytes: Buffer): ISource | null {
  assertText(bytes);
  const start = BOM.equals(bytes.subarray(0, BOM.length)) ? BOM.length : 0;
  const isNotebook = /\.(?:ipynb|json)$/i.test(path);
  const codec = isNotebook ? undefined : findDeclaredCodec(bytes);
  const text = codec?.decode(bytes) ?? bytes.toString('utf8', start);
  const content = isNotebook ? readNotebook(text) : readScript(text);
  const candidates = content.cells.filter(mayHaveFindings);
  if (candidates.length === 0) {
    return null;
  }
  candidates.forEach(assertNoMergeConflict);
  return {
    ...content,
    bytes,
    decode: encoded => codec?.decode(encoded) ?? encoded.toString(),
    serialize(cells) {
      if (codec) {
        if (!codec.encode(text).equals(bytes)) {
          throw new FileError(`cannot be rewritten losslessly as ${codec.name}; save it as UTF-8`);
        }
        return [codec.encode(applyEdits(text, content.computeEdits(cells)))];
      } else if (!isUtf8(bytes)) {
        throw new FileError('is not UTF-8, so it cannot be rewritten; save it as UTF-8');
      }
      const edited = applyEditsToBytes(bytes.subarray(start), text, content.computeEdits(cells));
      return [bytes.subarray(0, start), ...edited];
    }
  };
}

function readScript(text: string): IContent {
  // Python also reads lines that end in CR alone, but the parser does not.
  const lineEnding = !text.includes('\n') && text.includes('\r') ? '\r' : '\n';
  return {
    options: { dialect: 'script' },
    cells: [lineEnding === '\r' ? text.replaceAll('\r', '\n') : text],
    cellNumbers: null,
    computeEdits: ({ cells: [script] }) => [
      { from: 0, to: text.length, text: script.replaceAll('\n', lineEnding) }
    ]
  };
}

export function readBytes(path: string): Buffer {
  if (statSync(path).size > MAX_MEGABYTES * 1e6) {
    throw new FileError(`is larger than the limit of ${MAX_MEGABYTES} MB`);
  }
  return readFileSync(path);
}

function assertText(bytes: Buffer): void {
  if (bytes.toString('latin1', 0, LFS_POINTER.length) === LFS_POINTER) {
    throw new FileError(
      'is a Git LFS pointer, not the file itself; run "git lfs pull", or exclude it'
    );
  }
  // UTF-16 would otherwise decode to text with no findings.
  if (bytes.subarray(0, 64).includes(0)) {
    throw new FileError(
      'is not UTF-8 text (it contains NUL bytes, as UTF-16 does); save it as UTF-8'
    );
  }
}

/** Applies `edits` of `text` to its UTF-8 `bytes`, without copying the unchanged ranges. */
function applyEditsToBytes(bytes: Buffer, text: string, edits: readonly IEdit[]): Buffer[] {
  const chunks: Buffer[] = [];
  let rest = bytes;
  let position = 0;
  for (const edit of edits) {
    const unchangedByteCount = Buffer.byteLength(text.slice(position, edit.from));
    chunks.push(rest.subarray(0, unchangedByteCount), Buffer.from(edit.text));
    rest = rest.subarray(unchangedByteCount + Buffer.byteLength(text.slice(edit.from, edit.to)));
    position = edit.to;
  }
  return [...chunks, rest];
}
