/** What a variable holds where the interpreter has not seen it assigned. */
import { memoizeQuery } from '../collections';
import { listStarImports } from '../semantic/definitions';
import { findMarimoImport } from '../semantic/marimo';
import type { IProgramPoint, Program } from '../semantic/program';
import type { IReachingDefinitions } from '../semantic/reaching-definitions';
import { findReachingDefinitions, isDeferred } from '../semantic/reaching-definitions';
import type { IBinding, IOccurrence, IVariable } from '../semantic/scopes';
import { findReflectiveUses, listIncludes, listOpaqueMentions } from '../semantic/unseen-code';
import { isMutatingUse, isReadOnlyUse } from '../semantic/usage';
import type { IModule, Loop } from '../syntax/ast';
import { getCalleeName, listEnclosingLoops } from '../syntax/walk';
import { contains } from '../text/ranges';
import { BUILTINS } from './externals';
import type { ILibrary } from './library';
import { joinValues, sampleItem } from './sequences';
import type { Value } from './values';
import { createUnknown, getKey, isPlain, listHoles } from './values';

const MAX_JOINED_BINDINGS = 30;

export class VariableLookup {
  private readonly bound = new Map<IBinding, Value>();
  private readonly joined = new Map<string, Value>();
  private readonly numbers = new Map<IBinding | IVariable, number>();

  /** `loop` is the one whose iterations the interpreter follows itself. */
  constructor(
    private readonly program: Program,
    private readonly library: ILibrary,
    private readonly evaluateBinding: (binding: IBinding) => Value,
    private readonly module: IModule,
    private readonly loop?: Loop
  ) {}

  getValueAt(variable: IVariable, point: IProgramPoint): Value {
    const imported = findMarimoImport(this.program, variable);
    if (imported) {
      return this.getBindingValue(imported);
    }
    const reaching = findReachingDefinitions(this.program, variable, point, this.loop);
    const { bindings, dominating } = reaching;
    const starred = dominating?.isParameter
      ? undefined
      : this.resolveStarImport(variable, reaching, point);
    if (starred) {
      return starred;
    } else if (bindings.length === 0) {
      return this.resolveUnbound(
        variable.name,
        listIncludes(this.program).some(reaching.intervenes)
      );
    }
    const isDefinition = bindings.every(
      ({ binder, isParameter }) =>
        !isParameter && (binder.kind === 'import' || binder.kind === 'function')
    );
    const isHidden = isDefinition
      ? bindings.some(
          binding =>
            binding.binder.kind === 'function' && this.mayBeRedefined(variable, binding, reaching)
        )
      : this.mayChangeUnseen(variable, reaching);
    const key = `${bindings.slice(0, MAX_JOINED_BINDINGS + 1).map(binding => this.getId(binding))}${dominating ? '' : '?'}${isHidden ? '!' : ''}`;
    let value = this.joined.get(key);
    if (!value) {
      // Where no binding is certain, a global may still hold what unseen code gave it.
      value =
        isHidden || bindings.length > MAX_JOINED_BINDINGS
          ? createUnknown()
          : joinValues(
              bindings.map(binding =>
                binding === dominating
                  ? this.getBindingValue(binding)
                  : widenValue(this.getBindingValue(binding), binding)
              )
            );
      this.joined.set(key, value);
    }
    return this.invalidateIfMutable(
      variable,
      value,
      other => reaching.intervenes(other) || this.isInLoop(other),
      key
    );
  }

  /** Forgets the contents of a list or dict that other code may have changed. */
  invalidateIfMutable(
    variable: IVariable,
    value: Value,
    intervenes: IReachingDefinitions['intervenes'],
    key = getKey(value)
  ): Value {
    if (value.kind === 'unknown') {
      return this.changesInLoop(variable) ? { ...value, isVolatile: true } : value;
    }
    const depth = getMutableDepth(value);
    const items = value.kind === 'mapping' ? value.entries : value;
    if (
      depth === 0 ||
      (items.kind === 'sequence' && items.isDeclared && listMutations(variable).length === 0)
    ) {
      return value;
    }
    // An inner list can be changed through any variable that is handed it.
    const isChanged =
      (value.kind === 'sequence' && value.type === 'iterator') ||
      listEscapingReads(this.program, variable).some(intervenes) ||
      (depth > 1 && variable.reads.some(read => intervenes(read) && !this.isInLoop(read)));
    return isChanged
      ? {
          ...createUnknown('any', `changed:${this.getId(variable)}:${key}`),
          isVolatile: this.changesInLoop(variable)
        }
      : value;
  }

