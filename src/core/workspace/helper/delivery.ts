/** Decides how a document gets `ColumnBatch`, or why it cannot. */
import { findMentions, listImports } from '../../semantic/definitions';
import { getImportedPath } from '../../semantic/imports';
import { isMarimoCell } from '../../semantic/marimo';
import type { Program } from '../../semantic/program';
import type { Project } from '../../semantic/project';
import type { IBinding } from '../../semantic/scopes';
import { STANDARD_MODULES } from '../../semantic/standard-library';
import { listIncludes } from '../../semantic/unseen-code';
import { applyEdits } from '../../text/edits';
import { getBaseName, getParentPath, resolvePath } from '../../text/paths';
import type { IDocumentState } from '../state';
import { findHelperCopy, updateCopy } from './copies';
import { readHelperVersion } from './header';
import { HELPER_IMPORTS, HELPER_NAME, HELPER_SOURCE, HELPER_VERSION } from './template';

export type HelperDelivery =
  | { readonly kind: 'inline' }
  | {
      readonly kind: 'import';
      readonly moduleName: string;
      /** The module's file, and its text if it must be created or updated. */
      readonly path: string;
      readonly text?: string;
    }
  | { readonly kind: 'unavailable'; readonly cause: string };

/** A document that already has a copy or an import keeps it, whatever `options.helper` says. */
export function chooseHelperDelivery(state: IDocumentState): HelperDelivery {
  const { program, project, options, helperCopies } = state;
  const location = options.helper ?? 'inline';
  const bindings = listHelperBindings(program);
  const hasCopy = helperCopies.some(Boolean);
  const isUnseen =
    !hasCopy &&
    bindings.length === 0 &&
    listIncludes(program).length > 0 &&
    findMentions(program, HELPER_NAME).length > 0;
  const imports = bindings.map(binding => findExistingImport(state, binding));
  if (isUnseen || imports.includes(undefined)) {
    return refuse(`the name \`${HELPER_NAME}\` already has another meaning here`);
  } else if (imports.length > 0) {
    return imports[0]!;
  } else if (location === 'inline' || hasCopy) {
    const name = findCollidingGlobal(program);
    return name
      ? refuse(`the class needs the name \`${name}\`, which is in use`)
      : { kind: 'inline' };
  } else if (!project) {
    return refuse(
      `\`${location}\` is not importable where this code runs. Set the helper to \`inline\``
    );
  }
  const path = resolvePath(getParentPath(project.path), location);
  const moduleName = findModuleName(program, project, path);
  return moduleName
    ? planModule(project, moduleName, path)
    : refuse(
        `\`${getBaseName(path)}\` would not be importable from this file. Choose a path in its directory or package, or \`inline\``
      );
}

/** Returns the bindings of the name in any scope, except the parameters of marimo cells. */
export function listHelperBindings(program: Program): IBinding[] {
  return program
    .listCellsMentioning(HELPER_NAME)
    .flatMap(({ index }) => [...new Set(index.variables.values())])
    .filter(variable => variable.name === HELPER_NAME)
    .flatMap(variable => variable.bindings)
    .filter(({ isParameter, module, binder }) => !(isParameter && isMarimoCell(module, binder)));
}

function refuse(cause: string): HelperDelivery {
  return { kind: 'unavailable', cause };
}

function findExistingImport(
  { project }: IDocumentState,
  binding: IBinding
): HelperDelivery | undefined {
  const moduleName = /^(.+)\.ColumnBatch$/.exec(getImportedPath(binding) ?? '')?.[1];
  const path = moduleName && project?.findModule(moduleName, project.path)?.path;
  const delivery = path ? planModule(project!, moduleName, path) : undefined;
  return delivery?.kind === 'import' ? delivery : undefined;
}

function planModule(project: Project, moduleName: string, path: string): HelperDelivery {
  const directory = getParentPath(path);
  const exists =
    project.hasDirectory(directory) &&
    project.listDirectory(directory).fileNames.has(getBaseName(path));
  if (!exists) {
    return { kind: 'import', moduleName, path, text: `${HELPER_SOURCE}\n` };
  }
  const current = project.readFile(path) ?? '';
  const copy = readHelperVersion(current) === undefined ? undefined : findHelperCopy(current);
  if (!copy) {
    return refuse(`\`${getBaseName(path)}\` exists and was not written by withcolumns`);
  }
  const text =
    copy.version < HELPER_VERSION ? applyEdits(current, updateCopy(current, copy)) : undefined;
  return { kind: 'import', moduleName, path, text };
}

function findCollidingGlobal(program: Program): string | undefined {
  return HELPER_IMPORTS.keys().find(name =>
    program
      .listCellsMentioning(name)
      .flatMap(({ index }) => index.globals.variables.get(name)?.bindings ?? [])
      .some(binding => getImportedPath(binding) !== HELPER_IMPORTS.get(name))
  );
}

/** Returns a name under which the document can import `path`, going by the imports that it has. */
function findModuleName(program: Program, project: Project, path: string): string | undefined {
  const imported = listImports(program).map(name => name.path);
  const formatName = (root: string): string | undefined => {
    const name = path.slice(root.length + 1, -'.py'.length);
    const isValid =
      path.startsWith(`${root}/`) && /^(?:[\p{L}_][\p{L}\p{N}_]*(?:\/|$))+$/u.test(name);
    return isValid ? name.replaceAll('/', '.') : undefined;
  };
  const directory = getParentPath(project.path);
  const sibling = imported.some(name => name.startsWith('.')) && formatName(directory);
  if (sibling) {
    return `.${sibling}`;
  }
  const roots = project.listSearchRoots();
  const usedRoots = roots.filter(root =>
    imported.some(name => {
      const [head] = name.split('.');
      const found = head ? project.findModule(head, project.path) : undefined;
      return found?.path === `${root}/${head}.py` || found?.directories.includes(`${root}/${head}`);
    })
  );
  return [...usedRoots, roots[0] ?? directory].map(formatName).find(name => {
    const [head] = name?.split('.') ?? [];
    if (!name || STANDARD_MODULES.has(head) || head === 'pyspark') {
      return false;
    }
    // Another module must not hide the helper or a package above it.
    const other = project.findModule(head, project.path)?.path?.replace(/(\/__init__)?\.py$/, '');
    return !other || path === `${other}.py` || path.startsWith(`${other}/`);
  });
}
