/** Columns and window specifications as values of the interpreter. */
import { createWordSet } from '../collections';
import { getExactItems, sampleItem } from '../interpreter/sequences';
import type {
  IArguments,
  ICallContext,
  IExpressionProtocol,
  IObjectValue,
  IOrigin,
  ISequence,
  Value
} from '../interpreter/values';
import {
  createId,
  createUnknown,
  getKey,
  getParts,
  isPlain,
  isString,
  listArguments,
  listHoles
} from '../interpreter/values';
import type { AccessKind, IColumnAccess, IColumnDescription, Trait } from './accesses';
import { getNameTraits } from './evaluation';
import type { ColumnExpression } from './expressions';
import { createCall, createLiteral, createOpaque, createReference } from './expressions';
import type { ArgumentRole, ISignature, ISignatureParameter } from './signatures';
import { getColumnMethodSignature } from './signatures';
import { parseSql } from './sql';

/** These parameters take only Columns, so a run-time test for one would always succeed. */
const COLUMN_ONLY_PARAMETERS = createWordSet('condition window');

export class Column implements IObjectValue, IExpressionProtocol, IColumnDescription {
  readonly kind = 'object';
  readonly id = createId();

  constructor(
    readonly expression: ColumnExpression,
    readonly reads: readonly IColumnAccess[] = [],
    readonly traits: readonly Trait[] = []
  ) {}

  get expressionProtocol(): IExpressionProtocol {
    return this;
  }

  getAttribute(name: string): Column {
    return combineColumns(`.${name}`, [this]);
  }

  getItem(index: Value, origin: IOrigin): Column {
    return combineColumns('[]', [this, toColumn(index, 'value', origin)]);
  }

  getSlice(bounds: readonly (Value | undefined)[]): Value {
    return bounds.every(bound => !bound || isPlain(bound))
      ? combineColumns('substr', [this, new Column(createOpaque())])
      : createUnknown();
  }

  callMethod(name: string, args: IArguments, context: ICallContext): Column {
    const { origin } = context;
    if (name === 'partitionBy' || name === 'orderBy') {
      return combineColumns(name, [
        this,
        ...listArguments(args).map(value => toColumn(value, 'column', origin, true))
      ]);
    } else if (name === 'rowsBetween' || name === 'rangeBetween') {
      return combineColumns(name, [this]);
    }
    // An alias of several names is for a generator, and Spark cannot resolve it beside a window.
    if (
      (name === 'alias' || name === 'name') &&
      args.positional.length + 2 * args.unpacked.length > 1
    ) {
      return combineColumns(name, [this], 'generator');
    }
    const signature = getColumnMethodSignature(name);
    const operands = signature
      ? convertArguments(signature, args, context)
      : [createUnknownColumn(origin)];
    return combineColumns(name, [this, ...operands]);
  }

  applyOperator(operator: string, operands: readonly Value[], origin: IOrigin): Column {
    const isLogical = operator === '&' || operator === '|';
    return combineColumns(
      operator,
      operands.map(operand =>
        isLogical && !isPlain(operand)
          ? requireColumn(operand, origin)
          : toColumn(operand, 'value', origin)
      )
    );
  }

  join(values: readonly Value[]): Column | undefined {
    // `None` is the usual start of a Column that a loop or a branch then builds.
    const columns = values.filter(value => value.kind !== 'const');
    if (!columns.every(value => value instanceof Column)) {
      return undefined;
    }
    const { reads, traits } = combineColumns('oneOf', columns);
    const keySets = columns.map(column => new Set(column.reads.map(read => getKey(read.value))));
    return new Column(
      createCall(
        'oneOf',
        columns.map(column => column.expression),
        createId()
      ),
      reads.map(read =>
        read.isOptional || keySets.every(keys => keys.has(getKey(read.value)))
          ? read
          : { ...read, isOptional: true }
      ),
      traits
    );
  }

  makeOpaque(): Column {
    return new Column(createOpaque(), this.reads, this.traits);
  }

  widen(origin: IOrigin): Column {
    return this.makeOpaque().mapReads(read =>
      listHoles(getParts(read.value)).length > 0
        ? { ...origin, kind: 'unseen', value: createUnknown() }
        : read
    );
  }

  mapReads(transform: (read: IColumnAccess) => IColumnAccess): Column {
    return new Column(this.expression, this.reads.map(transform), this.traits);
  }
}

export function createUnknownColumn(origin: IOrigin, value: Value = createUnknown()): Column {
  const source = ('origin' in value && value.origin) || origin;
  return new Column(createOpaque(getKey(value)), [{ ...source, kind: 'unseen', value }]);
}

/** The value where only a Column is accepted. */
export function requireColumn(value: Value, origin: IOrigin): Column {
  return value instanceof Column ? value : createUnknownColumn(origin, value);
}

