/** Typed Column expressions, with column reads in every position that can hold one. */
import type { ProgramBuilder } from './builder';
import { generateCatalogCall } from './catalog';
import {
  generateInputFileCall,
  generateNondeterministicCall,
  generateRaisingCall,
  generateUdfCall
} from './evaluation';
import {
  formatColumnPath,
  createLiteralName,
  generatePath,
  generateRead,
  GLOBAL_SCOPE,
  quoteIdentifier,
  type IScope
} from './names';
import { formatLiteral } from './python';
import type { ColumnType } from './schema';
import { generateSqlCall } from './sql';
import { generateWindowCall } from './windows';

/**
 * The whole value of one operation. `position` runs from 0 to 1 along a chain: an expression that
 * raises goes after those that block filter pushdown, or the original program would raise too.
 */
export function generateExpression(
  builder: ProgramBuilder,
  scope: IScope,
  type: ColumnType,
  position = 1
): string {
  const isEarly = position < 0.4;
  const barrierWeight = builder.getWeight(['pushdown'], isEarly ? 14 : 0, 0.25);
  const windowWeight = builder.getWeight(['windows'], 45, barrierWeight);
  const nondeterministicWeight = builder.getWeight(['windows', 'udfs'], 4, barrierWeight);
  return builder.random.oneOf(
    [12, () => generateCommonExpression(builder, scope, type)],
    [3, () => generateIndirectRead(builder, scope, type)],
    [builder.getWeight(['catalog'], 60, 1), () => generateCatalogCall(builder, scope, type)],
    [builder.getWeight(['sql'], 30, 1), () => generateSqlCall(builder, scope, type)],
    [windowWeight, () => generateWindowCall(builder, scope, type)],
    [nondeterministicWeight, () => generateNondeterministicCall(builder, scope, type)],
    [builder.getWeight(['udfs', 'files'], 12, 0.1), () => generateUdfCall(builder, scope, type)],
    [builder.getWeight(['files'], 12, 0), () => generateInputFileCall(builder, type)],
    [
      builder.getWeight(['pushdown'], isEarly ? 0 : 20, 0),
      () => generateRaisingCall(builder, scope, type)
    ],
    [scope.defineMethod ? 10 : 0, () => scope.defineMethod!(type)],
    [0.15, () => `F.explode("${type === 'integer' ? 'sizes' : 'tags'}")`]
  );
}

/** The shapes that are most frequent in public PySpark code. */
export function generateCommonExpression(
  builder: ProgramBuilder,
  scope: IScope,
  type: ColumnType
): string {
  const { random } = builder;
  const read = () => generateRead(builder, scope, type);
  const path = () => generatePath(builder, scope, type);
  const constant = () => generateConstant(builder, scope, type);
  const generateArithmetic = () =>
    random.oneOf(
      [5, () => `(${read()} ${random.pick(['+', '*'])} ${constant()})`],
      [3, () => `(${read()} ${random.pick(['+', '-'])} ${read()})`],
      [3, () => `${read()}.cast("${random.pick(['int', 'int', 'long', 'decimal(10,0)'])}")`],
      [1, () => `F.${random.pick(['abs', 'round', 'ceil'])}(${path()})`],
      [1, () => `F.length(${generatePath(builder, scope, 'text')})`]
    );
  const generateTextCall = () =>
    random.oneOf(
      [5, () => `F.${random.pick(['trim', 'upper', 'lower', 'initcap', 'reverse'])}(${path()})`],
      [2, () => `F.regexp_replace(${path()}, "[aeo]", "_")`],
      [2, () => `F.concat_ws("-", ${path()}, ${path()})`],
      [1, () => `F.sha2(${read()}, 256)`],
      [1, () => `${generateRead(builder, scope, 'integer')}.cast("string")`]
    );
  return random.oneOf(
    [12, type === 'integer' ? generateArithmetic : generateTextCall],
    [2, () => `F.lit(${constant()})`],
    [0.5, () => `F.lit(None).cast("${type === 'integer' ? 'int' : 'string'}")`],
    [1, read],
    [1, () => `F.coalesce(${path()}, F.lit(${constant()}))`],
    [1, () => `F.${random.pick(['greatest', 'least', 'coalesce'])}(${path()}, ${path()})`],
    [2, () => `F.when(${read()} > ${constant()}, ${constant()}).otherwise(${read()})`],
    [1, () => `F.when(${read()}.isNull(), ${constant()}).otherwise(${read()})`]
  );
}

