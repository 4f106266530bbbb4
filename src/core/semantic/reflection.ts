/** Finds code that reaches variables by reflection: `exec`, `globals()`, the module object, IPython. */
import { createWordSet } from '../collections';
import type { Expr, ICall, IName, Node } from '../syntax/ast';
import { describeMagic, findIdentifiers, isIncludeMagic } from '../syntax/magics';
import {
  getCalleeName,
  getLiteralText,
  getMethodName,
  listDescendants,
  walkAncestors
} from '../syntax/walk';
import type { ICell, IProgramPoint, Program } from './program';

export interface IReflectiveAccess extends IProgramPoint {
  readonly node: Node;
  /** Returns true if the variable `name` may be read, rebound or mutated. */
  readonly affects: (name: string) => boolean;
  /** True if it may also define functions under arbitrary names, as `%run` does. */
  readonly isInclude: boolean;
  readonly reachesGlobals: boolean;
  /** True if it reaches the local variables of `scope`. */
  readonly reachesLocals: boolean;
}

type Effect = Pick<IReflectiveAccess, 'affects' | 'isInclude'>;

const INCLUDE: Effect = { affects: () => true, isInclude: true };
const ANY_VARIABLE: Effect = { affects: () => true, isInclude: false };

const CANDIDATE =
  /\b(?:exec|eval|globals|locals|vars|modules|import_module|__import__|getmodule|__main__|__globals__|f_globals|f_locals|user_(?:global_)?ns|user_module|run_(?:line_|cell_)?(?:magic|cell))\b|\.(?:push|magic|ex|ev|safe_execfile\w*)\(/;
const NAMESPACE_ATTRIBUTES = createWordSet('f_globals f_locals __globals__ user_ns user_global_ns');
const MAGIC_METHODS = createWordSet('run_line_magic run_cell_magic magic');
const SHELL_METHODS = createWordSet('push ex ev run_cell safe_execfile safe_execfile_ipy');

export function findReflectiveAccesses(program: Program): IReflectiveAccess[] {
  const usesShell = program.texts.some(text => /get_ipython|InteractiveShell/.test(text));
  return program.listCellsMentioning(CANDIDATE).flatMap(cell =>
    listDescendants(cell.module.root).flatMap(node => {
      const builtin = getBuiltinName(program, cell, node);
      const effect = builtin ? getBuiltinEffect(builtin, node) : getObjectEffect(node, usesShell);
      if (!effect) {
        return [];
      }
      const point = program.getPoint(cell.module, node);
      const isLocal = walkAncestors(node).some(outer => outer.kind === 'function');
      const isLocalOnly = isLocal && (builtin === 'locals' || builtin === 'vars');
      return {
        ...point,
        node,
        scope: findScope(cell, node, point),
        affects: effect.affects,
        // In a function, `exec` binds names in a copy of the locals.
        isInclude: effect.isInclude && !isLocalOnly && !(isLocal && builtin === 'exec'),
        reachesGlobals: !isLocalOnly,
        reachesLocals: isLocal && !!builtin && builtin !== 'globals'
      };
    })
  );
}

/** The scope of a statement differs from that of `node` inside a lambda. */
function findScope({ index }: ICell, node: Node, point: IProgramPoint): IProgramPoint['scope'] {
  const name = listDescendants(node).find((child): child is IName => child.kind === 'name');
  return (name && index.occurrences.get(name)?.scope) ?? point.scope;
}

function getBuiltinName(
  program: Program,
  { module, index }: ICell,
  node: Node
): string | undefined {
  if (node.kind !== 'name' || !/^(exec|eval|globals|locals|vars)$/.test(node.id)) {
    return undefined;
  }
  const isBuiltin =
    index.variables.has(node) && program.getVariable(module, node).bindings.length === 0;
  return isBuiltin ? node.id : undefined;
}

function getBuiltinEffect(builtin: string, node: Node): Effect | undefined {
  const call =
    node.parent?.kind === 'call' && node.parent.callee === node ? node.parent : undefined;
  if (builtin !== 'exec' && builtin !== 'eval') {
    return call?.args.length === 0 ? getNamespaceEffect(call) : undefined;
  }
  const [source, namespace] = call?.args ?? [];
  // An explicit namespace is classified on its own, if it is the program's.
  if (namespace && namespace.keyword !== 'locals' && namespace.value.kind !== 'constant') {
    return undefined;
  }
  const code = getLiteralText(source?.value);
  if (code === undefined || isIncludeMagic(code)) {
    return builtin === 'exec' ? INCLUDE : ANY_VARIABLE;
  }
  return createNameEffect(findIdentifiers(code));
}

function getObjectEffect(node: Node, usesShell: boolean): Effect | undefined {
  if (node.kind === 'attribute' && NAMESPACE_ATTRIBUTES.has(node.name)) {
    return getNamespaceEffect(node);
  } else if (isCurrentModule(node)) {
    return getModuleEffect(node);
  } else if (node.kind === 'import') {
    const isAliased = node.names.some(
      ({ path, local }) => /^__main__\b/.test(path) && local.id !== '__main__'
    );
    return isAliased ? ANY_VARIABLE : undefined;
  } else if (node.kind !== 'call' || !usesShell) {
    return undefined;
  }
  const method = getMethodName(node) ?? '';
  return MAGIC_METHODS.has(method)
    ? getMagicEffect(node)
    : SHELL_METHODS.has(method)
      ? INCLUDE
      : undefined;
}

/** `sys.modules[__name__]` and its equivalents. */
function isCurrentModule(node: Node): boolean {
  const isOwnName = (name: Expr | undefined): boolean =>
    (name?.kind === 'name' && name.id === '__name__') || getLiteralText(name) === '__main__';
  switch (node.kind) {
    case 'name':
      return node.id === '__main__' && node.parent?.kind !== 'import';
    case 'attribute':
      return node.name === 'user_module';
    case 'subscript':
      return isOwnName(node.index);
    case 'call':
      return (
        getCalleeName(node) === 'getmodule' ||
        (/^(get|import_module|__import__)$/.test(getCalleeName(node) ?? '') &&
          isOwnName(node.args[0]?.value))
      );
    default:
      return false;
  }
}

function getModuleEffect(module: Node): Effect | undefined {
  const { parent } = module;
  if (parent?.kind === 'attribute') {
    return parent.name === '__dict__'
      ? getNamespaceEffect(parent)
      : parent.name === '__setattr__'
        ? ANY_VARIABLE
        : createNameEffect(new Set([parent.name]));
  }
  return parent?.kind === 'call' && /^(get|set|has|del)attr$/.test(getCalleeName(parent) ?? '')
    ? createKeyEffect(parent.args[1]?.value)
    : INCLUDE;
}

/** Classifies the use of `namespace`, an expression whose value is a dict of variables. */
function getNamespaceEffect(namespace: Expr): Effect | undefined {
  const { parent } = namespace;
  const outer = parent?.parent;
  if (parent?.kind === 'subscript' && parent.object === namespace) {
    return createKeyEffect(parent.index);
  } else if (parent?.kind === 'attribute' && outer?.kind === 'call' && parent.name !== 'update') {
    return /^(get|pop|setdefault|__setitem__)$/.test(parent.name)
      ? createKeyEffect(outer.args[0]?.value)
      : parent.name === 'keys'
        ? undefined
        : ANY_VARIABLE;
  }
  const consumer = parent?.kind === 'starred' ? outer : parent;
  const isReadOnly =
    (parent?.kind === 'operation' && /^(in|not in|%)$/.test(parent.operator)) ||
    /^(format|format_map|substitute|safe_substitute|print|len)$/.test(
      getCalleeName(consumer) ?? ''
    );
  return isReadOnly ? undefined : INCLUDE;
}

function getMagicEffect(call: ICall): Effect {
  const args = call.args.map(argument => getLiteralText(argument.value));
  const [name, line = '', body = ''] = args;
  const prefix = getMethodName(call) === 'run_cell_magic' ? '%%' : '%';
  const magic = `${prefix}${name?.replace(/^%/, '')} ${line}\n${body}`;
  if (name === undefined || isIncludeMagic(magic)) {
    return INCLUDE;
  }
  return args.includes(undefined)
    ? ANY_VARIABLE
    : createNameEffect(describeMagic(magic, call).words);
}

function createNameEffect(names: ReadonlySet<string>): Effect {
  return { affects: name => names.has(name), isInclude: false };
}

/** A key such as `f"df_{suffix}"` reaches only the variables that match its literal parts. */
function createKeyEffect(key: Expr | undefined): Effect {
  if (key?.kind !== 'string') {
    return ANY_VARIABLE;
  }
  const [first, last] = [key.parts[0], key.parts.at(-1)].map(part =>
    typeof part === 'string' ? part : ''
  );
  const literal = getLiteralText(key);
  return literal === undefined
    ? { affects: name => name.startsWith(first) && name.endsWith(last), isInclude: false }
    : createNameEffect(new Set([literal]));
}
