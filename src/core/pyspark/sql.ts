/**
 * What a SQL expression reads. Spark reserves no keyword by default, so a word counts as a column
 * unless its position shows that it is something else.
 */
import { createWordSet } from '../collections';
import type { IOrigin, TextParts, Value } from '../interpreter/values';
import { createText, getKey, getParts, listHoles } from '../interpreter/values';
import type { IColumnAccess, IColumnDescription, Trait } from './accesses';
import { getNameTraits } from './evaluation';
import type { ColumnExpression } from './expressions';
import { createCall, createOpaque } from './expressions';
import { isPlainName } from './names';
import { getFunctionSignature } from './signatures';
import type { IToken } from './sql-tokens';
import { classifyTokens, HOLE, tokenize } from './sql-tokens';

/** Built into Spark SQL, but not in `pyspark.sql.functions`. Any other name may be a UDF. */
const SQL_ONLY_FUNCTIONS =
  createWordSet(`cast try_cast if iff int bigint smallint tinyint float double
  decimal string boolean binary date timestamp varchar char mod map len space in values not and or
  when then else between over by case interval filter distinct timestampadd timestampdiff`);

export function parseSql(sql: Value, origin: IOrigin): IColumnDescription {
  const tokens = tokenize(getParts(sql));
  const roles = classifyTokens(tokens);
  const reads: IColumnAccess[] = [];
  const traits = new Set<Trait>();
  const windows: ColumnExpression[] = [];
  let isInLambda = false;
  const addRead = (kind: IColumnAccess['kind'], value: Value): void =>
    void reads.push({ ...origin, kind, value, isInLambda });
  if (isUnreadable(tokens)) {
    addRead('unseen', sql);
  }
  for (const [index, { word, parts }] of tokens.entries()) {
    const role = roles[index];
    isInLambda ||= role === 'parameter';
    if (role === 'function' || role === 'keyword') {
      listTraits(word, role).forEach(trait => traits.add(trait));
      windows.push(...(word === 'over' ? [describeWindow(tokens, index)] : []));
    } else if (role === 'star') {
      addRead('star', sql);
    } else if (role === 'quoted') {
      addRead('key', createText(...unquote(parts)));
    } else if (role === 'name' || role === 'field') {
      // Without backticks, even a column's own name may be parsed as an expression: `net-tax`.
      const unquoted = parts.map(part =>
        typeof part !== 'string' && part.type === 'name' && !part.hasNoDot
          ? { ...part, type: 'string' as const }
          : part
      );
      const fragments = listHoles(unquoted).filter(
        hole => !isPlainName([hole]) && hole.type !== 'number'
      );
      fragments.forEach(hole => addRead('sql', hole));
      if (role === 'name' && fragments.length < parts.length && !isNumber(word, parts)) {
        addRead('path', createText(...unquoted));
      }
    }
  }
  const expression = createCall('sql', [createOpaque(getKey(sql)), ...windows]);
  return { expression, reads, traits: [...traits] };
}

function listTraits(word: string, role: 'function' | 'keyword'): Trait[] {
  const signature = role === 'function' ? getFunctionSignature(word) : undefined;
  if (role === 'function' && !signature && !SQL_ONLY_FUNCTIONS.has(word)) {
    return ['udf', 'expensive'];
  }
  return [...getNameTraits(word), ...(signature?.trait ? [signature.trait] : [])];
}

/** The window function whose `OVER` is at `index`. Equal text means an equal specification. */
function describeWindow(tokens: readonly IToken[], index: number): ColumnExpression {
  const specification: TextParts[] = [];
  for (let next = index + 1, depth = 0; next < tokens.length; next++) {
    const { word, parts } = tokens[next];
    specification.push([...parts, ' ']);
    depth += word === '(' ? 1 : word === ')' ? -1 : 0;
    if (depth <= 0) {
      break;
    }
  }
  return createCall('over', [
    createOpaque(),
    createOpaque(getKey(createText(...specification.flat())))
  ]);
}

/**
 * A subquery, variable substitution, a nested comment, or run-time text where it could be a
 * generator: as a function's name, or as the whole expression.
 */
function isUnreadable(tokens: readonly IToken[]): boolean {
  const alias = tokens.findIndex(token => token.word === 'as');
  const expression = alias < 0 ? tokens : tokens.slice(0, alias);
  const isFragment = ({ parts }: IToken): boolean =>
    listHoles(parts).length === parts.length && !isPlainName(parts);
  return (
    tokens.some(({ word }, index) => {
      const next = tokens[index + 1]?.word;
      return (
        word === 'select' ||
        ['${', '*/'].includes(word + next) ||
        ((word === 'identifier' || word.includes(HOLE)) && next === '(')
      );
    }) ||
    (expression.some(isFragment) &&
      expression.every(token => isFragment(token) || /^[()]$/.test(token.word)))
  );
}

function isNumber(word: string, parts: TextParts): boolean {
  return (
    /^[\d\0]+(e\d+)?$/.test(word) &&
    listHoles(parts).every(hole => hole.type === 'integer' || hole.type === 'number')
  );
}

function unquote(parts: TextParts): TextParts {
  return parts.map((part, index) =>
    typeof part === 'string'
      ? part
          .slice(index === 0 ? 1 : 0, index === parts.length - 1 ? -1 : undefined)
          .replaceAll('``', '`')
      : (part.escapedName ?? part)
  );
}
