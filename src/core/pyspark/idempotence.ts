/** The expressions that give the same column when they are applied to their own result. */
import { createWordSet } from '../collections';
import type { ColumnExpression } from './expressions';
import { isCallOf, isNullLiteral, listNodes, splitCases } from './expressions';

/** Any composition of these is idempotent. */
const NORMALIZERS = createWordSet('trim ltrim rtrim upper lower');
const UNARY = createWordSet('abs to_date to_timestamp');
const WITH_CONSTANT = createWordSet('cast astype try_cast coalesce nanvl nvl ifnull');

/** Every reference in `expression` must be to the column that it replaces. */
export function isIdempotent(expression: ColumnExpression): boolean {
  if (expression.kind !== 'call' || listNodes(expression).some(node => node.kind === 'opaque')) {
    return false;
  }
  const { name, args } = expression;
  if (UNARY.has(name) || WITH_CONSTANT.has(name)) {
    const argumentCount = UNARY.has(name) ? 1 : 2;
    return args.length === argumentCount && isReference(args[0]) && args.slice(1).every(isConstant);
  }
  return isNormalized(expression) || isIdempotentCase(expression);
}

/** Equal shapes mean equal expressions apart from the column that they read. */
export function getShape(expression: ColumnExpression): string {
  return expression.kind === 'call'
    ? `${expression.name}(${expression.args.map(getShape)})`
    : isReference(expression)
      ? '#'
      : expression.key;
}

function isNormalized(expression: ColumnExpression): boolean {
  return (
    isReference(expression) ||
    (isCallOf(expression, NORMALIZERS) &&
      expression.args.length === 1 &&
      isNormalized(expression.args[0]))
  );
}

function isIdempotentCase(expression: ColumnExpression): boolean {
  const { conditions = [], results = [] } = splitCases(expression) ?? {};
  if (conditions.length !== 1 || results.length !== 2 || !results.some(isReference)) {
    return false;
  }
  const [condition] = conditions;
  const keepsWhenTrue = isReference(results[0]);
  const replacement = results[keepsWhenTrue ? 1 : 0];
  const fillsNulls =
    isCallOf(condition, keepsWhenTrue ? 'isNotNull' : 'isNull') && isReference(condition.args[0]);
  // Whatever the condition, a value that it kept once is kept again, and null stays null.
  return isNullLiteral(replacement) || (fillsNulls && isConstant(replacement));
}

function isReference(expression: ColumnExpression): boolean {
  return expression.kind === 'reference';
}

function isConstant(expression: ColumnExpression): boolean {
  return listNodes(expression).every(node => node.kind === 'literal' || node.kind === 'call');
}
