/** The value that a type annotation stands for. The analysis takes annotations to be true. */
import { createWordSet } from '../collections';
import { getAccessPath } from '../syntax/access-paths';
import type { Expr } from '../syntax/ast';
import { listChildren } from '../syntax/walk';
import type { IRuntime } from './runtime';
import {
  createSymbolicSequence,
  createTuple,
  joinValues,
  markUniqueItems,
  markUniqueKeys
} from './sequences';
import type { ISequence, IUnknownValue, Value } from './values';
import { createConstant, createUnknown } from './values';

const SCALAR_TYPES: Readonly<Record<string, IUnknownValue['type']>> = {
  str: 'string',
  LiteralString: 'string',
  int: 'integer',
  float: 'number',
  bool: 'plain',
  bytes: 'plain',
  date: 'plain',
  datetime: 'plain',
  timedelta: 'plain',
  Decimal: 'plain'
};
const STANDARD_NAME =
  /^(?:builtins|typing(?:_extensions)?|collections(?:\.abc)?|datetime|decimal)\.(\w+)$/;
const SEQUENCE_TYPES = createWordSet('list List Sequence MutableSequence Collection Iterable');
const SET_TYPES = createWordSet('set Set frozenset FrozenSet AbstractSet');
const MAPPING_TYPES = createWordSet('dict Dict Mapping MutableMapping OrderedDict');

/** Creates one value of a type. Each item of a container is another. */
type ValueFactory = () => Value;

/** Returns undefined if `annotation` says nothing that the analysis can use. */
export function evaluateAnnotation(runtime: IRuntime, annotation: Expr): Value | undefined {
  return parseType(runtime, annotation)?.();
}

function parseType(runtime: IRuntime, node: Expr): ValueFactory | undefined {
  if (node.kind === 'constant') {
    return node.value === null ? () => createConstant(null) : undefined;
  } else if (listUnionMembers(node).length > 1) {
    return parseUnion(runtime, listUnionMembers(node));
  }
  const [head, parameters] = splitGeneric(node);
  const type = getAccessPath(head) ? runtime.evaluate(head) : undefined;
  if (type?.kind !== 'external') {
    return undefined;
  }
  const name = STANDARD_NAME.exec(type.path)?.[1] ?? '';
  if (Object.hasOwn(SCALAR_TYPES, name)) {
    return () => createUnknown(SCALAR_TYPES[name]);
  }
  return parseGeneric(runtime, name, parameters) ?? runtime.library.resolveType(type.path);
}

function listUnionMembers(node: Expr): readonly Expr[] {
  const isUnion =
    node.kind === 'operation'
      ? node.operator === '|'
      : node.kind === 'other' && node.type === 'union_type';
  return isUnion ? (listChildren(node) as Expr[]).flatMap(listUnionMembers) : [node];
}

/** The grammar parses `List[str]` as a generic type, but `typing.List[str]` as a subscript. */
function splitGeneric(node: Expr): [head: Expr, parameters: readonly Expr[]] {
  const isGeneric =
    node.kind === 'subscript' || (node.kind === 'other' && node.type === 'generic_type');
  if (!isGeneric) {
    return [node, []];
  }
  const [head, index] = listChildren(node) as Expr[];
  return [
    head,
    index.kind === 'other' && /^(indexes|type_parameter)$/.test(index.type)
      ? index.operands
      : [index]
  ];
}

function parseGeneric(
  runtime: IRuntime,
  name: string,
  parameters: readonly Expr[]
): ValueFactory | undefined {
  const getParameter = (index: number): ValueFactory =>
    (parameters[index] && parseType(runtime, parameters[index])) || (() => createUnknown());
  if (name === 'Optional') {
    return parameters.length === 1 ? parseUnion(runtime, parameters, true) : undefined;
  } else if (name === 'Union') {
    return parseUnion(runtime, parameters);
  } else if (name === 'Final' || name === 'ClassVar' || name === 'Annotated') {
    return parameters[0] && parseType(runtime, parameters[0]);
  } else if (name === 'Literal') {
    return parameters.every(node => node.kind === 'string')
      ? () => createUnknown('string')
      : undefined;
  } else if (MAPPING_TYPES.has(name)) {
    const [createKey, createValue] = [0, 1].map(getParameter);
    return () => ({
      kind: 'mapping',
      entries: markUniqueKeys({
        ...declareSequence(() => createTuple(createKey(), createValue())),
        isSized: true
      })
    });
  } else if (name === 'tuple' || name === 'Tuple') {
    const isVariadic = parameters.length === 0 || parameters[1]?.kind === 'constant';
    const factories = parameters.map((_, index) => getParameter(index));
    return isVariadic && !isNone(parameters[1])
      ? () => declareSequence(getParameter(0))
      : () => createTuple(...factories.map(create => create()));
  }
  const createItem = getParameter(0);
  if (SET_TYPES.has(name)) {
    return () => markUniqueItems(declareSequence(createItem));
  }
  return SEQUENCE_TYPES.has(name) ? () => declareSequence(createItem) : undefined;
}

/** A container that may be `None` still has its item type wherever the code can iterate over it. */
function parseUnion(
  runtime: IRuntime,
  nodes: readonly Expr[],
  hasNone = false
): ValueFactory | undefined {
  const members = nodes.filter(node => !isNone(node));
  const factories = members.map(node => parseType(runtime, node));
  const mayBeNone = hasNone || members.length < nodes.length;
  if (!factories.every(create => create !== undefined)) {
    return undefined;
  }
  return () => {
    const values = factories.map(create => create());
    return values.length === 1 && mayBeNone ? allowNone(values[0]) : joinValues(values);
  };
}

/** What `value` is known to be if it may also be `None`. */
export function allowNone(value: Value): Value {
  return value.kind === 'mapping'
    ? { ...value, entries: { ...value.entries, isSized: false } }
    : value.kind === 'sequence' && value.isDeclared
      ? value
      : joinValues([value, createConstant(null)]);
}

export function isNone(node: Expr | undefined): boolean {
  return node?.kind === 'constant' && node.value === null;
}

/** Not `isSized`: callers often pass a NumPy array or a pandas Index, whose truth value raises. */
function declareSequence(createItem: ValueFactory): ISequence {
  return { ...createSymbolicSequence(createItem), isDeclared: true };
}
