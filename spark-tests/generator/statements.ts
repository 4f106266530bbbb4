/** The statements of a loop body. */
import type { ProgramBuilder } from './builder';
import { generateCommonExpression, generateExpression } from './expressions';
import {
  addNames,
  createLiteralName,
  formatColumnPath,
  generateDerivedName,
  generateMutableName,
  generateRead,
  generateWriteName,
  pickScopeType,
  type IName,
  type IScope
} from './names';
import { indentLines } from './python';

export type Method = 'withColumn' | 'withColumnRenamed' | 'drop';

/** One method call, with its leading dot. */
export function generateCall(builder: ProgramBuilder, scope: IScope, method: Method): string {
  switch (method) {
    case 'withColumn':
      return generateWithColumn(builder, scope, generateWriteName(builder, scope));
    case 'withColumnRenamed': {
      const name = generateMutableName(builder, scope);
      const newName = builder.random.chance(0.15)
        ? generateMutableName(builder, scope)
        : generateDerivedName(builder, scope, name);
      return `.withColumnRenamed(${name.source}, ${newName.source})`;
    }
    case 'drop':
      return `.drop(${generateWriteName(builder, scope).source})`;
  }
}

export function generateWithColumn(
  builder: ProgramBuilder,
  scope: IScope,
  name: IName,
  position?: number
): string {
  const value = generateExpression(builder, scope, name.type, position);
  return builder.random.chance(0.03)
    ? `.withColumn(col=${value}, colName=${name.source})`
    : `.withColumn(${name.source}, ${value})`;
}

export function generateBody(
  builder: ProgramBuilder,
  scope: IScope,
  method: Method,
  depth: number
): string[] {
  const { random } = builder;
  const { frame } = scope;
  const update = () => frame + generateCall(builder, scope, method);
  const block = (inner = scope) => generateBody(builder, inner, method, depth - 1);
  const condition = () => generateCondition(builder, scope);
  const branch = (lines: string[]) => [`if ${condition()}:`, ...indentLines(lines)];
  const generateLocalVariable = () => {
    const { source, type } = generateMutableName(builder, scope);
    const variable = builder.createIdentifier('target');
    return [`${variable} = ${source}`, ...block(addNames(scope, { source: variable, type }))];
  };
  const generateColumnVariable = () => {
    const { source, type } = generateWriteName(builder, scope);
    const variable = builder.createIdentifier('value');
    const value = generateExpression(builder, scope, type);
    return [`${variable} = ${value}`, `${frame} = ${frame}.withColumn(${source}, ${variable})`];
  };
  const nestedWeight = Math.min(depth, 1);
  const withColumnWeight = method === 'withColumn' ? 1 : 0;
  return random.oneOf(
    [22, () => [`${frame} = ${update()}`]],
    [7 * withColumnWeight, () => generateDependentCalls(builder, scope)],
    [2 * withColumnWeight, generateColumnVariable],
    [1, () => [`${frame} = ${update()} if ${condition()} else ${frame}`]],
    [0.4, () => [`${frame} = ${frame} if ${condition()} else ${update()}`]],
    [3 * nestedWeight, () => [...block(), ...block()]],
    [3 * nestedWeight, () => branch(block())],
    [4 * nestedWeight, () => [...branch(block()), ...block()]],
    [2 * nestedWeight, () => [...branch(block()), 'else:', ...indentLines(block())]],
    [2 * nestedWeight, () => [...branch([random.pick(['continue', 'break'])]), ...block()]],
    [0.5 * nestedWeight, () => [...block(), ...branch(['break'])]],
    [1.5 * nestedWeight, () => [...block(), ...branch(generateFrameUse(builder, scope))]],
    [1 * nestedWeight, () => [...branch(generateFrameUse(builder, scope)), ...block()]],
    [1 * nestedWeight, () => [...block(), ...generateFrameUse(builder, scope)]],
    [1.5 * nestedWeight, generateLocalVariable],
    [2 * nestedWeight, () => [generateSideEffect(builder, scope), ...block()]],
    [1.5 * nestedWeight, () => [...block(), generateSideEffect(builder, scope)]],
    [0.4 * nestedWeight * withColumnWeight, () => generateTimeZoneChange(builder, scope)]
  );
}

