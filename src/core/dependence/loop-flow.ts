/** Whether a loop hands a call's result back to that call in the next iteration. */
import { memoizeQuery } from '../collections';
import type { ICallSite } from '../pyspark/call-sites';
import { hasMemberTrait } from '../pyspark/frame-members';
import { getAccessPath, getChainBase, listChainMethods } from '../syntax/access-paths';
import type { Expr, IAssign, IBlock, Loop, Node, Statement } from '../syntax/ast';
import {
  endsInJump,
  getBlock,
  getMethodName,
  isDefinition,
  isKeyword,
  listDescendants,
  listNames,
  listTargetLeaves,
  walkAncestors
} from '../syntax/walk';
import { contains } from '../text/ranges';

export const getLoopFlow = memoizeQuery((loop: Loop): LoopFlow => new LoopFlow(loop));

/** The assignments of one loop, and which frames flow through them. */
class LoopFlow {
  private readonly assignments = new Map<string, IAssign[]>();
  /** The assignments that do not build on the value that they replace. */
  private readonly replacements = new Map<string, IAssign[]>();
  private readonly bound: ReadonlySet<string>;
  private readonly loopTargets = new Set<string>();
  private readonly liveIn = new Map<IAssign, ReadonlySet<string>>();

  constructor(private readonly loop: Loop) {
    const nodes = listDescendants(loop, node => !isDefinition(node));
    for (const node of nodes) {
      if (node.kind === 'assign') {
        for (const path of node.targets
          .flatMap(listTargetLeaves)
          .flatMap(leaf => getAccessPath(leaf) ?? [])) {
          (this.assignments.get(path) ?? this.assignments.set(path, []).get(path)!).push(node);
        }
      } else if (node.kind === 'for') {
        listNames(node.target).forEach(name => this.loopTargets.add(name.id));
      }
    }
    for (const [path, all] of this.assignments) {
      const replaces = ({ value }: IAssign): boolean =>
        listSources(value).every(from => getAccessPath(from) !== path);
      this.replacements.set(path, all.filter(replaces));
    }
    this.bound = new Set([...this.loopTargets, ...this.assignments.keys()]);
  }

  carries(site: Pick<ICallSite, 'call' | 'receiver' | 'statement'>): boolean {
    const { statement } = site;
    if (
      statement.kind !== 'assign' ||
      !flowsInto(site.call, statement.value) ||
      this.leavesAfter(statement)
    ) {
      return false;
    }
    // In `table = Table(table.df.withColumn(...))` the frame travels inside an object.
    const sources = listSources(site.receiver).map(source =>
      source.kind === 'attribute' && this.assignments.has(getAccessPath(source.object)!)
        ? source.object
        : source
    );
    const starts = this.findLiveInPaths(sources, statement);
    return [...starts].some(path => this.receives(path, statement));
  }

  /** Whether the loop surely ends once the statement has run. */
  private leavesAfter(statement: Statement): boolean {
    const innermost = [...walkAncestors(statement)].find(
      node => node.kind === 'for' || node.kind === 'while'
    );
    const last = getBlock(statement).body.at(-1);
    return (
      isKeyword(last, 'return', 'raise') || (innermost === this.loop && isKeyword(last, 'break'))
    );
  }

  /** Whether `path` ends an iteration holding something made from the statement's result. */
  private receives(path: string, statement: IAssign): boolean {
    const paths = [path];
    for (const current of paths) {
      const assignments = this.assignments.get(current) ?? [];
      if (assignments.some(assignment => assignment === statement)) {
        return true;
      }
      const sources = assignments.flatMap(assignment =>
        listSources(assignment.value).map(source => getAccessPath(source)!)
      );
      paths.push(...new Set(sources.filter(source => !paths.includes(source))));
    }
    return false;
  }

  /** The paths whose values at the top of an iteration reach these expressions at `statement`. */
  private findLiveInPaths(sources: readonly Expr[], statement: Statement): ReadonlySet<string> {
    const found = new Set<string>();
    for (const source of sources) {
      const path = getAccessPath(source)!;
      const replacements = (this.replacements.get(path) ?? []).filter(
        assignment => assignment.to <= statement.from
      );
      replacements.forEach(assignment =>
        this.getLiveIn(assignment).forEach(start => found.add(start))
      );
      // `frames[key]` is another frame in each iteration.
      const varies = listNames(source).some(name =>
        (name === source ? this.loopTargets : this.bound).has(name.id)
      );
      if (!varies && !this.isSurelyAssigned(replacements, statement)) {
        found.add(path);
      }
    }
    return found;
  }

  private getLiveIn(assignment: IAssign): ReadonlySet<string> {
    if (!this.liveIn.has(assignment)) {
      this.liveIn.set(assignment, this.findLiveInPaths(listSources(assignment.value), assignment));
    }
    return this.liveIn.get(assignment)!;
  }

  private isSurelyAssigned(assignments: readonly IAssign[], statement: Statement): boolean {
    if (assignments.length === 0) {
      return false;
    }
    const inBlock = (block: IBlock): boolean => endsInJump(block) || block.body.some(surelyAssigns);
    const surelyAssigns = (statement: Statement): boolean =>
      statement.kind === 'assign'
        ? assignments.includes(statement)
        : statement.kind === 'if'
          ? !statement.arms.at(-1)?.test && statement.arms.every(arm => inBlock(arm.body))
          : (statement.kind === 'with' || statement.kind === 'try') &&
            statement.body.body.some(surelyAssigns);
    return [...walkAncestors(statement)].some(
      node =>
        node.kind === 'block' &&
        contains(this.loop.body, node) &&
        node.body.some(item => item.to <= statement.from && surelyAssigns(item))
    );
  }
}

/** The expressions that a value is built on as a frame: its base, and frames passed along. */
function listFrameInputs(value: Expr): Expr[] {
  if (value.kind === 'conditional') {
    return [value.then, value.otherwise];
  } else if (value.kind !== 'call' || hasMemberTrait(getMethodName(value) ?? '', 'action')) {
    return (value.kind === 'attribute' || value.kind === 'subscript') &&
      getChainBase(value) !== value
      ? [value.object]
      : [];
  }
  const { callee, args } = value;
  const passed = args.map(argument => argument.value);
  if (callee.kind !== 'attribute') {
    return passed;
  }
  const isOwnMethod =
    callee.object.kind === 'name' &&
    callee.object.id === 'self' &&
    !callee.name.startsWith('withColumn');
  return hasMemberTrait(callee.name, 'combines') || isOwnMethod
    ? [callee.object, ...passed]
    : [callee.object];
}

function listUpstream(value: Expr): Expr[] {
  const nodes = [value];
  for (const node of nodes) {
    nodes.push(...listFrameInputs(node));
  }
  return nodes;
}

function listSources(value: Expr): Expr[] {
  return listUpstream(value).filter(node => getAccessPath(node) && getChainBase(node) === node);
}

export function flowsInto(call: Node, value: Expr): boolean {
  return (
    listUpstream(value).some(node => node === call) && !listChainMethods(value).includes('toPandas')
  );
}
