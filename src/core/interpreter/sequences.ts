/** Lists, tuples, dicts and ranges, and the one value that stands for several. */
import type { IMapping, ISequence, ISymbolicIteration, IUnknownValue, Value } from './values';
import {
  createConstant,
  createId,
  createUnknown,
  deriveId,
  foldCase,
  getKey,
  getKnownText,
  getParts,
  isInteger,
  isPlain,
  isString
} from './values';

/** Longer ranges are reasoned about as a whole, which is faster and nearly as exact. */
const MAX_LISTED_RANGE = 40;

export function createSequence(
  items: readonly Value[],
  type: ISequence['type'] = 'list',
  isPartial = false
): ISequence {
  return {
    kind: 'sequence',
    id: deriveId(type, isPartial ? [createUnknown()] : items),
    type,
    items,
    isPartial,
    isNonEmpty: items.length > 0 && !isPartial,
    sample: iteration => joinValues(items, iteration)
  };
}

export function createTuple(...items: Value[]): ISequence {
  return createSequence(items, 'tuple');
}

export function createSymbolicSequence(sample: ISequence['sample'], isNonEmpty = false): ISequence {
  return { kind: 'sequence', id: createId(), type: 'list', isNonEmpty, sample };
}

export function createMapping(entries: ISequence): IMapping {
  // A repeated key keeps its first place and its last value.
  const items =
    entries.items && new Map(entries.items.map(entry => [getHashKey(getItemAt(entry, 0)), entry]));
  const hasKnownKeys = entries.items?.every(entry => {
    const key = getItemAt(entry, 0);
    return key.kind === 'const' || getKnownText(key) !== undefined;
  });
  const isExact =
    items &&
    (items.size <= 1 ||
      (hasKnownKeys && (!entries.isPartial || items.size === entries.items!.length)));
  return {
    kind: 'mapping',
    entries: isExact
      ? createSequence([...items.values()], 'list', entries.isPartial)
      : markUniqueKeys({ ...forgetOrder(entries), isSized: true })
  };
}

/** In a dict, `True` is the same key as `1`, and `False` as `0`. */
export function getHashKey(key: Value): string {
  return getKey(
    key.kind === 'const' && typeof key.value === 'boolean' ? createConstant(Number(key.value)) : key
  );
}

export function markUniqueItems(sequence: ISequence): ISequence {
  return {
    ...sequence,
    sample: iteration => markUnique(sequence.sample(iteration), sequence, iteration)
  };
}

/** `entries` are tuples of key and value. */
export function markUniqueKeys(entries: ISequence): ISequence {
  const sample = (iteration: ISymbolicIteration): Value => {
    const entry = entries.sample(iteration);
    return createTuple(markUnique(getItemAt(entry, 0), entries, iteration), getItemAt(entry, 1));
  };
  return { ...entries, sample };
}

function markUnique(key: Value, owner: ISequence, { family, index }: ISymbolicIteration): Value {
  return key.kind === 'unknown'
    ? { ...key, uniqueKey: { family: `${family}:${owner.id}`, index, id: key.id } }
    : key;
}

/** Whether the values are different keys of one dict or set. They may still be equal but for case. */
export function areDifferentKeys(left: Value, right: Value): boolean {
  const [first, second] = [left, right].map(value => {
    const [part, ...rest] = getParts(value);
    return rest.length === 0 && typeof part === 'object' && part.uniqueKey?.id === part.id
      ? part.uniqueKey
      : undefined;
  });
  return !!first && first.family === second?.family && first.index !== second.index;
}

/** The same items in an order that we do not know. */
export function forgetOrder(sequence: ISequence): ISequence {
  return createSymbolicSequence(sequence.sample, sequence.isNonEmpty);
}

export function getExactItems(value: Value | undefined): readonly Value[] | undefined {
  return value?.kind === 'sequence' && !value.isPartial ? value.items : undefined;
}

export function mapItems(sequence: ISequence, change: (item: Value) => Value): ISequence {
  return sequence.items
    ? createSequence(sequence.items.map(change), 'list', sequence.isPartial)
    : createSymbolicSequence(iteration => change(sequence.sample(iteration)), sequence.isNonEmpty);
}

