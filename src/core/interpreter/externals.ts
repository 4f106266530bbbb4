/** Models of the builtins and the standard library. */
import { createWordSet } from '../collections';
import { callItertools } from './itertools';
import type { ILibrary } from './library';
import {
  createCounter,
  createMapping,
  createSequence,
  createSymbolicSequence,
  createTuple,
  forgetOrder,
  getExactItems,
  getItemAt,
  iterate,
  joinValues,
  mapItems,
  sampleItem
} from './sequences';
import { formatValue } from './strings';
import type { IArguments, ICallContext, ISequence, Value } from './values';
import {
  createConstant,
  createId,
  createText,
  createUnknown,
  deriveId,
  getExpressionProtocol,
  getKnownNumber,
  getKnownText,
  isExpressionObject,
  isPlain,
  listArguments
} from './values';

export const BUILTINS =
  createWordSet(`len int float bool str repr range enumerate zip list tuple set
  frozenset dict sorted reversed map filter any all sum min max abs round pow hash bin hex ascii
  slice isinstance type print display getattr hasattr next iter open format chr ord id divmod
  callable issubclass input ValueError TypeError KeyError Exception RuntimeError AssertionError
  NotImplementedError NameError AttributeError`);
const PLAIN_BUILTINS = createWordSet(
  'float bool any all isinstance type print display hasattr ord callable repr chr format'
);
/** These give one of their arguments, or compute with them. */
const COMPUTING = createWordSet('sum min max abs round pow');
const PLAIN_MODULES =
  /^(math|re|json|datetime|time|os|random|decimal|string|unicodedata|numpy|pandas|calendar|uuid|logging|warnings|sys)\./;

const CONSTANTS = /^(math|numpy|string)\.(pi|e|nan|NaN|inf|ascii_\w+|digits)$/;

export function resolveExternal(library: ILibrary, path: string): Value {
  return (
    library.resolveExternal(path) ??
    (CONSTANTS.test(path) ? createUnknown('plain', path) : { kind: 'external', path })
  );
}

/** Undefined for a function that has no model. */
export function callExternal(
  path: string,
  args: IArguments,
  context: ICallContext
): Value | undefined {
  const name = path.slice(path.lastIndexOf('.') + 1);
  const modulePath = path.slice(0, -name.length - 1);
  const values = listArguments(args);
  if (path === 're.sub' || (/^(lower|upper|strip)$/.test(name) && values.length === 0)) {
    return createUnknown('string', deriveId(path, values));
  } else if (PLAIN_MODULES.test(path)) {
    const returnsArgument = /^(numpy\.|random\.|math\.prod$)/.test(path);
    return values.some(value => (returnsArgument ? !isPlain(value) : isExpressionObject(value)))
      ? undefined
      : createUnknown('plain');
  } else if (args.unpacked.length > 0 && path !== 'builtins.print') {
    return undefined;
  } else if (path === 'functools.reduce') {
    const [step, items, ...start] = args.positional;
    return (
      items &&
      foldValues([...start, ...sampleItems(items)], (total, item) =>
        context.apply(step, [total, item])
      )
    );
  } else if (modulePath === 'operator' && values.some(isExpressionObject)) {
    return values.every(isExpressionObject)
      ? getExpressionProtocol(values[0])!.applyOperator('[operator]', values, context.origin)
      : undefined;
  } else if (modulePath === 'itertools') {
    const sequence = args.keywords.size === 0 ? callItertools(name, args.positional) : undefined;
    return sequence && toIterator(sequence);
  } else if (/^(tqdm\.((auto|notebook)\.)?tqdm|copy\.(deep)?copy)$/.test(path)) {
    return args.positional[0];
  }
  return modulePath === 'builtins' ? callBuiltin(name, args, context) : undefined;
}