  private getBindingValue(binding: IBinding): Value {
    let value = this.bound.get(binding);
    if (!value) {
      // A binding that depends on itself sees this.
      this.bound.set(binding, createUnknown());
      this.bound.set(binding, (value = this.evaluateBinding(binding)));
    }
    return value;
  }

  private getId(item: IBinding | IVariable): number {
    return this.numbers.get(item) ?? this.numbers.set(item, this.numbers.size).get(item)!;
  }

  private isInLoop({ module, statement }: IProgramPoint): boolean {
    return module === this.module && !!this.loop && contains(this.loop, statement);
  }

  private changesInLoop(variable: IVariable): boolean {
    return listMutations(variable).some(read => this.isInLoop(read) || isDeferred(variable, read));
  }

  /** Magics, broken lines, reflection, `%run` and a star import of unknown names may all assign it. */
  private mayChangeUnseen(variable: IVariable, { intervenes }: IReachingDefinitions): boolean {
    const { program } = this;
    return (
      listUnseenUses(program, variable).some(intervenes) ||
      (!variable.scope.parent && listIncludes(program).some(intervenes))
    );
  }

  /** Returns true if included code may rebind `variable` after `definition`. */
  private mayBeRedefined(
    variable: IVariable,
    definition: IProgramPoint,
    { intervenes }: IReachingDefinitions
  ): boolean {
    const { program } = this;
    return (
      !variable.scope.parent &&
      listIncludes(program).some(
        include =>
          intervenes(include) &&
          (isDeferred(variable, include) || program.comparePoints(definition, include) < 0)
      )
    );
  }

  /** A star import of the library hides whatever the name meant before. */
  private resolveStarImport(
    variable: IVariable,
    reaching: IReachingDefinitions,
    point: IProgramPoint
  ): Value | undefined {
    const { program, library } = this;
    const { name, scope } = variable;
    const starImport = (scope.parent ? [] : listStarImports(program)).findLast(
      star =>
        library.resolveStarImport(star.path, name) &&
        (isDeferred(variable, point) || program.comparePoints(star, point) < 0) &&
        reaching.bindings.every(binding => program.comparePoints(binding, star) < 0)
    );
    return starImport && this.mayBeRedefined(variable, starImport, reaching)
      ? createUnknown('any', `global:${name}`)
      : starImport && library.resolveStarImport(starImport.path, name);
  }

  /** A name that the program never binds is a builtin, or came in by `%run` or a star import. */
  private resolveUnbound(name: string, followsInclude: boolean): Value {
    return (
      this.library.resolveUnbound(name, followsInclude) ??
      (BUILTINS.has(name)
        ? { kind: 'external', path: `builtins.${name}` }
        : createUnknown('any', `global:${name}`))
    );
  }
}

const listEscapingReads = memoizeQuery((program: Program, variable: IVariable): IOccurrence[] =>
  variable.reads.filter(read => !isReadOnlyUse(program, read.module, read.node))
);

/** The assignments to a part of the variable, and the methods called for their effect. */
const listMutations = memoizeQuery((variable: IVariable): IOccurrence[] =>
  variable.reads.filter(
    ({ node }) =>
      isMutatingUse(node) ||
      getCalleeName(node.parent) === 'setattr' ||
      (node.parent?.parent?.parent?.kind === 'expression' && node.parent.kind === 'attribute')
  )
);

export const listUnseenUses = memoizeQuery(
  (program: Program, variable: IVariable): IProgramPoint[] => [
    ...listOpaqueMentions(program, variable),
    ...findReflectiveUses(program, variable)
  ]
);

/** How many levels of lists and dicts can be changed in place. */
export function getMutableDepth(value: Value): number {
  if (value.kind === 'mapping') {
    return Math.max(1, getMutableDepth(value.entries));
  } else if (value.kind !== 'sequence') {
    return 0;
  }
  const inner = (value.items ?? [sampleItem(value)]).reduce(
    (deepest, item) => Math.max(deepest, getMutableDepth(item)),
    0
  );
  return inner + (value.type === 'tuple' ? 0 : 1);
}

/** A value left over from some iteration of a loop cannot be named through that loop's variables. */
function widenValue(value: Value, { node, module, binder }: IBinding): Value {
  if (binder.kind !== 'for' && listEnclosingLoops(node).length === 0) {
    return value;
  } else if (value.kind === 'object') {
    return value.expressionProtocol?.widen({ node, module }) ?? value;
  }
  const isInvariant =
    ['const', 'external', 'function'].includes(value.kind) ||
    (value.kind === 'text' && listHoles(value.parts).length === 0);
  return isInvariant ? value : createUnknown(isPlain(value) ? 'plain' : 'any');
}
