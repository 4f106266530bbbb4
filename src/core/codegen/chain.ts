/** Writes several consecutive calls as one. */
import { OPERATIONS } from '../dependence/operations';
import type { IContext } from '../lowering/context';
import type { ICallSite } from '../pyspark/call-sites';
import type { Expr, IAssign } from '../syntax/ast';
import { getOuterRange } from '../syntax/source-text';
import type { IEdit } from '../text/edits';
import type { IRange } from '../text/ranges';
import { isStatementPragma } from './comments';

/** The calls in the first statement become the merged call, and the later ones go. */
export function generateMergedCall({ source }: IContext, sites: readonly ICallSite[]): IEdit[] {
  const [first] = sites;
  const [own, ...later] = Map.groupBy(sites, site => site.statement).values();
  const replaced = { from: first.call.callee.to - first.method.length, to: own.at(-1)!.call.to };
  let previous = first.statement;
  const removed = later.map((chain): IRange => {
    const [statement, last] = [chain[0].statement as IAssign, chain.at(-1)!.call];
    const range =
      statement.value === last
        ? { from: previous.to, to: statement.to }
        : { from: getOuterRange(chain[0].receiver).to, to: last.to };
    previous = statement;
    return range;
  });
  const kept = sites.flatMap(site => site.args.map(getOuterRange));
  const comments = [replaced, ...removed].flatMap(range => source.listComments(range, kept));
  // The comment that trails the last call moves in with it, unless that line has other calls.
  const ranges = [replaced, ...removed];
  const end = ranges.at(-1)!;
  const trailing = source.findTrailingComment(end.to);
  const sharesLine = source.getLineEnd(sites.at(-2)!.call.to) >= end.to;
  if (
    trailing &&
    (comments.length > 0 || !sharesLine) &&
    !isStatementPragma(source.getText(trailing))
  ) {
    comments.push(trailing);
    ranges[ranges.length - 1] = { from: end.from, to: trailing.to };
  }
  const indent = source.getLineIndent(replaced.from);
  const unit = source.getIndentUnit(first.statement);
  const inner = `\n${indent}${unit}`;
  const { batchMethod, collection } = OPERATIONS[first.kind];
  const isList = collection === 'list';
  const moved = (node: Expr): string => source.reindent(node, indent + unit, unit);
  const entries = sites.map(({ args }) =>
    isList
      ? args.map(moved).join(', ')
      : source.formatWithPrefix(`${moved(args[0])}: `, args[1], indent + unit, unit)
  );
  const [open, close] = isList ? [`${batchMethod}(`, ')'] : [`${batchMethod}({`, '})'];
  let code = open + entries.join(', ') + close;
  if (
    comments.length > 0 ||
    !source.fitsLine(
      source.getText({ from: source.getLineStart(replaced.from), to: replaced.from }) + code
    )
  ) {
    let next = 0;
    const commentsBefore = (position: number): string => {
      let text = '';
      for (; comments[next]?.from < position; next++) {
        text +=
          (source.startsLine(comments[next].from) || text ? inner : '  ') +
          source.getText(comments[next]);
      }
      return text;
    };
    const lines = sites.map(
      (site, index) => `${commentsBefore(site.args[0].from)}${inner}${entries[index]},`
    );
    code = `${open}${lines.join('')}${commentsBefore(Infinity)}\n${indent}${close}`;
  }
  return ranges.map((range, index) => source.createEdit(range, index === 0 ? code : ''));
}
