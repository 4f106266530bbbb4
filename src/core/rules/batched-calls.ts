/** Recognizes the calls in a loop that already apply a batch, as our own output does. */
import type { IContext } from '../lowering/context';
import type { ICallSite } from '../pyspark/call-sites';
import { getAccessPath } from '../syntax/access-paths';
import type { Loop, Node } from '../syntax/ast';
import { getBlock, listEnclosingLoops, listEnclosingNodes, listTargetLeaves } from '../syntax/walk';
import { contains } from '../text/ranges';

/** Whether `site` conditionally flushes and resets a batch. */
export function isFlush({ args, statement, kind, takesDict }: ICallSite): boolean {
  const last = args.at(-1)!;
  const batch = getAccessPath(last.kind === 'starred' ? last.value : last);
  const isReset = (node: Node): boolean => node.from > statement.from && assignsPath(node, batch);
  const enclosing = listEnclosingNodes(statement);
  const inLoop = enclosing.slice(
    0,
    enclosing.findIndex(node => node.kind === 'for' || node.kind === 'while')
  );
  return (
    !!batch &&
    (kind !== 'rename' || takesDict) &&
    inLoop.some(
      node => node.kind === 'block' && node.parent?.kind === 'if' && node.body.some(isReset)
    )
  );
}

/** Whether `site` applies a batch that the same iteration of `loop` has collected. */
export function isMergedAlready(
  { program, module }: IContext,
  site: ICallSite,
  loop: Loop
): boolean {
  const { args, takesDict, kind, receiver } = site;
  const last = args.at(-1)!;
  const batch = last.kind === 'starred' ? last.value : last;
  const isBulk = takesDict || last !== batch;
  if (batch.kind !== 'name') {
    return isBulk && batch.kind === 'comprehension';
  }
  const collected = program
    .getVariable(module, batch)
    .bindings.filter(
      ({ binder, module: ownerModule }) =>
        ownerModule === module && binder.kind === 'assign' && contains(loop, binder)
    );
  // A folded column is flushed too, in the branch that restarts the fold.
  const isFolded = collected.some(
    ({ statement }) =>
      getBlock(statement).parent?.kind === 'if' &&
      listEnclosingLoops(statement)[0] !== loop &&
      getBlock(statement).body.some(statement => assignsPath(statement, getAccessPath(receiver)))
  );
  return isBulk ? kind === 'drop' || collected.length > 0 : isFolded;
}

function assignsPath(node: Node, path: string | undefined): boolean {
  return (
    node.kind === 'assign' &&
    node.targets.flatMap(listTargetLeaves).some(leaf => getAccessPath(leaf) === path)
  );
}
