/** What the analysis knows about a Python value without running the program. */
import type { IVariable } from '../semantic/scopes';
import type { Expr, IFunction, ILambda, IModule } from '../syntax/ast';

export interface IOrigin {
  readonly node: Expr;
  readonly module: IModule;
}

/** A value known only at run time. Two with one `id` are equal. */
export interface IUnknownValue {
  readonly kind: 'unknown';
  readonly id: string;
  /** `plain` is anything but an expression object; a `name` is a string that is used verbatim. */
  readonly type: 'any' | 'plain' | 'number' | 'integer' | 'string' | 'name';
  /** The id of a string that it equals but for case. */
  readonly caseOf?: string;
  /** Values sampled from one family in different iterations differ, also without regard to case. */
  readonly distinct?: ISymbolicIteration;
  /** Set on a key of a dict or a set: in different iterations it differs, if only in case. */
  readonly uniqueKey?: ISymbolicIteration & { readonly id: string };
  /** Whether the integer is never negative, so that each value picks another item of a list. */
  readonly isIndex?: boolean;
  /** An integer as a known distance from another. */
  readonly linear?: { readonly base: string; readonly offset: number };
  /** What it was computed from, if it is an expression object only where one of these is. */
  readonly operands?: readonly Value[];
  /** Its text, if the `+` that made it joined strings. */
  readonly concatenation?: TextParts;
  /** The strings of which it is one. */
  readonly options?: readonly string[];
  /** Whether a `name` is known to hold no dot.  */
  readonly hasNoDot?: boolean;
  /** The name of which it is the form with each backtick doubled. */
  readonly escapedName?: IUnknownValue;
  /** The class that the library constructed it from. */
  readonly className?: string;
  /** The attributes that the library knows. */
  readonly getMember?: (name: string) => Value | undefined;
  readonly normalized?: INormalizedName;
  /** Whether its attributes and items may change while the loop runs. */
  readonly isVolatile?: boolean;
  readonly origin?: IOrigin;
}

/** A `name` after string methods that would change nothing if applied again. */
export interface INormalizedName {
  readonly original: IUnknownValue;
  readonly removed: string;
  readonly isStripped: boolean;
}

/** One of the iterations that stand for all of a loop's: any one, the next, and any later one. */
export interface ISymbolicIteration {
  readonly family: string;
  readonly index: 0 | 1 | 2;
}

export type TextParts = readonly (string | IUnknownValue)[];

export interface IText {
  readonly kind: 'text';
  readonly parts: TextParts;
  /** Values joined on with `+`, which would make it an expression object if they were one. */
  readonly operands?: readonly Value[];
}

export interface IConst {
  readonly kind: 'const';
  readonly value: number | boolean | null;
}

export interface ISequence {
  readonly kind: 'sequence';
  readonly id: string;
  readonly type: 'list' | 'tuple' | 'iterator';
  /** The attributes and the results of methods that the library knows. */
  readonly getMember?: (name: string) => Value;
  /** In order. With `isPartial`, any of them may be missing. */
  readonly items?: readonly Value[];
  readonly isPartial?: boolean;
  readonly isNonEmpty: boolean;
  /** Whether only the type of its items is known, which code that it is passed to preserves. */
  readonly isDeclared?: boolean;
  /** Whether it is a container that is true exactly if it has items, and not `None` or an array. */
  readonly isSized?: boolean;
  /** Of a range too long to list. */
  readonly length?: number;
  /** An item that stands for any of them. */
  readonly sample: (iteration: ISymbolicIteration) => Value;
}

export interface IMapping {
  readonly kind: 'mapping';
  /** Tuples of key and value. */
  readonly entries: ISequence;
}

export interface ICallable {
  readonly kind: 'function';
  readonly node: IFunction | ILambda;
  readonly module: IModule;
  /** The variables of the helper that made it. */
  readonly captured?: ReadonlyMap<IVariable, Value>;
  readonly receiver?: Value;
}

/** An imported name or a builtin. */
interface IExternal {
  readonly kind: 'external';
  readonly path: string;
  /** Whether the library knows it to be a function. */
  readonly isFunction?: boolean;
  /** The globals that the source shows, if it is a module of the project. */
  readonly getMember?: (name: string) => Value | undefined;
  readonly origin?: IOrigin;
}

/** One of several functions. */
interface IAlternatives {
  readonly kind: 'choice';
  readonly options: readonly Value[];
}

/** An object of the library. The interpreter knows it only through these members. */
export interface IObjectValue {
  readonly kind: 'object';
  readonly id: string;
  /** Present on an expression object: one whose operators build another such object. */
  readonly expressionProtocol?: IExpressionProtocol;
  getAttribute?(name: string, origin: IOrigin): Value;
  getItem?(index: Value, origin: IOrigin): Value;
  getSlice?(bounds: readonly (Value | undefined)[]): Value;
  callMethod?(name: string, args: IArguments, context: ICallContext): Value | undefined;
  call?(args: IArguments, origin: IOrigin): Value;
  /** A value that stands for any of `values`, which include this one. */
  join?(values: readonly Value[]): Value | undefined;
}

export interface IExpressionProtocol {
  applyOperator(operator: string, operands: readonly Value[], origin: IOrigin): Value;
  /** The expression with its structure forgotten. */
  makeOpaque(): Value;
  /** The expression as seen from outside the loop that built it, at `origin`. */
  widen(origin: IOrigin): Value;
}

