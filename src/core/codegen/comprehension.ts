/** The form that replaces the loop by one call with a comprehension, or by a few. */
import { OPERATIONS } from '../dependence/operations';
import type {
  Clause,
  IComprehensionCall,
  IComprehensionForm,
  ILoopContext,
  RewriteForm
} from '../planning/plan';
import type { ICallSite } from '../pyspark/call-sites';
import type { Expr, IFor } from '../syntax/ast';
import { getOuterRange, isOneLogicalLine, isPrimary } from '../syntax/source-text';
import type { IEdit } from '../text/edits';
import { hasAssignableDictType } from './annotations';
import { createBatch, formatApplication, formatDeclaration } from './batch';
import type { ILoopComments } from './comments';
import { assignComments } from './comments';
import { joinLines, StatementEditor } from './statement-editor';
import type { ILoopWriter } from './writer';

export function generateComprehensions(
  { clauses, calls }: IComprehensionForm,
  writer: ILoopWriter
): IEdit[] {
  const { source, loop, frame, editor, importer } = writer;
  const { unit } = editor;
  const indent = editor.getIndent(loop);
  const comments = assignComments(writer, clauses, calls);
  const createPrinter = (lineIndent: string): ComprehensionPrinter =>
    new ComprehensionPrinter(writer, clauses, lineIndent, unit, comments.inline);
  const assignment = `${frame} = ${frame}`;
  const lines = calls.flatMap((call, index) => {
    const { site, emptinessTest } = call;
    if (OPERATIONS[site.kind].acceptsEmptyBatch || call.isNonEmpty) {
      return [assignment + createPrinter(indent).formatCall(call, assignment) + comments.suffix];
    } else if (emptinessTest) {
      const previous = calls[index - 1];
      const sharesTest =
        previous?.emptinessTest === emptinessTest &&
        !previous.isNonEmpty &&
        !OPERATIONS[previous.site.kind].acceptsEmptyBatch;
      return [
        ...(sharesTest ? [] : [`if ${source.reindent(emptinessTest, indent, unit)}:`]),
        unit +
          assignment +
          createPrinter(indent + unit).formatCall(call, assignment) +
          comments.suffix
      ];
    }
    const siblings = calls.filter(other => other.site.kind === site.kind);
    const batch = createBatch(
      writer,
      site.kind,
      [site],
      siblings.length > 1 ? siblings.indexOf(call) : undefined
    );
    const start = formatDeclaration(writer, batch);
    return [
      start + createPrinter(indent).formatArgument(call, start, '') + comments.suffix,
      ...formatApplication(writer, [batch], () => false, indent, unit)
    ];
  });
  return [
    source.createEdit(
      { from: loop.from, to: comments.end },
      joinLines([...importer.takeImports(), ...comments.leading, ...lines], indent)
    )
  ];
}

/** Replaces the `reduce` call with one call on its start value. */
export function generateReduceCall({
  context: { source },
  reduction,
  form
}: Extract<RewriteForm, { type: 'reduceCall' }>): IEdit {
  const { call, start, frameName } = reduction;
  const { context, clauses, calls } = form;
  const editor = new StatementEditor(context.source, context.loop);
  const printer = new ComprehensionPrinter(
    context,
    clauses,
    editor.getIndent(context.loop),
    editor.unit
  );
  const code = source.getText(getOuterRange(start));
  const receiver = isPrimary(start) && isOneLogicalLine(code) ? code : `(${source.getText(start)})`;
  return source.createEdit(
    call,
    receiver + printer.formatCall(calls[0], `${frameName} = ${frameName}`)
  );
}

class ComprehensionPrinter {
  constructor(
    private readonly context: ILoopContext,
    private readonly clauses: readonly Clause[],
    private readonly indent: string,
    private readonly unit: string,
    private readonly comments: ILoopComments['inline'] = new Map()
  ) {}

  /** `.method(argument)`, wrapped as if `linePrefix` preceded it. */
  formatCall(call: IComprehensionCall, linePrefix: string): string {
    const start = `.${OPERATIONS[call.site.kind].batchMethod}(`;
    return `${start}${this.formatArgument(call, linePrefix + start, ')')})`;
  }

