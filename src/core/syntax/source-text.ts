/** A module's text and its code style, which generated code matches. */
import { findFirstIndex } from '../collections';
import type { IEdit } from '../text/edits';
import { applyEdits } from '../text/edits';
import { findLineEnd, getLeadingIndent } from '../text/lines';
import type { IRange } from '../text/ranges';
import { contains, overlaps } from '../text/ranges';
import type { Expr, IModule, Node, Statement } from './ast';
import { splitLogicalLines } from './logical-lines';
import { getBlock, listChildren, listDescendants } from './walk';

/** The line lengths that can be inferred. The first is the default. */
const LINE_LENGTHS = [88, 100, 120];

/** Generated code uses `\n`. `createEdit` converts it to the file's line ending. */
export class SourceText {
  readonly text: string;
  private readonly newline: string;

  private inferredLineLength?: number;

  constructor(
    readonly module: IModule,
    readonly configuredLineLength?: number
  ) {
    this.text = module.text;
    this.newline = module.text[module.text.indexOf('\n') - 1] === '\r' ? '\r\n' : '\n';
  }

  get lineLength(): number {
    return this.configuredLineLength ?? (this.inferredLineLength ??= inferLineLength(this.text));
  }

  fitsLine(line: string): boolean {
    return !line.includes('\n') && line.replaceAll('\t', '    ').length <= this.lineLength;
  }

  getText(range: IRange): string {
    return this.text.slice(range.from, range.to).replaceAll('\r\n', '\n');
  }

  createEdit({ from, to }: IRange, text: string): IEdit {
    return { from, to, text: text.replaceAll('\n', this.newline) };
  }

  createInsertion(offset: number, text: string): IEdit {
    return this.createEdit({ from: offset, to: offset }, text);
  }

  getLineStart(position: number): number {
    return position === 0 ? 0 : this.text.lastIndexOf('\n', position - 1) + 1;
  }

  /** Returns the offset of the line end, before any `\r`. */
  getLineEnd(position: number): number {
    const end = findLineEnd(this.text, position);
    return end > position && this.text[end - 1] === '\r' ? end - 1 : end;
  }

  getLineIndent(position: number): string {
    return /^[ \t]*/.exec(this.text.slice(this.getLineStart(position), position))![0];
  }

  startsLine(position: number): boolean {
    return getLeadingIndent(this.text, position) !== undefined;
  }

  /** Returns one level of the indentation that the code around `statement` uses. */
  getIndentUnit(statement: Statement): string {
    const inner = 'body' in statement ? statement.body : getBlock(statement);
    const outer = inner.parent ? this.getLineIndent(inner.parent.from) : '';
    const own = inner.parent
      ? getLeadingIndent(this.text, inner.from)?.slice(outer.length)
      : undefined;
    return own || this.findFirstIndent();
  }

  /** Returns the indentation of the first nested block, or four spaces. */
  findFirstIndent(): string {
    const [indent] = this.module.root.body
      .values()
      .flatMap(listChildren)
      .filter(node => node.kind === 'block')
      .map(block => getLeadingIndent(this.text, block.body[0]?.from ?? 0))
      .filter(Boolean);
    return indent ?? '    ';
  }

