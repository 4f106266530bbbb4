/** Finds a copy of `ColumnBatch` in a cell, and hides it from the analysis. */
import { splitLogicalLines } from '../../syntax/logical-lines';
import type { IEdit } from '../../text/edits';
import { applyEdits } from '../../text/edits';
import type { IRange } from '../../text/ranges';
import { HELPER_HEADER } from './header';
import { HELPER_SOURCE } from './template';

export interface IHelperCopy {
  readonly version: number;
  readonly indent: string;
  /** Whole lines without the last line end. The header is apart if other code precedes the class. */
  readonly ranges: readonly IRange[];
}

const PRIVATE_IMPORT = /^(?:from \S+ )?import \S+ as _\w+\s*$/;

export function findHelperCopy(text: string): IHelperCopy | undefined {
  const header = text.includes('# ColumnBatch') ? HELPER_HEADER.exec(text) : null;
  if (!header) {
    return undefined;
  }
  const lines = splitLogicalLines(text, () => false).filter(line => line.from > header.index);
  const getCode = ({ from, codeEnd }: (typeof lines)[number]): string => text.slice(from, codeEnd);
  const start = lines.findIndex(line => /^class ColumnBatch\b/.test(getCode(line)));
  if (start < 0) {
    return undefined;
  }
  const end = lines.findIndex((line, index) => index > start && line.indent <= lines[start].indent);
  const last = lines.at(end < 0 ? -1 : end - 1)!;
  const to = last.from + text.slice(last.from, last.to).trimEnd().length;
  const from = text.lastIndexOf('\n', lines[start].from) + 1;
  const isContiguous = lines.slice(0, start).every(line => PRIVATE_IMPORT.test(getCode(line)));
  return {
    version: Number(header[2]),
    indent: text.slice(from, lines[start].from),
    ranges: isContiguous
      ? [{ from: header.index, to }]
      : [
          { from: header.index, to: header.index + header[0].length },
          { from, to }
        ]
  };
}

/**
 * Replaces `copy` with comments of the same length. It then gets no findings, and its mentions of
 * joins, UDFs and session settings do not count against the rewrites around it.
 */
export function maskHelperCopy(text: string, copy: IHelperCopy | undefined): string {
  const indent = copy?.indent ?? '';
  // An indented copy may be the only statement of its block.
  const maskLine = (line: string): string =>
    (indent + (indent && line.startsWith(`${indent}class `) ? 'pass  ' : ''))
      .padEnd(line.length, '#')
      .slice(0, line.length);
  return applyEdits(
    text,
    (copy?.ranges ?? []).map(range => ({
      ...range,
      text: text.slice(range.from, range.to).replace(/^.*\S.*$/gm, maskLine)
    }))
  );
}

/** Returns the edits that replace `copy` in `text` with the current version. */
export function updateCopy(text: string, { ranges, indent }: IHelperCopy): IEdit[] {
  const code = matchLineEnds(indentCode(HELPER_SOURCE, indent), text);
  return ranges.map(range => ({ ...range, text: range === ranges.at(-1) ? code : '' }));
}

export function indentCode(code: string, indent: string): string {
  return code.replace(/^(?=.)/gm, indent);
}

export function matchLineEnds(code: string, text: string): string {
  return text[text.indexOf('\n') - 1] === '\r' ? code.replaceAll('\n', '\r\n') : code;
}
