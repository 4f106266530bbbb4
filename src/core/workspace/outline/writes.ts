/** Finds the notebook's variables that a cell may change. */
import { createWordSet } from '../../collections';
import { isFrameMember } from '../../pyspark/frame-members';
import type { Program } from '../../semantic/program';
import { isDeferred } from '../../semantic/reaching-definitions';
import type { IBinding } from '../../semantic/scopes';
import type { Expr, ICall, IModule, IName, Node } from '../../syntax/ast';
import {
  getCalleeName,
  isAssignmentTarget,
  isDefinition,
  isKeyword,
  listDescendants
} from '../../syntax/walk';
import { contains } from '../../text/ranges';
import { parseChain } from './chains';

const DYNAMIC_SCOPE_FUNCTIONS = createWordSet('exec globals locals vars get_ipython');
/** These change their receiver even if their result is used. Caching changes later durations. */
const MUTATING_METHODS = createWordSet('pop popitem popleft setdefault cache persist unpersist');
const OUTPUT_FUNCTIONS = createWordSet('print display');
const COLUMN_ADDING_METHODS = createWordSet('withColumn withColumns');

/**
 * Returns the variables that `module` assigns or mutates, directly or through the notebook's
 * functions in `reads`. Returns null if it may change any variable.
 */
export function listWrittenGlobals(
  program: Program,
  module: IModule,
  reads: ReadonlySet<string>
): Set<string> | null {
  const { globals } = program.getIndex(module);
  const calledNames = [...globals.variables.values()]
    .filter(({ reads }) => reads.length > 0)
    .map(({ name }) => name);
  const functions = [...new Set([...reads, ...calledNames])]
    .flatMap(name => program.resolveName(name, globals).bindings)
    .filter(({ binder }) => binder.kind === 'function');
  const writes = new Set(
    module.opaqueRegions.flatMap(({ from, to, words }) => (from < to ? [...words] : []))
  );
  for (const { binder: root, module: owner } of [{ binder: module.root, module }, ...functions]) {
    const nodes = listDescendants(root, node => node === root || !isDefinition(node));
    if (nodes.some(isDynamicWrite)) {
      return null;
    }
    const index = program.getIndex(owner);
    for (const variable of index.globals.variables.values()) {
      const isAssigned = variable.bindings.some(binding =>
        root === module.root
          ? !isDeferred(variable, binding)
          : contains(root, binding.node) && isDeferred(variable, binding)
      );
      if (isAssigned) {
        writes.add(variable.name);
      }
    }
    for (const name of nodes.flatMap(listMutatedNames)) {
      const isGlobal = index.variables.get(name)?.scope === index.globals;
      if (isGlobal && !isImportedModuleCall(program, owner, name)) {
        writes.add(name.id);
      }
    }
  }
  return module.includes.length > 0 ? null : writes;
}

/** Returns the variables that `module` assigns only as `df = df.withColumn(...)`. */
export function listExtendedGlobals(program: Program, module: IModule): Set<string> {
  const variables = [...program.getIndex(module).globals.variables.values()];
  return new Set(
    variables
      .filter(({ bindings }) => bindings.length > 0 && bindings.every(addsColumnsOnly))
      .map(({ name }) => name)
  );
}

function addsColumnsOnly({ node, binder }: IBinding): boolean {
  if (binder.kind !== 'assign' || binder.operator || node.parent !== binder) {
    return false;
  }
  const { start, calls } = parseChain(binder.value);
  const base =
    start.kind === 'call' && getCalleeName(start) === 'reduce' ? start.args[2]?.value : start;
  const methods =
    base === start
      ? calls.map(({ method }) => method)
      : listDescendants(binder.value)
          .map(getCalleeName)
          .filter(name => name !== undefined && isFrameMember(name) && name !== 'alias');
  return (
    base?.kind === 'name' &&
    base.id === node.id &&
    methods.length > 0 &&
    methods.every(method => COLUMN_ADDING_METHODS.has(method!))
  );
}

function isDynamicWrite(node: Node): boolean {
  return (
    node.kind === 'call' &&
    node.callee.kind === 'name' &&
    DYNAMIC_SCOPE_FUNCTIONS.has(node.callee.id)
  );
}

function listMutatedNames(node: Node): IName[] {
  if (node.kind === 'call') {
    return listMutatedOperands(node).flatMap(listRootName);
  }
  const isElement = node.kind === 'subscript' || node.kind === 'attribute';
  return isElement && (isAssignmentTarget(node) || isKeyword(node.parent, 'delete'))
    ? listRootName(node)
    : [];
}

/** A call whose result is discarded runs for its effect on its receiver or its arguments. */
function listMutatedOperands(call: ICall): Expr[] {
  const name = getCalleeName(call) ?? '';
  const receivers = call.callee.kind === 'attribute' ? [call.callee.object] : [];
  if (MUTATING_METHODS.has(name)) {
    return receivers;
  }
  const isFrameCall = receivers.length > 0 && isFrameMember(name);
  if (call.parent?.kind !== 'expression' || isFrameCall || OUTPUT_FUNCTIONS.has(name)) {
    return [];
  }
  return receivers.length > 0 ? receivers : call.args.map(({ value }) => value);
}

/** Returns the variable of an expression such as `config.sizes["a"]`, if it has one. */
function listRootName(expr: Expr): IName[] {
  if (expr.kind === 'subscript' || expr.kind === 'attribute') {
    return listRootName(expr.object);
  }
  return expr.kind === 'name' ? [expr] : [];
}

/** Whether `name` is the module of a call such as `time.sleep(1)`. */
function isImportedModuleCall(program: Program, module: IModule, name: IName): boolean {
  const { bindings } = program.getVariable(module, name);
  const call = name.parent?.parent;
  return (
    call?.kind === 'call' &&
    call.callee === name.parent &&
    bindings.length > 0 &&
    bindings.every(
      ({ binder, node }) =>
        binder.kind === 'import' &&
        binder.names.some(({ local, path }) => local === node && !path.includes('.'))
    )
  );
}
