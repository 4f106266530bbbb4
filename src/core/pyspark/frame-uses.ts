/** How code uses a frame that is being batched, besides the calls that we batch. */
import { createWordSet } from '../collections';
import { getAccessPath } from '../syntax/access-paths';
import type { Expr, ICall, IComprehension, Node } from '../syntax/ast';
import { getCalleeName, getMethodName, getStatement, listNames } from '../syntax/walk';
import { hasMemberTrait, isFrameMember } from './frame-members';
import { getColumnMethodSignature, getFunctionSignature } from './signatures';

/** The answer to any but a `whole` use depends only on the columns that it names. */
export type FrameUse =
  | { readonly kind: 'column' | 'position' | 'whole'; readonly node: Expr }
  | { readonly kind: 'has' | 'type' | 'search'; readonly node: Expr; readonly name: Expr }
  | { readonly kind: 'action'; readonly node: Expr; readonly calls: readonly ICall[] };

/** On a grouped frame these read every numeric column unless they are given names. */
const GROUPED = createWordSet('min max avg mean sum');
const COPIES = createWordSet('list tuple set frozenset sorted');
const DATA_MEMBERS = createWordSet('rdd dtypes schema columns');

/** `frame` is the `df` itself. */
export function classifyFrameUse(frame: Expr): FrameUse {
  return classifyNamedUse(frame) ?? { kind: 'whole', node: frame };
}

function classifyNamedUse(frame: Expr): FrameUse | undefined {
  const parent = frame.parent;
  if (parent?.kind === 'subscript' && parent.object === frame) {
    return ['collection', 'slice', 'operation'].includes(parent.index.kind) &&
      !isConcatenation(parent.index)
      ? undefined
      : { kind: 'column', node: parent };
  } else if (parent?.kind === 'call' && getAccessPath(parent.callee) === 'isinstance') {
    return { kind: 'action', node: parent, calls: [] };
  } else if (parent?.kind !== 'attribute') {
    return undefined;
  } else if (getCallOn(frame)) {
    return matchAction(frame);
  }
  switch (parent.name) {
    case 'columns': {
      const item = matchLookup(parent)?.node;
      return item?.kind === 'subscript'
        ? { kind: 'position', node: item }
        : (matchMembership(parent) ?? matchLowerCaseSearch(parent));
    }
    case 'schema': {
      const names =
        parent.parent?.kind === 'attribute' && /^(names|fieldNames)$/.test(parent.parent.name);
      const fields =
        parent.parent?.kind === 'attribute' && parent.parent.name === 'fields'
          ? parent.parent
          : parent;
      return names
        ? matchMembership(getCallOn(parent) ?? (parent.parent as Expr))
        : (matchLookup(parent) ?? matchSearchByName(fields));
    }
    case 'dtypes':
      return getCalleeName(parent.parent) === 'dict'
        ? (matchLookup(parent.parent as Expr) ?? matchMembership(parent.parent as Expr))
        : matchSearchByName(parent);
    case 'stat':
      return getCallOn(parent) && matchAction(parent);
    case 'sparkSession':
    case 'sql_ctx':
      return { kind: 'action', node: parent, calls: [] };
    default:
      return isFrameMember(parent.name) || parent.name.startsWith('_') || !isUsedAsColumn(parent)
        ? undefined
        : { kind: 'column', node: parent };
  }
}

/** A member that a later PySpark or a platform adds, such as a bound method, is not a column. */
function isUsedAsColumn({ parent }: Expr): boolean {
  const name = getCalleeName(parent) ?? '';
  return parent?.kind === 'call'
    ? isFrameMember(name) ||
        !!(getFunctionSignature(name) ?? getColumnMethodSignature(name)) ||
        getStatement(parent).kind === 'assign'
    : parent?.kind !== 'expression';
}

function isConcatenation(node: Expr): boolean {
  return node.kind === 'operation' && (node.operator === '+' || node.operator === '%');
}

function getCallOn(receiver: Node): ICall | undefined {
  const callee = receiver.parent;
  return callee?.kind === 'attribute' &&
    callee.parent?.kind === 'call' &&
    callee.parent.callee === callee
    ? callee.parent
    : undefined;
}

