/** The module in which a rewrite is planned, and a loop that was written out in it. */
import type { ICallSite } from '../pyspark/call-sites';
import { listFrameUpdates } from '../pyspark/call-sites';
import type { ISparkTarget } from '../pyspark/versions';
import type { Program } from '../semantic/program';
import { getAccessPath, getChainBase } from '../syntax/access-paths';
import type { IModule, Loop } from '../syntax/ast';
import { SourceText } from '../syntax/source-text';
import { isDefinition, isLoop, listDescendants } from '../syntax/walk';
import type { IEdit } from '../text/edits';
import { applyEdits } from '../text/edits';
import type { IRange } from '../text/ranges';
import type { IOptions } from '../types';

export interface IContext {
  readonly program: Program;
  readonly module: IModule;
  readonly source: SourceText;
  readonly target: ISparkTarget;
  /** Whether other modules can import and call the code. */
  readonly isImportable: boolean;
  readonly options: IOptions;
}

/**
 * Lowering is source to source, so that the planner checks exactly the code that is then emitted.
 * `range` of the original module became `loweredRange` of the module of `context`.
 */
export interface ILoweredLoop {
  readonly context: IContext;
  readonly range: IRange;
  readonly loweredRange: IRange;
  readonly loop: Loop;
  readonly sites: readonly ICallSite[];
}

export function applyLowering(context: IContext, edits: readonly IEdit[]): IContext {
  const cellIndex = context.program.getCellIndex(context.module);
  const program = context.program.replaceCell(cellIndex, applyEdits(context.module.text, edits));
  const { module } = program.getCell(cellIndex);
  return {
    ...context,
    program,
    module,
    source: new SourceText(module, context.source.configuredLineLength)
  };
}

export function findLoopAt({ root }: IModule, offset: number): Loop | undefined {
  return listDescendants(root, node => node.from <= offset && offset < node.to)
    .filter(isLoop)
    .find(node => node.from === offset);
}

/** The calls in the statements `df = df.call()` of the loop's body. */
export function listLoopUpdates({ body }: Loop): ICallSite[] {
  return listDescendants(body, node => !isDefinition(node) && node.kind !== 'assign').flatMap(
    node => (node.kind === 'assign' ? listFrameUpdates(node) : [])
  );
}

/** The access path of the frame that the site's chain starts from. */
export function getFramePath(site: ICallSite): string | undefined {
  return getAccessPath(getChainBase(site.receiver));
}

/** The limit on a module's characters times its lowered statements, if each loop needs a parse. */
export const MAX_REPARSED_CHARACTERS = 2_000_000;

export interface ILowering {
  readonly edits: readonly IEdit[];
  readonly context: IContext;
}

/** The loop `range` after the edits of a lowering, with the updates of `framePaths`. */
export function locateLoop(
  { module }: IContext,
  { edits, context }: ILowering,
  range: Loop,
  framePaths: ReadonlySet<string | undefined>
): ILoweredLoop | undefined {
  const [from, to] = [range.from, range.to].map(offset =>
    edits
      .filter(edit => edit.to <= offset)
      .reduce((shifted, edit) => shifted + edit.text.length - (edit.to - edit.from), offset)
  );
  const loop = findLoopAt(context.module, from);
  // An oddly indented line can end the loop sooner once it is written out.
  if (loop?.to !== to || context.module.opaqueRegions.length > module.opaqueRegions.length) {
    return undefined;
  }
  return {
    context,
    range,
    loweredRange: loop,
    loop,
    sites: listLoopUpdates(loop).filter(site => framePaths.has(getFramePath(site)))
  };
}
