/** Python's operators on the values that we track. */
import {
  createLinear,
  createSequence,
  createSymbolicSequence,
  getExactItems,
  joinValues,
  sampleItem
} from './sequences';
import { applyPercentFormat, deriveFamily } from './strings';
import type { IOrigin, ISequence, IUnknownValue, Value } from './values';
import {
  createConstant,
  createText,
  createUnknown,
  deriveId,
  getExpressionProtocol,
  getKey,
  getKnownNumber,
  getKnownText,
  getParts,
  isInteger,
  isPlain,
  isString
} from './values';

const MAX_TEXT_PARTS = 200;
const MAX_TEXT_LENGTH = 100_000;
const MAX_ITEMS = 20_000;

export function getTruth(value: Value): boolean | undefined {
  if (value.kind === 'const') {
    return !!value.value;
  }
  const length = (getKnownText(value) ?? getExactItems(value))?.length;
  return length === undefined ? undefined : length > 0;
}

export function applyOperator(
  operator: string,
  operands: readonly Value[],
  origin: IOrigin
): Value {
  const [left, right] = operands;
  if (['not', 'in', 'not in', 'is', 'is not'].includes(operator)) {
    const truth =
      operator === 'not'
        ? getTruth(left)
        : operator.endsWith('in')
          ? testMembership(right, left)
          : compareEquality(left, right, true);
    return truth === undefined
      ? createUnknown('plain')
      : createConstant(truth !== operator.includes('not'));
  } else if (operator === '%' && isString(left)) {
    return applyPercentFormat(left, right);
  }
  const protocol = operands.map(getExpressionProtocol).find(Boolean);
  if (protocol) {
    return protocol.applyOperator(operator, operands, origin);
  }
  const exact = right ? applyBinary(operator, left, right) : undefined;
  const number = getKnownNumber(left);
  if (exact) {
    return exact;
  } else if (!right && operator === '-' && number !== undefined) {
    return createConstant(0 - number);
  }
  const id = deriveId(operator, operands);
  if (['+', '-', '*', '//', '%'].includes(operator) && operands.every(isInteger)) {
    return createUnknown('integer', id);
  }
  const plainType = operator === '/' || operator === '**' ? 'number' : 'plain';
  return {
    ...createUnknown(operands.every(isPlain) ? plainType : 'any', id),
    operands: listUntypedOperands(operands),
    concatenation:
      operator === '+' && right
        ? boundText(createText(...operands.flatMap(getNameParts))).parts
        : undefined
  };
}

/** The run-time values behind these that could be expression objects, each once. */
function listUntypedOperands(values: readonly Value[]): Value[] {
  const leaves = values.flatMap(
    value => ('operands' in value && value.operands) || (isPlain(value) ? [] : [value])
  );
  return [...new Map(leaves.map(leaf => [getKey(leaf), leaf])).values()];
}

function applyBinary(operator: string, left: Value, right: Value): Value | undefined {
  const [first, second] = [getKnownNumber(left), getKnownNumber(right)];
  if (operator === '==' || operator === '!=') {
    const isEqual = compareEquality(left, right, false);
    return isEqual === undefined ? undefined : createConstant(isEqual === (operator === '=='));
  } else if (first !== undefined && second !== undefined) {
    return applyArithmetic(operator, first, second);
  } else if (left.kind === 'unknown' && left.type === 'integer' && second !== undefined) {
    return operator === '+'
      ? shiftInteger(left, second)
      : operator === '-'
        ? shiftInteger(left, -second)
        : undefined;
  } else if (operator !== '+') {
    return undefined;
  } else if (right.kind === 'unknown' && right.type === 'integer' && first !== undefined) {
    return shiftInteger(right, first);
  } else if (left.kind === 'sequence' && right.kind === 'sequence') {
    return concatenateSequences(left, right);
  } else if (!isString(left) && !isString(right)) {
    return undefined;
  }
  const untyped = listUntypedOperands([left, right]);
  const joined = boundText(createText(...getNameParts(left), ...getNameParts(right)));
  return untyped.length > 0 ? { ...joined, operands: untyped } : joined;
}

/** Keeps a string that a loop doubles from growing without end. */
export function boundText(value: ReturnType<typeof createText>): ReturnType<typeof createText> {
  const isHuge =
    value.parts.length > MAX_TEXT_PARTS ||
    value.parts.some(part => typeof part === 'string' && part.length > MAX_TEXT_LENGTH);
  return isHuge ? createText(createUnknown('string')) : value;
}

/** The parts of a value that must be a string, so that a `+` in it joined strings. */
export function getNameParts(value: Value): ReturnType<typeof getParts> {
  return (value.kind === 'unknown' && value.concatenation) || getParts(value);
}

export function concatenateSequences(left: ISequence, right: ISequence): ISequence {
  return left.items && right.items && left.items.length + right.items.length < MAX_ITEMS
    ? createSequence([...left.items, ...right.items], left.type, left.isPartial || right.isPartial)
    : createSymbolicSequence(
        () => joinValues([sampleItem(left), sampleItem(right)]),
        left.isNonEmpty || right.isNonEmpty
      );
}

function shiftInteger(value: IUnknownValue, by: number): IUnknownValue {
  const { base, offset } = value.linear ?? { base: value.id, offset: 0 };
  return {
    ...createLinear(base, offset + by),
    distinct: deriveFamily(value, `+${by}`),
    isIndex: value.isIndex && by >= 0
  };
}

function applyArithmetic(operator: string, left: number, right: number): Value | undefined {
  const quotient = Math.floor(left / right);
  const results: Record<string, number | boolean | undefined> = {
    '+': left + right,
    '-': left - right,
    '*': left * right,
    '**': left ** right,
    '//': quotient,
    '%': left - quotient * right,
    '<': left < right,
    '<=': left <= right,
    '>': left > right,
    '>=': left >= right
  };
  const result = operator === '**' && right < 0 ? undefined : results[operator];
  return typeof result === 'boolean' || Number.isSafeInteger(result)
    ? createConstant(result!)
    : undefined;
}

function compareEquality(left: Value, right: Value, byIdentity: boolean): boolean | undefined {
  const isNone = (value: Value): boolean => value.kind === 'const' && value.value === null;
  if (left.kind === 'const' && right.kind === 'const') {
    const areNumbers = left.value !== null && right.value !== null;
    return areNumbers && byIdentity
      ? undefined
      : areNumbers
        ? Number(left.value) === Number(right.value)
        : left.value === right.value;
  } else if (isNone(left) || isNone(right)) {
    return [left, right].some(value => isString(value) && isPlain(value)) ? false : undefined;
  }
  const areKnown = getKnownText(left) !== undefined && getKnownText(right) !== undefined;
  return areKnown && !byIdentity ? getKey(left) === getKey(right) : undefined;
}

function testMembership(container: Value, item: Value): boolean | undefined {
  const [whole, piece] = [getKnownText(container), getKnownText(item)];
  if (whole !== undefined && piece !== undefined) {
    return whole.includes(piece);
  }
  const items =
    container.kind === 'mapping'
      ? getExactItems(container.entries)?.map(entry => getExactItems(entry)![0])
      : getExactItems(container);
  const results = items?.map(value => compareEquality(value, item, false));
  return results?.includes(true) || (results && !results.includes(undefined) ? false : undefined);
}
