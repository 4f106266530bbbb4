/** Extracts the static facts about a cell's variables that the kernel probe needs. */
import { createWordSet } from '../../collections';
import { hasMemberTrait } from '../../pyspark/frame-members';
import { getColumnMethodSignature, getFunctionSignature } from '../../pyspark/signatures';
import { isSuppressed } from '../../rules/suppressions';
import type { Program } from '../../semantic/program';
import { isDeferred } from '../../semantic/reaching-definitions';
import type { IVariable } from '../../semantic/scopes';
import type { ICall, IModule, Node, Statement } from '../../syntax/ast';
import {
  getBlock,
  getCalleeName,
  getStatement,
  isDefinition,
  listDescendants,
  listEnclosingLoops
} from '../../syntax/walk';
import type { IRange } from '../../text/ranges';
import { contains } from '../../text/ranges';
import { listNameArguments } from './name-arguments';
import type { ICellOutline, IStackingCall } from './types';
import { listExtendedGlobals, listWrittenGlobals } from './writes';

/** More calls on frames than this in one cell may add up to a deep plan. */
const MAX_SHALLOW_CALLS = 20;

/** Common calls, besides those on frames and columns, that add no projection. */
const NON_PROJECTING_CALLS =
  createWordSet(`print display len range list dict set tuple str int float sorted
  enumerate zip append items keys values show collect toPandas printSchema explain head take
  createDataFrame createOrReplaceTempView table option options format schema load csv json parquet
  appName master config getOrCreate partitionBy rowsBetween rangeBetween`);

/** These share their names with column functions, but run any code on a frame. */
const HIGHER_ORDER = createWordSet('transform reduce');

export function outlineCell(program: Program, cell: number): ICellOutline {
  const { module, index } = program.getCell(cell);
  const stacking = listStackingCalls(program, module);
  const assigned = new Map<string, IRange>();
  const suppressed = new Set<string>();
  for (const variable of index.globals.variables.values()) {
    const bindings = variable.bindings.filter(binding => !isDeferred(variable, binding));
    const likelyBinding =
      bindings.findLast(({ binder }) => stacking.some(call => contains(binder, call))) ??
      bindings.at(-1);
    if (likelyBinding) {
      const { node, statement } = likelyBinding;
      assigned.set(variable.name, { from: node.from, to: node.to });
      if (isDeepPlanSuppressed(program, module, statement)) {
        suppressed.add(variable.name);
      }
    }
  }
  const reads = listReadGlobals(program, module);
  return {
    assigned,
    suppressed,
    reads,
    writes: listWrittenGlobals(program, module, reads),
    extended: listExtendedGlobals(program, module),
    mayStack:
      stacking.length > 0 ||
      module.opaqueRegions.some(({ from, to }) => from < to) ||
      module.includes.length > 0,
    stackingCalls: stacking.map(call => describeStackingCall(program, module, call)),
    nameArguments: listNameArguments(program, module)
  };
}

function isDeepPlanSuppressed(program: Program, module: IModule, statement: Statement): boolean {
  const lines = [statement, ...listEnclosingLoops(statement)].map(({ from }) => from);
  return isSuppressed(program, module, 'deep-plan', [...lines, statement.to]);
}

function describeStackingCall(program: Program, module: IModule, call: ICall): IStackingCall {
  const { callee } = call;
  const names = listDescendants(call).flatMap(node =>
    node.kind === 'name' ? node.id : node.kind === 'attribute' ? node.name : []
  );
  const from = callee.kind === 'attribute' ? callee.to - callee.name.length : callee.from;
  return {
    range: { from, to: callee.to },
    names: [...new Set(names)],
    isSuppressed: isDeepPlanSuppressed(program, module, getStatement(call))
  };
}