  /** Returns the more frequent quote of the strings in `range` that could use either. */
  private findQuote(range: IRange): string | undefined {
    const quotes = listDescendants(
      this.module.root,
      node => node.kind !== 'string' && overlaps(node, range)
    )
      .filter(node => node.kind === 'string' && contains(range, node))
      .flatMap(node => /^\w*(['"])[^'"]*\1$/.exec(this.getText(node))?.[1] ?? []);
    const singleCount = quotes.filter(quote => quote === "'").length;
    return quotes.length === 0 ? undefined : singleCount * 2 > quotes.length ? "'" : '"';
  }

  /** A string literal in the quotes that `near` uses. */
  formatString(value: string, near: IRange): string {
    const quote = this.findQuote(near) ?? this.findQuote(this.module.root) ?? '"';
    const escaped = JSON.stringify(value).slice(1, -1).replaceAll('\\"', '"');
    return quote + escaped.replaceAll(quote, `\\${quote}`) + quote;
  }

  /** Returns the comment that follows `offset` with no code in between, on the same line. */
  findTrailingComment(offset: number): IRange | undefined {
    const [comment] = this.listComments({ from: offset, to: this.getLineEnd(offset) });
    return comment && this.text.slice(offset, comment.from).trim() === '' ? comment : undefined;
  }

  listComments(range: IRange, excludedRanges: readonly IRange[] = []): IRange[] {
    const { comments } = this.module;
    const found = comments.slice(
      findFirstIndex(comments, comment => comment.from >= range.from),
      findFirstIndex(comments, comment => comment.from >= range.to)
    );
    return found.filter(comment => !excludedRanges.some(range => contains(range, comment)));
  }

  /**
   * Returns the code of `node` for use inside brackets, with its continuation lines indented for a
   * first line at `indent`. With `isFirstOnLine`, nothing precedes it on that line.
   */
  reindent(
    node: Expr,
    indent: string,
    unit: string,
    changes: readonly IEdit[] = [],
    isFirstOnLine = false
  ): string {
    const range = getOuterRange(node);
    const code = this.text.slice(range.from, range.to);
    const verbatim = code.includes('\n')
      ? [
          ...listDescendants(node, node => !isStringLiteral(node)).filter(isStringLiteral),
          ...this.listComments(range)
        ]
      : [];
    const findMatches = (pattern: RegExp): (IRange & { match: RegExpMatchArray })[] =>
      [...code.matchAll(pattern)]
        .map(match => ({
          from: range.from + match.index,
          to: range.from + match.index + match[0].length,
          match
        }))
        .filter(({ from, to }) => !verbatim.some(range => range.from < to && from < range.to));
    const indents = findMatches(/(?<=\n)[ \t]*(?=(\S))/g);
    const [minIndent] = indents.toSorted(
      (left, right) => left.to - left.from - (right.to - right.from)
    );
    const isAligned =
      isFirstOnLine &&
      (minIndent?.match[1] === '.' ||
        minIndent?.match[0] === getLeadingIndent(this.text, range.from));
    const text =
      minIndent && !isAligned && !/[)\]}]/.test(minIndent.match[1]) ? indent + unit : indent;
    const inside = changes.filter(change => contains(range, change));
    const whitespaceEdits = [
      ...indents.map(({ from }) => ({ from, to: from + minIndent.match[0].length, text })),
      ...findMatches(/(?<=\S)[ \t]*\\(?=\r?\n)/g).map(({ from, to }) => ({ from, to, text: '' }))
    ];
    const edits = [
      ...inside,
      ...whitespaceEdits.filter(edit => !inside.some(change => contains(change, edit)))
    ]
      .sort((left, right) => left.from - right.from || left.to - right.to)
      .map(edit => ({ from: edit.from - range.from, to: edit.to - range.from, text: edit.text }));
    const result = applyEdits(code, edits).replaceAll('\r\n', '\n');
    return node.kind === 'walrus' && !node.parentheses ? `(${result})` : result;
  }

  /** Returns `start` and `value`, which is wrapped in parentheses if it needs lines of its own. */
  formatWithPrefix(
    start: string,
    value: Expr,
    indent: string,
    unit: string,
    changes: readonly IEdit[] = []
  ): string {
    const code = this.reindent(value, indent, unit, changes);
    const wraps = code.includes('\n')
      ? !isOneLogicalLine(code)
      : !this.fitsLine(`${indent}${start}${code},`) && this.fitsLine(indent + unit + code);
    if (!wraps) {
      return start + code;
    }
    const inner = this.reindent(value, indent + unit, unit, changes, true);
    // Only a single-line value can both wrap and have parentheses.
    const bare = value.parentheses ? inner.slice(1, -1).trim() : inner;
    return `${start}(\n${indent}${unit}${bare}\n${indent})`;
  }
}

function isStringLiteral(node: Node): boolean {
  return node.kind === 'string' || (node.kind === 'other' && /literal|string/.test(node.type));
}

export function getOuterRange(node: Expr): IRange {
  return node.parentheses ?? node;
}

/** Whether the code is valid after `=` without parentheses. */
export function isOneLogicalLine(code: string): boolean {
  return !code.includes('\n') || splitLogicalLines(code, () => false).length === 1;
}

/** Returns the shortest length that nearly all lines fit. Comments and strings are not wrapped. */
function inferLineLength(text: string): number {
  const widths = text
    .split(/\r?\n/)
    .filter(line => /\w\(/.test(line) && !/#|"[^"]{40,}"|'[^']{40,}'/.test(line))
    .map(line => line.length);
  const tolerance = Math.max(2, widths.length / 50);
  return (
    LINE_LENGTHS.find(limit => widths.filter(width => width > limit).length <= tolerance) ??
    LINE_LENGTHS.at(-1)!
  );
}

/** Whether the expression can take a `.name` or a `*` without parentheses. */
export function isPrimary(node: Expr): boolean {
  const isBracketed = node.kind === 'collection' ? node.bracketed : node.kind === 'comprehension';
  return (
    !!node.parentheses ||
    isBracketed ||
    ['name', 'attribute', 'subscript', 'call', 'string'].includes(node.kind)
  );
}
