/** Indexes one module: which variable each name is, where it is bound and where it is read. */
import type {
  Expr,
  ICall,
  IFunction,
  IImport,
  IModule,
  IName,
  Node,
  Statement
} from '../syntax/ast';
import { isKeyword, listChildren, listTargetLeaves } from '../syntax/walk';

export interface IScope {
  /** A function, lambda, class or comprehension, or the module's outermost block. */
  readonly node: Node;
  readonly module: IModule;
  readonly parent?: IScope;
  readonly variables: Map<string, IVariable>;
  /** Names that `global` or `nonlocal` bind in an outer scope. */
  readonly declared: Map<string, string>;
}

/** A local variable, or the occurrences of a global one in one module. */
export interface IVariable {
  readonly name: string;
  readonly scope: IScope;
  readonly bindings: IBinding[];
  readonly reads: IOccurrence[];
}

export interface IOccurrence {
  readonly node: IName;
  readonly module: IModule;
  readonly scope: IScope;
  readonly statement: Statement;
  /** The offset at which it takes effect. */
  readonly offset: number;
}

export interface IBinding extends IOccurrence {
  /** The assignment, loop, import, definition or comprehension that binds it. */
  readonly binder: Node;
  readonly isParameter: boolean;
}

export interface IModuleIndex {
  readonly globals: IScope;
  readonly occurrences: ReadonlyMap<IName, IOccurrence>;
  readonly variables: ReadonlyMap<IName, IVariable>;
  readonly calls: readonly ICall[];
  readonly imports: readonly IImport[];
  readonly functions: readonly IFunction[];
  /** The scope in which each statement runs. */
  readonly scopes: ReadonlyMap<Statement, IScope>;
}

/** Also links every node to its parent. */
export function indexModule(module: IModule): IModuleIndex {
  const globals = createScope(module.root, module);
  const occurrences = new Map<IName, IOccurrence>();
  const bindings: IBinding[] = [];
  const reads: IOccurrence[] = [];
  const calls: ICall[] = [];
  const imports: IImport[] = [];
  const functions: IFunction[] = [];
  const scopes = new Map<Statement, IScope>();

  const stack = module.root.body.map(node => ({
    node: node as Node,
    scope: globals,
    statement: node
  }));
  module.root.body.forEach(statement => (statement.parent = module.root));
  stack.reverse();
  for (let visit = stack.pop(); visit; visit = stack.pop()) {
    const { node, scope, statement } = visit;
    if (node === statement) {
      scopes.set(statement, scope);
    }
    if (node.kind === 'name') {
      if (!occurrences.has(node) || isAugmented(node)) {
        const read = { node, module, scope, statement, offset: node.from };
        occurrences.set(node, read);
        reads.push(read);
      }
      continue;
    }
    if (node.kind === 'call') {
      calls.push(node);
    } else if (node.kind === 'import') {
      imports.push(node);
    } else if (node.kind === 'function') {
      functions.push(node);
    } else if (node.kind === 'simple' && isKeyword(node, 'global', 'nonlocal')) {
      node.operands.forEach(name => scope.declared.set((name as IName).id, node.keyword));
      continue;
    }
    const inner = opensScope(node) ? createScope(node, module, scope) : scope;
    for (const { target, offset, isInner } of listTargets(node)) {
      for (const leaf of listTargetLeaves(target).filter(node => node.kind === 'name')) {
        const binding = {
          node: leaf,
          module,
          scope: isInner ? inner : node.kind === 'walrus' ? getStatementScope(scope) : scope,
          statement,
          offset,
          binder: node,
          isParameter: !!isInner && node.kind !== 'comprehension'
        };
        occurrences.set(leaf, binding);
        bindings.push(binding);
      }
    }
    const children = listChildren(node);
    for (let index = children.length - 1; index >= 0; index--) {
      const child = children[index];
      child.parent = node;
      stack.push({
        node: child,
        scope: inner !== scope && isInInnerScope(child, node) ? inner : scope,
        statement: node.kind === 'block' ? (child as Statement) : statement
      });
    }
  }
  return {
    globals,
    occurrences,
    variables: resolveVariables(bindings, reads, globals),
    calls,
    imports,
    functions,
    scopes
  };
}

