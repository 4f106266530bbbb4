import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { Colors } from 'picocolors/types';
import type { ISource } from '../files/source';
import type { FixedCells } from '../types';
import { sanitizeText } from './sanitize';

/**
 * Returns a patch for `patch -p0` for a script, and a display-only diff per cell for a notebook.
 */
export function formatDiff(path: string, source: ISource, fixed: FixedCells): string {
  if (!source.cellNumbers) {
    return createPatch(
      path,
      source.decode(source.bytes),
      source.decode(Buffer.concat(source.serialize(fixed)))
    );
  }
  const { cells, originalIndexes } = fixed;
  return source.cellNumbers
    .map((number, index) => {
      const newIndex = originalIndexes.indexOf(index);
      // Append a newline to avoid the "No newline at end of file" marker.
      const added = originalIndexes[newIndex - 1] === null ? `${cells[newIndex - 1]}\n` : '';
      return (
        createPatch(`${path}:new cell above cell ${number}`, '', added) +
        createPatch(
          `${path}:cell ${number}`,
          `${source.cells[index]}\n`,
          newIndex < 0 ? '' : `${cells[newIndex]}\n`
        )
      );
    })
    .join('');
}

export function colorizeDiff(diff: string, { bold, cyan, green, red }: Colors): string {
  return diff
    .split(/\r?\n/)
    .map(line => {
      const color = /^(?:---|\+\+\+) /.test(line)
        ? bold
        : { '@': cyan, '+': green, '-': red }[line[0]];
      return (color ?? String)(line.split('\t').map(sanitizeText).join('\t'));
    })
    .join('\n');
}

/** `before` is null for a new file. */
export function createPatch(name: string, before: string | null, after: string): string {
  if (before === after) {
    return '';
  }
  return createTwoFilesPatch(
    before === null ? '/dev/null' : name,
    name,
    before ?? '',
    after,
    undefined,
    undefined,
    {
      context: 3,
      headerOptions: FILE_HEADERS_ONLY
    }
  );
}