/** Calls that share a column, either chained or as consecutive statements. */
function generateDependentCalls(builder: ProgramBuilder, scope: IScope): string[] {
  const { random } = builder;
  const { frame } = scope;
  const input = generateMutableName(builder, scope);
  const output = generateDerivedName(builder, scope, input);
  const first = () => generateWithColumn(builder, { ...scope, names: [input] }, output);
  const readOutput = () =>
    generateWithColumn(builder, { ...scope, names: [output] }, generateWriteName(builder, scope));
  const term = (type = input.type) => generateCommonExpression(builder, scope, type);
  const total = createLiteralName(builder.pickColumn('integer'), 'integer');
  const readTotal = `F.col(${formatColumnPath(builder, total)})`;
  const accumulate = (value: string) => [`.withColumn(${total.source}, ${value})`];
  const dropInput = `.drop(${input.source})`;
  const calls = random.oneOf(
    [4, () => [first(), readOutput()]],
    [3, () => [first(), generateCall(builder, scope, 'withColumn')]],
    [1.5, () => [first(), dropInput]],
    [1, () => [first(), `.withColumnRenamed(${output.source}, "old_" + ${input.source})`]],
    [1, () => [first(), dropInput, `.withColumnRenamed(${output.source}, ${input.source})`]],
    [0.5, () => [`.drop(${output.source})`, first()]],
    [1, () => [`.withColumns({${output.source}: ${term()}, "latest": ${term()}})`]],
    [3, () => accumulate(`${readTotal} ${random.pick(['+', '-', '* 2 +'])} ${term('integer')}`)],
    [
      1,
      () =>
        accumulate(
          `F.when(${generateRead(builder, scope, 'integer')} > 2, 1).otherwise(${readTotal})`
        )
    ],
    [0.7, () => [`.withColumn("box", F.col("box").withField("width", ${term('integer')}))`]]
  );
  return (random.chance(0.4) ? [calls.join('')] : calls).map(call => `${frame} = ${frame}${call}`);
}

export function generateCondition(builder: ProgramBuilder, scope: IScope): string {
  const { random } = builder;
  const { frame, numbers } = scope;
  const type = pickScopeType(builder, scope);
  const name = generateMutableName(builder, scope).source;
  const writeName = () => generateWriteName(builder, scope).source;
  return random.oneOf(
    [6, () => builder.defineFlagCondition()],
    [
      3,
      () => `${name} ${random.pick(['==', '!=', '>'])} ${JSON.stringify(builder.pickColumn(type))}`
    ],
    [2, () => `${name} in ${builder.defineValue('selected', () => builder.pickColumns(type))}`],
    [numbers.length * 3, () => `${random.pick(numbers)} ${random.pick(['% 2', '== 0'])}`],
    [3, () => `${writeName()} ${random.pick(['in', 'not in'])} ${frame}.columns`],
    [1.5, () => `dict(${frame}.dtypes).get(${name}) in ("int", "string")`],
    [0.5, () => `${name}.lower() in [n.lower() for n in ${frame}.columns]`],
    [0.5, () => `any(f.nullable for f in ${frame}.schema if f.name == ${name})`],
    [0.5, () => `len(${frame}.columns) < 25`]
  );
}

/** Statements that observe or replace the whole frame. */
export function generateFrameUse(builder: ProgramBuilder, scope: IScope): string[] {
  const { random } = builder;
  const { frame } = scope;
  const defineFunction = (stem: string, parameters: string, result: string) => {
    const name = builder.createIdentifier(stem);
    builder.definitions.push(`def ${name}(${parameters}):\n    return ${result}`);
    return name;
  };
  const defineFrameFunction = () => {
    const inner = { frame: 'data', names: [], numbers: [] };
    const name = generateWriteName(builder, inner);
    const value = generateCommonExpression(builder, inner, name.type);
    const parameter = random.pick(['data', 'data: DataFrame']);
    return defineFunction('add_column', parameter, `data.withColumn(${name.source}, ${value})`);
  };
  const generateViewCreation = () => [
    `${defineFunction('retry', 'action, *args', 'action(*args)')}(${frame}.createOrReplaceTempView, "progress")`,
    'log.append(spark.table("progress").dtypes)'
  ];
  return random.oneOf(
    [1, () => [`log.append(${frame}.dtypes)`]],
    [1, () => [`${frame} = ${frame}.filter(${generateRead(builder, scope, 'integer')} > 1)`]],
    [0.5, () => [`${frame} = ${frame}.select("*", F.lit(1).alias(f"n{len(${frame}.columns)}"))`]],
    [2, () => [`${frame} = ${defineFrameFunction()}(${frame})`]],
    [2, () => [`${frame} = ${frame}.transform(${defineFrameFunction()})`]],
    [0.7, generateViewCreation]
  );
}

function generateSideEffect(builder: ProgramBuilder, scope: IScope): string {
  const { source } = generateMutableName(builder, scope);
  return builder.random.oneOf(
    [4, () => `print(${source})`],
    [4, () => `log.append(${source})`],
    [3, () => '# Keep in sync with the report.'],
    [1, () => `print(len(${scope.frame}.columns))`],
    [0.5, () => `log.append(${scope.frame}.schema.simpleString())`]
  );
}

/** Spark resolves the session time zone when it analyzes the call. */
function generateTimeZoneChange(builder: ProgramBuilder, scope: IScope): string[] {
  const { frame } = scope;
  const zones = builder.defineVariable('zones', 'cycle(["Europe/Oslo", "America/Lima"])');
  const { source } = generateMutableName(builder, scope);
  return [
    builder.random.pick([
      `spark.conf.set("spark.sql.session.timeZone", next(${zones}))`,
      `spark.sql("SET TIME ZONE '%s'" % next(${zones}))`
    ]),
    `${frame} = ${frame}.withColumn(${source} + "_time", F.from_unixtime("id"))`
  ];
}
