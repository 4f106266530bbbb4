/**
 * Replaces magics and invalid lines with placeholders of the same length. The parser's error
 * recovery would otherwise consume the valid lines that follow.
 */
import { matchAt } from '../text/lines';
import type { IRange } from '../text/ranges';
import type { Dialect } from '../types';
import type { IOpaqueRegion } from './ast';
import { splitLogicalLines } from './logical-lines';
import {
  describeMagic,
  findIdentifiers,
  hasPythonBody,
  hasSeparateNamespace,
  isIncludeMagic,
  parseMagicHeader
} from './magics';

export interface IMaskedText {
  readonly text: string;
  readonly opaqueRegions: readonly IOpaqueRegion[];
  readonly includes: readonly number[];
  readonly isIsolated: boolean;
}

const SHELL_COMMANDS = 'pip|conda|mamba|cd|ls|pwd|cat|mkdir|rm|cp|mv|run|load_ext|matplotlib|env';
/** Approximates the letters of other scripts, whose exact classes are slow to compile. */
const NON_ASCII = String.raw`\u0080-\uffff`;
const MAGIC = [
  String.raw`[%!?]`,
  String.raw`[A-Za-z_${NON_ASCII}][\w${NON_ASCII}., \t]*=[ \t]*[%!]`,
  String.raw`[A-Za-z_${NON_ASCII}*][\w${NON_ASCII}.*]*\?+[ \t]*\r?$`,
  String.raw`(?:${SHELL_COMMANDS})[ \t]+(?!(?:if|in|is|and|or|not|for)\b)(?:[\w~"']|\.\.|[-/.]\S)`
].join('|');
const MAGIC_START = new RegExp(MAGIC, 'my');
const ANY_MAGIC = new RegExp(String.raw`^[ \t]*(?:${MAGIC})`, 'm');
const TIMED_STATEMENT = /%time[ \t]+(?!(?:for|while|if|with|try|def|class)\b)(?=[\p{L}_])/uy;

export function maskMagics(text: string, dialect: Dialect): IMaskedText {
  const masked = { text, opaqueRegions: [], includes: [], isIsolated: false };
  if (!ANY_MAGIC.test(text)) {
    return masked;
  }
  const header = dialect === 'script' ? undefined : parseMagicHeader(text);
  if (header && !hasPythonBody(header, dialect)) {
    const regions = [describeMagic(text, { from: 0, to: text.length })];
    return {
      ...masked,
      text: '',
      opaqueRegions: regions,
      includes: isIncludeMagic(text) ? [0] : []
    };
  }
  const magics = splitLogicalLines(text, offset => !!matchAt(MAGIC_START, text, offset)).filter(
    line => line.isMagic
  );
  return {
    // The statement after `%time` is still parsed.
    text: maskRanges(
      text,
      magics.map(line =>
        matchAt(TIMED_STATEMENT, text, line.from)
          ? { from: line.from, to: TIMED_STATEMENT.lastIndex, placeholder: '0;' }
          : { ...line, placeholder: '0' }
      )
    ),
    opaqueRegions: magics.map(line => describeMagic(text.slice(line.from, line.to), line)),
    includes: magics
      .filter(line => isIncludeMagic(text.slice(line.from, line.to)))
      .map(line => line.from),
    isIsolated: hasSeparateNamespace(header)
  };
}

/**
 * Masks the line breaks inside brackets, and returns the comments that were masked with them. The
 * parser reads a dedent there as the end of a block, wherever a closing bracket would be invalid.
 */
export function joinBrackets(text: string): { text: string; comments: IRange[] } {
  const breaks = splitLogicalLines(text, () => false).flatMap(line => line.breaks);
  return {
    text: maskRanges(
      text,
      breaks.map(range => ({ ...range, placeholder: '' }))
    ),
    comments: breaks
      .filter(({ from }) => text[from] === '#')
      .map(({ from, to }) => ({ from, to: from + text.slice(from, to).trimEnd().length }))
  };
}

/** Masks each logical line that does not parse alone, along with the block under it. */
export function maskBrokenLines(
  masked: IMaskedText,
  isValidSyntax: (code: string) => boolean
): IMaskedText {
  const { text } = masked;
  const lines = splitLogicalLines(text, () => false);
  const broken: IRange[] = [];
  for (let index = 0; index < lines.length; index++) {
    const { from, codeEnd, indent } = lines[index];
    if (!isValidSyntax(completeStatement(text.slice(from, codeEnd).trimEnd()))) {
      while (lines[index + 1]?.indent > indent) {
        index++;
      }
      broken.push({ from, to: lines[index].to });
    }
  }
  return {
    ...masked,
    text: maskRanges(
      text,
      broken.map(range => ({ ...range, placeholder: '0' }))
    ),
    opaqueRegions: [
      ...masked.opaqueRegions,
      ...broken.map(range => describeSyntaxError(text, range))
    ]
  };
}

/**
 * To recover, the parser may end a block early. So an indented error also covers the previous line.
 */
export function widenErrors(text: string, errors: readonly IRange[]): IRange[] {
  const lines = errors.length > 0 ? splitLogicalLines(text, () => false) : [];
  let index = 0;
  return errors.map(({ from, to }) => {
    while (lines[index + 1]?.from <= from + 1) {
      index++;
    }
    return { from: index > 0 && lines[index].indent > 0 ? lines[index - 1].from : from, to };
  });
}

/** Adds the context that makes one logical line a complete statement. */
function completeStatement(code: string): string {
  const line = code.endsWith(':') ? `${code} pass` : code;
  if (/^(elif|else)\b/.test(code)) {
    return `if 0: pass\n${line}`;
  } else if (/^(except|finally)\b/.test(code)) {
    return `try: pass\n${line}`;
  } else if (/^try\b/.test(code)) {
    return `${line}\nfinally: pass`;
  } else if (/^(match|case)\b.*:$/s.test(code)) {
    return 'pass';
  }
  return code.startsWith('@') ? `${code}\ndef f(): pass` : line;
}

export function describeSyntaxError(text: string, { from, to }: IRange): IOpaqueRegion {
  return { from, to, cause: 'syntax', words: findIdentifiers(text.slice(from, to)) };
}

function maskRanges(text: string, ranges: readonly (IRange & { placeholder: string })[]): string {
  let result = '';
  for (const { from, to, placeholder } of ranges) {
    result += text.slice(result.length, from) + placeholder.padEnd(to - from);
  }
  return result + text.slice(result.length);
}
