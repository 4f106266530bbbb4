/** Magics that a notebook exported as a script keeps in comments, and that its host executes. */
import type { IRange } from '../text/ranges';
import type { IOpaqueRegion } from './ast';
import { describeMagic, isIncludeMagic } from './magics';

/** Consecutive `# MAGIC` lines, as Databricks and Fabric write one cell. */
export const MAGIC_BLOCK = /^# MAGIC\b.*(?:(?:\r?\n)+# MAGIC\b.*)*/gm;
export const MAGIC_PREFIX = /^# MAGIC ?/gm;

const JUPYTEXT_LINE_MAGIC = /^# ?((?:[\p{L}_][\p{L}\p{N}_, ]*=\s*)?(?:%{1,2}[A-Za-z]|!\w).*)/u;
const JUPYTEXT_CELL_MAGIC = /^# ?(?:%%|\+) .*\blanguage="([\w.-]+)"/;

export function findCommentedMagics(
  text: string,
  comments: readonly IRange[]
): { opaqueRegions: IOpaqueRegion[]; includes: number[] } {
  const commentStarts = new Set(comments.map(comment => comment.from));
  const magics = [
    ...[...text.matchAll(MAGIC_BLOCK)]
      .filter(block => commentStarts.has(block.index))
      .map(({ index, 0: block }) => ({
        code: block.replace(MAGIC_PREFIX, ''),
        range: { from: index, to: index + block.length }
      })),
    ...comments.flatMap((range, index) => {
      const code = readJupytextMagic(text, comments, index);
      return code === undefined ? [] : [{ code, range }];
    })
  ];
  return {
    opaqueRegions: magics.map(({ code, range }) => describeMagic(code, range)),
    includes: magics.filter(({ code }) => isIncludeMagic(code)).map(({ range }) => range.from)
  };
}

/** Returns the magic that starts at `comments[index]`, as the notebook would hold it. */
function readJupytextMagic(
  text: string,
  comments: readonly IRange[],
  index: number
): string | undefined {
  const getComment = (offset: number): string =>
    text.slice(comments[offset].from, comments[offset].to);
  const comment = getComment(index);
  const language = JUPYTEXT_CELL_MAGIC.exec(comment)?.[1];
  const magic = language
    ? `%%${language} ${/\bmagic_args="(.*?)(?<!\\)"/.exec(comment)?.[1] ?? ''}`
    : JUPYTEXT_LINE_MAGIC.exec(comment)?.[1];
  if (!magic?.startsWith('%%')) {
    return magic;
  }
  const lines = [magic];
  for (let next = index + 1; next < comments.length; next++) {
    const line = getComment(next);
    if (text.slice(comments[next - 1].to, comments[next].from).trim() || /^# ?%%/.test(line)) {
      break;
    }
    lines.push(line.slice(1));
  }
  return lines.join('\n');
}
