/** Extracts the Python behind `# MAGIC` prefixes and prompts, and maps positions back to the source. */
import { findFirstIndex } from '../collections';
import type { IEdit } from '../text/edits';
import type { IRange } from '../text/ranges';
import type { IOptions } from '../types';
import { MAGIC_BLOCK, MAGIC_PREFIX } from './commented-magics';
import { splitLogicalLines } from './logical-lines';
import { hasPythonBody, hasSeparateNamespace, parseMagicHeader } from './magics';

interface ILine {
  /** The offset of the line in the extracted code. */
  readonly codeStart: number;
  /** The offset of `prefix` in the source. */
  readonly sourceStart: number;
  readonly prefix: string;
}

/** IPython strips prompts if one of the first two lines has one. */
const FIRST_PROMPT = /^\s*(?:[^\s'"][^\n'"]*\n[ \t]*)?(?:>>>(?: |\r?$)|In \[\d+\]: )/;
const PROMPT = /^(?:[ \t]*(?:>>>|\.\.\.)(?: |(?=\r?$))|In \[\d+\]: |[ \t]*\.{3,}: ?)/;
/** The cells that concern Python in a notebook whose default language is another. */
const PYTHON_CELL = /^\s*%%?(?:python|pyspark|run|pip|configure)\b/i;

export class EmbeddedCode {
  readonly code: string;
  /** Empty if offsets in `code` are offsets in the source. */
  private readonly lines: ILine[] = [];

  constructor(source: string, { dialect, defaultLanguage }: IOptions) {
    const getPrefix =
      dialect === 'script' ? createMagicPrefixReader(source) : createPromptReader(source);
    if (defaultLanguage === 'other' && !PYTHON_CELL.test(source)) {
      this.code = '';
    } else if (!getPrefix) {
      this.code = source;
    } else {
      let [code, sourceStart] = ['', 0];
      for (const line of source.split(/(?<=\n)/)) {
        const prefix = getPrefix(line.replace(/\n$/, ''), sourceStart);
        this.lines.push({ codeStart: code.length, sourceStart, prefix });
        code += line.slice(prefix.length);
        sourceStart += line.length;
      }
      this.code = code;
    }
  }

  get hasPrefixes(): boolean {
    return this.lines.length > 0;
  }

  mapRange({ from, to }: IRange): IRange {
    return { from: this.mapOffset(from), to: this.mapOffset(to) };
  }

  /** Converts a range of the source to one of `code`. */
  unmapRange({ from, to }: IRange): IRange {
    const unmapOffset = (offset: number): number => {
      const line = this.lines[findFirstIndex(this.lines, line => line.sourceStart > offset) - 1];
      return line
        ? line.codeStart + Math.max(0, offset - line.sourceStart - line.prefix.length)
        : offset;
    };
    return { from: unmapOffset(from), to: unmapOffset(to) };
  }

  /** Returns the equivalent edit of the source, with a prefix on each inserted line. */
  mapEdit(edit: IEdit): IEdit {
    const [first, last] = [this.findLine(edit.from), this.findLine(edit.to)];
    const lines = edit.text.split('\n');
    const isWholeLines =
      first.codeStart === edit.from && last.codeStart === edit.to && lines.at(-1) === '';
    // Prompts are optional after the first, and a line without one may be part of a string.
    const hasBareLine = this.lines.some(
      ({ codeStart, prefix }) => edit.from < codeStart && codeStart < edit.to && prefix === ''
    );
    const sibling = hasBareLine && !first.prefix.startsWith('#') ? '' : first.prefix;
    const text = lines
      .map((line, index) => {
        const isLast = index === lines.length - 1;
        const hasPrefix = isWholeLines ? !isLast : index > 0;
        const content = isLast ? line + this.code.slice(edit.to, edit.to + 1) : line;
        return hasPrefix ? createPrefix(index > 0 ? sibling : first.prefix, content) + line : line;
      })
      .join('\n');
    return isWholeLines
      ? { from: first.sourceStart, to: last.sourceStart, text }
      : { ...this.mapRange(edit), text };
  }

  private mapOffset(offset: number): number {
    const { codeStart, sourceStart, prefix } = this.findLine(offset);
    return sourceStart + prefix.length + offset - codeStart;
  }

  private findLine(offset: number): ILine {
    let [low, high] = [0, this.lines.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      [low, high] = this.lines[middle].codeStart <= offset ? [middle, high] : [low, middle - 1];
    }
    return this.lines[low] ?? { codeStart: 0, sourceStart: 0, prefix: '' };
  }
}

type PrefixReader = (line: string, offset: number) => string;

function createPromptReader(cell: string): PrefixReader | undefined {
  return FIRST_PROMPT.test(cell) ? line => PROMPT.exec(line)?.[0] ?? '' : undefined;
}

function createMagicPrefixReader(script: string): PrefixReader | undefined {
  const pythonLines = new Set<number>();
  const blocks = [...script.matchAll(MAGIC_BLOCK)];
  const statements = blocks.length > 0 ? splitLogicalLines(script, () => false) : [];
  for (const { index, 0: block } of blocks) {
    // Inside a string or brackets, the lines are not a cell.
    if (statements.some(({ from, to }) => from < index && index < to)) {
      continue;
    }
    const header = parseMagicHeader(block.replace(MAGIC_PREFIX, ''));
    // Databricks selects a language with `%`, and Fabric with `%%`.
    const dialect = header?.prefix === '%' ? 'databricks' : 'synapse';
    if (header && hasPythonBody(header, dialect) && !hasSeparateNamespace(header)) {
      block.matchAll(MAGIC_PREFIX).forEach(prefix => pythonLines.add(index + prefix.index));
    }
  }
  return pythonLines.size > 0
    ? (line, offset) => (pythonLines.has(offset) ? line.match(MAGIC_PREFIX)![0] : '')
    : undefined;
}

/** Returns the prefix for a new line with `content`, in the style of the prefix `sibling`. */
function createPrefix(sibling: string, content: string): string {
  if (sibling === '') {
    return '';
  } else if (sibling.startsWith('#')) {
    return /^[\r\n]*$/.test(content) ? '# MAGIC' : '# MAGIC ';
  } else if (sibling.includes(':')) {
    return '   ...: ';
  }
  const indent = /^[ \t]*/.exec(sibling)![0];
  return (
    indent + (/^(?:[\s)\]}]|$|(?:else|elif|except|finally)\b)/.test(content) ? '... ' : '>>> ')
  );
}
