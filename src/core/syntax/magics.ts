/** Classifies IPython and Databricks magics, and finds the variables that they can read or bind. */
import { createWordSet } from '../collections';
import type { IRange } from '../text/ranges';
import type { Dialect } from '../types';
import type { IOpaqueRegion } from './ast';

export interface IMagicHeader {
  readonly prefix: string;
  readonly name: string;
  readonly args: string;
}

/** Cell magics whose body is Python that runs in the notebook's namespace. */
const SHARED_NAMESPACE = createWordSet('time capture prun debug pyspark pretty memit pyinstrument');
/** Cell magics whose body is Python that may run in another namespace or process. */
const SEPARATE_NAMESPACE = createWordSet('timeit python python3 px local spark');
const DATABRICKS_LANGUAGES = createWordSet('sql scala r md md-sandbox sh fs run pip conda skip');
/** Magics whose body can reference a Python variable only through interpolation. */
const FOREIGN_LANGUAGES = DATABRICKS_LANGUAGES.union(
  createWordSet(`bash script sx system cmd perl ruby html javascript js latex markdown svg writefile file
    spark sparkr sparksql csharp configure`)
);
const IDENTIFIER = /[\p{L}_][\p{L}\p{N}\p{M}_]*/gu;
const INTERPOLATION = /\{[^{}\n]*\}|[$:][\p{L}\p{N}_]+|[\p{L}\p{N}_]+(?=[ \t]*=?<<)/gu;
const OPTION = /(?<=\s)--?[\w-]+/g;
/** The `name` of `-oname`. */
const ATTACHED_OPTION_VALUE = /(?<=\s-[A-Za-z])[\p{L}_][\p{L}\p{N}_]*/gu;
const INCLUDE =
  /(?:^|%)(?:run|rerun|load|loadpy|pylab|c?paste|store\s+-r)(?![\w-])|\b(?:exec|globals|locals|vars)\(|\buser_ns\b|\bimport\s*\*/;

export function parseMagicHeader(cell: string): IMagicHeader | undefined {
  const match = /^\s*(%%?)([\w.-]+)(.*)/.exec(cell);
  return match ? { prefix: match[1], name: match[2], args: match[3] } : undefined;
}

export function hasPythonBody({ prefix, name, args }: IMagicHeader, dialect: Dialect): boolean {
  if (prefix === '%') {
    return dialect !== 'databricks' || !DATABRICKS_LANGUAGES.has(name.toLowerCase());
  }
  if (name === 'spark') {
    return (
      dialect !== 'synapse' && !/(-c|--context)[ =]+sql|(-l|--language)[ =]+(scala|r)\b/.test(args)
    );
  }
  return SHARED_NAMESPACE.has(name) || SEPARATE_NAMESPACE.has(name);
}

export function hasSeparateNamespace(header: IMagicHeader | undefined): boolean {
  return header?.prefix === '%%' && SEPARATE_NAMESPACE.has(header.name);
}

/** Returns true if `magic`, a line or a whole cell, may bind globals that it does not mention. */
export function isIncludeMagic(magic: string): boolean {
  const header = parseMagicHeader(magic);
  const isForeign = header && FOREIGN_LANGUAGES.has(header.name.toLowerCase());
  return isForeign
    ? header.name.toLowerCase() === 'run'
    : !magic.startsWith('!') && INCLUDE.test(magic);
}

/** An unknown magic may read or bind every identifier in its text. */
export function describeMagic(magic: string, { from, to }: IRange): IOpaqueRegion {
  const header = parseMagicHeader(magic);
  const name = header?.name.toLowerCase() ?? '';
  const isForeign = header ? FOREIGN_LANGUAGES.has(name) : magic.startsWith('!');
  // Options such as `--out name` and `-i name` reference variables without interpolation.
  const args = name.startsWith('md') ? '' : (header?.args ?? '');
  const visible = isForeign ? [args, ...(magic.match(INTERPOLATION) ?? [])].join(' ') : magic;
  const operands = isForeign ? visible.replace(OPTION, '') : visible;
  const mentioned = findIdentifiers(operands).union(new Set(visible.match(ATTACHED_OPTION_VALUE)));
  return { from, to, cause: 'magic', words: mentioned };
}

export function findIdentifiers(text: string): Set<string> {
  return new Set(text.match(IDENTIFIER));
}