function matchMembership(names: Expr): (FrameUse & { name: Expr }) | undefined {
  const test = names.parent;
  if (
    test?.kind === 'call' &&
    COPIES.has(getAccessPath(test.callee) ?? '') &&
    test.args.length === 1
  ) {
    return matchMembership(test);
  }
  return test?.kind === 'operation' &&
    /^(not )?in$/.test(test.operator) &&
    test.operands[1] === names
    ? { kind: 'has', node: test, name: test.operands[0] }
    : undefined;
}

/** The comprehension that runs over just these items, with its target and its conditions. */
function matchScan(items: Expr): { scan: IComprehension; target: Expr; tests: Expr[] } | undefined {
  const scan = items.parent;
  if (scan?.kind !== 'comprehension' || scan.clauses[0].value !== items) {
    return undefined;
  }
  const [{ target }, ...rest] = scan.clauses;
  return rest.some(clause => clause.target)
    ? undefined
    : { scan, target: target!, tests: rest.map(clause => clause.value) };
}

/** `name in [c.lower() for c in df.columns]` */
function matchLowerCaseSearch(names: Expr): FrameUse | undefined {
  const { scan, target, tests } = matchScan(names) ?? {};
  const isLowered =
    target?.kind === 'name' &&
    tests!.length === 0 &&
    scan!.element.kind === 'call' &&
    getAccessPath(scan!.element.callee) === `${target.id}.lower`;
  const test = isLowered ? matchMembership(scan!) : undefined;
  return test && { ...test, kind: 'search' };
}

/** `[t for c, t in df.dtypes if c == name]`, and the same over the schema's fields. */
function matchSearchByName(entries: Expr): FrameUse | undefined {
  const { scan, target, tests } = matchScan(entries) ?? {};
  const test = tests?.[0];
  if (test?.kind !== 'operation' || test.operator !== '==') {
    return undefined;
  }
  const isPair = entries.kind === 'attribute' && entries.name === 'dtypes';
  const ownName =
    target!.kind === 'collection'
      ? isPair
        ? getAccessPath(target!.items[0])
        : undefined
      : `${getAccessPath(target)}${isPair ? '[0]' : '.name'}`;
  const bound = new Set(listNames(target!).map(name => name.id));
  const name = test.operands.find(node => !listNames(node).some(({ id }) => bound.has(id)));
  // A generator that is not used up at once would look at the frame later.
  const isEager = scan!.type !== 'generator' || getCalleeName(scan!.parent) === 'next';
  return name && ownName && isEager && test.operands.some(node => getAccessPath(node) === ownName)
    ? { kind: 'search', node: scan!, name }
    : undefined;
}

function matchLookup(table: Expr): FrameUse | undefined {
  const call = getCallOn(table);
  if (
    table.parent?.kind === 'subscript' &&
    table.parent.object === table &&
    table.parent.index.kind !== 'slice'
  ) {
    return { kind: 'type', node: table.parent, name: table.parent.index };
  }
  return getMethodName(call) === 'get' && call!.args.length > 0
    ? { kind: 'type', node: call!, name: call!.args[0].value }
    : undefined;
}

/** A chain that narrows the frame to named columns before it gives plain data. */
function matchAction(frame: Expr): FrameUse | undefined {
  const calls: ICall[] = [];
  let isNarrow = false;
  let node = frame;
  for (let call = getCallOn(node); call; call = getCallOn((node = call))) {
    const method = getMethodName(call)!;
    const isGrouped = /^group/.test(getMethodName(node) ?? '');
    const narrows =
      hasMemberTrait(method, 'narrows') ||
      (isGrouped && GROUPED.has(method) && call.args.length > 0);
    if (!narrows && !isNarrow && !hasMemberTrait(method, 'rowsOnly')) {
      return undefined;
    }
    // `orderBy(2)` counts the columns.
    if (
      method !== 'limit' &&
      !hasMemberTrait(method, 'action') &&
      call.args.some(({ keyword, value }) => !keyword && value.kind === 'constant')
    ) {
      return undefined;
    }
    // Spark lets a later filter or sort reach back to columns that were not selected.
    if (!isNarrow || !hasMemberTrait(method, 'action')) {
      calls.push(call);
    }
    isNarrow ||= narrows;
    if (hasMemberTrait(method, 'action') && !isGrouped) {
      return { kind: 'action', node: call, calls };
    }
  }
  const givesData = node.parent?.kind === 'attribute' && DATA_MEMBERS.has(node.parent.name);
  return isNarrow && givesData ? { kind: 'action', node, calls } : undefined;
}
