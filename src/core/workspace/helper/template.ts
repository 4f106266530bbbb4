/** The source of `ColumnBatch`. */
import { readHelperVersion } from './header';
import source from '../../../python/column_batch.py';

export const HELPER_NAME = 'ColumnBatch';
export const HELPER_SOURCE = source.replaceAll('\r\n', '\n').trimEnd();
export const HELPER_VERSION = readHelperVersion(source)!;

/** The dotted name that the class imports under each of its globals. */
export const HELPER_IMPORTS: ReadonlyMap<string, string> = new Map(
  HELPER_SOURCE.matchAll(/^(?:from (\S+) )?import (\S+) as (\w+)$/gm).map(
    ([, parent, name, local]) => [local, parent ? `${parent}.${name}` : name]
  )
);
