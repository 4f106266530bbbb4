/** Reads and writes `# withcolumns: ignore[rule-id, ...]` and `# withcolumns: ignore-file[...]`. */
import { findFirstIndex, memoizeQuery } from '../collections';
import type { Program } from '../semantic/program';
import type { IModule } from '../syntax/ast';
import type { ILogicalLine } from '../syntax/logical-lines';
import { splitLogicalLines } from '../syntax/logical-lines';
import type { IEdit } from '../text/edits';
import type { IRange } from '../text/ranges';

const DIRECTIVE = /#\s*withcolumns:\s*ignore(-file)?\b(?:\s*\[([^\]]*)\])?/gi;

interface IDirective extends IRange {
  readonly isFileLevel: boolean;
  /** Undefined if the directive applies to every rule. */
  readonly rules?: readonly string[];
}

/** A finding of the analysis or of the kernel probe. */
export interface IIgnoreTarget {
  readonly rule: string;
  readonly range: IRange;
}

/**
 * Returns true if `rule` is suppressed in the whole program, or on the logical line of one of
 * `offsets`. Formatters move a trailing comment within its logical line, but never out of it.
 */
export function isSuppressed(
  program: Program,
  module: IModule,
  rule: string,
  offsets: readonly number[]
): boolean {
  const appliesToRule = ({ rules }: IDirective): boolean => rules?.includes(rule) ?? true;
  return (
    listFileDirectives(program).some(appliesToRule) ||
    (listDirectives(module).length > 0 &&
      offsets.some(offset =>
        listLineDirectives(module, findLogicalLine(module, offset)).some(appliesToRule)
      ))
  );
}

/** Returns sorted, disjoint edits that suppress `targets`, with one comment per logical line. */
export function createIgnoreEdits(module: IModule, targets: readonly IIgnoreTarget[]): IEdit[] {
  const { text } = module;
  const sorted = targets.toSorted((left, right) => left.range.from - right.range.from);
  const byLine = Map.groupBy(sorted, ({ range }) => findLogicalLine(module, range.from));
  return [...byLine].map(([line, lineTargets]) => {
    const ruleList = [...new Set(lineTargets.map(({ rule }) => rule))].join(', ');
    const existing = listLineDirectives(module, line).find(({ rules }) => rules);
    if (existing) {
      const offset = existing.to - ']'.length;
      return { from: offset, to: offset, text: (existing.rules!.length ? ', ' : '') + ruleList };
    }
    // A line that ends in a string or a backslash is not among `breaks`, and cannot take a comment.
    const lineBreak = line.breaks.find(({ to }) => to > lineTargets[0].range.from);
    const physicalLine = text.slice(line.from, lineBreak ? lineBreak.to : line.to);
    const offset = line.from + physicalLine.trimEnd().length;
    return { from: offset, to: offset, text: `  # withcolumns: ignore[${ruleList}]` };
  });
}

const listDirectives = memoizeQuery(({ text, comments }: IModule): IDirective[] =>
  comments.flatMap(({ from, to }) =>
    Array.from(text.slice(from, to).matchAll(DIRECTIVE), match => ({
      from: from + match.index,
      to: from + match.index + match[0].length,
      isFileLevel: match[1] !== undefined,
      rules: match[2]
        ?.toLowerCase()
        .split(/[\s,]+/)
        .filter(Boolean)
    }))
  )
);

const listFileDirectives = memoizeQuery((program: Program): IDirective[] =>
  program.texts.flatMap((text, cell) =>
    /withcolumns:\s*ignore-file/i.test(text)
      ? listDirectives(program.getCell(cell).module).filter(({ isFileLevel }) => isFileLevel)
      : []
  )
);

function listLineDirectives(module: IModule, line: IRange): IDirective[] {
  const directives = listDirectives(module);
  return directives
    .slice(
      findFirstIndex(directives, ({ from }) => from >= line.from),
      findFirstIndex(directives, ({ from }) => from >= line.to)
    )
    .filter(({ isFileLevel }) => !isFileLevel);
}

const listLogicalLines = memoizeQuery(({ text, opaqueRegions }: IModule): ILogicalLine[] => {
  // A magic may hold an unbalanced quote or bracket.
  const magicStarts = new Set(
    opaqueRegions.filter(({ cause }) => cause === 'magic').map(({ from }) => from)
  );
  return splitLogicalLines(text, offset => magicStarts.has(offset));
});

function findLogicalLine(module: IModule, offset: number): ILogicalLine {
  const lines = listLogicalLines(module);
  return lines[Math.max(0, findFirstIndex(lines, ({ from }) => from > offset) - 1)];
}
