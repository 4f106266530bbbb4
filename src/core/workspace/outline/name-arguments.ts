/**
 * Finds the literal names given to renames and drops, and the variables whose plans can validate
 * them.
 */
import { hasMemberTrait } from '../../pyspark/frame-members';
import { isSuppressed } from '../../rules/suppressions';
import type { Program } from '../../semantic/program';
import { isDeferred } from '../../semantic/reaching-definitions';
import type { IBinding } from '../../semantic/scopes';
import { bindArguments } from '../../syntax/arguments';
import type { Expr, ICall, IModule, IName, Node, Statement } from '../../syntax/ast';
import { getLiteralText, getStatement, listDescendants } from '../../syntax/walk';
import type { IChainCall } from './chains';
import { parseChain } from './chains';
import { listColumnSteps } from './column-steps';
import type { INameArgument, IWitness } from './types';

type LiteralName = Omit<INameArgument, 'witnesses'>;

/** The node kinds that may enclose a call that runs exactly once whenever its cell succeeds. */
const RUNS_ONCE = new Set<Node['kind']>(['attribute', 'call', 'assign', 'expression', 'block']);

export function listNameArguments(program: Program, module: IModule): INameArgument[] {
  if (module.isIsolated) {
    return [];
  }
  const calls = listDescendants(module.root, node => RUNS_ONCE.has(node.kind)).filter(
    node => node.kind === 'call'
  );
  return calls
    .flatMap(call =>
      listLiteralNames(call)
        .filter(({ range }) => {
          const offsets = [range.from, getStatement(call).from];
          return !isSuppressed(program, module, 'unknown-column', offsets);
        })
        .map(literalName => ({
          ...literalName,
          witnesses: listWitnesses(program, module, call, literalName.name)
        }))
    )
    .filter(argument => argument.witnesses.length > 0)
    .sort((left, right) => left.range.from - right.range.from);
}

function listLiteralNames(call: ICall): LiteralName[] {
  if (call.callee.kind !== 'attribute') {
    return [];
  }
  const { object, name: method } = call.callee;
  if (method === 'withColumnRenamed') {
    const [oldName, newName] = bindArguments(call, ['existing', 'new']);
    return createNameArgument(oldName, 'rename', newName);
  }
  const renames = method === 'withColumnsRenamed' ? bindArguments(call, ['colsMap'])[0] : undefined;
  if (renames?.kind === 'collection') {
    const pairs = renames.items.filter(item => item.kind === 'pair');
    const newNames = pairs.map(pair => getLiteralText(pair.value)?.toLowerCase());
    // One rename may take the result of another, and that intermediate name is in no plan.
    const isKnown = pairs.length === renames.items.length && !newNames.includes(undefined);
    return (isKnown ? pairs : [])
      .flatMap(pair => createNameArgument(pair.key, 'rename', pair.value))
      .filter(({ name }) => !newNames.includes(name.toLowerCase()));
  }
  const isNa = object.kind === 'attribute' && object.name === 'na';
  return method === 'drop' && !isNa && call.args.every(argument => !argument.keyword)
    ? call.args
        .flatMap(argument => createNameArgument(argument.value, 'drop'))
        // Whether `drop` reads these as a path depends on the version.
        .filter(({ name }) => !/[.`]/.test(name))
    : [];
}

function createNameArgument(
  literal: Expr | undefined,
  method: LiteralName['method'],
  newName?: Expr
): LiteralName[] {
  const name = getLiteralText(literal);
  if (!literal || name === undefined) {
    return [];
  }
  const range = { from: literal.from, to: literal.to };
  return [{ name, range, method, newName: getLiteralText(newName) ?? null }];
}

/** The receiver variable comes first, because its columns are closest to those that the call sees. */
function listWitnesses(program: Program, module: IModule, call: ICall, name: string): IWitness[] {
  const witnesses: IWitness[] = [];
  const statement = getStatement(call);
  const { start, calls } = parseChain(call);
  if (
    start.kind === 'name' &&
    !calls.slice(0, -1).some(inner => mayAddColumn(inner, name)) &&
    preservesPlan(program, module, start, statement.from)
  ) {
    const isUnassigned = listCellBindings(program, module, start).every(
      ({ offset }) => offset > call.from
    );
    witnesses.push({
      variable: start.id,
      holdsOnFailure: isUnassigned,
      stepsToUndo: listLaterCalls(program, module, start, statement.from).flatMap(listColumnSteps),
      stepsToApply: calls.slice(0, -1).flatMap(listColumnSteps)
    });
  }
  const result = findResultVariable(statement, call);
  if (result && preservesPlan(program, module, result, statement.to)) {
    // The first binding is the statement's own, whose chain starts with `calls`.
    const laterCalls = listLaterCalls(program, module, result, statement.from).slice(
      calls.length - 1
    );
    witnesses.push({
      variable: result.id,
      holdsOnFailure: false,
      stepsToUndo: laterCalls.flatMap(listColumnSteps),
      stepsToApply: []
    });
  }
  return witnesses;
}

/** Returns the calls of the cell's assignments to `name` that take effect after the offset `from`. */
function listLaterCalls(
  program: Program,
  module: IModule,
  name: IName,
  from: number
): IChainCall[] {
  return listCellBindings(program, module, name).flatMap(({ binder, offset }) =>
    offset > from && binder.kind === 'assign' ? parseChain(binder.value).calls : []
  );
}

function mayAddColumn({ method, call }: IChainCall, name: string): boolean {
  const added =
    method === 'withColumn'
      ? bindArguments(call, ['colName'])[0]
      : method === 'withColumnRenamed'
        ? bindArguments(call, ['existing', 'new'])[1]
        : undefined;
  const addedName = getLiteralText(added) ?? name;
  return !hasMemberTrait(method, 'addsNoColumn') && addedName.toLowerCase() === name.toLowerCase();
}

/** The variable that is assigned a frame derived from the call's result. */
function findResultVariable(statement: Statement, call: ICall): IName | undefined {
  return statement.kind === 'assign' &&
    !statement.operator &&
    parseChain(statement.value).calls.some(inner => inner.call === call)
    ? statement.targets.find(target => target.kind === 'name')
    : undefined;
}

/** Whether each assignment to `name` after the offset `from` only extends its plan. */
function preservesPlan(program: Program, module: IModule, name: IName, from: number): boolean {
  const variable = program.getVariable(module, name);
  return (
    !variable.bindings.some(binding => isDeferred(variable, binding)) &&
    !module.includes.some(offset => offset >= from) &&
    !module.opaqueRegions.some(region => region.from >= from && region.words.has(name.id)) &&
    listCellBindings(program, module, name).every(
      binding => binding.offset <= from || extendsOwnPlan(binding)
    )
  );
}

function listCellBindings(program: Program, module: IModule, name: IName): readonly IBinding[] {
  return program.getIndex(module).variables.get(name)!.bindings;
}

function extendsOwnPlan({ node, binder }: IBinding): boolean {
  if (binder.kind !== 'assign' || binder.operator || node.parent !== binder) {
    return false;
  }
  const { start } = parseChain(binder.value);
  return start.kind === 'name' && start.id === node.id;
}
