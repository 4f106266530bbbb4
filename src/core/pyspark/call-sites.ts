/** The calls that we batch, and the variables that hold their frames. */
import { getAccessPath, getChainBase } from '../syntax/access-paths';
import { bindArguments } from '../syntax/arguments';
import type { Expr, ICall, Node, Statement } from '../syntax/ast';
import { getCalleeName, getMethodName, getStatement } from '../syntax/walk';

export type OperationKind = 'columns' | 'rename' | 'drop';

export interface ICallSite {
  readonly call: ICall;
  readonly kind: OperationKind;
  readonly method: string;
  readonly receiver: Expr;
  /** A name and its value, one dict for `withColumns`, or whatever `drop` is given. */
  readonly args: readonly Expr[];
  readonly takesDict: boolean;
  readonly statement: Statement;
}

const METHODS = new Map<string, { kind: OperationKind; parameters?: readonly string[] }>([
  ['withColumn', { kind: 'columns', parameters: ['colName', 'col'] }],
  ['withColumns', { kind: 'columns', parameters: ['colsMap'] }],
  ['withColumnRenamed', { kind: 'rename', parameters: ['existing', 'new'] }],
  ['withColumnsRenamed', { kind: 'rename', parameters: ['colsMap'] }],
  ['drop', { kind: 'drop' }]
]);

/** Undefined also for a look-alike whose arguments Spark's method would not take. */
export function matchCallSite(call: Node | undefined): ICallSite | undefined {
  const method = getMethodName(call) ?? '';
  const known = METHODS.get(method);
  if (!known || call?.kind !== 'call' || call.callee.kind !== 'attribute') {
    return undefined;
  }
  const { kind, parameters } = known;
  const values = call.args.map(argument => argument.value);
  const isUnpacked = values.some(value => value.kind === 'starred');
  const args = parameters && !isUnpacked ? bindArguments(call, parameters) : values;
  const matches = parameters
    ? !(
        method === 'withColumn' &&
        call.args.some(
          ({ keyword, value }, index) => (keyword ? keyword === 'col' : index > 0) && isType(value)
        )
      ) &&
      call.args.every(({ keyword }) => !keyword || parameters.includes(keyword)) &&
      (isUnpacked
        ? values.filter(value => value.kind !== 'starred').length <= parameters.length
        : args.length === values.length && !args.includes(undefined))
    : values.length > 0 &&
      call.args.every(
        ({ keyword, value }) =>
          !keyword && !['collection', 'constant', 'comprehension'].includes(value.kind)
      );
  const takesDict = parameters?.length === 1;
  return matches
    ? {
        call,
        kind,
        method,
        receiver: call.callee.object,
        args: args as Expr[],
        takesDict,
        statement: getStatement(call)
      }
    : undefined;
}

/** Data generators have a `withColumn(name, type)`. */
function isType(value: Expr): boolean {
  return value.kind === 'string' || /^[A-Z]\w+Type$/.test(getCalleeName(value) ?? '');
}

/** The sites that end an expression, first to last. The first one's receiver starts the chain. */
export function listTrailingSites(value: Expr): ICallSite[] {
  const sites: ICallSite[] = [];
  for (let site = matchCallSite(value); site; site = matchCallSite(site.receiver)) {
    sites.push(site);
  }
  return sites.reverse();
}

/** The sites of a statement `df = df.site().site()`; none for any other statement. */
export function listFrameUpdates(statement: Statement): ICallSite[] {
  if (statement.kind !== 'assign' || statement.operator || statement.targets.length > 1) {
    return [];
  }
  const sites = listTrailingSites(statement.value);
  const path = getAccessPath(statement.targets[0]);
  return path && sites.length > 0 && getAccessPath(sites[0].receiver) === path ? sites : [];
}

/** The frame that a call goes into, as the source writes it. */
export function getTargetFrame({ receiver, statement }: ICallSite): Expr {
  const [target] = statement.kind === 'assign' ? statement.targets : [];
  return getAccessPath(target) ? target : getChainBase(receiver);
}
