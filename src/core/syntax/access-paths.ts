/** Dotted names and method chains. */
import type { Expr, Node } from './ast';
import { getLiteralText } from './walk';

const MAX_PATH_LENGTH = 8;

/** The canonical text of a storage location: `df`, `self.df` or `frames["a"]`. */
export function getAccessPath(node: Node | undefined, length = 0): string | undefined {
  if (node?.kind === 'name') {
    return node.id;
  } else if (
    length > MAX_PATH_LENGTH ||
    (node?.kind !== 'attribute' && node?.kind !== 'subscript')
  ) {
    return undefined;
  }
  const owner = getAccessPath(node.object, length + 1);
  if (node.kind === 'attribute') {
    return owner && `${owner}.${node.name}`;
  }
  const literal = node.index.kind === 'constant' ? node.index.value : getLiteralText(node.index);
  const index =
    literal === undefined ? getAccessPath(node.index, length + 1) : JSON.stringify(literal);
  return owner && index && `${owner}[${index}]`;
}

/**
 * Returns the receiver of a method chain: the `self.df` of `self.df.a().na.b()`, where `na` is an
 * accessor.
 */
export function getChainBase(node: Expr): Expr {
  for (;;) {
    if (node.kind === 'call' && node.callee.kind === 'attribute') {
      node = node.callee.object;
    } else if (
      (node.kind === 'attribute' || node.kind === 'subscript') &&
      (!getAccessPath(node) || (node.kind === 'attribute' && node.name === 'na'))
    ) {
      node = node.object;
    } else {
      return node;
    }
  }
}

/** The methods called in a chain, last first. */
export function listChainMethods(node: Expr): string[] {
  const methods: string[] = [];
  for (const base = getChainBase(node); node !== base;) {
    if (node.kind === 'attribute') {
      methods.push(node.name);
    }
    node = node.kind === 'call' ? node.callee : (node as Extract<Expr, { object: Expr }>).object;
  }
  return methods;
}

/** Returns the longest access path, such as `a.b[c]`, that starts with `node`. */
export function getPathEnd(node: Node): Node {
  while (
    (node.parent?.kind === 'attribute' || node.parent?.kind === 'subscript') &&
    node.parent.object === node
  ) {
    node = node.parent;
  }
  return node;
}
