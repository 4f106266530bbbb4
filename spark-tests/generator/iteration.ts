/** Loop headers. */
import type { ProgramBuilder } from './builder';
import { generateCommonExpression, generateConstant } from './expressions';
import { generateRead, GLOBAL_SCOPE, quoteIdentifier, type IName } from './names';
import { formatLiteral } from './python';
import type { ColumnType } from './schema';
import { generateSqlText } from './sql';

export interface ILoopHeader {
  readonly variables: string;
  readonly iterable: string;
  /** As in `IScope`. */
  readonly names: readonly IName[];
  readonly numbers: readonly string[];
  /** The arguments of `withColumn`, if the iterable supplies both the name and the value. */
  readonly callArguments?: string;
}

/** The columns of `sales` whose type a loop over the schema must not change. */
const KEY_COLUMNS = '("id", "shop", "version", "code", "packs", "note")';

/** An iterable of names of existing columns of one type. */
export function generateNameList(builder: ProgramBuilder, frame: string, type: ColumnType): string {
  const { random } = builder;
  const defineList = () => builder.defineValue('columns', () => builder.pickColumns(type));
  const defineMutatedList = () => {
    const name = builder.defineVariable('columns', formatLiteral(builder.pickColumns(type)));
    builder.definitions.push(`${name}.append(${formatLiteral(builder.pickColumn(type))})`);
    return name;
  };
  const dataType = type === 'integer' ? 'int' : 'string';
  return random.oneOf(
    [16, defineList],
    [1, () => `${defineList()} + ${defineList()}`],
    [1, () => `sorted(set(${defineList()}))`],
    [1, () => `[n for n in ${defineList()} if n in ${frame}.columns]`],
    [1, defineMutatedList],
    [1.5, () => `${frame}.columns[${type === 'integer' ? '6:10' : '11:14'}]`],
    [1, () => `[n for n in ${frame}.columns if n in ${defineList()}]`],
    [1.5, () => `[n for n, t in ${frame}.dtypes if t == "${dataType}" and n not in ${KEY_COLUMNS}]`]
  );
}

export function generateLoopHeader(builder: ProgramBuilder, frame: string): ILoopHeader {
  const { random } = builder;
  const type = builder.pickType();
  const name = builder.createIdentifier(random.pick(['c', 'c', 'col', 'column', 'name']));
  const [other, index] = ['other', 'i'].map(stem => builder.createIdentifier(stem));
  const generateList = () => generateNameList(builder, frame, type);
  const generatePairs = (generateValue: () => unknown) =>
    builder.pickColumns(type).map(key => [key, generateValue()]);
  const defineItems = (generateValue: () => unknown) =>
    `${builder.defineValue('mapping', () => Object.fromEntries(generatePairs(generateValue)))}.items()`;
  const definePairs = (generateValue: () => unknown) =>
    builder.defineValue('pairs', () => generatePairs(generateValue));
  const defineEntries = random.chance(0.7) ? defineItems : definePairs;
  const createHeader = (variables: string[], iterable: string): ILoopHeader => ({
    variables: variables.join(', '),
    iterable,
    names: variables.filter(each => each !== index).map(source => ({ source, type })),
    numbers: variables.filter(each => each === index)
  });
  const createValueHeader = (iterable: string, value: string): ILoopHeader => ({
    ...createHeader([name, other], iterable),
    callArguments: `${name}, ${value}`
  });
  const defineColumnItems = (generateValue: () => string) => {
    const entries = builder
      .pickColumns(type)
      .map(key => `${formatLiteral(key)}: ${generateValue()}`);
    return `${builder.defineObject('rules', `{${entries.join(', ')}}`, 'dict')}.items()`;
  };
  const generateColumn = () => generateCommonExpression(builder, GLOBAL_SCOPE, type);
  const generateColumnOrConstant = () =>
    (random.chance(0.4) ? generateRead : generateConstant)(builder, GLOBAL_SCOPE, type);
  const pickPaths = () =>
    random
      .array(1, 2, () => builder.pickColumn(type))
      .map(each => (builder.schema.requiresQuoting ? quoteIdentifier(each) : each));
  const pickPosition = () => (type === 'integer' ? random.between(6, 10) : random.between(11, 14));
  const fields = `${frame}.schema.fields[${type === 'integer' ? '6:10' : '11:14'}]`;
  const generateDataHeader = (): ILoopHeader => {
    builder.dataNamePrefixes.push('is_');
    const column = formatLiteral(quoteIdentifier(builder.schema.columns.text[1]));
    const values = `sorted(str(row[0]) for row in ${frame}.select(${column}).distinct().collect())`;
    return {
      ...createHeader([name], values),
      callArguments: `f"is_{${name}}", (F.col(${column}) == ${name}).cast("long")`
    };
  };
  return random.oneOf(
    [24, () => createHeader([name], generateList())],
    [
      3,
      () =>
        createHeader([index], `range(${builder.defineValue('count', () => random.between(0, 4))})`)
    ],
    [2, () => createHeader([name, other], `zip(${generateList()}, ${generateList()})`)],
    [2, () => createHeader([index, name], `enumerate(${generateList()})`)],
    [
      2,
      () =>
        createHeader(
          [name, index],
          defineEntries(() => random.between(1, 3))
        )
    ],
    [
      2,
      () =>
        createHeader(
          [name, other],
          defineEntries(() => builder.pickColumn(type))
        )
    ],
    [1, () => ({ ...createHeader([name], fields), names: [{ source: `${name}.name`, type }] })],
    [
      builder.getWeight(['sql'], 8, 0.7),
      () =>
        createValueHeader(
          defineEntries(() => generateSqlText(builder, type)),
          `F.expr(${other})`
        )
    ],
    [1, () => createValueHeader(defineEntries(pickPaths), `F.coalesce(*${other})`)],
    [0.5, () => createValueHeader(defineEntries(pickPosition), `${frame}[${other}]`)],
    [1, () => createValueHeader(defineColumnItems(generateColumn), other)],
    [1.5, () => createValueHeader(defineColumnItems(generateColumnOrConstant), `F.lit(${other})`)],
    [0.6, generateDataHeader]
  );
}