function listStackingCalls(program: Program, module: IModule): ICall[] {
  const calls = listCalls(module.root);
  const shallowCalls = new Set<ICall>();
  let frameCallCount = 0;
  const frameCalls = calls.filter(call => {
    const count = countFrameCalls(program, module, call);
    if (count !== null) {
      shallowCalls.add(call);
      frameCallCount += count;
    }
    return count;
  });
  const repeatedCalls = new Set(
    frameCalls.filter(
      call => frameCallCount > MAX_SHALLOW_CALLS || listEnclosingLoops(call).length > 0
    )
  );
  return calls.filter(call => !shallowCalls.has(call) || repeatedCalls.has(call));
}

function listCalls(root: Node): ICall[] {
  return listDescendants(root, node => !isDefinition(node)).filter(node => node.kind === 'call');
}

/**
 * Returns how many calls on frames `call` makes at most, or null if that is unknown. It is known for
 * a library call, and for a function of the notebook that makes only such calls, outside any loop.
 */
function countFrameCalls(program: Program, module: IModule, call: ICall): number | null {
  if (isLibraryCall(program, module, call)) {
    return Number(isFrameCall(call));
  }
  const bindings =
    call.callee.kind === 'name' ? program.getVariable(module, call.callee).bindings : [];
  const [binding] = bindings;
  if (
    bindings.length !== 1 ||
    binding.binder.kind !== 'function' ||
    binding.binder.decorators.length > 0
  ) {
    return null;
  }
  const calls = listCalls(binding.binder.body);
  const isShallow = calls.every(
    inner =>
      isLibraryCall(program, binding.module, inner) &&
      !(isFrameCall(inner) && listEnclosingLoops(inner).length > 0)
  );
  return isShallow ? calls.filter(isFrameCall).length : null;
}

function isFrameCall(call: ICall): boolean {
  return hasMemberTrait(getCalleeName(call) ?? '', 'extendsPlan');
}

/** Whether the call is one of Python's or PySpark's own, which adds one projection at most. */
function isLibraryCall(program: Program, module: IModule, call: ICall): boolean {
  const name = getCalleeName(call) ?? '';
  const isKnown =
    hasMemberTrait(name, 'extendsPlan') ||
    NON_PROJECTING_CALLS.has(name) ||
    !!(getFunctionSignature(name) ?? getColumnMethodSignature(name));
  if (!isKnown || HIGHER_ORDER.has(name)) {
    return false;
  }
  // The user's function or module may have the name of a library function.
  const owner = call.callee.kind === 'attribute' ? call.callee.object : call.callee;
  return (
    owner.kind !== 'name' ||
    program
      .getVariable(module, owner)
      .bindings.every(({ binder, node }) =>
        binder.kind === 'import'
          ? binder.names.some(({ local, path }) => local === node && path.startsWith('pyspark'))
          : owner !== call.callee
      )
  );
}

/** Returns the globals that the cell reads before assigning them, directly or through a function. */
function listReadGlobals(program: Program, module: IModule): Set<string> {
  const variables = [...program.getIndex(module).globals.variables.values()];
  const reads = new Set([
    ...variables.filter(isReadBeforeBinding).map(variable => variable.name),
    ...module.opaqueRegions.flatMap(({ from, to, words }) => (from < to ? [...words] : []))
  ]);
  const { globals } = program.getIndex(module);
  // A set's iterator also visits the elements added during iteration.
  for (const name of reads) {
    for (const { binder, module: ownerModule } of program.resolveName(name, globals).bindings) {
      if (binder.kind === 'function') {
        listGlobalsReadIn(program, ownerModule, binder).forEach(read => reads.add(read));
      }
    }
  }
  return reads;
}

/** Whether a read is not preceded by an assignment in its own block or an enclosing one. */
function isReadBeforeBinding({ reads, bindings }: IVariable): boolean {
  return reads.some(
    read =>
      !bindings.some(
        ({ offset, statement }) => offset <= read.offset && contains(getBlock(statement), read.node)
      )
  );
}

function listGlobalsReadIn(program: Program, module: IModule, definition: Node): string[] {
  return [...program.getIndex(module).globals.variables.values()]
    .filter(variable => variable.reads.some(read => contains(definition, read.node)))
    .map(variable => variable.name);
}
