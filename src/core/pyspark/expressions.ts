/** The structure of a Column, as far as the source shows it. */
import type { TextParts, Value } from '../interpreter/values';
import { boundId, createId, getKey, getNameKey, getParts } from '../interpreter/values';

interface INode {
  /** Equal keys mean equal expressions. */
  readonly key: string;
  readonly depth: number;
  /** The node count with shared subtrees expanded, which bounds the cost of a traversal. */
  readonly size: number;
}

export interface ICallExpression extends INode {
  readonly kind: 'call';
  /** A function, Column method or operator; `oneOf` stands for any one of its arguments. */
  readonly name: string;
  readonly args: readonly ColumnExpression[];
}

export type ColumnExpression =
  | ICallExpression
  | (INode & { readonly kind: 'reference'; readonly name: TextParts })
  | (INode & { readonly kind: 'literal'; readonly value: Value })
  | (INode & { readonly kind: 'opaque' });

/** A larger tree is replaced by an opaque node, since a loop can double one in each iteration. */
const MAX_SIZE = 2000;

export function createReference(name: Value): ColumnExpression {
  return {
    kind: 'reference',
    name: getParts(name),
    key: `#${getNameKey(name)}`,
    depth: 1,
    size: 1
  };
}

export function createLiteral(value: Value): ColumnExpression {
  return { kind: 'literal', value, key: getKey(value), depth: 1, size: 1 };
}

export function createOpaque(key = createId()): ColumnExpression {
  return { kind: 'opaque', key, depth: Infinity, size: 1 };
}

export function createCall(
  name: string,
  args: readonly ColumnExpression[],
  key = boundId(`${name}(${args.map(argument => argument.key)})`)
): ColumnExpression {
  const size = args.reduce((sum, argument) => sum + argument.size, 1);
  const depth = args.reduce((deepest, argument) => Math.max(deepest, argument.depth), 0) + 1;
  return size > MAX_SIZE ? createOpaque(key) : { kind: 'call', name, args, key, depth, size };
}

export function isCallOf(
  expression: ColumnExpression | undefined,
  names: ReadonlySet<string> | string
): expression is ICallExpression & { name: string } {
  return (
    expression?.kind === 'call' &&
    (typeof names === 'string' ? names === expression.name : names.has(expression.name))
  );
}

export function isNullLiteral(expression: ColumnExpression | undefined): boolean {
  return (
    expression?.kind === 'literal' &&
    expression.value.kind === 'const' &&
    expression.value.value === null
  );
}

/** The expression and its descendants, in source order. */
export function listNodes(expression: ColumnExpression): ColumnExpression[] {
  return expression.kind === 'call'
    ? [expression, ...expression.args.flatMap(listNodes)]
    : [expression];
}

/** The conditions and the results of a `when(...).when(...).otherwise(...)` chain. */
export function splitCases(
  expression: ColumnExpression
): { conditions: ColumnExpression[]; results: ColumnExpression[] } | undefined {
  if (expression.kind !== 'call' || !['when', 'otherwise'].includes(expression.name)) {
    return undefined;
  }
  const ownCount = expression.name === 'when' ? 2 : 1;
  const earlier =
    expression.args.length > ownCount
      ? splitCases(expression.args[0])
      : { conditions: [], results: [] };
  const own = expression.args.slice(-ownCount);
  return (
    earlier && {
      conditions: [...earlier.conditions, ...own.slice(0, -1)],
      results: [...earlier.results, ...own.slice(-1)]
    }
  );
}
