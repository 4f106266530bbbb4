/** The names through which deferred code can access a variable. */
import { createWordSet, memoizeQuery } from '../collections';
import type { Node } from '../syntax/ast';
import { getCalleeName, getRoot, listTargetLeaves, walkAncestors } from '../syntax/walk';
import { findMentions } from './definitions';
import type { Program } from './program';
import type { IOccurrence, IVariable } from './scopes';
import { findReflectiveUses } from './unseen-code';

const EAGER_CONSUMERS = createWordSet(
  'list tuple set frozenset dict sorted sum min max any all len join reduce next'
);

/** Whether the expression is inside a lambda or generator that may run after its statement. */
export function isLazilyEvaluated(node: Node): boolean {
  let isLazy = false;
  let inner = node;
  for (const outer of walkAncestors(node)) {
    if (outer.kind === 'block') {
      break;
    } else if (
      outer.kind === 'lambda' ||
      (outer.kind === 'comprehension' &&
        outer.type === 'generator' &&
        outer.clauses[0].value !== inner)
    ) {
      isLazy = true;
    } else if (outer.kind === 'starred' || EAGER_CONSUMERS.has(getCalleeName(outer) ?? '')) {
      isLazy = false;
    }
    inner = outer;
  }
  return isLazy;
}

/**
 * The functions, classes and stored lambdas or generators that use the variable, directly or
 * transitively.
 */
export const findCapturingNames = memoizeQuery(
  (program: Program, variable: IVariable): ReadonlySet<string> => {
    const names = new Set<string>();
    const addHolders = (node: Node, isStored: boolean): void =>
      listHolderNames(node, isStored, variable).forEach(name => names.add(name));
    const uses: IOccurrence[] = [...variable.reads, ...variable.bindings];
    uses
      .filter(use => use.scope.parent && use.scope !== variable.scope)
      .forEach(({ node }) => addHolders(node, isLazilyEvaluated(node)));
    findReflectiveUses(program, variable).forEach(({ node }) =>
      addHolders(node, isLazilyEvaluated(node))
    );
    for (const name of names) {
      for (const node of findMentions(program, name)) {
        const isCalled = node.parent?.kind === 'call' && node.parent.callee === node;
        // Calling a class gives an object that holds its methods, but these are known by name.
        addHolders(node, !isCalled || isLazilyEvaluated(node));
      }
    }
    names.delete(variable.name);
    return names;
  }
);

/**
 * The definitions around a node, and with `isStored` the variables that its statement stores it in.
 */
function listHolderNames(node: Node, isStored: boolean, variable: IVariable): string[] {
  const enclosing = [...walkAncestors(node)];
  const scopeIndex = enclosing.indexOf(variable.scope.node);
  const inner = scopeIndex < 0 ? enclosing : enclosing.slice(0, scopeIndex);
  const statement = inner.find(node => node.parent?.kind === 'block');
  const stores =
    statement?.kind === 'assign'
      ? statement.targets.flatMap(listTargetLeaves)
      : statement?.kind === 'for'
        ? listTargetLeaves(statement.target)
        : statement?.kind === 'expression' &&
            /^(append|add|extend|update|insert)$/.test(getCalleeName(statement.value) ?? '')
          ? [statement.value]
          : [];
  const definitions = inner.flatMap(node =>
    node.kind === 'function' || node.kind === 'class' ? [node.name.id] : []
  );
  const storeRoots = isStored && definitions.length === 0 ? stores.map(getRoot) : [];
  return [
    ...definitions,
    ...storeRoots.flatMap(root =>
      root.kind === 'name' && root.id !== variable.name ? [root.id] : []
    )
  ];
}