export function generateConstant(
  { random }: ProgramBuilder,
  scope: IScope,
  type: ColumnType
): string {
  return type === 'integer'
    ? random.pick([...scope.numbers, '1', '2', '3'])
    : formatLiteral(random.pick(['etl', 'Oslo', 'name', 'unknown']));
}

/** An expression that reads a column without naming it at the call site. */
function generateIndirectRead(builder: ProgramBuilder, scope: IScope, type: ColumnType): string {
  const { random } = builder;
  const { frame } = scope;
  const path = generatePath(builder, scope, type);
  const pickPath = () => {
    const name = builder.pickColumn(type);
    return builder.schema.requiresQuoting ? quoteIdentifier(name) : name;
  };
  const defineColumn = () =>
    builder.defineObject(
      'baseline',
      generateCommonExpression(builder, GLOBAL_SCOPE, type),
      'Column'
    );
  const defineColumnOrConstant = () => {
    const name = builder.defineInput('operand', random.chance(0.7) ? pickPath() : '');
    const constant = generateConstant(builder, GLOBAL_SCOPE, type);
    return builder.defineVariable('operand', `F.col(${name}) if ${name} else ${constant}`);
  };
  const generateIntegerRead = () =>
    random.pick([
      `F.transform("sizes", lambda size: size + F.col(${path}))[0]`,
      `F.col("box").withField("depth", F.col(${path})).getField("depth")`,
      `F.size(F.array(F.struct("*").cast("string"), F.col(${path}).cast("string")))`,
      'F.length(F.to_json(F.struct("*")))',
      ...(frame ? [`F.lit(len(${frame}.columns))`, `${frame}[${random.between(6, 10)}]`] : [])
    ]);
  return random.oneOf(
    [3, () => `F.greatest(${path}, ${defineColumn()})`],
    [2, () => `F.lit(${random.chance(0.5) ? defineColumn() : defineColumnOrConstant()})`],
    [1, () => `F.when(F.col("active"), ${defineColumnOrConstant()}).otherwise(F.col(${path}))`],
    [2, () => `F.least(${path}, F.col(${builder.defineValue('reference', pickPath)}))`],
    [1, () => `F.greatest(*${builder.defineValue('sources', () => [pickPath(), pickPath()])})`],
    [4, () => `${defineColumnFunction(builder, type)}(${path})`],
    [type === 'integer' ? 3 : 0, generateIntegerRead]
  );
}

/** Defines a function from a column path to a Column, and returns its name. */
function defineColumnFunction(builder: ProgramBuilder, type: ColumnType): string {
  const { random } = builder;
  const isExternal = random.chance(0.25);
  // An external function may shadow one of PySpark's.
  const name = builder.createIdentifier(isExternal ? random.pick(['mask', 'quote']) : 'normalize');
  const otherPath = formatColumnPath(builder, createLiteralName(builder.pickColumn(type), type));
  const header =
    random.chance(0.4) && !isExternal
      ? `def ${name}(path: str, other: str = ${otherPath}) -> Column:`
      : `def ${name}(path, other=${otherPath}):`;
  const result = random.pick([
    type === 'integer' ? 'F.col(path) + 1' : 'F.upper(F.trim(path))',
    'F.least(path, other)',
    'F.when(F.col("active"), F.col(other)).otherwise(F.col(path))'
  ]);
  const source = `${header}\n    return ${result}`;
  if (isExternal) {
    return builder.defineExternal(name, source);
  }
  builder.definitions.push(source);
  return name;
}
