/** The last pass over a rewrite: formats the statements that it writes, if those it replaces were formatted. */
import { findFirstIndex, memoizeQuery } from '../collections';
import type { Node } from '../syntax/ast';
import { splitLogicalLines } from '../syntax/logical-lines';
import type { SourceText } from '../syntax/source-text';
import { listChildren } from '../syntax/walk';
import type { IEdit } from '../text/edits';
import { applyEdits, shiftEdits } from '../text/edits';
import { findLineEnd } from '../text/lines';
import type { IRange } from '../text/ranges';
import type { Formatter } from '../types';

/** Line lengths that projects configure, in the order in which they are tried. */
const COMMON_LINE_LENGTHS = [88, 120, 100, 79, 80, 110, 99, 119];

/** Ruff recurses on the syntax tree, and a stack overflow corrupts its WASM instance. */
const MAX_SYNTAX_DEPTH = 300;

const PRAGMA = /#\s*(?:type:|noqa|pylint:|pyright:|ty:|nosec|pragma:)/i;

/** Whole lines of the original text, and the edits inside them. */
interface IRegion extends IRange {
  readonly edits: IEdit[];
}

/** Returns `edits` unchanged if a statement that they replace is not as `formatter` prints it. */
export function formatEdits(
  source: SourceText,
  edits: readonly IEdit[],
  formatter: Formatter
): readonly IEdit[] {
  if (measureDepth(source) > MAX_SYNTAX_DEPTH) {
    return edits;
  }
  const regions = listRegions(source, edits);
  const unit = source.findFirstIndent();
  const style = {
    indent_style: unit === '\t' ? 'tab' : 'space',
    indent_width: unit === '\t' ? 4 : unit.length,
    line_ending: 'lf',
    quote_style: 'preserve'
  } as const;
  const formatCode = (code: string, lineLength: number): string | undefined => {
    try {
      return formatter(code, { ...style, line_width: lineLength });
    } catch (error) {
      // Ruff throws a syntax error as a string. Magics and `else:` headers have one.
      if (typeof error !== 'string') {
        throw error;
      }
      return undefined;
    }
  };
  const lineLength = source.configuredLineLength ?? detectLineLength(source, formatCode);
  const formatLines = (code: string): string =>
    formatStatements(code, unit, wrapped => formatCode(wrapped, lineLength));
  const isFormatted = regions.every(region => {
    const code = source.getText(region);
    return !/#\s*fmt:/.test(code) && formatLines(code) === code;
  });
  if (!isFormatted) {
    return edits;
  }
  return regions.flatMap(region => {
    const original = source.text.slice(region.from, region.to);
    const edited = applyEdits(original, shiftEdits(region.edits, -region.from)).replaceAll(
      '\r\n',
      '\n'
    );
    const formatted = formatLines(edited);
    return formatted === edited ? region.edits : [source.createEdit(region, formatted)];
  });
}

const measureDepth = memoizeQuery(({ module }: SourceText): number => {
  let depth = 0;
  for (let level: Node[] = [module.root]; level.length > 0; level = level.flatMap(listChildren)) {
    depth++;
  }
  return depth;
});

const detectedLineLengths = new WeakMap<SourceText, number>();

/** Returns a line length at which the whole module is formatted, or else the inferred one. */
function detectLineLength(
  source: SourceText,
  formatCode: (code: string, lineLength: number) => string | undefined
): number {
  if (!detectedLineLengths.has(source)) {
    const code = source.text.replaceAll('\r\n', '\n').trim();
    const lineLength = COMMON_LINE_LENGTHS.find(
      length => formatCode(code, length)?.trim() === code
    );
    detectedLineLengths.set(source, lineLength ?? source.lineLength);
  }
  return detectedLineLengths.get(source)!;
}

const listLogicalLines = memoizeQuery((source: SourceText) =>
  splitLogicalLines(source.text, () => false)
);

/** Extends each edit to the logical lines that it touches, and merges those that share a line. */
function listRegions(source: SourceText, edits: readonly IEdit[]): IRegion[] {
  const lines = listLogicalLines(source);
  const findLine = (offset: number): IRange => {
    const line = lines[findFirstIndex(lines, ({ to }) => to >= offset)];
    return line && line.from <= offset ? line : { from: offset, to: offset };
  };
  const regions: IRegion[] = [];
  for (const edit of edits) {
    const from = source.getLineStart(findLine(edit.from).from);
    const end = findLine(edit.to).to;
    const to = source.getLineEnd(source.text[end - 1] === '\r' ? end - 1 : end);
    const previous = from <= (regions.at(-1)?.to ?? -1) ? regions.pop() : undefined;
    regions.push({ from: previous?.from ?? from, to, edits: [...(previous?.edits ?? []), edit] });
  }
  return regions;
}

/** Formats each logical line of `code` separately, at its own indentation. */
function formatStatements(
  code: string,
  unit: string,
  format: (code: string) => string | undefined
): string {
  const edits = splitLogicalLines(code, () => false).flatMap(line => {
    const from = code.lastIndexOf('\n', line.from) + 1;
    const to = findLineEnd(code, line.to);
    const statement = code.slice(from, to);
    const text = /^\s*(#|$)/.test(statement) ? undefined : formatStatement(statement, unit, format);
    return text !== undefined && keepsPragmas(statement, text) ? [{ from, to, text }] : [];
  });
  return applyEdits(code, edits);
}

/** Ruff formats only modules, so `statement` gets enclosing blocks, and a body if it is a header. */
function formatStatement(
  statement: string,
  unit: string,
  format: (code: string) => string | undefined
): string | undefined {
  const [indent] = /^[ \t]*/.exec(statement)!;
  const depth = indent.length / unit.length;
  if (indent !== unit.repeat(depth)) {
    return undefined;
  }
  const prefix = Array.from({ length: depth }, (_, level) => `${unit.repeat(level)}if 1:\n`).join(
    ''
  );
  const isHeader = /^\s*(?:async|class|def|for|if|while|with)\b/.test(statement);
  const suffix = isHeader ? `\n${indent}${unit}pass\n` : '\n';
  return format(prefix + statement + suffix)?.slice(prefix.length, -suffix.length);
}

/** A pragma applies to one physical line, so that line must not be split. */
function keepsPragmas(statement: string, formatted: string): boolean {
  const listPragmaLines = (code: string): string[] =>
    code
      .split('\n')
      .filter(line => PRAGMA.test(line))
      .map(line => line.replace(/[\s,()[\]{}]/g, ''));
  const formattedLines = listPragmaLines(formatted);
  return listPragmaLines(statement).every(line =>
    formattedLines.some(other => other.includes(line))
  );
}
