/** Column names, as Python source: the ones that an operation reads, and the ones it writes. */
import type { ProgramBuilder } from './builder';
import { formatLiteral } from './python';
import { IMMUTABLE_COLUMNS, type ColumnType } from './schema';

export interface IName {
  /** A Python expression that evaluates to the name. */
  readonly source: string;
  readonly type: ColumnType;
  /** The name itself, if `source` is a string literal. */
  readonly literal?: string;
}

/** What the code at one program point may refer to. */
export interface IScope {
  readonly frame: string;
  /** Names of existing columns that reads should prefer: loop variables and earlier outputs. */
  readonly names: readonly IName[];
  /** Variables that hold a small non-negative integer. */
  readonly numbers: readonly string[];
  /** Calls of methods on `self` that return a Column. The caller defines the methods. */
  readonly defineMethod?: (type: ColumnType) => string;
}

/** For code that is evaluated outside the loop and the function. */
export const GLOBAL_SCOPE: IScope = { frame: '', names: [], numbers: [] };

export function createLiteralName(literal: string, type: ColumnType): IName {
  return { source: formatLiteral(literal), type, literal };
}

export function addNames(scope: IScope, ...names: IName[]): IScope {
  return { ...scope, names: [...scope.names, ...names] };
}

export function pickScopeType(builder: ProgramBuilder, { names }: IScope): ColumnType {
  return names.length ? builder.random.pick(names).type : builder.pickType();
}

export function generateReadName(builder: ProgramBuilder, scope: IScope, type: ColumnType): IName {
  const { random } = builder;
  const preferred = scope.names.filter(name => name.type === type);
  return random.oneOf(
    [preferred.length ? 7 : 0, () => random.pick(preferred)],
    [2, () => createLiteralName(builder.pickColumn(type), type)],
    [1.5, () => createLiteralName(random.pick(IMMUTABLE_COLUMNS[type]), type)]
  );
}

/** An existing column that a program may overwrite, rename or drop. */
export function generateMutableName(builder: ProgramBuilder, scope: IScope): IName {
  const { random } = builder;
  const variables = scope.names.filter(name => name.literal === undefined);
  const type = builder.pickType();
  return variables.length && random.chance(0.92)
    ? random.pick(variables)
    : createLiteralName(builder.pickColumn(type), type);
}

/** A name that is computed from `base`. It can equal an existing column of the same type. */
export function generateDerivedName(builder: ProgramBuilder, scope: IScope, base: IName): IName {
  const { random } = builder;
  const { type, literal, source } = base;
  const suffix = random.pick(type === 'integer' ? ['_total', '_adj'] : ['_clean', '_key']);
  const stem = random.pick(type === 'integer' ? ['score', 'fee', 'Score'] : ['label', 'source']);
  if (literal !== undefined && !scope.numbers.length) {
    return createLiteralName(random.chance(0.7) ? literal + suffix : stem, type);
  }
  const isInterpolable = literal === undefined && !source.includes('"');
  const derivedSource = random.oneOf(
    [3, () => `${source} + "${suffix}"`],
    [isInterpolable ? 5 : 0, () => `f"{${source}}${suffix}"`],
    [1, () => `"%s${suffix}" % (${source})`],
    [1, () => `"{}${suffix}".format(${source})`],
    [1.5, () => `"new_" + ${source}`],
    [1, () => `(${source}).${random.pick(['upper()', 'lower()', `replace("${suffix}", "")`])}`],
    [scope.numbers.length * (isInterpolable ? 4 : 40), () => `f"${stem}_{${scope.numbers[0]}}"`]
  );
  return { source: derivedSource, type };
}

export function generateWriteName(builder: ProgramBuilder, scope: IScope): IName {
  const base = generateMutableName(builder, scope);
  const isConstantInLoop = base.literal !== undefined && scope.numbers.length > 0;
  return builder.random.chance(isConstantInLoop ? 0.15 : 0.5)
    ? base
    : generateDerivedName(builder, scope, base);
}

/** Source for `name` in backticks. */
export function formatQuotedName({ schema }: ProgramBuilder, { source, literal }: IName): string {
  if (literal !== undefined) {
    return formatLiteral(quoteIdentifier(literal));
  }
  if (schema.renames.some(([, name]) => name.includes('`'))) {
    return `"\`" + (${source}).replace("\`", "\`\`") + "\`"`;
  }
  return /^[\w.]+$/.test(source) ? `f"\`{${source}}\`"` : `"\`" + ${source} + "\`"`;
}

/** Source for `name` as `F.col` parses it. */
export function formatColumnPath(builder: ProgramBuilder, name: IName): string {
  const requiresQuoting =
    name.literal === undefined ? builder.schema.requiresQuoting : /[.`]/.test(name.literal);
  return requiresQuoting || builder.random.chance(0.02)
    ? formatQuotedName(builder, name)
    : name.source;
}

export function quoteIdentifier(name: string): string {
  return `\`${name.replaceAll('`', '``')}\``;
}

/** Source for a name or a path that any PySpark function accepts as a column. */
export function generatePath(builder: ProgramBuilder, scope: IScope, type: ColumnType): string {
  return formatColumnPath(builder, generateReadName(builder, scope, type));
}

/** Source for a Column that only reads one column. */
export function generateRead(builder: ProgramBuilder, scope: IScope, type: ColumnType): string {
  const name = generateReadName(builder, scope, type);
  const path = formatColumnPath(builder, name);
  const isAttribute = scope.frame !== '' && /^(qty|stock|city|shop|code)$/.test(name.literal ?? '');
  return builder.random.oneOf(
    [16, () => `F.col(${path})`],
    [scope.frame ? 2.5 : 0, () => `${scope.frame}[${path}]`],
    [isAttribute ? 2 : 0, () => `${scope.frame}.${name.literal}`],
    [type === 'integer' ? 0.3 : 0, () => 'F.col("box.width")']
  );
}
