/** The limits beyond which a cell or script is skipped. */
import type { Dialect } from '../types';

const MAX_CELL_CHARACTERS = 500_000;
const MAX_SCRIPT_CHARACTERS = 5_000_000;
/** Python itself stops at 200 nested brackets and 100 nested blocks. */
export const MAX_NESTING = 200;

export const NESTING_SKIP_REASON = `Not analyzed: the code nests more than ${MAX_NESTING} levels deep.`;

export function checkSizeLimit(text: string, dialect: Dialect): string | undefined {
  const [unit, limit] =
    dialect === 'script' ? ['file', MAX_SCRIPT_CHARACTERS] : ['cell', MAX_CELL_CHARACTERS];
  return text.length > limit
    ? `Not analyzed: the ${unit} has more than ${limit.toLocaleString('en')} characters.`
    : undefined;
}