/** The Column that Spark makes of a value in a role. A variadic parameter also takes lists. */
export function toColumn(
  value: Value,
  role: ArgumentRole,
  origin: IOrigin,
  isVariadic = false
): Column {
  const isName = role === 'column' || role === 'columnOrNumber';
  const createRead = (kind: AccessKind, expression = createOpaque(getKey(value))): Column =>
    new Column(expression, [{ ...origin, kind, value }]);
  if (value instanceof Column) {
    return value;
  } else if (role === 'sql') {
    const sql = isString(value) || value.kind === 'unknown' ? parseSql(value, origin) : undefined;
    return sql ? new Column(sql.expression, sql.reads, sql.traits) : createUnknownColumn(origin);
  } else if (
    role === 'plain' ||
    role === 'scalar' ||
    value.kind === 'const' ||
    (value.kind === 'external' && value.path.startsWith('builtins.'))
  ) {
    return new Column(createLiteral(value));
  } else if (value.kind === 'sequence' || value.kind === 'mapping') {
    const sequence = value.kind === 'mapping' ? value.entries : value;
    return convertItems(sequence, item => toColumn(item, role, origin, isVariadic));
  } else if (isName && isString(value)) {
    const last = value.kind === 'text' ? value.parts.at(-1) : undefined;
    return typeof last === 'string' && /(^|\.)\*$/.test(last)
      ? createRead('star')
      : createRead('path', createReference(value));
  } else if (value.kind !== 'unknown' && value.kind !== 'text') {
    return value.kind === 'external'
      ? createRead(isName ? 'anything' : 'operand')
      : createUnknownColumn(origin);
  } else if (
    isName &&
    value.kind === 'unknown' &&
    value.type !== 'integer' &&
    value.type !== 'number'
  ) {
    return role === 'column'
      ? createRead('anything', createReference(value))
      : new Column(createOpaque(getKey(value)), [
          { ...origin, kind: 'path', value, isOptional: true },
          ...toColumn(value, 'value', origin).reads
        ]);
  }
  // An operand that turns out to be a Column is a hazard, so it counts as a literal otherwise.
  const literal = createLiteral(value);
  if (value.operands) {
    const operands = value.operands.map(operand => toColumn(operand, 'value', origin, isVariadic));
    const { reads, traits } = combineColumns('list', operands);
    return new Column(literal, reads, traits);
  }
  return isPlain(value)
    ? new Column(literal)
    : createRead(isVariadic ? 'operands' : 'operand', literal);
}

function convertItems(sequence: ISequence, convert: (item: Value) => Column): Column {
  const items = (sequence.items ?? [sampleItem(sequence)]).map(convert);
  const list = combineColumns('list', items);
  const isConstant =
    list.reads.length === 0 && items.every(item => item.expression.kind === 'literal');
  return getExactItems(sequence)
    ? list
    : new Column(
        isConstant ? list.expression : createOpaque(sequence.id),
        list.reads.map(read => ({ ...read, isOptional: true })),
        list.traits
      );
}

export function combineColumns(
  operation: string,
  operands: readonly Column[],
  trait?: Trait
): Column {
  const ownTraits = [...getNameTraits(operation), ...(trait ? [trait] : [])];
  return new Column(
    createCall(
      operation,
      operands.map(operand => operand.expression)
    ),
    [...new Set(operands.flatMap(operand => operand.reads))],
    [...new Set([...operands.flatMap(operand => operand.traits), ...ownTraits])]
  );
}

/** `col(name)` and `df.name`, which take only a string. */
export function referenceColumn(name: Value, origin: IOrigin): Column {
  return toColumn(name, 'column', origin).mapReads(read =>
    read.kind === 'anything' ? { ...read, kind: 'path' } : read
  );
}

/** Each argument as the Column that its parameter makes of it. An unknown role counts as a read. */
export function convertArguments(
  { parameters }: ISignature,
  args: IArguments,
  { origin, apply }: ICallContext
): Column[] {
  const variadicIndex = parameters.findIndex(parameter => parameter.variadic);
  const convert = (value: Value, parameter: ISignatureParameter | undefined): Column => {
    if (parameter?.role === 'lambda') {
      const variable = combineColumns('lambdaVariable', []);
      const body = toColumn(apply(value, [variable, variable, variable]), 'column', origin);
      return body.mapReads(read => ({ ...read, isInLambda: true }));
    } else if (COLUMN_ONLY_PARAMETERS.has(parameter?.name ?? '')) {
      return requireColumn(value, origin);
    }
    const column = toColumn(value, parameter?.role ?? 'column', origin, parameter?.variadic);
    return parameter?.variadic && parameter.role === 'column' ? markExpandable(column) : column;
  };
  const getParameter = (index: number): ISignatureParameter | undefined =>
    parameters[variadicIndex >= 0 ? Math.min(index, variadicIndex) : index];
  const rest = getParameter(args.positional.length);
  return [
    ...args.positional.map((value, index) => convert(value, getParameter(index))),
    ...[...args.keywords].map(([name, value]) =>
      convert(
        value,
        parameters.find(parameter => parameter.name === name)
      )
    ),
    ...args.unpacked.map(value =>
      rest?.variadic ? convert(value, rest) : createUnknownColumn(origin)
    )
  ];
}

/** Records that a bare run-time name here would read every column if it were `*`. */
export function markExpandable(column: Column): Column {
  const [read] = column.reads;
  const isBare =
    column.expression.kind === 'reference' &&
    read?.value.kind === 'unknown' &&
    read.value.type !== 'name';
  return isBare ? column.mapReads(access => ({ ...access, needsIdentifier: true })) : column;
}
