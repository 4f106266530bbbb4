/** Splits a SQL expression into tokens, and finds the role of each from its position. */
import { createWordSet } from '../collections';
import type { IUnknownValue, TextParts } from '../interpreter/values';
import { listHoles } from '../interpreter/values';

/** Stands for one run-time value while the text is split. */
export const HOLE = '\0';

export interface IToken {
  /** In lower case, with `HOLE` for each run-time value. */
  readonly word: string;
  readonly parts: TextParts;
}

/** `name` and `quoted` may be columns; a `field` follows a dot. */
export type TokenRole =
  | 'name'
  | 'quoted'
  | 'field'
  | 'star'
  | 'function'
  | 'parameter'
  | 'keyword'
  | 'constant'
  | 'other';

const TOKEN =
  /--.*|->|\/\*[^]*?\*\/|[rR]'[^']*'|[rR]"[^"]*"|[xX]?'(?:[^'\\]|\\[^])*'|"(?:[^"\\]|\\[^])*"|`(?:[^`]|``)*`|[\p{L}\p{N}\p{M}_\0]+|\S/gu;
const CONSTANTS = createWordSet('null true false');
/** After an operand these are keywords, and an operand follows. */
const INFIX =
  createWordSet(`and or not is in like ilike rlike regexp between as over from div escape for when
  then else`);
/** After an operand these are keywords that end an operand. */
const POSTFIX =
  createWordSet(`end asc desc preceding following year years month months week weeks day days
  hour hours minute minutes second seconds`);
/** Keywords by the word that follows them, which could not follow a column. */
const PREFIXES = new Map([
  ['order', /^by$/],
  ['partition', /^by$/],
  ['unbounded', /^(preceding|following)$/],
  ['current', /^row$/],
  ['interval', /^[\d']/]
]);

export function tokenize(parts: TextParts): IToken[] {
  const holes = listHoles(parts).reverse();
  const source = parts.map(part => (typeof part === 'string' ? part.replaceAll(HOLE, ' ') : HOLE));
  return (source.join('').match(TOKEN) ?? [])
    .map(token => ({
      word: token.toLowerCase(),
      parts: token
        .split(/(\0)/)
        .filter(Boolean)
        .map((piece): string | IUnknownValue => (piece === HOLE ? holes.pop()! : piece))
    }))
    .filter(({ word }) => !/^(--|\/\*)/.test(word));
}

export function classifyTokens(tokens: readonly IToken[]): TokenRole[] {
  const texts = tokens.map(token => token.word);
  const parameters = findLambdaParameters(texts);
  const roles: TokenRole[] = [];
  // True only where the previous token surely ends an operand, so that no column can follow.
  let followsOperand = false;
  for (const [index, word] of texts.entries()) {
    const previous = texts[index - 1];
    const role: TokenRole = parameters.has(index)
      ? 'parameter'
      : classifyToken(texts, index, followsOperand, roles.at(-1) === 'keyword' ? previous : '');
    roles.push(role);
    followsOperand =
      role === 'keyword'
        ? (followsOperand && POSTFIX.has(word)) || word === 'row' || word === 'unbounded'
        : role === 'name'
          ? !followsOperand && !mayBeKeyword(word)
          : role === 'other'
            ? word === ')' || word === ']'
            : role !== 'star';
  }
  return roles;
}

/** `keyword` is the previous token if that is surely a keyword. */
function classifyToken(
  texts: readonly string[],
  index: number,
  followsOperand: boolean,
  keyword: string
): TokenRole {
  const [previous, word, next] = [texts[index - 1] ?? '', texts[index], texts[index + 1] ?? ''];
  if (word === '*') {
    return followsOperand || (previous === '(' && texts[index - 2] === 'count') ? 'other' : 'star';
  } else if (/^[`"]./s.test(word)) {
    return previous === '.' ? 'other' : 'quoted';
  } else if (/^(?:[rx]?'|r")./s.test(word)) {
    return 'constant';
  } else if (!isWord(word)) {
    return 'other';
  } else if (previous === '.') {
    return next === '(' ? 'function' : 'field';
  }
  const startsExpression = ['', '(', ','].includes(previous);
  const isKeyword =
    (followsOperand && (INFIX.has(word) || POSTFIX.has(word))) ||
    (followsOperand && /^(rows|range)$/.test(word) && next === 'between') ||
    PREFIXES.get(word)?.test(next) ||
    (word === 'case' && next === 'when' && startsExpression) ||
    (word === 'not' && (keyword === 'is' || (isWord(next) && !mayBeKeyword(next)))) ||
    /^(case when|(order|partition) by|current row|(rows|range) between|(is|not) distinct|distinct from|not (in|between|r?like|ilike|regexp))$/.test(
      `${keyword} ${word}`
    );
  if (isKeyword) {
    return 'keyword';
  } else if (keyword === 'as' && !word.includes(HOLE)) {
    // A type or an alias.
    return 'constant';
  }
  return next === '(' ? 'function' : CONSTANTS.has(word) ? 'constant' : 'name';
}

function isWord(text: string): boolean {
  return /^[\p{L}\p{N}_\0]/u.test(text);
}

/** Whether a column may follow `word`, if it is a keyword after all. */
function mayBeKeyword(word: string): boolean {
  return (
    INFIX.has(word) ||
    /^(case|distinct|all|any|some|by|where|both|leading|trailing|placing)$/.test(word)
  );
}

/** The indexes at which `x -> ...` and `(x, y) -> ...` declare or use their own variables. */
function findLambdaParameters(texts: readonly string[]): Set<number> {
  const indexes = new Set<number>();
  for (let arrow = texts.indexOf('->'); arrow > 0; arrow = texts.indexOf('->', arrow + 1)) {
    const start = texts[arrow - 1] === ')' ? texts.lastIndexOf('(', arrow) : arrow - 1;
    const names = texts.slice(start, arrow).filter(word => /^\w+$/.test(word));
    for (let index = start, depth = 0; index < texts.length; index++) {
      depth += texts[index] === '(' ? 1 : texts[index] === ')' ? -1 : 0;
      if (index > arrow && (depth < 0 || (depth === 0 && texts[index] === ','))) {
        break;
      } else if (names.includes(texts[index])) {
        indexes.add(index);
      }
    }
  }
  return indexes;
}