function resolveVariables(
  bindings: IBinding[],
  reads: IOccurrence[],
  globals: IScope
): Map<IName, IVariable> {
  const variables = new Map<IName, IVariable>();
  const getOrCreateVariable = (scope: IScope, name: string): IVariable => {
    let variable = scope.variables.get(name);
    if (!variable) {
      scope.variables.set(name, (variable = { name, scope, bindings: [], reads: [] }));
    }
    return variable;
  };
  const resolveOccurrence = ({ node, scope }: IOccurrence): IVariable => {
    const variable = getOrCreateVariable(findOwningScope(scope, node.id) ?? globals, node.id);
    variables.set(node, variable);
    return variable;
  };
  for (const { node, scope } of bindings) {
    if (!scope.declared.has(node.id)) {
      getOrCreateVariable(scope, node.id);
    }
  }
  bindings
    .sort((left, right) => left.offset - right.offset)
    .forEach(binding => resolveOccurrence(binding).bindings.push(binding));
  reads.forEach(read => resolveOccurrence(read).reads.push(read));
  return variables;
}

/** The function, class or comprehension whose variable `name` is; undefined for a global. */
export function findOwningScope(start: IScope, name: string): IScope | undefined {
  for (let scope = start; scope.parent; scope = scope.parent) {
    if (scope.declared.get(name) === 'global') {
      return undefined;
    }
    if (scope.variables.has(name) && (scope === start || scope.node.kind !== 'class')) {
      return scope;
    }
  }
  return undefined;
}

/** The nearest scope that is not a comprehension. */
export function getStatementScope(scope: IScope): IScope {
  while (scope.node.kind === 'comprehension') {
    scope = scope.parent!;
  }
  return scope;
}

function createScope(node: Node, module: IModule, parent?: IScope): IScope {
  return { node, module, parent, variables: new Map(), declared: new Map() };
}

function opensScope({ kind }: Node): boolean {
  return kind === 'function' || kind === 'lambda' || kind === 'class' || kind === 'comprehension';
}

/** Decorators, defaults and a comprehension's first iterable run in the scope outside. */
function isInInnerScope(child: Node, owner: Node): boolean {
  return owner.kind === 'comprehension'
    ? child !== owner.clauses[0]?.value
    : 'body' in owner && child === owner.body;
}

function isAugmented({ parent }: IName): boolean {
  return parent?.kind === 'assign' ? !!parent.operator : isKeyword(parent, 'delete');
}

interface ITarget {
  readonly target: Expr;
  readonly offset: number;
  /** Whether it is bound in the scope that the node opens. */
  readonly isInner?: boolean;
}

function listTargets(node: Node): ITarget[] {
  const createTargets = (targets: readonly (Expr | undefined)[], isInner = false): ITarget[] =>
    targets.flatMap(target => (target ? [{ target, offset: target.to, isInner }] : []));
  switch (node.kind) {
    case 'assign':
      return node.targets.map(target => ({ target, offset: node.to }));
    case 'walrus':
      return [{ target: node.target, offset: node.to }];
    case 'simple':
      return node.keyword === 'delete'
        ? node.operands.map(target => ({ target, offset: node.to }))
        : [];
    case 'for':
      return [{ target: node.target, offset: node.iterable.to }];
    case 'import':
      return createTargets(node.names.map(name => name.local));
    case 'with':
      return createTargets(node.items.map(item => item.target));
    case 'try':
      return createTargets(node.handlers.map(handler => handler.target));
    case 'if':
      return createTargets(node.arms.flatMap(arm => arm.captures ?? []));
    case 'class':
      return [{ target: node.name, offset: node.to }];
    case 'function':
    case 'lambda':
      return [
        ...createTargets(
          node.parameters.map(parameter => parameter.name),
          true
        ),
        ...(node.kind === 'function' ? [{ target: node.name, offset: node.to }] : [])
      ];
    case 'comprehension':
      return node.clauses.flatMap(({ target }) =>
        target ? [{ target, offset: node.from, isInner: true }] : []
      );
    default:
      return [];
  }
}
