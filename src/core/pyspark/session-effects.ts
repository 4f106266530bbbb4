/** Finds calls that may change the Spark session, under which classic Spark analyzes each operation. */
import { createWordSet } from '../collections';
import { BUILTINS } from '../interpreter/externals';
import { findFunctions } from '../semantic/definitions';
import { resolveImportedFunction } from '../semantic/imports';
import type { Program } from '../semantic/program';
import { getAccessPath } from '../syntax/access-paths';
import type { Expr, ICall, IFunction, ILambda, IModule, Node } from '../syntax/ast';
import { getLiteralText, getMethodName, getRoot, listDescendants } from '../syntax/walk';

const SETTER =
  /(^|\.)(_?conf\.(un)?set\w*|setConf|udt?f\.register\w*|catalog\.(set|register)\w+|registerFunction|registerJavaFunction)$/;
const SESSION_NAME = /^_?(spark|session|spark_?session|sql_?context)$/i;
const QUERY = /^[\s(]*(select|with|describe|desc|show)\b/i;
/** Modules whose functions know nothing of Spark. */
const UNRELATED_MODULES =
  createWordSet(`logging warnings loguru structlog time sys os gc tqdm pprint math re
  json random matplotlib seaborn mlflow IPython builtins`);
/** Methods that are called for their effect on a container, a logger or a progress bar. */
const LOCAL_EFFECTS =
  createWordSet(`append extend insert remove pop clear sort update setdefault add discard
  debug info warn warning error exception critical log write flush set_description set_postfix show
  display printSchema`);

/** The first of `nodes` that is such a call, directly or through the program's own functions. */
export function findSessionChange(
  program: Program,
  module: IModule,
  nodes: readonly Node[]
): ICall | undefined {
  const visited = new Set<Node>();
  return nodes
    .filter(node => node.kind === 'call')
    .find(start => {
      const queue = [{ call: start, module }];
      const enqueueCalls = (definition: IFunction | ILambda, ownerModule: IModule): void => {
        const body = visited.has(definition) ? [] : listDescendants(definition.body);
        visited.add(definition);
        queue.push(
          ...body.filter(node => node.kind === 'call').map(call => ({ call, module: ownerModule }))
        );
      };
      return queue
        .values()
        .some(next => mayChangeSession(program, next.module, next.call, enqueueCalls));
    });
}

/** `onDefinition` receives each function of the program that the call may run. */
function mayChangeSession(
  program: Program,
  module: IModule,
  call: ICall,
  onDefinition: (definition: IFunction | ILambda, module: IModule) => void
): boolean {
  const { callee, args } = call;
  if (listCalleePaths(program, module, callee).some(path => isSetter(path, call))) {
    return true;
  }
  const imported = resolveImportedFunction(program, module, callee);
  if (imported) {
    onDefinition(imported.node, imported.module);
    if (imported.node.decorators.length === 0) {
      return false;
    }
  }
  const method = getMethodName(call);
  const definitions =
    callee.kind === 'name'
      ? program
          .getVariable(module, callee)
          .bindings.flatMap(({ binder, module: ownerModule, isParameter }) => {
            const node = binder.kind === 'assign' ? binder.value : binder;
            return !isParameter && (node.kind === 'function' || node.kind === 'lambda')
              ? [{ node, module: ownerModule }]
              : [];
          })
      : method && !LOCAL_EFFECTS.has(method)
        ? findFunctions(program.getOwner(module), method)
        : [];
  if (definitions.length > 0) {
    definitions.forEach(({ node, module: ownerModule }) => onDefinition(node, ownerModule));
    return false;
  }
  const takesSession = args.some(({ value }) =>
    SESSION_NAME.test(getAccessPath(value)?.split('.').at(-1) ?? '')
  );
  // A call whose result is discarded exists for its effect alone.
  const isForEffect = call.parent?.kind === 'expression' && !LOCAL_EFFECTS.has(method ?? '');
  return (takesSession || isForEffect) && !isUnrelated(program, module, callee);
}

function isSetter(path: string, { args }: ICall): boolean {
  const [statement] = args;
  const start =
    statement?.value.kind === 'string' && typeof statement.value.parts[0] === 'string'
      ? statement.value.parts[0]
      : getLiteralText(statement?.value);
  return SETTER.test(path) || (/(^|\.)sql$/.test(path) && !QUERY.test(start ?? ''));
}

/** The callee's dotted name, also with an alias such as `conf = spark.conf` expanded. */
function listCalleePaths(program: Program, module: IModule, callee: Expr): string[] {
  const members: string[] = [];
  let node = callee;
  for (; node.kind === 'attribute'; node = node.object) {
    members.unshift(node.name);
  }
  const aliases =
    node.kind === 'name'
      ? program
          .getVariable(module, node)
          .bindings.flatMap(
            ({ binder }) => (binder.kind === 'assign' && getAccessPath(binder.value)) || []
          )
      : [];
  return [getAccessPath(node) ?? '', ...aliases].map(root => [root, ...members].join('.'));
}

function isUnrelated(program: Program, module: IModule, callee: Expr): boolean {
  const root = getRoot(callee);
  if (root.kind !== 'name') {
    return true;
  }
  const { bindings } = program.getVariable(module, root);
  return bindings.length === 0
    ? BUILTINS.has(root.id)
    : bindings.every(
        ({ binder, node }) =>
          binder.kind === 'import' &&
          binder.names.some(
            ({ local, path }) => local === node && UNRELATED_MODULES.has(path.split('.')[0])
          )
      );
}
