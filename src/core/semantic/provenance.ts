/** The expressions that a value derives from, traced back through assignments and calls. */
import { memoizeQuery } from '../collections';
import { getAccessPath, getChainBase } from '../syntax/access-paths';
import { bindArguments, listParameterNames } from '../syntax/arguments';
import type { Expr, IModule, IName, Node } from '../syntax/ast';
import { listDescendants } from '../syntax/walk';
import type { Program } from './program';
import { findReachingDefinitions } from './reaching-definitions';
import type { IBinding } from './scopes';

export interface IValueSource {
  readonly node: Expr;
  readonly module: IModule;
  /** The type that the assignment or parameter declares. */
  readonly annotation?: Expr;
  /** Set where `node` is a parameter, whose own sources are the arguments of its function. */
  readonly parameter?: IBinding;
}

export const MAX_SOURCES = 60;

/**
 * The expression and its sources, nearest first. `shouldFollow` selects those whose sources are
 * visited.
 */
export function* walkProvenance(
  program: Program,
  start: IValueSource,
  shouldFollow: (node: Expr) => boolean
): Generator<IValueSource> {
  const found = new Map<Node, IValueSource>([[start.node, start]]);
  for (const source of found.values()) {
    yield source;
    const { node, module, parameter } = source;
    if (found.size < MAX_SOURCES && shouldFollow(node)) {
      const base = getChainBase(node);
      const sources = parameter
        ? listArgumentSources(program, parameter)
        : base.kind === 'name'
          ? listBoundSources(program, module, base)
          : listAssignedSources(program, module, base);
      sources
        .slice(0, MAX_SOURCES)
        .forEach(source => found.has(source.node) || found.set(source.node, source));
    }
  }
}

function listBoundSources(program: Program, ownerModule: IModule, name: IName): IValueSource[] {
  const point = program.getOccurrence(ownerModule, name);
  return findReachingDefinitions(program, program.getVariable(ownerModule, name), point)
    .bindings.filter(
      binding => program.comparePoints(binding, point) <= 0 || binding.scope !== point.scope
    )
    .flatMap((binding): IValueSource[] => {
      const { binder, node, module } = binding;
      if (binding.isParameter && binder.kind === 'function') {
        return [
          {
            node,
            module,
            annotation: binder.parameters.find(parameter => parameter.name === node)?.annotation,
            parameter: binding
          }
        ];
      }
      return binder.kind === 'assign' && binder.targets.includes(node)
        ? [{ node: binder.value, module, annotation: binder.annotation }]
        : [];
    });
}

/** For `self.df` and other access paths, the earlier assignments in the same cell. */
function listAssignedSources(program: Program, module: IModule, point: Expr): IValueSource[] {
  const path = getAccessPath(point);
  const earlier =
    (path ? indexAssignments(module).get(path) : undefined)?.filter(
      node => node.to <= point.from
    ) ?? [];
  return earlier.reverse().map(({ value, annotation }) => ({ node: value, module, annotation }));
}

function listArgumentSources(program: Program, { binder, node, module }: IBinding): IValueSource[] {
  if (binder.kind !== 'function') {
    return [];
  }
  const index = binder.parameters.findIndex(parameter => parameter.name === node);
  return program.getVariable(module, binder.name).reads.flatMap(read => {
    const call = read.node.parent;
    const argument =
      call?.kind === 'call' && call.callee === read.node
        ? bindArguments(call, listParameterNames(binder))[index]
        : undefined;
    return argument ? [{ node: argument, module: read.module }] : [];
  });
}

const indexAssignments = memoizeQuery((module: IModule) =>
  Map.groupBy(
    listDescendants(module.root, node => node.kind !== 'assign').filter(
      node => node.kind === 'assign'
    ),
    node => getAccessPath(node.targets[0])
  )
);
