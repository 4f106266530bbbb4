/** Python's ways to build a string: formats and `str` methods. */
import { createWordSet } from '../collections';
import { createSequence, createSymbolicSequence, getExactItems } from './sequences';
import type { IArguments, INormalizedName, IUnknownValue, TextParts, Value } from './values';
import {
  createConstant,
  createText,
  createUnknown,
  deriveId,
  getKnownNumber,
  getKnownText,
  getParts,
  isExpressionObject,
  isInteger,
  isString,
  listArguments
} from './values';

const CASE_METHODS = createWordSet('lower upper title capitalize casefold swapcase');
/** No expression object, dict or list has a method of these names. */
export const STRING_METHODS =
  createWordSet(`lower upper title capitalize casefold swapcase strip lstrip
  rstrip replace format zfill ljust rjust center removeprefix removesuffix translate join`);
const SPLITS = createWordSet('split rsplit splitlines partition rpartition');

/** `format` is what follows the value in an f-string, such as `:03d`. */
export function formatValue(value: Value, format: string): TextParts {
  if (/^(!s|:s?)?$/.test(format) || (format === ':d' && isInteger(value))) {
    return getParts(value);
  }
  const [, width] = /^:0(\d{1,2})d?$/.exec(format) ?? [];
  const number = getKnownNumber(value);
  if (width && number !== undefined && number >= 0) {
    return [`${number}`.padStart(Number(width), '0')];
  }
  const id = deriveId(format, [value]);
  return width && value.kind === 'unknown' && value.type === 'integer'
    ? [{ ...createUnknown('integer', id), distinct: deriveFamily(value, format) }]
    : [createUnknown('string', id)];
}

/** Distinct values stay distinct under the same one-to-one change. */
export function deriveFamily(
  { distinct }: IUnknownValue,
  change: string
): IUnknownValue['distinct'] {
  return distinct && { ...distinct, family: `${distinct.family}${change}` };
}

/** `template % values`. */
export function applyPercentFormat(template: Value, values: Value): Value {
  const pieces = getKnownText(template)?.split(/(%(?:0\d+)?[sdi%])/);
  const provided = [
    ...((values.kind === 'sequence' && values.type === 'tuple' && getExactItems(values)) || [
      values
    ])
  ];
  const specifiers = pieces?.filter((piece, index) => index % 2 === 1 && piece !== '%%');
  if (
    !pieces ||
    specifiers!.length !== provided.length ||
    pieces.some((piece, index) => index % 2 === 0 && piece.includes('%'))
  ) {
    return createUnknown('string', deriveId('%', [template, values]));
  }
  return createText(
    ...pieces.flatMap((piece, index): TextParts => {
      if (index % 2 === 0 || piece === '%%') {
        return [piece.replace('%%', '%')];
      }
      return formatValue(
        provided.shift()!,
        piece === '%s' ? '' : `:${piece.slice(1).replace('i', 'd')}`
      );
    })
  );
}

function applyBraceFormat(
  template: string,
  { positional, keywords, unpacked }: IArguments
): Value | undefined {
  const parts: (string | IUnknownValue)[] = [];
  let next = 0;
  for (const [piece, field, format] of template.matchAll(
    /\{\{|\}\}|\{(\w*)([!:][^{}]*)?\}|[^{}]+|[{}]/g
  )) {
    if (field === undefined) {
      if (piece === '{' || piece === '}') {
        return undefined;
      }
      parts.push(/^[{}]/.test(piece) ? piece[0] : piece);
      continue;
    }
    const value = /^\d*$/.test(field)
      ? positional[field ? Number(field) : next++]
      : keywords.get(field);
    if (!value || unpacked.length > 0) {
      return undefined;
    }
    parts.push(...formatValue(value, format ?? ''));
  }
  return createText(...parts);
}

export function isStringMethod(name: string): boolean {
  return STRING_METHODS.has(name) || SPLITS.has(name);
}

/** Whether a call on an unknown object shows it to be a string, and not a module of functions. */
export function impliesString(name: string, args: readonly Value[]): boolean {
  if (CASE_METHODS.has(name)) {
    return args.length === 0;
  } else if (name === 'format') {
    return args.every(value => !isExpressionObject(value));
  }
  const isLiteral = (value: Value): boolean =>
    value.kind === 'const' || /^[^\p{L}]*$/u.test(getKnownText(value) ?? 'a');
  return name === 'replace'
    ? args.length >= 2 && args.slice(0, 2).every(isString)
    : isStringMethod(name) &&
        name !== 'join' &&
        (name.startsWith('remove') || args.every(isLiteral));
}