  /** The collection, wrapped as if it stood between `start` and `end`. */
  formatArgument(call: IComprehensionCall, start: string, end: string): string {
    const { indent, unit } = this;
    const { site, copied } = call;
    const { source } = this.context;
    if (copied && hasAssignableDictType(this.context, copied)) {
      return this.formatCopied(site, copied);
    }
    const [open, close] = OPERATIONS[site.kind].collection === 'list' ? ['*[', ']'] : ['{', '}'];
    const [name, value] = site.args;
    const parts = [
      site.args.length === 1
        ? this.formatNode(name, false)
        : source.formatWithPrefix(`${this.formatNode(name, false)}: `, value, indent + unit, unit),
      ...this.clauses.map(clause => this.formatClause(clause, call))
    ];
    const joined = parts.join(' ');
    const comments = [site, ...this.clauses].map(owner => this.comments.get(owner) ?? '');
    const hasComments = comments.some(Boolean);
    const lines =
      !hasComments && source.fitsLine(indent + unit + joined)
        ? [joined]
        : parts.map((part, index) => part + comments[index]);
    return !hasComments && source.fitsLine(indent + start + open + joined + close + end)
      ? open + joined + close
      : `${open}${lines.map(line => `\n${indent}${unit}${line}`).join('')}\n${indent}${close}`;
  }

  private formatCopied({ kind }: ICallSite, node: Expr): string {
    const format = (inner: Expr): string =>
      this.context.source.reindent(inner, this.indent, this.unit);
    if (OPERATIONS[kind].collection === 'dict') {
      return format(node);
    }
    const isShortList =
      node.kind === 'collection' && /list|tuple/.test(node.type) && !format(node).includes('\n');
    return isShortList
      ? node.items.map(format).join(', ')
      : `*${isPrimary(node) ? format(node) : `(${format(node)})`}`;
  }

  private formatClause(clause: Clause, { slice }: IComprehensionCall): string {
    if ('loop' in clause) {
      return `for ${this.formatNode(clause.loop.target, false)} in ${slice ? this.formatSlice(clause.loop, slice) : this.formatOperand(clause.loop.iterable)}`;
    }
    const { test, isNegated } = clause;
    return `if ${isNegated ? this.formatNegation(test) : this.formatOperand(test)}`;
  }

  private formatSlice(
    { iterable }: IFor,
    [start, stop]: NonNullable<IComprehensionCall['slice']>
  ): string {
    const isWrittenOut =
      iterable.kind === 'collection' && iterable.items.every(item => item.kind !== 'starred');
    return isWrittenOut
      ? `[${iterable.items
          .slice(start, stop)
          .map(item => this.formatNode(item, false))
          .join(', ')}]`
      : `${this.formatOperand(iterable)}[${start || ''}:${stop ?? ''}]`;
  }

  private formatNegation(test: Expr): string {
    const opposites: Record<string, string | undefined> = {
      '==': '!=',
      '!=': '==',
      in: 'not in',
      'not in': 'in',
      is: 'is not',
      'is not': 'is'
    };
    const hasComments = this.context.source.listComments(getOuterRange(test)).length > 0;
    const operation = test.kind === 'operation' && !hasComments ? test : undefined;
    if (operation?.operator === 'not') {
      return this.formatOperand(operation.operands[0]);
    }
    const opposite = operation && opposites[operation.operator];
    return opposite
      ? operation.operands.map(node => this.formatNode(node, false)).join(` ${opposite} `)
      : `not ${this.formatNode(test, !isPrimary(test))}`;
  }

  private formatOperand(node: Expr): string {
    return this.formatNode(
      node,
      node.kind === 'conditional' ||
        node.kind === 'lambda' ||
        (node.kind === 'collection' && !node.bracketed)
    );
  }

  private formatNode(node: Expr, needsParentheses: boolean): string {
    const code = this.context.source.reindent(node, this.indent + this.unit, this.unit);
    return needsParentheses && !node.parentheses ? `(${code})` : code;
  }
}
