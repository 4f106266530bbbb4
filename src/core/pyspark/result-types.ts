/** Whether an expression can give a struct or map, whose fields a later dotted name would read. */
import { createWordSet } from '../collections';
import type { Value } from '../interpreter/values';
import { getKnownText } from '../interpreter/values';
import type { ColumnExpression } from './expressions';
import { isCallOf, isNullLiteral, listNodes, splitCases } from './expressions';

const MAY_GIVE_NESTED =
  /array|map|struct|zip|transform|explode|inline|collect_|variant_get|Field|^from_(json|csv|xml)$|^[.[]|^(aggregate|reduce|filter|flatten|slice|shuffle|(try_)?element_at|get|getItem|histogram_numeric|(session_)?window|unwrap_udt|stack|nvl2|list|sql)$/;
/** These give the type of their first argument. */
const KEEP_TYPE =
  createWordSet(`alias name over outer lag lead first last first_value last_value any_value
  nth_value min max min_by max_by mode nullif reverse`);
/** These give the common type of their arguments. */
const UNIFY_TYPES = createWordSet('coalesce nvl ifnull greatest least concat');
/** These accept no struct or map. */
const TAKE_SCALARS =
  createWordSet(`+ - * / % ** trim ltrim rtrim upper lower length isnan isNaN abs round
  rlike like ilike contains startswith endswith regexp_replace regexp_extract`);
const COMPARISONS = createWordSet('== != < <= > >= between isin eqNullSafe');
/** The last argument of these is the result type. */
const TYPED = createWordSet('cast astype try_cast udf');

/** Whether assigning `expression` to the column with `targetKey` leaves no changed field to read. */
export function isScalarResult(expression: ColumnExpression, targetKey: string): boolean {
  const scalarKeys = new Set(listNodes(expression).flatMap(listScalarArguments));
  const isScalar = (node: ColumnExpression): boolean => {
    if (node.kind !== 'call') {
      return isNonNullLiteral(node) || scalarKeys.has(node.key);
    }
    const { name, args } = node;
    const cases = splitCases(node);
    if (cases || UNIFY_TYPES.has(name)) {
      return (cases?.results ?? args).some(isScalar);
    } else if (TYPED.has(name)) {
      const type = args.at(-1);
      return type?.kind === 'literal' && isScalarType(type.value);
    } else if (name === 'oneOf' || KEEP_TYPE.has(name)) {
      return (name === 'oneOf' ? args : args.slice(0, 1)).every(isScalar);
    }
    return !MAY_GIVE_NESTED.test(name) && name !== 'otherwise' && name !== 'when';
  };
  // Combined with literals, the target is either a scalar or unchanged.
  const fillsTarget =
    isCallOf(expression, UNIFY_TYPES) &&
    expression.args.every(node => node.kind === 'literal' || node.key === targetKey);
  return expression.kind === 'literal' || fillsTarget || isScalar(expression);
}

/** The name of the type that `value` is: DDL text, or the class of a `DataType`. */
export function getTypeName(value: Value): string | undefined {
  return getKnownText(value) ?? (value.kind === 'unknown' ? value.className : undefined);
}

function isScalarType(value: Value): boolean {
  const names = (value.kind === 'unknown' && value.options) || [getTypeName(value)];
  return names.every(name => name !== undefined && !/struct|map|array|\w\s+\w/i.test(name));
}

function listScalarArguments(node: ColumnExpression): string[] {
  const takesScalars =
    isCallOf(node, TAKE_SCALARS) ||
    (isCallOf(node, COMPARISONS) && listNodes(node.args.at(-1)!).every(isNonNullConstant));
  return takesScalars ? node.args.map(argument => argument.key) : [];
}

function isNonNullConstant(node: ColumnExpression): boolean {
  return isCallOf(node, 'list') || isNonNullLiteral(node);
}

function isNonNullLiteral(node: ColumnExpression): boolean {
  return (
    node.kind === 'literal' &&
    !isNullLiteral(node) &&
    !(node.value.kind === 'unknown' && ['any', 'plain'].includes(node.value.type))
  );
}
