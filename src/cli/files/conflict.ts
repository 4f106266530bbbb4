import { FileError } from '../errors';

/** Throws if `text` contains git conflict markers. */
export function assertNoMergeConflict(text: string): void {
  if (text.includes('<<<<<<<') && /^<{7}/m.test(text) && /^>{7}/m.test(text)) {
    throw new FileError('has an unresolved merge conflict');
  }
}
