/** The name under which the program has imported one of PySpark's functions. */
import { listImports, listStarImports } from '../semantic/definitions';
import type { Program } from '../semantic/program';
import type { IModule, Node } from '../syntax/ast';
import { listNames } from '../syntax/walk';
import { createSparkInterpreter, FUNCTIONS_MODULE } from './library';

/** The dotted name of the function `name` that is valid in `node`, such as `F.col` or `col`. */
export function findFunctionAlias(
  program: Program,
  module: IModule,
  node: Node,
  name: string
): string | undefined {
  const point = program.getPoint(module, node);
  const { lookup } = createSparkInterpreter(program, module);
  const importedNames = listImports(program).flatMap(({ statement }) =>
    statement.kind === 'import' ? statement.names.map(({ local }) => local.id) : []
  );
  const usedNames = listNames(node).map(({ id }) => id);
  for (const alias of new Set([...usedNames, name, ...importedNames])) {
    const variable = program.resolveName(alias, point.scope);
    const isDefined =
      variable.bindings.length > 0 ||
      usedNames.includes(alias) ||
      listStarImports(program).some(star => star.path === FUNCTIONS_MODULE);
    const isOnlyImported = variable.bindings.every(({ binder }) => binder.kind === 'import');
    const value = isDefined && isOnlyImported ? lookup.getValueAt(variable, point) : undefined;
    const path = value?.kind === 'external' ? value.path : undefined;
    if (path === FUNCTIONS_MODULE || path === `${FUNCTIONS_MODULE}.${name}`) {
      return path === FUNCTIONS_MODULE ? `${alias}.${name}` : alias;
    }
  }
  return undefined;
}
