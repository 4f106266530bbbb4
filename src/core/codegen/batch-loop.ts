/** The form that keeps the loop: each operation goes into a dict, which is applied once. */
import { OPERATIONS } from '../dependence/operations';
import { isPure } from '../interpreter/purity';
import { listHoistedArguments } from '../planning/guard-predicates';
import type { IBatchForm, IGuard } from '../planning/plan';
import type { ICallSite } from '../pyspark/call-sites';
import type { Expr } from '../syntax/ast';
import { getOuterRange, isOneLogicalLine, isPrimary } from '../syntax/source-text';
import type { IEdit } from '../text/edits';
import type { IBatch } from './batch';
import {
  createBatch,
  formatApplication,
  formatBatchedCall,
  formatDeclaration,
  formatEmptyValue,
  formatPendingNames,
  formatSelectKey
} from './batch';
import { formatCondition, formatGuardComments, GuardPrinter } from './guard';
import type { StatementEditor } from './statement-editor';
import type { ILoopWriter } from './writer';

export function generateBatchLoop(form: IBatchForm, writer: ILoopWriter): IEdit[] {
  const { loop, sites, editor, importer } = writer;
  const { stages, guard } = form;
  const changes = form.staleReferences.map(node => importer.unbindReference(node));
  const placeholder = stages.placeholders.size > 0 ? `${importer.formatFunction('lit')}(None)` : '';
  const batches = stages.kinds.map((kind, stage) => {
    const siblings = [...stages.kinds.keys()].filter(index => stages.kinds[index] === kind);
    const ownSites = sites.filter(
      site => stages.bySite.get(site) === stage || stages.placeholders.get(site) === stage
    );
    return createBatch(
      writer,
      kind,
      ownSites,
      siblings.length > 1 ? siblings.indexOf(stage) : undefined
    );
  });
  // A type checker infers the items of a list from `append`, unless a guard reads the list first.
  const declarations = batches.map(
    batch =>
      (guard || OPERATIONS[batch.kind].collection === 'dict'
        ? formatDeclaration(writer, batch)
        : `${batch.name} = `) + formatEmptyValue(batch)
  );
  const printer = new OperationPrinter(writer, form, batches, changes, placeholder);
  editor.insertBefore(loop, [...importer.takeImports(), ...declarations]);
  if (guard && !guard.site) {
    editor.insertBeforeComments(guard.statement, printer.formatGuard(guard, new Map()));
  }
  for (const [statement, chain] of Map.groupBy(sites, site => site.statement)) {
    editor.replace(
      statement,
      chain.flatMap((site, index) =>
        printer.formatOperation(site, chain[index - 1], index === chain.length - 1)
      )
    );
  }
  editor.insertAfterLoop(
    formatApplication(
      writer,
      batches,
      stage => form.nonEmptyStages.has(stage),
      editor.getIndent(loop),
      editor.unit
    )
  );
  return editor.getEdits();
}

class OperationPrinter {
  private readonly editor: StatementEditor;

  /** `changes` are edits inside the operations' expressions, and `placeholder` is code for a null Column. */
  constructor(
    private readonly writer: ILoopWriter,
    private readonly form: IBatchForm,
    private readonly batches: readonly IBatch[],
    private readonly changes: readonly IEdit[],
    private readonly placeholder: string
  ) {
    this.editor = writer.editor;
  }

  formatGuard({ statement, predicates }: IGuard, hoisted: ReadonlyMap<Expr, string>): string[] {
    const { writer, editor } = this;
    const { frame } = writer;
    const { unit } = editor;
    const [batch] = this.batches;
    const indent = editor.getIndent(statement);
    const pending = `{k.lower() for k in ${formatPendingNames(batch)}}`;
    const holdsOnlyIfFilled = predicates.every(predicate => predicate.kind === 'isPending');
    const formatHeader = (pendingNames: string): string => {
      const tests = new GuardPrinter(writer, hoisted).formatTests(predicates, names =>
        names.length === 1
          ? `${names[0]} in ${pendingNames}`
          : `{${names.join(', ')}} & ${pendingNames}`
      );
      return formatCondition(
        writer.source,
        holdsOnlyIfFilled ? undefined : batch.name,
        tests,
        indent,
        unit
      );
    };
    // A variable reads better than a set comprehension that wraps inside the condition.
    const header = formatHeader(pending);
    const variable =
      header.includes('\n') && header.includes(pending)
        ? writer.names.allocate('pending', 'pending_names', `${batch.name}_keys`)
        : undefined;
    const inOneLine = `${frame}, ${batch.name} = ${frame}${formatBatchedCall(batch)}, ${formatEmptyValue(batch)}`;
    const flush =
      !batch.kept && writer.source.fitsLine(indent + unit + inOneLine)
        ? [inOneLine]
        : [
            ...formatApplication(writer, [batch], () => true, indent + unit, unit),
            `${batch.name} = ${formatEmptyValue(batch)}`
          ];
    return [
      ...formatGuardComments(this.form.stages.kinds[0], predicates),
      ...(variable ? [`${variable} = ${pending}`, formatHeader(variable)] : [header]),
      ...flush.map(line => unit + line)
    ];
  }