export type Value =
  | IUnknownValue
  | IText
  | IConst
  | ISequence
  | IMapping
  | ICallable
  | IExternal
  | IAlternatives
  | IObjectValue;

/** What a modelled function needs from its call site. */
export interface ICallContext {
  readonly origin: IOrigin;
  /** Calls a function value, as `map` does. */
  readonly apply: (callable: Value, args: readonly Value[]) => Value;
  readonly resolveExternal: (path: string) => Value;
}

export interface IArguments {
  readonly positional: readonly Value[];
  readonly keywords: ReadonlyMap<string, Value>;
  /** Where a `*` or `**` of unknown length leaves the positions unclear, what it unpacks. */
  readonly unpacked: readonly Value[];
}

let ids = 0;

export function createId(): string {
  return `?${++ids}`;
}

export function createUnknown(type: IUnknownValue['type'] = 'any', id = createId()): IUnknownValue {
  return { kind: 'unknown', id, type };
}

export function createConstant(value: IConst['value']): IConst {
  return { kind: 'const', value };
}

export function createText(...pieces: TextParts): IText {
  const parts: (string | IUnknownValue)[] = [];
  for (const piece of pieces) {
    if (typeof piece === 'string' && typeof parts.at(-1) === 'string') {
      parts[parts.length - 1] += piece;
    } else if (piece !== '') {
      parts.push(piece);
    }
  }
  return { kind: 'text', parts };
}

export function listArguments({ positional, keywords, unpacked }: IArguments): Value[] {
  return [...positional, ...keywords.values(), ...unpacked];
}

/** The parts of `str(value)`. */
export function getParts(value: Value): TextParts {
  if (value.kind === 'text') {
    return value.parts;
  } else if (value.kind === 'const') {
    const names: Record<string, string> = { true: 'True', false: 'False', null: 'None' };
    return [names[`${value.value}`] ?? `${value.value}`];
  }
  if (value.kind === 'external') {
    return [{ ...createUnknown('any', value.path), origin: value.origin }];
  }
  return [value.kind === 'unknown' ? value : createUnknown('string')];
}

export function listHoles(parts: TextParts): IUnknownValue[] {
  return parts.filter(part => typeof part !== 'string');
}

export function getKnownText(value: Value | undefined): string | undefined {
  return value?.kind === 'text' && value.parts.every(part => typeof part === 'string')
    ? value.parts.join('')
    : undefined;
}

export function getKnownNumber(value: Value | undefined): number | undefined {
  return value?.kind === 'const' && typeof value.value === 'number' ? value.value : undefined;
}

export function isString(value: Value): boolean {
  return value.kind === 'text' || hasType(value, 'string') || hasType(value, 'name');
}

export function isInteger(value: Value): boolean {
  return getKnownNumber(value) !== undefined || hasType(value, 'integer');
}

function hasType(value: Value, type: IUnknownValue['type']): boolean {
  return value.kind === 'unknown' && value.type === type;
}

/** Whether it surely is no expression object and holds none. */
export function isPlain(value: Value): boolean {
  switch (value.kind) {
    case 'const':
      return true;
    case 'text':
      return !value.operands;
    case 'unknown':
      return value.type !== 'any';
    case 'sequence':
      return (value.items ?? [value.sample({ family: createId(), index: 0 })]).every(isPlain);
    case 'mapping':
      return isPlain(value.entries);
    default:
      return false;
  }
}

export function getExpressionProtocol(value: Value): IExpressionProtocol | undefined {
  return value.kind === 'object' ? value.expressionProtocol : undefined;
}

export function isExpressionObject(value: Value): boolean {
  return !!getExpressionProtocol(value);
}

const identities = new WeakMap<Value, string>();

/** Equal keys mean equal values. */
export function getKey(value: Value): string {
  switch (value.kind) {
    case 'unknown':
    case 'sequence':
    case 'object':
      return value.id;
    case 'mapping':
      return `{${value.entries.id}}`;
    case 'const':
      return `${value.value}`;
    case 'external':
      return value.path;
    case 'text':
      return value.parts.length === 1 &&
        typeof value.parts[0] !== 'string' &&
        isString(value.parts[0])
        ? value.parts[0].id
        : `<${value.parts.map(part => (typeof part === 'string' ? JSON.stringify(part) : part.id))}>`;
    default:
      return identities.get(value) ?? identities.set(value, createId()).get(value)!;
  }
}

/** Equal keys mean equal text, where both values are used as names. */
export function getNameKey(value: Value): string {
  const parts = getParts(value);
  return parts.length === 1 && typeof parts[0] !== 'string'
    ? parts[0].id
    : getKey(createText(...parts));
}

const MAX_ID_LENGTH = 2000;

/** The id of what a pure operation gives for these inputs. */
export function deriveId(operation: string, inputs: readonly Value[]): string {
  return boundId(`${operation}(${inputs.map(getKey)})`);
}

export function boundId(id: string): string {
  return id.length > MAX_ID_LENGTH ? createId() : id;
}

export function getOriginText({ module, node }: IOrigin): string {
  return module.text.slice(node.from, node.to);
}

export function foldCase(name: string): string {
  return name.toUpperCase().toLowerCase();
}