export function callStringMethod(receiver: Value, name: string, args: IArguments): Value {
  const known = getKnownText(receiver);
  const values = listArguments(args);
  const id = deriveId(`${name}${[...args.keywords.keys()]}`, [receiver, ...values]);
  const [first, second] = args.positional.map(getKnownText);
  const exact = known === undefined ? undefined : callOnKnownText(known, name, args);
  if (exact) {
    return exact;
  } else if (SPLITS.has(name)) {
    return { ...createSymbolicSequence(() => createUnknown('string'), true), id };
  } else if (!STRING_METHODS.has(name)) {
    return createUnknown('plain', id);
  }
  const parts = getParts(receiver);
  const [hole] = parts;
  if (parts.length !== 1 || typeof hole === 'string') {
    return parts.length > 1 && (name === 'lower' || name === 'upper')
      ? createText(
          ...parts.flatMap(part =>
            getParts(
              callStringMethod(typeof part === 'string' ? createText(part) : part, name, args)
            )
          )
        )
      : createUnknown('string', id);
  }
  const normalized =
    hole.normalized ??
    (hole.type === 'name' && !hole.caseOf
      ? { original: hole, removed: '', isStripped: false }
      : undefined);
  if (CASE_METHODS.has(name)) {
    const type = hole.type === 'name' || hole.type === 'integer' ? hole.type : 'string';
    return {
      ...createUnknown(type, id),
      caseOf: hole.caseOf ?? hole.id,
      distinct: hole.distinct,
      hasNoDot: hole.hasNoDot,
      normalized
    };
  }
  return {
    ...createUnknown('string', id),
    escapedName: name === 'replace' && first === '`' && second === '``' ? hole : undefined,
    normalized: normalized && extendNormalization(normalized, name, values.length, first, second)
  };
}

function extendNormalization(
  before: INormalizedName,
  method: string,
  count: number,
  old?: string,
  replacement?: string
): INormalizedName | undefined {
  if (method === 'strip' && count === 0) {
    return { ...before, isStripped: true };
  } else if (
    method !== 'replace' ||
    count !== 2 ||
    !/^[^\p{L}]$/u.test(old ?? '') ||
    replacement === undefined
  ) {
    return undefined;
  }
  const removed = before.removed + old;
  const reintroduces = [...replacement].some(character => removed.includes(character));
  // After `strip`, deleting a character can expose blanks that a second run would strip.
  const exposesBlanks = before.isStripped && !/^\S+$/.test(replacement) && !removed.includes(' ');
  return reintroduces || exposesBlanks ? undefined : { ...before, removed };
}

function callOnKnownText(known: string, name: string, args: IArguments): Value | undefined {
  if (name === 'format') {
    return applyBraceFormat(known, args);
  }
  const count = listArguments(args).length;
  const [first, second] = args.positional.map(getKnownText);
  const items = getExactItems(args.positional[0]);
  // Python and JavaScript agree on the case and blanks of ASCII text.
  const isAscii = /^[ -~\t\n]*$/.test(known);
  if (count === 0 && isAscii && ['lower', 'upper', 'strip'].includes(name)) {
    return createText(
      name === 'strip' ? known.trim() : name === 'lower' ? known.toLowerCase() : known.toUpperCase()
    );
  } else if (count === 0 && isAscii && (name === 'title' || name === 'capitalize')) {
    const initials = name === 'title' ? /(?<![a-z])[a-z]/g : /^[a-z]/;
    return createText(known.toLowerCase().replace(initials, letter => letter.toUpperCase()));
  } else if (name === 'join' && items) {
    return createText(
      ...items.flatMap((item, index) => [index > 0 ? known : '', ...getParts(item)])
    );
  } else if (name === 'split' && count === 0 && isAscii) {
    return createSequence((known.match(/\S+/g) ?? []).map(word => createText(word)));
  } else if (!first) {
    return undefined;
  } else if (
    name === 'replace' &&
    count === 2 &&
    second !== undefined &&
    known.length * second.length < 1e5
  ) {
    return createText(known.split(first).join(second));
  } else if (name === 'split' && count === 1) {
    return createSequence(known.split(first).map(piece => createText(piece)));
  } else if ((name === 'startswith' || name === 'endswith') && count === 1) {
    return createConstant(name === 'startswith' ? known.startsWith(first) : known.endsWith(first));
  }
  return undefined;
}
