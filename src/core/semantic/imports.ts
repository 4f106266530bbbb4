/** Resolves imported names to their definitions in the project, through re-exports. */
import type { Expr, IFunction, IModule } from '../syntax/ast';
import { getLiteralText } from '../syntax/walk';
import { listStarImports } from './definitions';
import { mayRebindExport } from './export-changes';
import { findMarimoImport } from './marimo';
import type { IProgramPoint, IProjectModule, Program } from './program';
import type { IBinding, IVariable } from './scopes';
import { findReflectiveUses, listIncludes, listOpaqueMentions } from './unseen-code';

export type ImportTarget =
  | { readonly kind: 'module'; readonly module: IProjectModule }
  | { readonly kind: 'variable'; readonly variable: IVariable };

export interface IImportedFunction {
  readonly node: IFunction;
  readonly module: IModule;
  /** The program of the defining file, in which the function's globals resolve. */
  readonly program: Program;
}

/** Also ends a cycle of re-exports. */
const MAX_REEXPORT_DEPTH = 8;

/**
 * Resolves `path`, a name of an import statement in `importer`. Here and below, `root` is the
 * document's program. Returns undefined for what is outside the project or uncertain.
 */
export function resolveImport(
  root: Program,
  importer: IModule,
  path: string,
  depth = 0
): ImportTarget | undefined {
  const dot = path.lastIndexOf('.');
  const module = findModule(root, importer, dot < 0 ? path : path.slice(0, dot));
  return (
    module &&
    (dot < 0 ? { kind: 'module', module } : resolveMember(root, module, path.slice(dot + 1), depth))
  );
}

/** Resolves the attribute `name` of `owner`. */
export function resolveMember(
  root: Program,
  owner: IProjectModule,
  name: string,
  depth = 0
): ImportTarget | undefined {
  // Code that `%run` or `exec` includes may change any module.
  if (depth > MAX_REEXPORT_DEPTH || listIncludes(root).length > 0) {
    return undefined;
  }
  const target = findMember(root, owner, name, depth + 1);
  return target && !mayRebindExport(root, owner.path, name) && root.project!.isComplete
    ? target
    : undefined;
}

/**
 * Returns the function of another file that `callee` in `module` certainly refers to, such as
 * `clean` or `helpers.clean`. The caller must check its decorators.
 */
export function resolveImportedFunction(
  root: Program,
  module: IModule,
  callee: Expr
): IImportedFunction | undefined {
  const target = root.project && resolveExpression(root, module, callee);
  if (target?.kind !== 'variable') {
    return undefined;
  }
  const program = root.getOwner(target.variable.scope.module);
  const binding = findOnlyBinding(program, target.variable);
  return binding?.binder.kind === 'function' && !binding.binder.parent?.parent
    ? { node: binding.binder, module: binding.module, program }
    : undefined;
}

/** Returns the dotted name that `binding` imports, if it is an import. */
export function getImportedPath({ binder, node }: IBinding): string | undefined {
  return binder.kind === 'import'
    ? binder.names.find(({ local }) => local === node)?.path
    : undefined;
}

function resolveExpression(root: Program, module: IModule, node: Expr): ImportTarget | undefined {
  if (node.kind === 'attribute') {
    const object = resolveExpression(root, module, node.object);
    return object?.kind === 'module' ? resolveMember(root, object.module, node.name) : undefined;
  } else if (node.kind !== 'name') {
    return undefined;
  }
  const program = root.getOwner(module);
  const variable = program.getVariable(module, node);
  const binding = findMarimoImport(program, variable) ?? findOnlyBinding(program, variable);
  const path = binding && getImportedPath(binding);
  return path && listIncludes(program).length === 0
    ? resolveImport(root, binding.module, path)
    : undefined;
}

/** Repeated imports of one name count as one binding. */
function findOnlyBinding(program: Program, variable: IVariable): IBinding | undefined {
  const [first, ...others] = variable.bindings;
  const path = first && getImportedPath(first);
  return others.every(other => path && getImportedPath(other) === path) &&
    findReflectiveUses(program, variable).length + listOpaqueMentions(program, variable).length ===
      0
    ? first
    : undefined;
}

function findMember(
  root: Program,
  owner: IProjectModule,
  name: string,
  depth: number
): ImportTarget | undefined {
  const module = root.project!.findSubmodule(owner, name);
  const submodule = module && ({ kind: 'module', module } as const);
  if (!owner.path) {
    return submodule;
  }
  const program = root.project!.loadFile(owner.path)?.program;
  const providers = program && listStarProviders(root, program, name, depth);
  if (!program || !providers) {
    return undefined;
  }
  const variable = getGlobal(program, name);
  if (providers.length > 0) {
    const isOnlySource = providers.length === 1 && variable.bindings.length === 0 && !submodule;
    return isOnlySource ? resolveMember(root, providers[0], name, depth) : undefined;
  } else if (variable.bindings.length === 0) {
    return submodule;
  }
  const binding = findOnlyBinding(program, variable);
  const path = binding && !binding.scope.parent ? getImportedPath(binding) : undefined;
  const source = path && findModule(root, binding!.module, path.slice(0, path.lastIndexOf('.')));
  if (source && source.path === owner.path) {
    // `from . import name` in a package's `__init__.py`.
    return path.endsWith(`.${name}`) ? submodule : undefined;
  } else if (submodule && !(source && source.path === module.path)) {
    // The first import of the submodule replaces the variable.
    return undefined;
  }
  const reexported = path && resolveImport(root, binding!.module, path, depth);
  return reexported || { kind: 'variable', variable };
}

/** Returns the modules whose star import binds `name` in `program`, or undefined if unknown. */
function listStarProviders(
  root: Program,
  program: Program,
  name: string,
  depth: number
): IProjectModule[] | undefined {
  const providers: IProjectModule[] = [];
  const stars: readonly IProgramPoint[] = listStarImports(program);
  if (depth > MAX_REEXPORT_DEPTH || listIncludes(program).some(point => !stars.includes(point))) {
    return undefined;
  }
  for (const star of listStarImports(program)) {
    if (program.libraryFacts.knownModules.test(star.path)) {
      continue;
    }
    const source = findModule(root, star.module, star.path);
    const other = source?.path ? root.project!.loadFile(source.path)?.program : undefined;
    const isExported = other && isStarExported(root, other, name, depth + 1);
    if (isExported === undefined) {
      return undefined;
    }
    providers.push(...(isExported ? [source!] : []));
  }
  return providers;
}

function isStarExported(
  root: Program,
  program: Program,
  name: string,
  depth: number
): boolean | undefined {
  const { bindings, reads } = getGlobal(program, '__all__');
  if (bindings.length === 0) {
    const providers = listStarProviders(root, program, name, depth);
    return (
      providers &&
      !name.startsWith('_') &&
      providers.length + getGlobal(program, name).bindings.length > 0
    );
  }
  const [{ binder }] = bindings;
  const names =
    bindings.length + reads.length === 1 &&
    binder.kind === 'assign' &&
    binder.value.kind === 'collection'
      ? binder.value.items.map(getLiteralText)
      : [undefined];
  return names.includes(undefined) ? undefined : names.includes(name);
}

function findModule(root: Program, importer: IModule, name: string): IProjectModule | undefined {
  const { project } = root;
  return project?.findModule(name, project.findFile(importer)?.path ?? project.path);
}

function getGlobal(program: Program, name: string): IVariable {
  return program.resolveName(name, program.getCell(0).index.globals);
}
