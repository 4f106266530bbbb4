/**
 * The argument roles of PySpark's functions and Column methods. `npm run test:spark` holds the
 * table against the installed PySpark.
 *
 * An entry reads `name *rest other:role !trait`; a parameter with no role is a `column`.
 */
import table from './signatures.json';

/**
 * What PySpark makes of an argument.
 * - `column`: a Column, or a string that names one. Lists of either count too.
 * - `columnOrNumber`: the same, and a number or other non-string is a literal.
 * - `value`: a string is a literal, but a Column passes through and is read.
 * - `scalar`: a `value` that PySpark's annotations say is no Column, so only a visible one is read.
 * - `plain`: never a Column on any version, so it reads nothing.
 * - `sql`: SQL text.
 * - `lambda`: a Python function that Spark calls at once with Columns.
 */
export type ArgumentRole =
  'column' | 'columnOrNumber' | 'value' | 'scalar' | 'plain' | 'sql' | 'lambda';

export interface ISignatureParameter {
  readonly name: string;
  readonly role: ArgumentRole;
  /** Takes every further positional argument. */
  readonly variadic: boolean;
}

export interface ISignature {
  readonly parameters: readonly ISignatureParameter[];
  /** A generator changes the rows; a non-deterministic function depends on where it runs. */
  readonly trait?: 'generator' | 'nondeterministic';
}

type Lookup = (name: string) => ISignature | undefined;

/** The signature of a function in `pyspark.sql.functions`. */
export const getFunctionSignature = createLookup(table.functions);

export const getColumnMethodSignature = createLookup(table.columnMethods);

function createLookup(entries: Readonly<Record<string, string>>): Lookup {
  const parsed = new Map<string, ISignature>();
  return name => {
    if (!parsed.has(name) && Object.hasOwn(entries, name)) {
      parsed.set(name, parseSignature(entries[name]));
    }
    return parsed.get(name);
  };
}

function parseSignature(entry: string): ISignature {
  const [parameters, trait] = entry.split('!');
  return {
    parameters: parameters.split(' ').filter(Boolean).map(parseParameter),
    trait: trait as ISignature['trait']
  };
}

function parseParameter(word: string): ISignatureParameter {
  const [name, role = 'column'] = word.replace('*', '').split(':');
  return { name, role: role as ArgumentRole, variadic: word.startsWith('*') };
}
