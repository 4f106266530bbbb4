/** The columns of the `sales` view in `harness/tables.py`. */
import type { Random } from './random';

/** The types of the columns that programs overwrite. An overwrite preserves the type. */
export type ColumnType = 'integer' | 'text';

/** Few, so that reads and writes collide. They include SQL keywords, prefixes and mixed case. */
const MUTABLE_COLUMNS: Readonly<Record<ColumnType, readonly string[]>> = {
  integer: ['qty', 'stock', 'qty_total', 'year', 'Total'],
  text: ['name', 'city', 'name_clean', 'end']
};

/** Columns that programs only read, by the slot types of `calls.json`. */
export const IMMUTABLE_COLUMNS: Readonly<Record<string, readonly string[]>> = {
  integer: ['shop', 'version'],
  text: ['code'],
  double: ['price'],
  integers: ['sizes'],
  texts: ['tags'],
  boolean: ['active'],
  date: ['day'],
  timestamp: ['created'],
  map: ['limits'],
  struct: ['box']
};

const UNUSUAL_NAMES = [
  ...[
    'net amount',
    'net\u00a0amount',
    'größe',
    '数量',
    'İl',
    "buyer's",
    'a\\b',
    'cost (€)',
    't',
    '2024'
  ],
  ...['case', 'from', 'order', 'select', 'interval', 'month', 'is', 'values', 'count'],
  ...['unit.price', 'box.width', 'customer`s total']
];

export interface ISchema {
  readonly columns: Readonly<Record<ColumnType, readonly string[]>>;
  /** Pairs of a view's column name and the name that the program gives it. */
  readonly renames: readonly (readonly [string, string])[];
  /** Whether a name holds a dot or a backtick, so that every read must be quoted. */
  readonly requiresQuoting: boolean;
}

export function generateSchema(random: Random): ISchema {
  const newNames = random.sample(UNUSUAL_NAMES, random.chance(0.2) ? random.between(1, 3) : 0);
  const renames = random
    .sample(Object.values(MUTABLE_COLUMNS).flat(), newNames.length)
    .map((name, index) => [name, newNames[index]] as const);
  const renameColumn = (name: string) => new Map(renames).get(name) ?? name;
  return {
    columns: {
      integer: MUTABLE_COLUMNS.integer.map(renameColumn),
      text: MUTABLE_COLUMNS.text.map(renameColumn)
    },
    renames,
    requiresQuoting: newNames.some(name => /[.`]/.test(name))
  };
}
