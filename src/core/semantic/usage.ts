/** What a read of a variable may do to the object that it refers to. */
import { createWordSet } from '../collections';
import { bindArguments, listParameterNames } from '../syntax/arguments';
import type { Expr, ICall, IModule, IName, Node } from '../syntax/ast';
import { getCalleeName, getMethodName, isKeyword, listTargetLeaves } from '../syntax/walk';
import type { Program } from './program';

const MUTATING_METHODS =
  createWordSet(`append extend insert remove pop clear sort reverse update setdefault
  popitem add discard difference_update intersection_update symmetric_difference_update`);
const READ_ONLY_METHODS =
  createWordSet(`items keys values get copy index count union intersection difference
  issubset issuperset isdisjoint`);
/** Calls of the standard library that neither mutate nor retain an argument. */
const READ_ONLY_FUNCTIONS = createWordSet(`len print display sorted list tuple set frozenset dict
  enumerate zip reversed map filter any all sum min max str repr isinstance reduce product
  combinations permutations chain`);
const ARGUMENT_READING_METHODS = createWordSet('join format sort info debug extend');

/** Whether this read may change the object, as in `a.append(x)` or `a.b[c] = x`. */
export function isMutatingUse(name: Expr): boolean {
  let node: Node = name;
  while (
    (node.parent?.kind === 'attribute' || node.parent?.kind === 'subscript') &&
    node.parent.object === node
  ) {
    node = node.parent;
  }
  const { parent } = node;
  if (parent?.kind === 'call' && parent.callee === node) {
    return MUTATING_METHODS.has(getMethodName(parent) ?? '');
  }
  return isAssigned(node) && (node !== name || (parent?.kind === 'assign' && !!parent.operator));
}

export function isAssigned(expr: Expr): boolean {
  let owner = expr.parent;
  while (owner?.kind === 'collection' || owner?.kind === 'starred') {
    owner = owner.parent;
  }
  const targets =
    owner?.kind === 'assign' ? owner.targets : owner?.kind === 'for' ? [owner.target] : [];
  return isKeyword(owner, 'delete') || targets.some(node => listTargetLeaves(node).includes(expr));
}

/** Whether this read of a list, set or dict neither mutates it nor lets it escape. */
export function isReadOnlyUse(program: Program, module: IModule, name: Expr): boolean {
  const parent = name.parent!;
  if (isMutatingUse(name)) {
    return false;
  }
  switch (parent.kind) {
    case 'attribute':
      return READ_ONLY_METHODS.has(parent.name);
    case 'operation':
      return parent.operator !== 'and' && parent.operator !== 'or';
    case 'conditional':
      return parent.test === name;
    case 'comprehension':
      return parent.element !== name;
    case 'call':
      return isReadOnlyCall(program, module, parent, name);
    case 'assign':
      return !!parent.operator || parent.targets.every(target => target.kind === 'collection');
    default:
      return ['subscript', 'starred', 'string', 'for', 'if', 'while', 'expression'].includes(
        parent.kind
      );
  }
}

function isReadOnlyCall(program: Program, module: IModule, call: ICall, argument: Expr): boolean {
  if (
    /^(dict|min|max)$/.test(getCalleeName(call) ?? '') &&
    (call.args.length > 1 || call.args[0].keyword)
  ) {
    return false;
  } else if (call.callee.kind !== 'name') {
    const method = getCalleeName(call) ?? '';
    return (
      ARGUMENT_READING_METHODS.has(method) ||
      program.libraryFacts.readOnlyMethods.has(method) ||
      isReadOnlyFunction(program, method)
    );
  }
  const { bindings } = program.getVariable(module, call.callee);
  if (bindings.every(binding => binding.binder.kind === 'import')) {
    return isReadOnlyFunction(program, call.callee.id);
  }
  // A function of the program is read-only if it only reads its parameter and does not forward it.
  return bindings.every(({ binder, module: ownerModule, isParameter }) => {
    if (binder.kind !== 'function' || isParameter) {
      return false;
    }
    const parameter =
      binder.parameters[bindArguments(call, listParameterNames(binder)).indexOf(argument)];
    return (
      parameter?.star === '' &&
      program
        .getVariable(ownerModule, parameter.name)
        .reads.every(
          ({ node }) => !isForwarded(program, node) && isReadOnlyUse(program, ownerModule, node)
        )
    );
  });
}

function isReadOnlyFunction({ libraryFacts }: Program, name: string): boolean {
  return READ_ONLY_FUNCTIONS.has(name) || libraryFacts.readOnlyFunctions.has(name);
}

function isForwarded(program: Program, { parent }: IName): boolean {
  return (
    parent?.kind === 'call' &&
    parent.callee.kind === 'name' &&
    !isReadOnlyFunction(program, parent.callee.id)
  );
}
