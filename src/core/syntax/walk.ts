/** Traversal of the syntax tree. Nothing here recurses, so a chain of any length is safe. */
import { contains } from '../text/ranges';
import type { Expr, IBlock, IName, IParameter, Loop, Node, Statement } from './ast';

/** A node's children, in source order. */
export function listChildren(node: Node): readonly Node[] {
  switch (node.kind) {
    case 'name':
    case 'constant':
      return [];
    case 'string':
      return node.parts.flatMap(part =>
        typeof part === 'string' ? [] : [part.value, ...part.nested]
      );
    case 'attribute':
      return [node.object];
    case 'subscript':
      return [node.object, node.index];
    case 'slice':
      return removeUndefined(node.bounds);
    case 'call':
      return [node.callee, ...node.args.map(argument => argument.value)];
    case 'starred':
    case 'expression':
      return [node.value];
    case 'operation':
    case 'other':
    case 'simple':
      return node.operands;
    case 'conditional':
      return [node.then, node.test, node.otherwise];
    case 'collection':
      return node.items;
    case 'pair':
      return [node.key, node.value];
    case 'comprehension':
      return removeUndefined([
        node.element,
        ...node.clauses.flatMap(clause => [clause.target, clause.value])
      ]);
    case 'lambda':
      return [...listParameterNodes(node.parameters), node.body];
    case 'walrus':
      return [node.target, node.value];
    case 'block':
      return node.body;
    case 'assign':
      return removeUndefined([...node.targets, node.annotation, node.value]);
    case 'import':
      return node.names.map(name => name.local);
    case 'for':
      return removeUndefined([node.target, node.iterable, node.body, node.otherwise]);
    case 'while':
      return removeUndefined([node.test, node.body, node.otherwise]);
    case 'if':
      return removeUndefined([
        node.subject,
        ...node.arms.flatMap(arm => [...(arm.captures ?? []), arm.test, arm.body])
      ]);
    case 'try':
      return removeUndefined([
        node.body,
        ...node.handlers.flatMap(handler => [handler.value, handler.target, handler.body]),
        ...node.finalBlocks
      ]);
    case 'with':
      return removeUndefined([...node.items.flatMap(item => [item.value, item.target]), node.body]);
    case 'function':
      return [...node.decorators, node.name, ...listParameterNodes(node.parameters), node.body];
    case 'class':
      return [...node.decorators, node.name, ...node.bases, node.body];
  }
}

function listParameterNodes(parameters: readonly IParameter[]): Node[] {
  return removeUndefined(
    parameters.flatMap(parameter => [parameter.name, parameter.annotation, parameter.defaultValue])
  );
}

function removeUndefined(nodes: readonly (Node | undefined)[]): Node[] {
  return nodes.filter(node => node !== undefined);
}

/**
 * Returns `root` and its descendants in source order. Skips the children of a node that fails
 * `enter`.
 */
export function listDescendants(root: Node, enter: (node: Node) => boolean = () => true): Node[] {
  const found: Node[] = [];
  const stack = [root];
  for (let node = stack.pop(); node; node = stack.pop()) {
    found.push(node);
    if (node === root || enter(node)) {
      const children = listChildren(node);
      for (let index = children.length - 1; index >= 0; index--) {
        stack.push(children[index]);
      }
    }
  }
  return found;
}

/** The enclosing nodes, innermost first. */
export function* walkAncestors(node: Node): Generator<Node> {
  for (let parent = node.parent; parent; parent = parent.parent) {
    yield parent;
  }
}

/** Returns the ancestors of `node` inside its function, lambda or class, innermost first. */
export function listEnclosingNodes(node: Node): Node[] {
  const found: Node[] = [];
  for (let parent = node.parent; parent && !isDefinition(parent); parent = parent.parent) {
    found.push(parent);
  }
  return found;
}

/** The loops that repeat `node`, innermost first. */
export function listEnclosingLoops(node: Node): Loop[] {
  return listEnclosingNodes(node)
    .filter(isLoop)
    .filter(loop => contains(loop.body, node));
}

export function getStatement(node: Node): Statement {
  while (node.parent && node.parent.kind !== 'block') {
    node = node.parent;
  }
  return node as Statement;
}

export function getBlock(statement: Statement): IBlock {
  return statement.parent as IBlock;
}

export function isLoop(node: Node): node is Loop {
  return node.kind === 'for' || node.kind === 'while';
}

export function isDefinition(node: Node): boolean {
  return node.kind === 'function' || node.kind === 'lambda' || node.kind === 'class';
}

export function isKeyword(node: Node | undefined, ...keywords: string[]): boolean {
  return node?.kind === 'simple' && keywords.includes(node.keyword);
}

/** Whether the block ends in a statement that leaves it. */
export function endsInJump(block: IBlock): boolean {
  return isKeyword(block.body.at(-1), 'continue', 'break', 'return', 'raise');
}

export function listNames(root: Node): IName[] {
  return listDescendants(root).filter(node => node.kind === 'name');
}

/** The names, attributes and items that a target such as `a, (b.c, *d)` assigns. */
export function listTargetLeaves(target: Expr): Expr[] {
  const isPattern = (node: Node): boolean => node.kind === 'collection' || node.kind === 'starred';
  return isPattern(target)
    ? (listDescendants(target, isPattern).filter(node => !isPattern(node)) as Expr[])
    : [target];
}

/** The `a` of `a.b[c].d()`. */
export function getRoot(expr: Expr): Expr {
  for (;;) {
    if (expr.kind === 'attribute' || expr.kind === 'subscript') {
      expr = expr.object;
    } else if (expr.kind === 'call') {
      expr = expr.callee;
    } else {
      return expr;
    }
  }
}

/** The text of a string literal that has no interpolation. */
export function getLiteralText(expr: Expr | undefined): string | undefined {
  return expr?.kind === 'string' && expr.parts.every(part => typeof part === 'string')
    ? expr.parts.join('')
    : undefined;
}

/** The `name` of a call `object.name(...)`. */
export function getMethodName(node: Node | undefined): string | undefined {
  return node?.kind === 'call' && node.callee.kind === 'attribute' ? node.callee.name : undefined;
}

/** The last name in a call's callee: the `f` of both `f()` and `module.f()`. */
export function getCalleeName(node: Node | undefined): string | undefined {
  return node?.kind === 'call' && node.callee.kind === 'name'
    ? node.callee.id
    : getMethodName(node);
}

export function isAssignmentTarget(node: Node): boolean {
  const statement = getStatement(node);
  const targets =
    statement.kind === 'assign'
      ? statement.targets
      : statement.kind === 'for'
        ? [statement.target]
        : [];
  return targets.flatMap(listTargetLeaves).some(leaf => leaf === node);
}

export function isCompound(statement: Statement): boolean {
  return 'body' in statement || statement.kind === 'if';
}
