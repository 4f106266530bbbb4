/** Finds every way in which code can reach a frame. */
import { createWordSet, memoizeQuery } from '../collections';
import { BUILTINS } from '../interpreter/externals';
import type { IContext } from '../lowering/context';
import { matchCallSite } from '../pyspark/call-sites';
import { hasMemberTrait } from '../pyspark/frame-members';
import type { FrameUse } from '../pyspark/frame-uses';
import { classifyFrameUse } from '../pyspark/frame-uses';
import { getFunctionSignature } from '../pyspark/signatures';
import { findFunctions } from '../semantic/definitions';
import { findCapturingNames, isLazilyEvaluated } from '../semantic/escape-analysis';
import type { IVariable } from '../semantic/scopes';
import { listIncludes } from '../semantic/unseen-code';
import { getAccessPath, getPathEnd, listChainMethods } from '../syntax/access-paths';
import type { Expr, IName, Node, Statement } from '../syntax/ast';
import { isOverridable } from '../syntax/methods';
import type { SourceText } from '../syntax/source-text';
import {
  getRoot,
  getStatement,
  isAssignmentTarget,
  isCompound,
  listDescendants,
  listEnclosingNodes,
  walkAncestors
} from '../syntax/walk';
import type { IRange } from '../text/ranges';
import { classifyArgumentUse } from './argument-uses';
import type { IRefusal } from './plan';
import { refuse } from './plan';

const REFLECTIVE_BUILTINS = createWordSet('eval exec globals locals vars');

/** The uses of `frame` in `nodes`, by the node of the frame; a refusal if one cannot be followed. */
export function findFrameUses(
  context: IContext,
  frame: Expr,
  nodes: readonly Node[]
): Map<Node, FrameUse> | IRefusal {
  const { program, module, source } = context;
  const [path, root] = [getAccessPath(frame)!, getRoot(frame) as IName];
  const variable = program.getVariable(module, root);
  const holders = findFrameHolders(context, frame);
  const uses = new Map<Node, FrameUse>();
  for (const node of nodes) {
    if (
      isMention(node, holders) ||
      (node.kind === 'name' && mayBeUnseenFunction(context, node, !variable.scope.parent))
    ) {
      return refuse('frameReached', source.getText(node), source.getText(frame));
    } else if (
      node.kind !== 'name' ||
      node.id !== root.id ||
      program.getVariable(module, node) !== variable
    ) {
      continue;
    }
    const occurrence = [node, ...walkAncestors(node)]
      .slice(0, path.length)
      .find(outer => getAccessPath(outer) === path) as Expr | undefined;
    if (!occurrence) {
      if (mayReachPart(context, node, frame)) {
        return refuse('frameReached', source.getText(getPathEnd(node)), source.getText(frame));
      }
      continue;
    }
    const isNested =
      isLazilyEvaluated(node) ||
      listEnclosingNodes(node).at(-1) !== listEnclosingNodes(frame).at(-1);
    const isChanged = isAssignmentTarget(occurrence) || isAssignmentTarget(getPathEnd(occurrence));
    if (isNested || (!isChanged && variable.bindings.some(binding => binding.node === node))) {
      return refuseFrameUse(source, frame, occurrence);
    }
    uses.set(
      occurrence,
      isChanged
        ? { kind: 'whole', node: occurrence }
        : (classifyArgumentUse(context, occurrence) ?? classifyFrameUse(occurrence))
    );
  }
  return uses;
}

/** The names of the functions and the objects through which code can reach `frame`. */
export function findFrameHolders({ program, module }: IContext, frame: Expr): ReadonlySet<string> {
  const variable = program.getVariable(module, getRoot(frame) as IName);
  const capturing = findCapturingNames(program, variable);
  return frame.kind === 'name' ? capturing : capturing.union(findAliases(variable));
}

const findAliases = memoizeQuery(
  (variable: IVariable): ReadonlySet<string> =>
    new Set(
      variable.reads.flatMap(({ node, statement }) =>
        statement.kind === 'assign' && statement.value === node
          ? statement.targets.flatMap(target => getAccessPath(target)?.split('.').at(-1) ?? [])
          : []
      )
    )
);

