/** The points at which code that the analysis cannot read may use or rebind a variable. */
import { memoizeQuery } from '../collections';
import type { IModule } from '../syntax/ast';
import { contains } from '../text/ranges';
import { listStarImports } from './definitions';
import { isMarimoCell } from './marimo';
import type { IProgramPoint, Program } from './program';
import type { IReflectiveAccess } from './reflection';
import { findReflectiveAccesses } from './reflection';
import type { IVariable } from './scopes';

/** Where `%run`, `exec` or a star import of an unknown module may bind any global. */
export const listIncludes = memoizeQuery((program: Program): readonly IProgramPoint[] => [
  ...listStarImports(program).filter(star => !program.libraryFacts.knownModules.test(star.path)),
  ...program
    .listCellsMentioning(/%|run/)
    .flatMap(({ module }) => module.includes.map(offset => createPoint(program, module, offset))),
  ...listReflectiveAccesses(program).filter(access => access.isInclude)
]);

/** Where reflection, such as `globals()[name] = value`, may read, rebind or mutate `variable`. */
export function findReflectiveUses(
  program: Program,
  { name, scope }: IVariable
): IReflectiveAccess[] {
  return listReflectiveAccesses(program).filter(
    access =>
      access.affects(name) &&
      (scope.parent
        ? (access.reachesLocals || isMarimoCell(scope.module, scope.node)) &&
          access.module === scope.module &&
          contains(scope.node, access.statement)
        : access.reachesGlobals)
  );
}

/** Where a magic or a line with a syntax error mentions `variable`. */
export function listOpaqueMentions(program: Program, { name, scope }: IVariable): IProgramPoint[] {
  const modules = scope.parent
    ? [scope.module]
    : program.listCellsMentioning(name).map(cell => cell.module);
  return modules.flatMap(module =>
    module.opaqueRegions
      .filter(region => region.words.has(name) && (!scope.parent || contains(scope.node, region)))
      .map(region => ({
        ...createPoint(program, module, region.from),
        ...(scope.parent && { scope })
      }))
  );
}

const listReflectiveAccesses = memoizeQuery((program: Program) => findReflectiveAccesses(program));

function createPoint(program: Program, module: IModule, offset: number): IProgramPoint {
  const statement = {
    kind: 'simple',
    keyword: 'opaque',
    from: offset,
    to: offset,
    operands: []
  } as const;
  const { functions, scopes, globals } = program.getIndex(module);
  const owner = functions.findLast(({ from, to }) => from < offset && offset < to);
  return { module, statement, scope: (owner && scopes.get(owner.body.body[0])) ?? globals, offset };
}
