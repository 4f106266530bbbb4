/**
 * Finds code that may change a global of an imported file from outside: in the document, or in any
 * file that it imports. Names are compared without resolving them, which over-approximates changes.
 */
import { memoizeQuery } from '../collections';
import { getAccessPath } from '../syntax/access-paths';
import type { Expr, IModule } from '../syntax/ast';
import { getCalleeName, listDescendants } from '../syntax/walk';
import { getBaseName } from '../text/paths';
import { listStarImports } from './definitions';
import type { ICell, Program } from './program';
import type { IVariable } from './scopes';
import { isAssigned, isReadOnlyUse } from './usage';

const REFLECTION = /\b(?:(?:set|del|get)attr|vars|getmembers)\b|__(?:setattr|dict)__|\bpatch\b/;
const DYNAMIC_IMPORT = /\b(?:import_module|__import__|sys\.modules|patch|monkeypatch)\b/;

interface IUse {
  readonly program: Program;
  readonly module: IModule;
  readonly node: Expr;
}

/** Returns true if other code may assign or delete the global `name` of the file `path`. */
export function mayRebindExport(root: Program, path: string | undefined, name: string): boolean {
  return isAttributeAssigned(root, name) || (!!path && isModuleExposed(root, path));
}

/** Returns true if other code may mutate `variable`, whose value nests `depth` mutable containers. */
export function mayMutateExport(root: Program, variable: IVariable, depth: number): boolean {
  const uses = depth > 0 ? listExternalUses(root, variable) : [];
  // Any use may leak an inner container. The document's own lookup covers one of its variables.
  const aliases = uses?.map(({ program, module, node }) =>
    program === root && node.kind === 'name' ? root.getVariable(module, node) : node
  );
  return (
    !uses ||
    uses.some(({ program, module, node }) => !isReadOnlyUse(program, module, node)) ||
    (depth > 1 && (new Set(aliases).size > 1 || uses.some(use => use.program !== root)))
  );
}

/** Returns undefined if a file that mentions `word` cannot be analyzed. */
function listProgramsMentioning(root: Program, word: string): Program[] | undefined {
  const programs = root
    .project!.listImportedFiles()
    ?.filter(file => file.text.includes(word))
    .map(file => file.program);
  return programs?.every(program => !!program) ? [root, ...programs] : undefined;
}

const indexAttributes = memoizeQuery(({ module }: ICell) =>
  Map.groupBy(
    listDescendants(module.root).filter(node => node.kind === 'attribute'),
    node => node.name
  )
);

function listAttributeUses(program: Program, name: string): IUse[] {
  return program
    .listCellsMentioning(name)
    .flatMap(cell =>
      (indexAttributes(cell).get(name) ?? [])
        .filter(({ object }) => !/^(self|cls)$/.test(getAccessPath(object) ?? ''))
        .map(node => ({ program, module: cell.module, node }))
    );
}

/** Returns the variables of `program` that import a dotted name ending in `name`. */
function listImportingVariables(program: Program, name: string): IVariable[] {
  return program.listCellsMentioning(name).flatMap(({ module, index }) =>
    index.imports
      .flatMap(statement => statement.names)
      .filter(({ path }) => `.${path}`.endsWith(`.${name}`))
      .map(({ local }) => program.getVariable(module, local))
  );
}

const isAttributeAssigned = memoizeQuery((root: Program, name: string): boolean => {
  const hasAssignment = (program: Program): boolean =>
    listAttributeUses(program, name).some(({ node }) => isAssigned(node)) ||
    program
      .listCellsMentioning(name)
      .some(({ module }) => module.opaqueRegions.some(region => region.words.has(name)));
  return listProgramsMentioning(root, `.${name}`)?.some(hasAssignment) ?? true;
});

/** Returns true if the module object of `path` escapes in a project that uses reflection. */
const isModuleExposed = memoizeQuery((root: Program, path: string): boolean => {
  const files = root.project!.listImportedFiles();
  if (
    files &&
    ![...root.texts, ...files.map(file => file.text)].some(text => REFLECTION.test(text))
  ) {
    return false;
  }
  const name = getBaseName(path.replace(/(\/__init__)?\.py$/, ''));
  const isExposed = ({ parent }: Expr): boolean =>
    parent?.kind === 'attribute'
      ? /^__(dict|setattr)__$/.test(parent.name)
      : getCalleeName(parent) !== 'reload';
  const exposesModule = (program: Program): boolean =>
    program.texts.some(
      text => DYNAMIC_IMPORT.test(text) && REFLECTION.test(text) && text.includes(name)
    ) ||
    listAttributeUses(program, name).some(({ node }) => isExposed(node)) ||
    listImportingVariables(program, name).some(({ reads }) =>
      reads.some(({ node }) => isExposed(node))
    );
  return listProgramsMentioning(root, name)?.some(exposesModule) ?? true;
});

/** Returns undefined if some use of `variable` outside its file cannot be traced. */
const listExternalUses = memoizeQuery((root: Program, variable: IVariable): IUse[] | undefined => {
  const { name, scope } = variable;
  const uses: IUse[] = [];
  const programs = listProgramsMentioning(root, name);
  for (const program of programs ?? []) {
    const aliases = listImportingVariables(program, name);
    if (program !== root && aliases.some(alias => alias.name !== name)) {
      return undefined;
    } else if (program !== root.getOwner(scope.module) && listStarImports(program).length > 0) {
      aliases.push(program.resolveName(name, program.getCell(0).index.globals));
    }
    const reads = [...new Set(aliases)].flatMap(alias => alias.reads);
    uses.push(
      ...listAttributeUses(program, name),
      ...reads.map(({ module, node }) => ({ program, module, node }))
    );
  }
  return programs && uses;
});