/** What a `for` over the value yields. */
export function iterate(value: Value): ISequence {
  if (value.kind === 'sequence') {
    return value;
  } else if (value.kind === 'mapping') {
    return mapItems(value.entries, entry => getItemAt(entry, 0));
  }
  const type = isString(value) ? 'string' : isPlain(value) ? 'plain' : 'any';
  return createSymbolicSequence(() => createUnknown(type));
}

export function sampleItem(sequence: ISequence): Value {
  return sequence.sample({ family: createId(), index: 0 });
}

export function getItemAt(value: Value, index: number): Value {
  if (value.kind === 'sequence') {
    return getExactItems(value)?.at(index) ?? sampleItem(value);
  }
  const id =
    value.kind === 'unknown' && value.isVolatile
      ? createId()
      : deriveId('item', [value, createConstant(index)]);
  return createUnknown(isString(value) ? 'string' : isPlain(value) ? 'plain' : 'any', id);
}

/** The integers from `start` in steps of `step`, `count` of them if that is known. */
export function createCounter(
  start: number | undefined,
  step: number,
  count?: number,
  isIndex = start !== undefined && start >= 0 && step > 0
): ISequence {
  const items =
    start !== undefined && count !== undefined && count <= MAX_LISTED_RANGE
      ? Array.from({ length: count }, (_, index) => createConstant(start + index * step))
      : undefined;
  const sample = (iteration: ISymbolicIteration): IUnknownValue => {
    const family = `${iteration.family}:${start}:${step}`;
    const base = iteration.index === 2 ? `${family}'` : family;
    return {
      ...createLinear(base, iteration.index === 1 ? step : 0),
      distinct: { family, index: iteration.index },
      isIndex
    };
  };
  return { ...createSymbolicSequence(sample, !!count), type: 'tuple', items, length: count };
}

export function createLinear(base: string, offset: number): IUnknownValue {
  return {
    ...createUnknown('integer', offset ? `${base}+${offset}` : base),
    linear: { base, offset }
  };
}

/** A value that may be any of these. With `iteration`, each is taken at most once, in its own iteration. */
export function joinValues(values: readonly Value[], iteration?: ISymbolicIteration): Value {
  const [first] = values;
  if (!first) {
    return createUnknown('plain');
  } else if (values.every(value => getKey(value) === getKey(first))) {
    return first;
  }
  const ownFamily = (suffix: string): ISymbolicIteration | undefined =>
    iteration && { ...iteration, family: `${iteration.family}:${suffix}` };
  if (values.every(value => isString(value) && isPlain(value))) {
    const names = values.map(getKnownText);
    const areNames = names.every(name => name !== undefined && /^[\p{L}\p{N}_]+$/u.test(name));
    const differ = areNames && new Set(names.map(name => foldCase(name!))).size === names.length;
    return {
      ...createUnknown(areNames ? 'name' : 'string'),
      hasNoDot: areNames,
      options: areNames ? (names as string[]) : undefined,
      distinct: differ ? ownFamily(deriveId('of', values)) : undefined
    };
  } else if (values.every(isInteger)) {
    return createUnknown('integer');
  }
  const rows = values.map(getExactItems);
  if (rows.every(row => row && row.length === rows[0]!.length)) {
    const type = values.every(value => value.kind === 'sequence' && value.type === 'tuple')
      ? 'tuple'
      : 'list';
    return createSequence(
      rows[0]!.map((_, index) =>
        joinValues(
          rows.map(row => row![index]),
          iteration
        )
      ),
      type
    );
  } else if (values.every(isPlain)) {
    return createUnknown('plain');
  } else if (values.every(isCallable)) {
    return {
      kind: 'choice',
      options: [
        ...new Set(values.flatMap(value => (value.kind === 'choice' ? value.options : [value])))
      ]
    };
  }
  return values.find(value => value.kind === 'object')?.join?.(values) ?? createUnknown();
}

function isCallable(value: Value): boolean {
  return value.kind === 'external'
    ? !!value.isFunction
    : value.kind === 'object'
      ? !!value.call
      : value.kind === 'function' || value.kind === 'choice';
}