function callBuiltin(name: string, args: IArguments, context: ICallContext): Value | undefined {
  const { positional, keywords } = args;
  const [first, second] = positional;
  if (PLAIN_BUILTINS.has(name)) {
    return createUnknown('plain');
  } else if (!first) {
    return undefined;
  } else if (COMPUTING.has(name)) {
    const operands =
      positional.length === 1 && first.kind === 'sequence' ? sampleItems(first) : positional;
    return foldValues(
      [...operands, ...keywords.values()],
      (total, item) => joinValues([total, item]),
      true
    );
  }
  const sequence = iterate(first);
  switch (name) {
    case 'str':
      return createText(...formatValue(first, ''));
    case 'int':
      return createUnknown('integer', deriveId(name, positional));
    case 'len': {
      const length = getExactItems(first.kind === 'mapping' ? first.entries : first)?.length;
      return length === undefined ? createUnknown('integer') : createConstant(length);
    }
    case 'getattr': {
      const known = getKnownText(second);
      const members = known ? [known] : second?.kind === 'unknown' ? second.options : undefined;
      return first.kind === 'external' && positional.length === 2
        ? members &&
            joinValues(members.map(member => context.resolveExternal(`${first.path}.${member}`)))
        : undefined;
    }
    case 'range':
      return createRange(positional);
    case 'list':
    case 'tuple':
      return { ...sequence, type: name };
    case 'set':
    case 'frozenset':
      return forgetOrder(sequence);
    case 'sorted': {
      const names = sequence.items?.map(getKnownText);
      return keywords.size === 0 &&
        names?.every(text => text !== undefined && /^[ -~]*$/.test(text))
        ? createSequence(
            names.sort().map(text => createText(text!)),
            'list',
            sequence.isPartial
          )
        : forgetOrder(sequence);
    }
    case 'reversed':
      return toIterator(
        sequence.items
          ? createSequence([...sequence.items].reverse(), 'list', sequence.isPartial)
          : {
              ...sequence,
              id: createId(),
              sample: iteration =>
                sequence.sample({ ...iteration, index: ([1, 0, 2] as const)[iteration.index] })
            }
      );
    case 'enumerate': {
      const start = getKnownNumber(second ?? keywords.get('start') ?? createConstant(0));
      const items = start === undefined ? undefined : getExactItems(sequence);
      return toIterator(
        items
          ? {
              ...createSequence(
                items.map((item, index) => createTuple(createConstant(start! + index), item))
              ),
              sample: zipSequences([createCounter(start!, 1), sequence], true).sample
            }
          : zipSequences([createCounter(start, 1), sequence], sequence.isNonEmpty)
      );
    }
    case 'zip':
      return toIterator(zipSequences(positional.map(iterate)));
    case 'dict':
      return keywords.size > 0
        ? undefined
        : first.kind === 'mapping'
          ? first
          : first.kind === 'sequence'
            ? createMapping(
                mapItems(first, item => createTuple(getItemAt(item, 0), getItemAt(item, 1)))
              )
            : undefined;
    case 'map':
      return positional.length === 2
        ? toIterator(mapItems(iterate(second), item => context.apply(first, [item])))
        : undefined;
    case 'filter': {
      const source = second && iterate(second);
      return (
        source &&
        toIterator(
          source.items
            ? createSequence(source.items, 'list', true)
            : createSymbolicSequence(source.sample)
        )
      );
    }
    default:
      return undefined;
  }
}

function toIterator(sequence: ISequence): ISequence {
  return { ...sequence, type: 'iterator' };
}

/** Every item, or two that stand for all of them. */
function sampleItems(value: Value): readonly Value[] {
  const sequence = iterate(value);
  return sequence.items ?? [sampleItem(sequence), sampleItem(sequence)];
}

/** What combining the values gives: an expression made from all of them. */
function foldValues(
  values: readonly Value[],
  step: (total: Value, item: Value) => Value,
  isNumeric = false
): Value {
  if (values.every(isPlain) && isNumeric) {
    return createUnknown('plain');
  }
  const results = values.slice(1).map((item, index) => step(values[index], item));
  // The running total is an expression from the second step on, whatever the first item was.
  const total = joinValues([
    ...results,
    ...results.flatMap(result => (isNumeric ? [] : [step(result, values[0])])),
    ...(results.length > 0 ? [] : values)
  ]);
  return (
    getExpressionProtocol(total)?.makeOpaque() ?? {
      ...createUnknown(),
      operands: isNumeric ? values : undefined
    }
  );
}

function createRange(bounds: readonly Value[]): ISequence {
  const numbers = bounds.map(getKnownNumber);
  const [start, stop] = bounds.length === 1 ? [0, numbers[0]] : numbers;
  const step = bounds.length === 3 ? numbers[2] : 1;
  const count =
    start === undefined || stop === undefined || !step
      ? undefined
      : Math.max(0, Math.ceil((stop - start) / step));
  if (!step) {
    // The items differ, by an unknown amount.
    const sample: ISequence['sample'] = distinct => ({
      ...createUnknown('integer', `${distinct.family}:range/${distinct.index}`),
      distinct
    });
    return { ...createSymbolicSequence(sample), type: 'tuple' };
  }
  const least = step > 0 ? start : stop === undefined ? undefined : stop + 1;
  return createCounter(start, step, count, least !== undefined && least >= 0);
}

function zipSequences(
  sequences: readonly ISequence[],
  isNonEmpty = sequences.every(sequence => sequence.isNonEmpty)
): ISequence {
  const lists = sequences.map(getExactItems);
  if (lists.every(list => list !== undefined)) {
    const length = Math.min(...lists.map(list => list.length));
    return createSequence(
      lists[0].slice(0, length).map((_, index) => createTuple(...lists.map(list => list[index])))
    );
  }
  const sample: ISequence['sample'] = iteration =>
    createTuple(
      ...sequences.map((sequence, index) =>
        sequence.sample({ ...iteration, family: `${iteration.family}.${index}` })
      )
    );
  return createSymbolicSequence(sample, isNonEmpty);
}
