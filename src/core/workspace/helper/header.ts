/** The comment that starts each copy of `ColumnBatch`. Front ends load this before the analysis. */

export const HELPER_HEADER =
  /^([ \t]*)# ColumnBatch, format version (\d+)\. Written by withcolumns\..*/m;

/** Returns the format version if `text` is a module that withcolumns wrote. */
export function readHelperVersion(text: string): number | undefined {
  const header = HELPER_HEADER.exec(text);
  // Tools add license headers.
  const isFirst = header && !/^\s*[^#\s]/m.test(text.slice(0, header.index));
  return isFirst ? Number(header[2]) : undefined;
}

/** Accepts `inline`, and the path of a `.py` file whose name can be imported. */
export function isHelperLocation(text: string): boolean {
  return /^inline$|(?:^|[/\\])(?!__\w+__\.)[\p{L}_][\p{L}\p{N}_]*\.py$/u.test(text);
}
