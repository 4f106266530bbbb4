/** The column names of a frame, where the code that builds it lists them. */
import { foldCase } from '../interpreter/values';
import type { Program } from '../semantic/program';
import { findReachingDefinitions } from '../semantic/reaching-definitions';
import { findReflectiveUses, listIncludes, listOpaqueMentions } from '../semantic/unseen-code';
import { bindArguments } from '../syntax/arguments';
import type { Expr, IModule, IName, Node } from '../syntax/ast';
import { getCalleeName, getLiteralText, getMethodName } from '../syntax/walk';
import { contains } from '../text/ranges';

const MAX_STEPS = 30;
const SIMPLE_NAME = /^[\p{L}_][\p{L}\p{N}_]*$/u;
const JOIN_TYPES = /^(inner|(left|right|full)?_?(outer)?)$/i;

/**
 * The names in order, no two equal but for case. Only code in the same cell counts, since running the
 * cell again on its own result would start from other columns. `loop` may reassign the frame later.
 */
export function listKnownColumns(
  program: Program,
  module: IModule,
  frame: Expr,
  loop?: Node
): readonly string[] | undefined {
  let stepCount = 0;
  const listNames = (node: Expr): readonly string[] | undefined => {
    if (++stepCount > MAX_STEPS) {
      return undefined;
    } else if (node.kind === 'name') {
      const value = findAssignedValue(program, module, node, loop);
      return value && listNames(value);
    } else if (node.kind !== 'call' || node.callee.kind !== 'attribute') {
      return undefined;
    }
    const { object, name: method } = node.callee;
    if (method === 'select' || method === 'toDF') {
      const names = node.args.map(({ keyword, value }) =>
        keyword ? undefined : getOutputName(value)
      );
      return names.length > 0 && names.every(name => name !== undefined) ? names : undefined;
    } else if (method === 'join') {
      const [other, on, how] = bindArguments(node, ['other', 'on', 'how']);
      const keys = (on?.kind === 'collection' ? on.items : [on]).map(getLiteralText);
      const [left, right] = [object, other].map(side => side && listNames(side));
      const isByName =
        keys.length > 0 && keys.every(key => left?.includes(key!) && right?.includes(key!));
      return isByName && (!how || JOIN_TYPES.test(getLiteralText(how) ?? '?'))
        ? [...(keys as string[]), ...[...left!, ...right!].filter(name => !keys.includes(name))]
        : undefined;
    }
    return /^(filter|where|orderBy|sort|limit|distinct|dropDuplicates|cache|persist)$/.test(method)
      ? listNames(object)
      : undefined;
  };
  const names = listNames(frame);
  return names && new Set(names.map(foldCase)).size === names.length ? names : undefined;
}

function findAssignedValue(
  program: Program,
  module: IModule,
  name: IName,
  loop?: Node
): Expr | undefined {
  const variable = program.getVariable(module, name);
  const point =
    loop && contains(loop, name)
      ? program.getPoint(module, loop)
      : program.getOccurrence(module, name);
  const { bindings, dominating, intervenes } = findReachingDefinitions(
    program,
    variable,
    point,
    loop
  );
  const binder =
    dominating?.module === module && bindings.length === 1 ? dominating.binder : undefined;
  const unseen = [
    ...listOpaqueMentions(program, variable),
    ...findReflectiveUses(program, variable),
    ...listIncludes(program)
  ];
  return binder?.kind === 'assign' &&
    binder.targets.length === 1 &&
    binder.targets[0].kind === 'name' &&
    !unseen.some(intervenes) &&
    !module.cellMarkers.some(offset => binder.from < offset && offset < name.from)
    ? binder.value
    : undefined;
}

/** The name of `"a"`, `col("a")` or `expression.alias("a")`. */
function getOutputName(node: Expr): string | undefined {
  const isNamed =
    node.kind === 'call' &&
    node.args.length === 1 &&
    (getMethodName(node) === 'alias' || getCalleeName(node) === 'col');
  const name = getLiteralText(isNamed ? node.args[0].value : node);
  return name !== undefined && SIMPLE_NAME.test(name) ? name : undefined;
}
