/** Finds imports, functions and mentions by name across the cells of a program. */
import { memoizeQuery } from '../collections';
import type { IFunction, IModule, IName, Node } from '../syntax/ast';
import { listDescendants } from '../syntax/walk';
import type { ICell, IProgramPoint, Program } from './program';

export interface IImportedName extends IProgramPoint {
  readonly path: string;
  readonly isStar: boolean;
}

export const listImports = memoizeQuery((program: Program): readonly IImportedName[] =>
  program.listCellsMentioning('import').flatMap(({ module, index }) =>
    index.imports.flatMap(statement => {
      const paths = statement.star ? [statement.star] : statement.names.map(name => name.path);
      const point = program.getPoint(module, statement);
      return paths.map(path => ({ ...point, path, isStar: !!statement.star }));
    })
  )
);

export const listStarImports = memoizeQuery((program: Program): readonly IImportedName[] =>
  listImports(program).filter(imported => imported.isStar)
);

/** The functions and methods named `name`. */
export const findFunctions = memoizeQuery(
  (program: Program, name: string): readonly { node: IFunction; module: IModule }[] =>
    program
      .listCellsMentioning(name)
      .flatMap(({ module, index }) =>
        index.functions.filter(node => node.name.id === name).map(node => ({ node, module }))
      )
);

/** Every read of a variable or an attribute named `name`. */
export function findMentions(program: Program, name: string): Node[] {
  return program.listCellsMentioning(name).flatMap(cell => indexMentions(cell).get(name) ?? []);
}

const indexMentions = memoizeQuery(({ module, index }: ICell): ReadonlyMap<string, Node[]> => {
  const isRead = (name: IName): boolean =>
    !('binder' in (index.occurrences.get(name) ?? { binder: true }));
  return Map.groupBy(
    listDescendants(module.root).filter(
      node => node.kind === 'attribute' || (node.kind === 'name' && isRead(node))
    ),
    node => (node.kind === 'attribute' ? node.name : (node as IName).id)
  );
});
