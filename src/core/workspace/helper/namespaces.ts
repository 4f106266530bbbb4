/** Which Python namespace a notebook cell runs in. A class is visible only in its own. */
import { hasPythonBody, hasSeparateNamespace, parseMagicHeader } from '../../syntax/magics';
import type { IOptions } from '../../types';

export interface ICellNamespace {
  /** The magic line that another cell needs to run in this namespace, or an empty string. */
  readonly magic: string;
  /** True if no other cell shares it. */
  readonly isPrivate: boolean;
  readonly isRemote: boolean;
}

export function getNamespace(cell: string, { dialect, defaultLanguage }: IOptions): ICellNamespace {
  const header = dialect === 'script' ? undefined : parseMagicHeader(cell);
  const shared = { magic: '', isPrivate: false, isRemote: false };
  if (!header || !hasPythonBody(header, dialect)) {
    return shared;
  }
  const { prefix, name, args } = header;
  if (defaultLanguage === 'other') {
    return { ...shared, magic: prefix + name };
  } else if (!hasSeparateNamespace(header) || name === 'timeit') {
    return shared;
  } else if (name.startsWith('python')) {
    return { ...shared, isPrivate: dialect === 'ipython' };
  }
  // Other options, such as `-o df`, concern the cell's own variables.
  const session = /\s(?:-s|--session|-t|--targets)[ =]+\S+/.exec(args)?.[0] ?? '';
  return { ...shared, magic: prefix + name + session, isRemote: name !== 'local' };
}
