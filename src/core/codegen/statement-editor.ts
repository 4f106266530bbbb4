/** Lays out new statements in and around a loop, in the style of the code that is there. */
import type { Expr, IBlock, Loop, Statement } from '../syntax/ast';
import type { SourceText } from '../syntax/source-text';
import { getOuterRange } from '../syntax/source-text';
import { getBlock } from '../syntax/walk';
import type { IEdit } from '../text/edits';
import type { IRange } from '../text/ranges';

/** A line is given without its indentation; the later lines of a multi-line one carry their own. */
export class StatementEditor {
  readonly unit: string;
  private readonly edits: IEdit[] = [];

  constructor(
    private readonly source: SourceText,
    private readonly loop: Loop
  ) {
    this.unit = source.getIndentUnit(loop);
  }

  getEdits(): IEdit[] {
    return this.edits;
  }

  getIndent(statement: Statement): string {
    const block = getBlock(statement);
    const { source } = this;
    return source.startsLine(block.body[0].from) || !block.parent
      ? source.getLineIndent(block.body[0].from)
      : source.getLineIndent(block.parent.from) + this.unit;
  }

  insertBefore(statement: Statement, lines: readonly string[]): void {
    const indent = this.getIndent(statement);
    this.moveToOwnLine(statement);
    this.edits.push(
      this.source.createInsertion(
        statement.from,
        lines.length > 0 ? `${joinLines(lines, indent)}\n${indent}` : ''
      )
    );
  }

  /** Like `insertBefore`, but above the comment lines that directly precede `statement`. */
  insertBeforeComments(statement: Statement, lines: readonly string[]): void {
    const { source } = this;
    const indent = this.getIndent(statement);
    let from = statement.from;
    while (source.startsLine(from) && source.getLineStart(from) > 0) {
      const to = source.getLineStart(from) - 1;
      const [comment] = source.listComments({ from: source.getLineStart(to), to });
      if (
        comment?.from !== source.getLineStart(to) + indent.length ||
        !source.startsLine(comment.from)
      ) {
        break;
      }
      from = comment.from;
    }
    if (from === statement.from) {
      this.insertBefore(statement, lines);
    } else {
      this.edits.push(source.createInsertion(from, `${joinLines(lines, indent)}\n${indent}`));
    }
  }

  /** `end` extends the replaced range past the statement. */
  replace(statement: Statement, lines: readonly string[], end = statement.to): void {
    const isSimple = lines.length === 1;
    if (!isSimple) {
      this.moveToOwnLine(statement);
    }
    this.edits.push(
      this.source.createEdit(
        { from: statement.from, to: end },
        lines.join(`\n${this.getIndent(statement)}`)
      )
    );
  }

  /** After the loop and the comments that are still indented as its body. */
  insertAfterLoop(lines: readonly string[]): void {
    const { source, loop } = this;
    const indent = this.getIndent(loop);
    let end = source.getLineEnd(loop.to);
    const comment = /\r?\n([ \t]*)#/y;
    for (
      comment.lastIndex = end;
      (comment.exec(source.text)?.[1].length ?? 0) > indent.length;
      comment.lastIndex = end
    ) {
      end = source.getLineEnd(comment.lastIndex);
    }
    this.edits.push(source.createInsertion(end, lines.map(line => `\n${indent}${line}`).join('')));
  }

  formatAssignment(
    start: string,
    value: Expr,
    indent: string,
    changes: readonly IEdit[] = []
  ): string {
    return this.source.formatWithPrefix(start, value, indent, this.unit, changes);
  }

  listCommentLines(range: IRange, kept: readonly Expr[]): string[] {
    return this.source
      .listComments(range, kept.map(getOuterRange))
      .map(comment => this.source.getText(comment));
  }

  /** Breaks up `for c in cols: a; b`, which has no room for another line. */
  private moveToOwnLine(statement: Statement): void {
    const { source } = this;
    const block: IBlock = getBlock(statement);
    const sharingLine = source.startsLine(block.body[0].from) ? [statement] : block.body;
    for (const item of sharingLine.filter(({ from }) => !source.startsLine(from))) {
      const previous = block.body[block.body.indexOf(item) - 1];
      const from = previous?.to ?? source.text.lastIndexOf(':', item.from) + 1;
      this.edits.push(source.createEdit({ from, to: item.from }, `\n${this.getIndent(item)}`));
    }
  }
}

/** Joins `lines`, indenting all but the first and the empty ones. */
export function joinLines(lines: readonly string[], indent: string): string {
  return lines.map((line, index) => (index > 0 && line ? indent + line : line)).join('\n');
}
