/** Writes a loop that builds one expression in a variable, and applies it once. */
import type { IFoldForm } from '../planning/plan';
import { findFunctionAlias } from '../pyspark/function-aliases';
import { getOuterRange } from '../syntax/source-text';
import type { IEdit } from '../text/edits';
import { formatCondition, GuardPrinter } from './guard';
import type { ILoopWriter } from './writer';

/** Names that a variable must not take from its column. */
const RESERVED_NAMES =
  /^(and|as|assert|async|await|break|class|continue|def|del|elif|else|except|finally|for|from|global|if|import|in|is|lambda|nonlocal|not|or|pass|raise|return|try|while|with|yield|sum|max|min|all|any|id|str|list|len|hash|type|set|dict|map|filter|range|round|count|col|lit)$/;

export function generateFold(form: IFoldForm, writer: ILoopWriter): IEdit[] {
  const { columnName, references, predicates, maxDepth, countsDepth } = form;
  const { program, module, source, loop, sites, frame, names, editor } = writer;
  const { unit } = editor;
  const isUsable =
    columnName && /^[a-z][a-z\d_]*$/.test(columnName) && !RESERVED_NAMES.test(columnName);
  const variable = names.allocate(
    ...(isUsable ? [columnName, `${columnName}_column`] : []),
    'column_expr',
    'folded_column'
  );
  const depth = countsDepth ? names.allocate('depth', 'fold_depth') : undefined;
  const name = source.getText(sites[0].args[0]);
  const col = findFunctionAlias(program, module, loop, 'col');
  const start = col
    ? `${col}(${name})`
    : source.getText(references.values().find(node => node.kind === 'call')!);
  const application = `${frame}.withColumn(${name}, ${variable})`;
  const formatGuard = (indent: string): string[] => {
    const lowered =
      columnName === undefined
        ? `${/^[\w.]+$/.test(name) ? name : `(${name})`}.lower()`
        : source.formatString(columnName.toLowerCase(), sites[0].args[0]);
    const tests = [
      ...(maxDepth ? [`${depth} == ${maxDepth}`] : []),
      ...new GuardPrinter(writer).formatTests(predicates, subjects =>
        subjects.length === 1
          ? `${subjects[0]} == ${lowered}`
          : `${lowered} in (${subjects.join(', ')})`
      )
    ];
    const inOneLine = `${frame}, ${variable}, ${depth} = ${application}, ${start}, 0`;
    const flush = source.fitsLine(indent + unit + inOneLine)
      ? [inOneLine]
      : [`${frame} = ${application}`, `${variable}, ${depth} = ${start}, 0`];
    return [
      predicates.length > 0
        ? maxDepth
          ? '# Flush at the depth limit, or if this iteration may read the column.'
          : '# Flush first if this iteration may read the column.'
        : '# Limit the expression depth, which Spark analyzes recursively.',
      formatCondition(source, predicates.length > 0 ? depth : undefined, tests, indent, unit),
      ...flush.map(line => unit + line)
    ];
  };
  editor.insertBefore(loop, [
    depth ? `${variable}, ${depth} = ${start}, 0` : `${variable} = ${start}`
  ]);
  for (const [statement, chain] of Map.groupBy(sites, site => site.statement)) {
    const indent = editor.getIndent(statement);
    // A comment after the statement, or the last inline one, stays on the expression's line.
    const comments = source.listComments(
      statement,
      chain.map(site => getOuterRange(site.args[1]))
    );
    const outer = source.findTrailingComment(statement.to);
    const endsLine = source.getLineEnd(statement.to) === statement.to;
    const trailing =
      outer ?? comments.findLast(comment => endsLine && !source.startsLine(comment.from));
    const lines = chain.flatMap(site => {
      const { from, to } = references.get(site)!;
      return [
        ...(maxDepth || predicates.length > 0 ? formatGuard(indent) : []),
        editor.formatAssignment(`${variable} = `, site.args[1], indent, [
          { from, to, text: variable }
        ]) + (trailing && site === chain.at(-1) ? `  ${source.getText(trailing)}` : ''),
        ...(depth ? [`${depth} += 1`] : [])
      ];
    });
    editor.replace(
      statement,
      [
        ...comments.filter(comment => comment !== trailing).map(comment => source.getText(comment)),
        ...lines
      ],
      outer?.to
    );
  }
  editor.insertAfterLoop(
    depth ? [`if ${depth}:`, `${unit}${frame} = ${application}`] : [`${frame} = ${application}`]
  );
  return editor.getEdits();
}