export function refuseFrameUse(source: SourceText, frame: Expr, node: Node): IRefusal {
  const statement = getStatement(node);
  const code = isCompound(statement)
    ? source.text
        .slice(
          Math.max(statement.from, source.getLineStart(node.from)),
          source.getLineEnd(node.from)
        )
        .trim()
    : source.getText(statement);
  const call = getUsingCall(node);
  return isCheckpoint(statement)
    ? refuse('checkpoints', code)
    : isAssignmentTarget(node)
      ? refuse(
          'frameChanged',
          isCompound(statement) ? code : describeOtherCall(source, statement),
          source.getText(frame)
        )
      : refuse('frameUsed', call ? source.getText(call) : code, source.getText(frame));
}

/** The first call that is made on the frame at `node`, or that it is passed to. */
function getUsingCall(node: Node): Node | undefined {
  const user = walkAncestors(node).find(outer => outer.kind !== 'attribute');
  return user?.kind === 'call' ? user : undefined;
}

export function isCheckpoint(statement: Statement): boolean {
  return (
    statement.kind === 'assign' &&
    listChainMethods(statement.value).some(method => hasMemberTrait(method, 'checkpoints'))
  );
}

export function isMention(node: Node, names: ReadonlySet<string>): boolean {
  return (
    (node.kind === 'name' && names.has(node.id)) ||
    (node.kind === 'attribute' && names.has(node.name))
  );
}

/** A function from `%run` shares the notebook's globals. */
function mayBeUnseenFunction(
  { program, module }: IContext,
  name: IName,
  isGlobalFrame: boolean
): boolean {
  const isCalled = name.parent?.kind === 'call' && name.parent.callee === name;
  return (
    isCalled &&
    program.getVariable(module, name).bindings.length === 0 &&
    (REFLECTIVE_BUILTINS.has(name.id) ||
      (isGlobalFrame &&
        !BUILTINS.has(name.id) &&
        !getFunctionSignature(name.id) &&
        !name.id.endsWith('Type') &&
        listIncludes(program).some(({ statement }) => statement.kind !== 'import')))
  );
}

/** Whether this use of `self` or `frames` can get at `self.df` or `frames["a"]`. */
function mayReachPart(
  context: IContext,
  root: Node,
  frame: Expr,
  followed = new Set<Node>()
): boolean {
  const steps = [frame];
  while (steps[0].kind === 'attribute' || steps[0].kind === 'subscript') {
    steps.unshift(steps[0].object);
  }
  let node = root;
  for (const step of steps.slice(1)) {
    const next = node.parent;
    if (next?.kind === 'attribute' && !(step.kind === 'attribute' && step.name === next.name)) {
      const methods = findFunctions(context.program, next.name);
      const isCalled = next.parent?.kind === 'call' && next.parent.callee === next;
      return methods.length === 0
        ? isCalled
        : methods.some(({ node: method }) => {
            const self = followed.has(method) ? undefined : method.parameters[0]?.name.id;
            followed.add(method);
            const isStatic = method.decorators.some(node => getAccessPath(node) === 'staticmethod');
            return (
              node !== root ||
              isOverridable(method) ||
              (!isStatic &&
                listDescendants(method.body).some(
                  node =>
                    node.kind === 'name' &&
                    node.id === self &&
                    mayReachPart(context, node, frame, followed)
                ))
            );
          });
    } else if (
      next?.kind === 'subscript' &&
      next.object === node &&
      step.kind === 'subscript' &&
      getAccessPath(next) !== getAccessPath(step)
    ) {
      return ![next, step].every(item => /\[["\d][^[]*\]$/.test(getAccessPath(item) ?? ''));
    } else if (
      !next ||
      !getAccessPath(next) ||
      (next.kind === 'subscript' && next.object !== node)
    ) {
      return true;
    }
    node = next;
  }
  return true;
}

/** The first call in the statement's chain that has no batched form, or else the statement. */
export function describeOtherCall(source: SourceText, statement: Statement): string {
  let other: IRange = statement;
  let node = statement.kind === 'assign' ? statement.value : undefined;
  for (; node?.kind === 'call' && node.callee.kind === 'attribute'; node = node.callee.object) {
    other = matchCallSite(node)
      ? other
      : { from: node.callee.to - node.callee.name.length, to: node.to };
  }
  return source.getText(other);
}