  formatOperation(site: ICallSite, previous: ICallSite | undefined, isLast: boolean): string[] {
    const { form, editor, batches } = this;
    const { statement } = site;
    const indent = editor.getIndent(statement);
    const check = form.guard?.site === site ? form.guard : undefined;
    const batch = batches[form.stages.bySite.get(site)!];
    const reserved = batches[form.stages.placeholders.get(site) ?? -1];
    const variables = this.allocateHoistedNames(site, check, !!reserved || !!batch.kept);
    const code = (node: Expr): string =>
      variables.get(node) ?? this.writer.source.reindent(node, indent, editor.unit, this.changes);
    const range = {
      from: previous ? this.findCommentEnd(previous) : statement.from,
      to: isLast ? statement.to : this.findCommentEnd(site)
    };
    const comments = this.writer.source.listComments(range, site.args.map(getOuterRange));
    // A comment at the end of a line, such as `# noqa`, stays at the end of the operation's.
    const trailing = comments.findLast(comment => !this.writer.source.startsLine(comment.from));
    const staysAtEnd =
      trailing && (!isLast || this.writer.source.getLineEnd(statement.to) === statement.to);
    const preparation = [
      ...[...variables].map(([node, name]) => editor.formatAssignment(`${name} = `, node, indent)),
      ...(check ? this.formatGuard(check, variables) : [])
    ];
    // The comments above the statement describe the operation, not its guard.
    const precedesComments = !previous && variables.size === 0 && preparation.length > 0;
    if (precedesComments) {
      editor.insertBeforeComments(statement, preparation);
    }
    return [
      ...comments
        .filter(comment => !staysAtEnd || comment !== trailing)
        .map(comment => this.writer.source.getText(comment)),
      ...(precedesComments ? [] : preparation),
      ...(reserved
        ? [
            `${reserved.name}[${this.formatKey(reserved, site.args[0], code)}] = ${this.placeholder}${reserved.kept ? `.alias(${code(site.args[0])})` : ''}  # preserves column order`
          ]
        : []),
      this.formatStore(site, batch, code, variables.has(site.args[1]), indent) +
        (staysAtEnd ? `  ${this.writer.source.getText(trailing)}` : '')
    ];
  }

  /** A comment that trails a call of a chain belongs to that call. */
  private findCommentEnd({ call, statement }: ICallSite): number {
    const { source } = this.writer;
    const end = source.getLineEnd(call.to);
    return /^\s*#/.test(source.text.slice(call.to, end)) ? Math.min(end, statement.to) : call.to;
  }

  private allocateHoistedNames(
    site: ICallSite,
    check: IGuard | undefined,
    usesNameTwice: boolean
  ): Map<Expr, string> {
    const { form, writer } = this;
    const hoisted = listHoistedArguments(check?.predicates ?? []);
    const variables = new Map<Expr, string>();
    for (const [index, node] of site.args.entries()) {
      const mustComeFirst =
        index === 0 &&
        site.kind !== 'drop' &&
        !site.takesDict &&
        (form.orderedSites.has(site) || (usesNameTwice && !isPure(node)));
      // The name keeps its turn before a hoisted second argument.
      if (
        mustComeFirst ||
        hoisted.includes(node) ||
        (index === 0 && hoisted.length > 0 && !isPure(node))
      ) {
        const isOldName = site.kind === 'rename' && index === 0;
        variables.set(
          node,
          writer.names.allocate(...(isOldName ? ['old_name', 'old'] : ['new_name', 'name', 'key']))
        );
      }
    }
    return variables;
  }

  private formatKey({ kept }: IBatch, name: Expr, code: (node: Expr) => string): string {
    return kept ? formatSelectKey(this.writer, name, code(name)) : code(name);
  }

  private formatStore(
    site: ICallSite,
    batch: IBatch,
    code: (node: Expr) => string,
    isValueHoisted: boolean,
    indent: string
  ): string {
    const { args } = site;
    const [name, value] = args;
    if (site.takesDict) {
      return `${batch.name}.update(${code(name)})`;
    } else if (OPERATIONS[site.kind].collection === 'list') {
      const isSingle = args.length === 1 && name.kind !== 'starred';
      return isSingle
        ? `${batch.name}.append(${code(name)})`
        : `${batch.name}.extend([${args.map(code).join(', ')}])`;
    }
    const start = `${batch.name}[${this.formatKey(batch, name, code)}] = `;
    if (batch.kept) {
      return `${start}${value.parentheses || (isPrimary(value) && isOneLogicalLine(code(value))) ? code(value) : `(${code(value)})`}.alias(${code(name)})`;
    }
    return isValueHoisted
      ? start + code(value)
      : this.editor.formatAssignment(start, value, indent, this.changes);
  }
}
