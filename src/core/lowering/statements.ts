/** Lowers the statements of a loop that only stand for a plain update of a frame, or for none. */
import { memoizeQuery } from '../collections';
import type { Program } from '../semantic/program';
import { getAccessPath } from '../syntax/access-paths';
import type { IAssign, IModule, Loop } from '../syntax/ast';
import type { SourceText } from '../syntax/source-text';
import { getBlock, isDefinition, listDescendants } from '../syntax/walk';
import type { IEdit } from '../text/edits';
import type { IContext, ILoweredLoop } from './context';
import { applyLowering, locateLoop, MAX_REPARSED_CHARACTERS } from './context';
import { inlineHelperCall, listHelperCalls, matchHelperCall } from './helper-calls';

/** Inlines helper calls and removes `df = df`. Returns undefined if the loop has neither. */
export function lowerStatements(
  context: IContext,
  loop: Loop,
  framePaths: ReadonlySet<string | undefined>
): ILoweredLoop | 'tooComplex' | undefined {
  const { program, module, source } = context;
  const edits = listDescendants(
    loop.body,
    node => !isDefinition(node) && node.kind !== 'assign'
  ).flatMap(node => {
    if (node.kind !== 'assign' || !framePaths.has(getAccessPath(node.targets[0]))) {
      return [];
    }
    const call = matchHelperCall(program, module, node);
    return call
      ? [inlineHelperCall(source, call)]
      : isSelfAssignment(node)
        ? [removeStatement(source, node)]
        : [];
  });
  if (edits.length === 0) {
    return undefined;
  }
  return countLoweredStatements(program, module) * module.text.length > MAX_REPARSED_CHARACTERS
    ? 'tooComplex'
    : locateLoop(context, { edits, context: applyLowering(context, edits) }, loop, framePaths);
}

/** Each of them may cost one parse of the module. */
const countLoweredStatements = memoizeQuery(
  (program: Program, module: IModule): number =>
    listHelperCalls(program, module).length +
    listDescendants(module.root).filter(node => node.kind === 'assign' && isSelfAssignment(node))
      .length
);

function isSelfAssignment({
  targets: [target, ...others],
  value,
  operator,
  annotation
}: IAssign): boolean {
  return (
    others.length === 0 &&
    !operator &&
    !annotation &&
    target.kind === 'name' &&
    getAccessPath(value) === target.id
  );
}

/** An `else` arm that holds nothing else goes too, unless that would lose a comment. */
function removeStatement(source: SourceText, statement: IAssign): IEdit {
  const block = getBlock(statement);
  const arms = block.parent?.kind === 'if' && !block.parent.subject ? block.parent.arms : [];
  const isElseArm = block.body.length === 1 && arms.at(-1)?.body === block && !arms.at(-1)!.test;
  const range = isElseArm && {
    from: arms.at(-2)!.body.body.at(-1)!.to,
    to: statement.to
  };
  return range && source.listComments({ ...range, to: source.getLineEnd(range.to) }).length === 0
    ? source.createEdit(range, '')
    : source.createEdit(statement, 'pass');
}
