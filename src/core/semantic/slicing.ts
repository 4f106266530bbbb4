/** The code that a value is computed from, followed through variables, helpers and call sites. */
import type { IModule, Node } from '../syntax/ast';
import { listDescendants } from '../syntax/walk';
import type { Program } from './program';
import { findReachingDefinitions } from './reaching-definitions';
import type { IBinding } from './scopes';
import { isMutatingUse } from './usage';

export interface ILocatedNode {
  readonly node: Node;
  readonly module: IModule;
}

const MAX_SLICE_ROOTS = 300;

/**
 * Whether a node in the backward slice of `start` matches. Skips the children of a node that fails
 * `enter`.
 */
export function sliceContains(
  program: Program,
  start: ILocatedNode,
  matches: (node: Node) => boolean,
  enter: (node: Node) => boolean
): boolean {
  const roots = new Map([[start.node, start.module]]);
  for (const [root, module] of roots) {
    for (const node of enter(root) ? listDescendants(root, enter) : [root]) {
      if (matches(node)) {
        return true;
      } else if (node.kind === 'name' && roots.size < MAX_SLICE_ROOTS) {
        const variable = program.getVariable(module, node);
        const sources = [
          ...findReachingDefinitions(
            program,
            variable,
            program.getOccurrence(module, node)
          ).bindings.flatMap(binding => listBoundValues(program, binding)),
          ...variable.reads
            .filter(read => isMutatingUse(read.node))
            .map(read => ({ node: read.statement, module: read.module }))
        ];
        sources.forEach(source => roots.set(source.node, source.module));
      }
    }
  }
  return false;
}

function listBoundValues(
  program: Program,
  { binder, module, isParameter }: IBinding
): ILocatedNode[] {
  switch (binder.kind) {
    case 'assign':
    case 'walrus':
      return [{ node: binder.value, module }];
    case 'for':
      return [{ node: binder.iterable, module }];
    case 'function':
      return isParameter
        ? program
            .getVariable(module, binder.name)
            .reads.flatMap(read =>
              read.node.parent?.kind === 'call'
                ? read.node.parent.args.map(({ value }) => ({ node: value, module: read.module }))
                : []
            )
        : [{ node: binder.body, module }];
    default:
      return [];
  }
}
