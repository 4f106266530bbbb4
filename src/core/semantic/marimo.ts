/** marimo notebooks: each cell is a function whose parameters are the globals of other cells. */
import { memoizeQuery } from '../collections';
import type { IModule, Node } from '../syntax/ast';
import type { Program } from './program';
import type { IBinding, IScope, IVariable } from './scopes';

export function isMarimoCell(module: IModule, node: Node): boolean {
  return (
    node.kind === 'function' &&
    node.decorators.some(decorator => {
      const callee = decorator.kind === 'call' ? decorator.callee : decorator;
      return callee.kind === 'attribute' && callee.name === 'cell';
    }) &&
    module.text.includes('marimo')
  );
}

/** If `variable` is a cell's parameter that another cell imports, returns that import's binding. */
export function findMarimoImport(program: Program, variable: IVariable): IBinding | undefined {
  const { name, scope, bindings } = variable;
  if (
    bindings.length !== 1 ||
    !bindings[0].isParameter ||
    !isMarimoCell(scope.module, scope.node)
  ) {
    return undefined;
  }
  const definitions = listCellScopes(program, scope.module)
    .flatMap(cell => cell.variables.get(name)?.bindings ?? [])
    .filter(binding => !binding.isParameter);
  return definitions.length === 1 && definitions[0].binder.kind === 'import'
    ? definitions[0]
    : undefined;
}

const listCellScopes = memoizeQuery((program: Program, module: IModule): IScope[] => {
  const index = program.getIndex(module);
  return index.functions
    .filter(node => isMarimoCell(module, node))
    .flatMap(cell => index.scopes.get(cell.body.body[0]) ?? []);
});
