/** Decides where the comments of a loop go when it becomes a comprehension. */
import type { Clause, IComprehensionCall, ILoopContext } from '../planning/plan';
import type { ICallSite } from '../pyspark/call-sites';
import type { Expr } from '../syntax/ast';
import { getOuterRange } from '../syntax/source-text';

export interface ILoopComments {
  /** The comments that precede the new statements. */
  readonly leading: readonly string[];
  /** The comment that ends the line of an entry or a clause, with its leading spaces. */
  readonly inline: ReadonlyMap<ICallSite | Clause, string>;
  /** A comment that applies to whole statements, with its leading spaces. */
  readonly suffix: string;
  /** The end of the loop, including a trailing comment. */
  readonly end: number;
}

/** Keeps each end-of-line comment, such as `# type: ignore`, with the code on its line. */
export function assignComments(
  { source, loop, sites }: ILoopContext,
  clauses: readonly Clause[],
  calls: readonly IComprehensionCall[]
): ILoopComments {
  const listNodes = (clause: Clause): Expr[] =>
    'loop' in clause ? [clause.loop.target, clause.loop.iterable] : [clause.test];
  const copied = [...sites.flatMap(site => site.args), ...clauses.flatMap(listNodes)];
  const owners = [
    ...calls.map(({ site }) => ({ owner: site, from: site.call.callee.to, to: site.call.to })),
    ...clauses.map(owner => {
      const ranges = listNodes(owner).map(getOuterRange);
      return { owner, from: ranges[0].from, to: ranges.at(-1)!.to };
    })
  ];
  const end = source.findTrailingComment(loop.to)?.to ?? loop.to;
  const leading: string[] = [];
  const inline = new Map<ICallSite | Clause, string>();
  let suffix = '';
  for (const comment of source.listComments(
    { from: loop.from, to: end },
    copied.map(getOuterRange)
  )) {
    const text = source.getText(comment);
    const lineStart = source.getLineStart(comment.from);
    const owner = owners.find(({ from, to }) => from <= comment.from && lineStart <= to)?.owner;
    if (source.startsLine(comment.from)) {
      leading.push(text);
    } else if (!suffix && (isStatementPragma(text) || calls.every(call => call.copied))) {
      suffix = `  ${text}`;
    } else if (owner && !inline.has(owner) && !calls.some(call => call.copied)) {
      inline.set(owner, `  ${text}`);
    } else {
      leading.push(text);
    }
  }
  return { leading, inline, suffix, end };
}

/** Returns true if `comment` has an effect only at the end of a statement. */
export function isStatementPragma(comment: string): boolean {
  return /#\s*(?:fmt:\s*skip|withcolumns:)/i.test(comment);
}
