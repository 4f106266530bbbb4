/** Turns hazards into one run-time check that flushes the batch early. */
import { memoizeQuery } from '../collections';
import { compareAccesses } from '../dependence/aliasing';
import type { IHazard } from '../dependence/hazards';
import type { IInsertionPoint, ITrace, ITraceEvent } from '../dependence/trace';
import type { Value } from '../interpreter/values';
import { createText, getNameKey, getParts, isString, listHoles } from '../interpreter/values';
import type { IColumnAccess } from '../pyspark/accesses';
import { isNamed } from '../pyspark/accesses';
import { getLiteralName, isPlainName, mayReadField, resolveRead } from '../pyspark/names';
import type { Expr, Loop, Node } from '../syntax/ast';
import { getBlock, isKeyword, listDescendants } from '../syntax/walk';
import type { Predicate, Subject } from './guard-predicates';
import { simplifyPredicates } from './guard-predicates';
import type { IGuard, ILoopContext, IRefusal } from './plan';
import { refuse } from './plan';
import { containsCall, SubjectResolver } from './subjects';

/** A reviewer rejects a longer check. */
export const MAX_PREDICATES = 2;

/** A point at which the check could stand, for one event that needs it. */
interface ICandidate {
  readonly anchor: IInsertionPoint;
  readonly event: ITraceEvent;
  /** Whether the event may not follow, so that its operands may be invalid here. */
  readonly isSpeculative: boolean;
}

/** `hazards` come from the symbolic trace, since the check must hold for every iteration. */
export function planGuard(
  context: ILoopContext,
  trace: ITrace,
  hazards: readonly IHazard[]
): IGuard | IRefusal {
  const { source, loop } = context;
  const builder = new PredicateBuilder(context, trace);
  const [first] = hazards;
  const hasWalrus = listDescendants(loop).some(node => node.kind === 'walrus');
  let obstacle: IHazard | undefined;
  for (const { statement, site } of hasWalrus ? [] : first.current.insertionPoints.toReversed()) {
    const perHazard = hazards.map(hazard => {
      const { pending, current } = hazard;
      const point = current.insertionPoints.findLast(
        other => other.statement === statement && other.site === site && other.time > pending.time
      );
      const isSpeculative =
        !!point && !alwaysReaches(context, point, current.insertionPoints.at(-1)!);
      return point && builder.build(hazard, { anchor: point, event: current, isSpeculative });
    });
    if (perHazard.every(predicates => predicates !== undefined)) {
      const predicates = simplifyPredicates(perHazard.flat());
      if (predicates.length <= MAX_PREDICATES) {
        return { statement, site, predicates };
      }
    }
    obstacle ??= hazards[perHazard.indexOf(undefined)];
  }
  const { current, access } =
    obstacle ?? hazards.findLast(({ access }) => !isNamed(access)) ?? first;
  const operand = access.module.text.slice(access.node.from, access.node.to);
  return refuse('uncheckable', source.getText(current.node), operand);
}

class PredicateBuilder {
  private readonly resolver: SubjectResolver;

  constructor(
    context: ILoopContext,
    private readonly trace: ITrace
  ) {
    this.resolver = new SubjectResolver(context, trace);
  }

  /** The predicates of which one holds whenever the hazard is real; undefined if there are none. */
  build(
    { pending, access, pendingAccess }: IHazard,
    candidate: ICandidate
  ): Predicate[] | undefined {
    // A pending read is not among the batch's keys.
    if (!pending.writes.includes(pendingAccess)) {
      return undefined;
    }
    switch (access.kind) {
      case 'key':
      case 'path':
        return this.buildForName(access, candidate);
      case 'operand': {
        const subject = this.resolve(access.value, access, candidate);
        return subject && this.resolver.isBuiltin('hasattr')
          ? [{ kind: 'isColumn', subject }]
          : undefined;
      }
      case 'anything': {
        const subject = this.resolve(access.value, access, candidate);
        const asName = subject && this.buildForName({ ...access, kind: 'path' }, candidate, true);
        return asName && this.resolver.isBuiltin('isinstance') && this.resolver.isBuiltin('str')
          ? [{ kind: 'isNotString', subject }, ...asName]
          : undefined;
      }
      default:
        return undefined;
    }
  }

