/** Expressions whose result depends on where in the plan Spark evaluates them. */
import type { ProgramBuilder } from './builder';
import { generatePath, generateRead, type IScope } from './names';
import type { ColumnType } from './schema';

const SPARK_TYPES: Readonly<Record<ColumnType, string>> = { integer: '"int"', text: '"string"' };

export function generateUdfCall(builder: ProgramBuilder, scope: IScope, type: ColumnType): string {
  const path = generatePath(builder, scope, type);
  const body = type === 'integer' ? 'int(value or 0) + 1' : 'str(value).title()';
  const variable = scope.names.find(({ source }) => /^[a-z]\w*$/.test(source))?.source;
  if (variable && builder.random.chance(0.25)) {
    // The closure captures the loop variable, which Spark Connect serializes late.
    const result = type === 'integer' ? `len(${variable})` : `f"{${variable}}:{value}"`;
    const factory = builder.random.chance(0.5) ? 'F.udf' : defineUdfFactory(builder);
    return `${factory}(lambda value: ${result}, ${SPARK_TYPES[type]})(${path})`;
  }
  return `${defineUdf(builder, body, type)}(${path})`;
}

/** The values are reproducible for one plan, but Spark treats each as nondeterministic. */
export function generateNondeterministicCall(
  builder: ProgramBuilder,
  scope: IScope,
  type: ColumnType
): string {
  const { random } = builder;
  const generateMarkedUdf = () => {
    const source = 'F.udf(lambda value: len(str(value)), "int").asNondeterministic()';
    const udf = builder.defineObject('draw_sample', source, 'Callable');
    return `${udf}(${generatePath(builder, scope, type)})`;
  };
  const source = random.oneOf(
    [4, () => 'F.monotonically_increasing_id()'],
    [2, () => `F.ceil(F.rand(${random.between(1, 3)}) * 9)`],
    [1, () => 'F.spark_partition_id()'],
    [1, () => `F.expr("${random.pick(['monotonically_increasing_id()', 'length(uuid())'])}")`],
    [1, () => 'F.size(F.shuffle("sizes"))'],
    [1.5, generateMarkedUdf]
  );
  return type === 'text' ? `${source}.cast("string")` : source;
}

/** Raises on the invalid row of `sales`, and on no other. */
export function generateRaisingCall(
  builder: ProgramBuilder,
  scope: IScope,
  type: ColumnType
): string {
  const { random } = builder;
  const source = random.oneOf(
    [3, () => `F.col("code").cast("${random.pick(['int', 'long'])}")`],
    [2, () => `F.floor(${generateRead(builder, scope, 'integer')} / F.col("packs"))`],
    [1, () => `(${generateRead(builder, scope, 'integer')} % F.col("packs"))`],
    [1, () => `F.expr("${random.pick(['cast(code as int)', 'shop div packs'])}")`],
    [1, () => 'F.element_at(F.array("id", "id", "id", "id"), F.col("packs"))'],
    [1, () => 'F.abs("code").cast("int")'],
    [1, () => '(F.col("code") == 7).cast("int")'],
    [1, () => 'F.when(F.col("packs") > 0, 1).otherwise(F.raise_error("no packs"))'],
    [3, () => `${defineUdf(builder, 'len(value.strip())', 'integer')}("note")`]
  );
  return type === 'text' ? `${source}.cast("string")` : source;
}

export function generateInputFileCall({ random }: ProgramBuilder, type: ColumnType): string {
  const source = random.chance(0.8) ? 'F.input_file_name()' : 'F.expr("input_file_name()")';
  return type === 'text'
    ? source
    : random.pick(['F.input_file_block_length()', `F.substring(${source}, -6, 1).cast("int")`]);
}

/** A condition that removes the invalid row of `sales`. */
export function generateValidRowCondition({ random }: ProgramBuilder): string {
  return random.pick(['F.col("note").isNotNull()', '"packs > 0"', 'F.col("code") != "n/a"']);
}

function defineUdf(builder: ProgramBuilder, body: string, type: ColumnType): string {
  const lambda = `lambda value: ${body}, ${SPARK_TYPES[type]}`;
  const defineDecorated = () => {
    const name = builder.createIdentifier('parse_value');
    builder.definitions.push(
      `@F.udf(${SPARK_TYPES[type]})\ndef ${name}(value):\n    return ${body}`
    );
    return name;
  };
  const defineRegistered = () => {
    const name = builder.createIdentifier('sql_function');
    builder.definitions.push(
      `spark.udf.register("${name}", ${lambda})`,
      `def call_${name}(path):\n    return F.call_udf("${name}", F.col(path))`
    );
    return `call_${name}`;
  };
  return builder.random.oneOf(
    [5, () => builder.defineObject('convert_value', `F.udf(${lambda})`, 'Callable')],
    [3, defineDecorated],
    [1, defineRegistered]
  );
}

function defineUdfFactory(builder: ProgramBuilder): string {
  const name = builder.createIdentifier('create_udf');
  builder.definitions.push(
    `def ${name}(function, data_type):\n    return F.udf(function, data_type)`
  );
  return name;
}
