/** Attributes, items and methods of the values that we track. */
import { createWordSet } from '../collections';
import type { ILibrary } from './library';
import {
  createSequence,
  createSymbolicSequence,
  createTuple,
  getExactItems,
  getHashKey,
  getItemAt,
  joinValues,
  mapItems,
  sampleItem
} from './sequences';
import { callStringMethod, impliesString } from './strings';
import type {
  IArguments,
  ICallContext,
  IMapping,
  IOrigin,
  ISequence,
  IUnknownValue,
  Value
} from './values';
import {
  createConstant,
  createId,
  createText,
  createUnknown,
  deriveId,
  getKnownNumber,
  getKnownText,
  isExpressionObject,
  isPlain,
  isString,
  listArguments
} from './values';

/** Methods whose result is plain data on any object that has them. */
const PLAIN_METHODS = createWordSet('tolist to_list startswith endswith strftime isoformat index');

export function getAttribute(object: Value, name: string, context: ICallContext): Value {
  switch (object.kind) {
    case 'external':
      return object.getMember?.(name) ?? context.resolveExternal(`${object.path}.${name}`);
    case 'object':
      return object.getAttribute?.(name, context.origin) ?? createUnknown();
    case 'sequence':
      return object.getMember?.(name) ?? createUnknown();
    case 'unknown':
      return object.getMember?.(name) ?? deriveMember(object, `.${name}`, [], context.origin);
    default:
      return createUnknown();
  }
}

function deriveMember(
  object: IUnknownValue,
  operation: string,
  inputs: readonly Value[],
  origin: IOrigin
): IUnknownValue {
  const { isVolatile } = object;
  const id = isVolatile ? createId() : deriveId(operation, [object, ...inputs]);
  return { ...createUnknown(isPlain(object) ? 'plain' : 'any', id), isVolatile, origin };
}

export function getItem(object: Value, index: Value, origin: IOrigin): Value {
  const position = getKnownNumber(index);
  if (object.kind === 'object') {
    return object.getItem?.(index, origin) ?? createUnknown();
  } else if (object.kind === 'mapping') {
    return withStableId(lookUpKey(object, index), deriveId('item', [object, index]));
  } else if (isString(object)) {
    return createUnknown('string', deriveId('item', [object, index]));
  } else if (object.kind === 'sequence') {
    const item = position === undefined ? undefined : getExactItems(object)?.at(position);
    return item ?? withStableId(sampleAt(object, index), deriveId('item', [object, index]));
  }
  return object.kind === 'unknown'
    ? deriveMember(object, 'item', [index], origin)
    : createUnknown();
}

/** `names[i]` differs between iterations if both `i` and the names do. */
function sampleAt(sequence: ISequence, index: Value): Value {
  const distinct = index.kind === 'unknown' && index.isIndex ? index.distinct : undefined;
  return distinct
    ? sequence.sample({ ...distinct, family: `${distinct.family}[${sequence.id}]` })
    : sampleItem(sequence);
}

/** The same look-up gives the same value each time. */
function withStableId(value: Value, id: string): Value {
  return value.kind === 'unknown' && !value.linear && !value.caseOf ? { ...value, id } : value;
}

function lookUpKey({ entries }: IMapping, key: Value): Value {
  const entry = getExactItems(entries)?.find(
    value => getHashKey(getItemAt(value, 0)) === getHashKey(key)
  );
  return getItemAt(entry ?? sampleItem(entries), 1);
}

export function getSlice(object: Value, bounds: readonly (Value | undefined)[]): Value {
  const [start, stop] = bounds.map(getKnownNumber);
  const isKnown =
    !bounds[2] && bounds.every(bound => !bound || getKnownNumber(bound) !== undefined);
  const id = deriveId('slice', [object, ...bounds.map(bound => bound ?? createConstant(null))]);
  if (object.kind === 'object') {
    return object.getSlice?.(bounds) ?? createUnknown();
  } else if (isString(object)) {
    const known = isKnown ? getKnownText(object) : undefined;
    return known === undefined
      ? createUnknown('string', id)
      : createText([...known].slice(start, stop).join(''));
  } else if (object.kind !== 'sequence') {
    return createUnknown(isPlain(object) ? 'plain' : 'any');
  }
  const items = isKnown ? getExactItems(object) : undefined;
  return items
    ? createSequence(items.slice(start, stop), object.type)
    : createSymbolicSequence(object.sample);
}

/** Undefined for a method that has no model. */
export function callMethod(
  receiver: Value,
  name: string,
  args: IArguments,
  context: ICallContext,
  library: ILibrary
): Value | undefined {
  const values = listArguments(args);
  if (receiver.kind === 'object') {
    return receiver.callMethod?.(name, args, context);
  } else if (receiver.kind === 'mapping') {
    return callMappingMethod(receiver, name, values);
  } else if (receiver.kind === 'sequence') {
    return name === 'copy'
      ? receiver
      : name === 'index'
        ? createUnknown('integer')
        : receiver.getMember?.(name);
  }
  const result = library.callMethod(receiver, name, context);
  const mayBeExpression =
    receiver.kind === 'text' && receiver.operands && library.isExpressionMethod(name);
  if (result) {
    return result;
  } else if (isString(receiver) && !mayBeExpression) {
    return callStringMethod(receiver, name, args);
  } else if (receiver.kind !== 'unknown') {
    return undefined;
  } else if (impliesString(name, values)) {
    return callStringMethod(receiver, name, args);
  } else if (name === 'items' && values.length === 0) {
    const createPart = (): Value => createUnknown(isPlain(receiver) ? 'plain' : 'any');
    return createSymbolicSequence(() => createTuple(createPart(), createPart()));
  }
  const isData = isPlain(receiver)
    ? values.every(
        value =>
          !isExpressionObject(value) && (name !== 'get' || value === values[0] || isPlain(value))
      )
    : PLAIN_METHODS.has(name) && !library.isExpressionMethod(name);
  return isData || (name === 'count' && values.length === 0) ? createUnknown('plain') : undefined;
}

function callMappingMethod(
  receiver: IMapping,
  name: string,
  [key, fallback]: readonly Value[]
): Value | undefined {
  const { entries } = receiver;
  switch (name) {
    case 'items':
      // A view follows later changes to its dict, so it is as fleeting as an iterator.
      return { ...entries, type: 'iterator' };
    case 'keys':
    case 'values':
      return {
        ...mapItems(entries, entry => getItemAt(entry, name === 'keys' ? 0 : 1)),
        type: 'iterator'
      };
    case 'copy':
      return receiver;
    case 'get': {
      const keys = getExactItems(entries)?.map(entry => getKnownText(getItemAt(entry, 0)));
      const expected = key && getKnownText(key);
      const otherwise = fallback ?? createConstant(null);
      if (expected !== undefined && keys && !keys.includes(undefined)) {
        return keys.includes(expected) ? lookUpKey(receiver, key) : otherwise;
      }
      return joinValues([getItemAt(sampleItem(entries), 1), otherwise]);
    }
    default:
      return undefined;
  }
}
