/** Whether a frame is Spark's, or belongs to a library with methods of the same names. */
import { createWordSet, memoizeQuery } from '../collections';
import { findFunctions, listImports } from '../semantic/definitions';
import { findMarimoImport } from '../semantic/marimo';
import type { Program } from '../semantic/program';
import type { IValueSource } from '../semantic/provenance';
import { walkProvenance } from '../semantic/provenance';
import type { IVariable } from '../semantic/scopes';
import { getAccessPath, getChainBase, listChainMethods } from '../syntax/access-paths';
import type { Expr, IModule, IName, Node } from '../syntax/ast';
import { getMethodName, getRoot, listDescendants } from '../syntax/walk';
import type { ICallSite } from './call-sites';
import { hasMemberTrait } from './frame-members';

type Library = 'spark' | 'other';

/** Methods of other libraries that convert from Spark, or that keep their own kind of frame. */
const FOREIGN_CONVERSIONS = createWordSet('to_pandas toPandasOnSpark DataGenerator');
const FOREIGN_TRANSFORMS = createWordSet(
  'fill copy merge rename assign reset_index set_index sort_values astype query'
);
const SESSION = /^(\w+\.)?(spark|sqlContext|spark_session|sparkSession)\b/;
const READS = createWordSet('table sql range load csv parquet json orc jdbc text');
const OTHER_LIBRARIES =
  /^(pandas|polars|dask|dbldatagen|snowflake|pyspark\.pandas|databricks\.koalas|geopandas|modin|ibis)\b/;

/** Snowpark has the same methods as Spark, but not the batched ones. `snowpark_connect` is PySpark. */
export function usesSnowpark(program: Program): boolean {
  return listImports(program).some(({ path }) => /^snowflake\.snowpark\b/.test(path));
}

export function isSparkFrame(program: Program, module: IModule, node: Expr): boolean {
  return !!getAccessPath(node) && inferLibrary(program, module, node) === 'spark';
}

/** `drop` needs evidence, since pandas has one too, and so does a method that the program also defines. */
export function isSparkSite(program: Program, module: IModule, site: ICallSite): boolean {
  const library = inferLibrary(program, module, site.receiver);
  const hasLookAlike = findFunctions(program, site.method).some(
    ({ node }) => node.parent?.parent?.kind === 'class'
  );
  return site.kind === 'drop' || hasLookAlike
    ? library === 'spark' && (!hasLookAlike || isMadeBySpark(program, module, site.receiver))
    : library !== 'other';
}

/** How a frame was made counts for more than how it is used, as a variable may be reused. */
const inferLibrary = memoizeQuery(
  (program: Program, module: IModule, node: Expr): Library | undefined => {
    const history = listProvenance(program, module, node);
    return (
      findOrigin(program, history) ??
      (history.some(source => isUsedAsSpark(program, source)) ? 'spark' : undefined)
    );
  }
);

/** A wrapper is used like a frame, so only an annotation or a Spark source counts here. */
function isMadeBySpark(program: Program, module: IModule, node: Expr): boolean {
  return findOrigin(program, listProvenance(program, module, node)) === 'spark';
}

function listProvenance(program: Program, module: IModule, node: Expr): IValueSource[] {
  return [
    ...walkProvenance(program, { node, module }, node => !listChainMethods(node).some(showsLibrary))
  ];
}

/** Behind a method that we do not know, only a conversion to another library still counts. */
function findOrigin(program: Program, history: readonly IValueSource[]): Library | undefined {
  let isBehindUnknown = false;
  for (const source of history) {
    const library = inferFromAnnotation(program, source) ?? inferFromConstruction(program, source);
    if (library) {
      return isBehindUnknown && library === 'spark' ? undefined : library;
    }
    isBehindUnknown ||= !!findLastDistinctiveMethod(source.node);
  }
  return undefined;
}

function findLastDistinctiveMethod(node: Expr): string | undefined {
  return listChainMethods(node).find(method => !keepsLibrary(method));
}

function inferFromAnnotation(
  program: Program,
  { annotation, module }: IValueSource
): Library | undefined {
  const path =
    annotation && /DataFrame$/.test(getAccessPath(annotation) ?? '')
      ? getImportPath(program, module, annotation)
      : '';
  const isOwnClass =
    annotation?.kind === 'name' &&
    program
      .getVariable(module, annotation)
      .bindings.some(({ binder }) => binder.kind === 'class' && binder.bases.length === 0);
  return OTHER_LIBRARIES.test(path) || isOwnClass
    ? 'other'
    : path.startsWith('pyspark')
      ? 'spark'
      : undefined;
}

