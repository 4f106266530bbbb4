/** Calls of `pyspark.sql.functions`, and the UDFs that some of them create. */
import { createWordSet } from '../collections';
import type { IArguments, ICallContext, IObjectValue, IOrigin, Value } from '../interpreter/values';
import {
  createId,
  createText,
  createUnknown,
  getKnownText,
  listArguments
} from '../interpreter/values';
import type { Trait } from './accesses';
import {
  Column,
  combineColumns,
  convertArguments,
  createUnknownColumn,
  markExpandable,
  referenceColumn,
  toColumn
} from './columns';
import { createLiteral } from './expressions';
import { getFunctionSignature } from './signatures';

const UDF_FACTORIES = createWordSet('udf pandas_udf arrow_udf');

export class Udf implements IObjectValue {
  readonly kind = 'object';
  readonly id = createId();

  /** `returnType` is a `DataType` or DDL text. */
  constructor(
    private readonly returnType: Value = createUnknown(),
    private readonly traits: readonly Trait[] = []
  ) {}

  call(args: IArguments, origin: IOrigin): Value {
    const values = listArguments(args);
    // `udf("int")(function)` wraps a function.
    if (values.some(value => value.kind === 'function')) {
      return this;
    }
    const inputs = values.map(value => markExpandable(toColumn(value, 'column', origin)));
    return combineColumns(
      'udf',
      [...inputs, new Column(createLiteral(this.returnType), [], this.traits)],
      'udf'
    );
  }

  callMethod(name: string): Value | undefined {
    return name === 'asNondeterministic'
      ? new Udf(this.returnType, ['nondeterministic'])
      : undefined;
  }
}

export function callSparkFunction(name: string, args: IArguments, context: ICallContext): Value {
  const { origin } = context;
  const [first] = listArguments(args);
  if (UDF_FACTORIES.has(name)) {
    const returnType =
      args.keywords.get('returnType') ??
      args.positional.find(value => value.kind !== 'function' && value.kind !== 'external');
    return new Udf(
      returnType ??
        (name === 'udf' && args.positional.length < 2 ? createText('string') : undefined)
    );
  } else if ((name === 'col' || name === 'column') && first) {
    return referenceColumn(first, origin);
  } else if (name === 'lit' && first) {
    // `lit` returns a Column unchanged, and raises on a list that holds one.
    return first.kind === 'sequence'
      ? new Column(createLiteral(first))
      : toColumn(first, 'value', origin);
  } else if (name === 'count' && getKnownText(first) === '*') {
    return combineColumns('count', []);
  }
  const signature = getFunctionSignature(name);
  return signature
    ? combineColumns(name, convertArguments(signature, args, context), signature.trait)
    : createUnknownColumn(origin);
}
