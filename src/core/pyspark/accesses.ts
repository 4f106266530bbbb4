/** How an expression or a call reaches a column, and what else decides how Spark evaluates it. */
import type { IOrigin, Value } from '../interpreter/values';
import type { ColumnExpression } from './expressions';

/**
 * How an expression reaches a column.
 * - `path`, `key`: by a name, read as Spark reads a reference or taken as it stands.
 * - `sql`: by run-time SQL text.
 * - `anything`: by a run-time value that is a name, a Column or a list of either.
 * - `operand`, `operands`: by a run-time value, or a list of them, if it is a Column.
 * - `star`: it reads every column.
 * - `unseen`: through a Column or window whose source is not in the program.
 */
export type AccessKind =
  'path' | 'key' | 'sql' | 'anything' | 'operand' | 'operands' | 'star' | 'unseen';

export interface IColumnAccess extends IOrigin {
  readonly kind: AccessKind;
  readonly value: Value;
  /** Made on some branches only, so the value need not be a string. */
  readonly isOptional?: boolean;
  /** Stands where Spark expands a `*` or parses SQL, so it is a name only if it is an identifier. */
  readonly needsIdentifier?: boolean;
  /** Of a write: whether the column has no field that a dotted name could read. */
  readonly isScalar?: boolean;
  /** Inside a lambda, Spark lets a name mean the column that the same call makes. */
  readonly isInLambda?: boolean;
}

export type Trait = 'generator' | 'nondeterministic' | 'window' | 'udf' | 'inputFile' | 'expensive';

export function isNamed({ kind }: IColumnAccess): boolean {
  return kind === 'path' || kind === 'key';
}

/** What a Column or a window specification is made of. */
export interface IColumnDescription {
  readonly expression: ColumnExpression;
  readonly reads: readonly IColumnAccess[];
  readonly traits: readonly Trait[];
}