function inferFromConstruction(
  program: Program,
  { node, module }: IValueSource
): Library | undefined {
  const last = findLastDistinctiveMethod(node) ?? '';
  // A data generator builds a real Spark frame in the end.
  const isForeign =
    node.kind === 'call' &&
    !listChainMethods(node).includes('build') &&
    OTHER_LIBRARIES.test(getImportPath(program, module, node));
  // The latest method that shows a library decides, whatever other methods follow it.
  const latest = listChainMethods(node).find(showsLibrary);
  if (leavesSpark(latest ?? '') || isForeign || isWrapperInstance(program, module, node)) {
    return 'other';
  }
  const isRead = READS.has(last) && SESSION.test(getAccessPath(getChainBase(node)) ?? '');
  return isRead || last === 'createDataFrame' || isSparkOnly(last) ? 'spark' : undefined;
}

/** A class of the program or of another library may have a `withColumn`, and no batched method. */
function isWrapperInstance(program: Program, module: IModule, node: Expr): boolean {
  const base = getChainBase(node);
  if (findLastDistinctiveMethod(node) || base.kind !== 'call' || base.callee.kind !== 'name') {
    return false;
  }
  return /^_?[A-Z][a-z]/.test(base.callee.id)
    ? base.callee.id !== 'DataFrame'
    : program
        .getVariable(module, base.callee)
        .bindings.some(({ binder }) => binder.kind === 'class');
}

function showsLibrary(method: string): boolean {
  return (
    !keepsLibrary(method) &&
    (leavesSpark(method) ||
      isSparkOnly(method) ||
      READS.has(method) ||
      /^(createDataFrame|to_spark|build)$/.test(method))
  );
}

/** The dotted name that the expression's first name was imported as, if it was. */
function getImportPath(program: Program, module: IModule, node: Expr): string {
  const root = getRoot(node);
  const variable = root.kind === 'name' ? program.getVariable(module, root) : undefined;
  const binding = variable && (findMarimoImport(program, variable) ?? variable.bindings[0]);
  return (
    (binding?.binder.kind === 'import' &&
      binding.binder.names.find(item => item.local === binding.node)?.path) ||
    ''
  );
}

function isUsedAsSpark(program: Program, { node, module }: IValueSource): boolean {
  const root = getRoot(node);
  if (findLastDistinctiveMethod(node) || root.kind !== 'name') {
    return false;
  }
  const variable = program.getVariable(module, root);
  return (
    listChainMethods(node).some(isSparkOnly) ||
    findSparkPaths(variable).has(getAccessPath(getChainBase(node)))
  );
}

/** The paths from this variable, such as `df` or `self.df`, on which code uses what only Spark has. */
const findSparkPaths = memoizeQuery(({ reads }: IVariable): Set<string | undefined> => {
  const listMemberAccesses = (name: IName): Node[] => {
    const members: Node[] = [];
    for (
      let node: Node = name;
      node.parent && 'object' in node.parent && node.parent.object === node;
      node = node.parent
    ) {
      members.push(node.parent);
    }
    return members;
  };
  return new Set(
    reads
      .flatMap(read => listMemberAccesses(read.node))
      .flatMap(member =>
        member.kind === 'attribute' && (isSparkOnly(member.name) || testsForNull(member.parent))
          ? [getAccessPath(member.object)]
          : []
      )
  );
});

/** `df.where(x.isNull())` and its like: only Spark spells the test so. */
function testsForNull(call: Node | undefined): boolean {
  return (
    call?.kind === 'call' &&
    /^(where|filter|select)$/.test(getMethodName(call) ?? '') &&
    call.args.some(({ value }) =>
      listDescendants(value).some(node => /^is(Not)?Null$/.test(getMethodName(node) ?? ''))
    )
  );
}

function isSparkOnly(member: string): boolean {
  return hasMemberTrait(member, 'sparkOnly');
}

function leavesSpark(member: string): boolean {
  return hasMemberTrait(member, 'leavesSpark') || FOREIGN_CONVERSIONS.has(member);
}

function keepsLibrary(member: string): boolean {
  return hasMemberTrait(member, 'keepsLibrary') || FOREIGN_TRANSFORMS.has(member);
}
