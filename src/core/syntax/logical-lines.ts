/** Splits text into logical lines without a parser, for the masking that precedes parsing. */
import { findLineEnd, matchAt } from '../text/lines';
import type { IRange } from '../text/ranges';

export interface ILogicalLine extends IRange {
  readonly indent: number;
  /** Where the code ends and a trailing comment, if any, begins. */
  readonly codeEnd: number;
  readonly isMagic: boolean;
  /** The line breaks inside its brackets, each with the comment before it, if any. */
  readonly breaks: readonly IRange[];
}

const LINE_START = /(?:[ \t\f]*(?:#[^\n]*)?\r?\n)*([ \t\f]*)/y;
const TOKEN = /"""|'''|["'#()[\]{}\n]|\\\r?\n/g;
const MAGIC_LINE = /(?:[^\\\r\n]|\\\r?\n|\\)*/y;
/** A line that cannot be inside brackets, so an open bracket before it is unclosed. */
const STATEMENT =
  /[ \t]*(?:(?:def|class|return|while|import|try|with|raise)\b|(?:for|if)\b[^\n#]*:[ \t]*(?:#.*)?\r?$|# (?:%%|COMMAND))/my;

export function splitLogicalLines(
  text: string,
  startsMagic: (offset: number) => boolean
): ILogicalLine[] {
  const lines: ILogicalLine[] = [];
  let position = 0;
  while (position < text.length) {
    const indent = matchAt(LINE_START, text, position)![1].length;
    const from = LINE_START.lastIndex;
    if (from === text.length || text[from] === '#') {
      break;
    }
    const isMagic = startsMagic(from);
    const magicEnd = isMagic ? from + matchAt(MAGIC_LINE, text, from)![0].length : 0;
    const end = isMagic ? { to: magicEnd, codeEnd: magicEnd, breaks: [] } : findCodeEnd(text, from);
    lines.push({ from, ...end, indent, isMagic });
    position = Math.max(end.to, from + 1);
  }
  return lines;
}

function findCodeEnd(text: string, from: number): Pick<ILogicalLine, 'to' | 'codeEnd' | 'breaks'> {
  const breaks: IRange[] = [];
  let depth = 0;
  let commentStart: number | undefined;
  let position = from;
  for (let token; (token = matchAt(TOKEN, text, position));) {
    position = TOKEN.lastIndex;
    const [symbol] = token;
    if (symbol === '\n') {
      if (depth <= 0 || matchAt(STATEMENT, text, position)) {
        return { to: token.index, codeEnd: commentStart ?? token.index, breaks };
      }
      breaks.push({ from: commentStart ?? token.index, to: position });
      commentStart = undefined;
    } else if (symbol === '#') {
      commentStart = token.index;
      position = findLineEnd(text, position);
    } else if (symbol[0] === '"' || symbol[0] === "'") {
      position = findStringEnd(text, position, symbol);
    } else if (symbol[0] !== '\\') {
      depth += '([{'.includes(symbol) ? 1 : -1;
    }
  }
  return { to: text.length, codeEnd: commentStart ?? text.length, breaks };
}

export function findStringEnd(text: string, position: number, quote: string): number {
  for (; position < text.length; position++) {
    if (text[position] === '\\') {
      position += text[position + 1] === '\r' ? 2 : 1;
    } else if (text.startsWith(quote, position)) {
      return position + quote.length;
    } else if (text[position] === '\n' && quote.length === 1) {
      return position;
    }
  }
  return text.length;
}