  private buildForName(
    read: IColumnAccess,
    candidate: ICandidate,
    isCheckedString = false
  ): Predicate[] | undefined {
    const { parts, isQuoted } = resolveRead(read);
    const literal = getLiteralName(parts);
    if (literal !== undefined) {
      return [{ kind: 'isPending', names: [{ subject: { kind: 'literal', text: literal } }] }];
    }
    const isWhole = getNameKey(createText(...parts)) === getNameKey(read.value);
    const value = isWhole
      ? read.value
      : parts.length === 1
        ? listHoles(parts)[0]
        : createText(...parts);
    const resolved = this.resolve(value, read, candidate);
    const isText =
      isCheckedString ||
      isString(value) ||
      candidate.anchor.state.facts.has(`string:${getNameKey(value)}`) ||
      (isWhole && !read.isOptional && !candidate.isSpeculative);
    const subject = isText ? resolved : resolved && this.resolver.stringify(resolved);
    if (!subject) {
      return undefined;
    }
    const writes = this.trace.events
      .slice(0, candidate.event.time)
      .flatMap(event => event.writes)
      .filter(write => write.kind !== 'key' || compareAccesses(write, read) !== 'no');
    const exact = { ...read, needsIdentifier: false };
    const mayBeQuoted =
      read.kind === 'path' &&
      !isQuoted &&
      [parts[0], parts.at(-1)!].every(part => typeof part !== 'string' && !isPlainName([part]));
    const predicates: Predicate[] = [];
    if (
      candidate.event.site?.kind === 'rename' ||
      candidate.event.writes.includes(read) ||
      writes.some(write => compareAccesses({ ...write, isScalar: true }, exact) !== 'no')
    ) {
      predicates.push({ kind: 'isPending', names: [{ subject, mayBeQuoted }] });
    }
    if (read.needsIdentifier) {
      predicates.push({ kind: 'isNotIdentifier', subject });
    } else if (mayReadField(read) && writes.some(write => !write.isScalar)) {
      predicates.push({
        kind: 'isDotted',
        subject: this.resolveOnlyHole(read, candidate) ?? subject
      });
    }
    return predicates;
  }

  /** The `c` of `c + "_raw"`, where that is a string. */
  private resolveOnlyHole(read: IColumnAccess, candidate: ICandidate): Subject | undefined {
    const [hole, ...others] = listHoles(getParts(read.value));
    const isText = isString(hole) || candidate.anchor.state.facts.has(`string:${hole.id}`);
    return isText && others.length === 0 ? this.resolve(hole, read, candidate) : undefined;
  }

  private resolve(value: Value, read: IColumnAccess, candidate: ICandidate): Subject | undefined {
    const { anchor: point, event, isSpeculative } = candidate;
    const subject = this.resolver.resolve(
      value,
      point,
      isSpeculative ? point : event.insertionPoints.at(-1)!,
      !!read.isOptional || isSpeculative
    );
    const argument = findNameArgument(value, candidate);
    // A name that takes a call to compute is computed once.
    return argument && (!subject || containsCall(subject))
      ? { kind: 'hoisted', node: argument }
      : subject;
  }
}

function findNameArgument(
  value: Value,
  { anchor: point, event: { site } }: ICandidate
): Expr | undefined {
  const names =
    !site || point.site !== site || site.takesDict
      ? []
      : site.kind === 'columns'
        ? site.args.slice(0, 1)
        : site.args;
  return names.find(
    node =>
      point.evaluated.has(node) && getNameKey(point.evaluated.get(node)!) === getNameKey(value)
  );
}

/** Whether whatever passes `point` goes on to `own`. */
function alwaysReaches(
  { loop }: ILoopContext,
  point: IInsertionPoint,
  own: IInsertionPoint
): boolean {
  return (
    getBlock(point.statement) === getBlock(own.statement) &&
    !listJumps(loop).some(
      jump => point.statement.from <= jump.from && jump.to <= own.statement.from
    )
  );
}

const listJumps = memoizeQuery((loop: Loop): Node[] =>
  listDescendants(loop).filter(node => isKeyword(node, 'continue', 'break', 'return', 'raise'))
);
