/** Writes a loop on a `ColumnBatch`. The class itself is added by the workspace. */
import type { IColumnBatchForm } from '../planning/plan';
import type { ICallSite, OperationKind } from '../pyspark/call-sites';
import type { Statement } from '../syntax/ast';
import type { SourceText } from '../syntax/source-text';
import { getBlock } from '../syntax/walk';
import type { IEdit } from '../text/edits';
import { contains } from '../text/ranges';
import type { ILoopWriter } from './writer';

const METHODS: Readonly<Record<OperationKind, string>> = {
  columns: 'set_column',
  rename: 'rename_column',
  drop: 'drop_column'
};

export function generateColumnBatch(form: IColumnBatchForm, writer: ILoopWriter): IEdit[] {
  const { source, loop, sites, frame, names, editor, importer, sharesLoop } = writer;
  const prefix = sharesLoop ? (/[a-z]\w*(?=\W*$)/i.exec(frame)?.[0].concat('_') ?? '') : '';
  const batch = names.allocate(`${prefix}batch`, `${prefix}column_batch`);
  const changes = [
    ...form.references.map(node => importer.unbindReference(node)),
    ...form.columnLists.map(node => source.createEdit(node, batch)),
    ...form.inlineFlushes.map(node => source.createEdit(node, `${batch}.apply()`))
  ];
  const [creation, application] = [
    `${batch} = ColumnBatch(${frame})`,
    `${frame} = ${batch}.apply()`
  ];
  const edits: IEdit[] = [];
  const replaced: Statement[] = [];
  editor.insertBefore(loop, [...importer.takeImports(), creation]);
  for (const [statement, chain] of Map.groupBy(sites, site => site.statement)) {
    const [{ call, kind }] = chain;
    const head = { from: statement.from, to: call.callee.to };
    const keepsArguments =
      chain.length === 1 &&
      call.to === statement.to &&
      !source.getText(head).includes('\n') &&
      call.args.every(argument => !argument.keyword);
    if (keepsArguments && !isAligned(source, chain[0])) {
      edits.push(source.createEdit(head, `${batch}.${METHODS[kind]}`));
    } else {
      const indent = editor.getIndent(statement);
      editor.replace(statement, [
        ...editor.listCommentLines(
          statement,
          chain.flatMap(site => site.args)
        ),
        ...chain.map(site =>
          formatOperation(writer, `${batch}.${METHODS[site.kind]}`, site, indent, changes)
        )
      ]);
      replaced.push(statement);
    }
  }
  for (const run of groupAdjacent([...form.flushes.keys()])) {
    editor.insertBefore(run[0], [application]);
    const assignment = run.findLast(statement => form.flushes.get(statement));
    if (assignment) {
      edits.push(
        source.createInsertion(
          source.getLineEnd(assignment.to),
          `\n${editor.getIndent(assignment)}${creation}`
        )
      );
    }
  }
  editor.insertAfterLoop([application]);
  return [
    ...edits,
    ...changes.filter(change => !replaced.some(statement => contains(statement, change))),
    ...editor.getEdits()
  ];
}

/** Adjacent statements share one flush. */
function groupAdjacent(statements: readonly Statement[]): Statement[][] {
  const runs: Statement[][] = [];
  for (const statement of statements) {
    const { body } = getBlock(statement);
    const run = runs.at(-1);
    (run && run.at(-1) === body[body.indexOf(statement) - 1] ? run : runs[runs.push([]) - 1]).push(
      statement
    );
  }
  return runs;
}

/** Whether later lines of the arguments line up with the opening parenthesis, which moves. */
function isAligned(source: SourceText, { call, args }: ICallSite): boolean {
  return args[0].from < source.getLineEnd(call.from) && source.getLineEnd(call.from) < call.to;
}

function formatOperation(
  { source, editor }: ILoopWriter,
  method: string,
  { args }: ICallSite,
  indent: string,
  changes: readonly IEdit[]
): string {
  const { unit } = editor;
  const line = `${method}(${args.map(node => source.reindent(node, indent, unit, changes)).join(', ')})`;
  const lines = args.map(
    node => `\n${indent}${unit}${source.reindent(node, indent + unit, unit, changes, true)},`
  );
  return source.fitsLine(indent + line) ? line : `${method}(${lines.join('')}\n${indent})`;
}
