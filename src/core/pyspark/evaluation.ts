/** The properties of an expression that decide on which rows, and in what order, Spark evaluates it. */
import { createWordSet } from '../collections';
import { isString } from '../interpreter/values';
import type { IColumnDescription, Trait } from './accesses';
import type { ColumnExpression, ICallExpression } from './expressions';
import { createOpaque, isCallOf, isNullLiteral, listNodes, splitCases } from './expressions';
import { getTypeName } from './result-types';

interface IWindow {
  readonly partitionKey: string;
  /** Spark evaluates all functions with one partitioning and ordering in one Window operator. */
  readonly key: string;
  /** Whether the result depends on the order of rows that tie. */
  readonly isTieSensitive: boolean;
  /** Whether an argument, which Spark evaluates below all Window operators, can raise. */
  readonly hasFallibleInput: boolean;
}

export interface IEvaluation {
  readonly traits: ReadonlySet<Trait>;
  /** Whether it can raise on some row, or runs a UDF. */
  readonly isFallible: boolean;
  readonly windows: readonly IWindow[];
}

export const NO_EVALUATION: IEvaluation = { traits: new Set(), isFallible: false, windows: [] };

/** Spark 4.3 does not push a filter through a projection to evaluate these a second time. */
const EXPENSIVE = createWordSet(
  'like ilike rlike regexp regexp_like array_join reflect try_reflect java_method'
);
/** These raise on no row. Arithmetic can overflow, and a comparison can cast a string. */
const TOTAL =
  createWordSet(`oneOf list alias name isNull isNotNull isnull isnotnull & | ~ trim ltrim rtrim
  upper lower initcap length concat_ws md5 sha1 sha2 hash xxhash64 regexp_replace translate rlike
  like contains startswith endswith current_date current_timestamp now struct try_cast asc desc`);
const EQUALITY = createWordSet('== != eqNullSafe');
const CASTS = createWordSet('cast astype');
/** With a `RANGE` frame, these give all rows that tie the same result. */
const TIE_INSENSITIVE =
  createWordSet(`rank dense_rank percent_rank cume_dist count sum avg mean min max
  stddev stddev_samp stddev_pop std variance var_samp var_pop median percentile count_if`);

/** The traits that a call of `name` adds, beyond the one in its signature. */
export function getNameTraits(name: string): Trait[] {
  return EXPENSIVE.has(name)
    ? ['expensive']
    : name.startsWith('input_file_')
      ? ['inputFile']
      : name === 'over'
        ? ['window']
        : [];
}

export function describeEvaluation({ expression, traits }: IColumnDescription): IEvaluation {
  const hasWindow = traits.includes('window');
  const nodes = hasWindow ? listNodes(expression) : [];
  const windows = nodes
    .filter(node => isCallOf(node, 'over'))
    .map(call => describeWindow(call.args));
  return {
    traits: new Set(traits),
    isFallible: !isTotal(expression),
    windows:
      hasWindow && windows.length === 0
        ? [describeWindow([createOpaque(), createOpaque()])]
        : windows
  };
}

function describeWindow([aggregate, specification]: readonly ColumnExpression[]): IWindow {
  const clauses: ICallExpression[] = [];
  for (let node = specification; node?.kind === 'call' && node.args.length > 0;) {
    clauses.push(node);
    node = node.name === 'oneOf' ? createOpaque() : node.args[0];
  }
  const [partition, order] = ['partitionBy', 'orderBy'].map(
    name => clauses.find(clause => clause.name === name)?.args.slice(1) ?? []
  );
  const isOpaque =
    !specification ||
    clauses.some(clause => clause.name === 'oneOf') ||
    specification.kind !== 'call';
  const partitionKey = isOpaque ? (specification?.key ?? '') : `${partition.map(node => node.key)}`;
  return {
    partitionKey,
    key: `${partitionKey};${order.map(node => node.key)}`,
    isTieSensitive:
      isOpaque ||
      !isCallOf(aggregate, TIE_INSENSITIVE) ||
      clauses.some(clause => clause.name === 'rowsBetween'),
    hasFallibleInput:
      aggregate.kind !== 'call' ||
      ![
        ...(aggregate.name === 'oneOf'
          ? aggregate.args.flatMap(listOperandExpressions)
          : aggregate.args),
        ...partition,
        ...order
      ].every(isTotal)
  };
}

function listOperandExpressions(node: ColumnExpression): readonly ColumnExpression[] {
  return node.kind === 'call' ? node.args : [node];
}

function isTotal(expression: ColumnExpression): boolean {
  if (expression.kind !== 'call') {
    return expression.kind !== 'opaque';
  }
  const { name, args } = expression;
  const cases = splitCases(expression);
  if (cases) {
    // Results of different types are cast to a common one.
    const results = cases.results.filter(node => !isNullLiteral(node));
    return (
      [...cases.conditions, ...results].every(isTotal) &&
      (results.length <= 1 || results.every(node => node.kind === 'literal'))
    );
  }
  const last = args.at(-1);
  const literal = last?.kind === 'literal' ? last.value : undefined;
  const isSafeCall = CASTS.has(name)
    ? args[0].kind === 'literal' || /^string(type)?$/i.test((literal && getTypeName(literal)) ?? '')
    : TOTAL.has(name) || (EQUALITY.has(name) && !!literal && isString(literal));
  return isSafeCall && args.every(isTotal);
}
