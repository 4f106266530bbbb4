/** SQL text for `F.expr`, with reads next to keywords, comments and string literals. */
import type { ProgramBuilder } from './builder';
import { formatQuotedName, generateReadName, quoteIdentifier, type IScope } from './names';
import { formatLiteral } from './python';
import type { ColumnType } from './schema';

/** `@` is a column of the result's type. */
const TEMPLATES: Readonly<Record<ColumnType, readonly string[]>> = {
  integer: [
    '@ + 1',
    '@ * 2 + @',
    'coalesce(@, @, 0)',
    'CASE WHEN @ > 2 THEN @ ELSE 1 END',
    'if(shop is distinct from @, 1, 2)',
    'cast(version between 1 and @ as int) + 1',
    'cast(@ in (@, 2) as int) + 1',
    'extract(year from day) - 2020 + @',
    'day(day + interval 1 day) + @',
    '1 /* was stock */ + @',
    "1 -- the buyer's share\n + @",
    'aggregate(sizes, 0L, (total, x) -> total + x) + @',
    'transform(sizes, x -> x + @)[0]',
    'named_struct("qty", @).qty',
    'box.height + @',
    '1e0 * @'
  ],
  text: [
    'upper(@)',
    "concat(@, '-', @)",
    "@ || ' ' || @",
    "trim(both ' ' from @)",
    'substring(@ from 2 for 3)',
    "case when @ like '%o%' then @ else 'other' end",
    "concat(replace(@, r'\\', '/'), @, '.csv')",
    "concat('it\\'s ', @, '\\'')",
    'concat("`", @, "`")',
    "concat('--', @, '/*')",
    "nvl(@, 'name')"
  ]
};

export function generateSqlCall(builder: ProgramBuilder, scope: IScope, type: ColumnType): string {
  const { random } = builder;
  if (random.chance(0.2)) {
    return `F.expr(${builder.defineValue('formula', () => generateSqlText(builder, type))})`;
  }
  const [head, ...tails] = random.pick(TEMPLATES[type]).split('@');
  const names = tails.map(() => generateReadName(builder, scope, type));
  const formatText = (formatVariable: (source: string) => string) =>
    names.reduce(
      (text, { literal, source }, index) =>
        text + (literal ? formatIdentifier(literal) : formatVariable(source)) + tails[index],
      head
    );
  const variables = names.filter(({ literal }) => literal === undefined);
  if (!variables.length) {
    return `F.expr(${formatLiteral(formatText(String))})`;
  }
  if (!builder.schema.renames.length && variables.every(({ source }) => /^\w+$/.test(source))) {
    return `F.expr(f${formatLiteral(formatText(source => `{${source}}`))})`;
  }
  const formatArguments = variables.map(name => formatQuotedName(builder, name)).join(', ');
  return `F.expr(${formatLiteral(formatText(() => '{}'))}.format(${formatArguments}))`;
}

export function generateSqlText(builder: ProgramBuilder, type: ColumnType): string {
  const template = builder.random.pick(TEMPLATES[type]);
  return template.replaceAll('@', () => formatIdentifier(builder.pickColumn(type)));
}

/** Leaves keywords unquoted, since Spark reserves none by default. */
function formatIdentifier(name: string): string {
  const isBare = /^[a-z_]\w*$/i.test(name) && !/^(select|from|case|interval)$/i.test(name);
  return isBare ? name : quoteIdentifier(name);
}
