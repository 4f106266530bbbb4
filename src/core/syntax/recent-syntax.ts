/**
 * Replaces syntax of Python 3.13 to 3.15 that the grammar lacks with placeholders of the same
 * length.
 */
import type { IEdit } from '../text/edits';
import { applyEdits } from '../text/edits';
import { findLineEnd, matchAt } from '../text/lines';
import { findStringEnd } from './logical-lines';

const TOKEN =
  /"""|'''|["'#()[\]{},]|\*\*?|\bfor\b|\blazy[ \t]+(?:import|from)\b|\b(?:def|class|type)[ \t]+[^\s[(:=]+[ \t]*\[/g;

interface IBracket {
  readonly from: number;
  readonly isTypeParameters: boolean;
  /** The end of the bracket or of a comment after it, while no other token has followed. */
  contentStart?: number;
  /** The placeholder for a leading `*` or `**`, which applies if a `for` follows. */
  unpacking?: IEdit;
}

export function maskRecentSyntax(text: string): string {
  let edits: IEdit[] = [];
  const brackets: IBracket[] = [];
  for (let position = 0, token; (token = matchAt(TOKEN, text, position));) {
    const { index: from, 0: symbol } = token;
    const bracket = brackets.at(-1);
    const isFirst =
      bracket?.contentStart !== undefined && text.slice(bracket.contentStart, from).trim() === '';
    const createEdit = (placeholder: string): IEdit => ({
      from,
      to: from + symbol.length,
      text: placeholder.padEnd(symbol.length)
    });
    position = symbol === '#' ? findLineEnd(text, from) : from + symbol.length;
    if (bracket) {
      bracket.contentStart = isFirst && symbol === '#' ? position : undefined;
    }
    if (symbol[0] === '"' || symbol[0] === "'") {
      position = findStringEnd(text, position, symbol);
    } else if (/[([{]$/.test(symbol)) {
      const isTypeParameters =
        symbol.length > 1 && !bracket && !/^type\s+(in|if|or|and)\b/.test(symbol);
      brackets.push({ from: position - 1, isTypeParameters, contentStart: position });
    } else if (symbol.startsWith('lazy')) {
      edits.push(createEdit(symbol.endsWith('from') ? 'from' : 'import'));
    } else if (!bracket) {
      continue;
    } else if (/[)\]}]/.test(symbol)) {
      brackets.pop();
      if (bracket.isTypeParameters) {
        edits = edits.filter(edit => edit.from < bracket.from);
        edits.push({ from: bracket.from, to: position, text: ' '.repeat(position - bracket.from) });
      }
    } else if (symbol[0] === '*' && isFirst) {
      bracket.unpacking = createEdit('+');
    } else if (symbol === 'for' || symbol === ',') {
      edits.push(...(symbol === 'for' && bracket.unpacking ? [bracket.unpacking] : []));
      bracket.unpacking = undefined;
    }
  }
  return applyEdits(
    text,
    edits.sort((left, right) => left.from - right.from)
  );
}
