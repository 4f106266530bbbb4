/** Looks up each variable in its own file: the document, or a file that it imports. */
import { mayMutateExport, mayRebindExport } from '../semantic/export-changes';
import type { IProgramPoint, Program } from '../semantic/program';
import type { IReachingDefinitions } from '../semantic/reaching-definitions';
import type { IVariable } from '../semantic/scopes';
import type { VariableLookup } from './lookup';
import { getMutableDepth, listUnseenUses } from './lookup';
import type { Value } from './values';
import { createUnknown } from './values';

type LookupFactory = (program: Program) => VariableLookup;

export class ProjectLookup {
  private readonly lookups = new Map<Program, VariableLookup>();

  constructor(
    private readonly root: Program,
    private readonly createLookup: LookupFactory
  ) {}

  getValueAt(variable: IVariable, point: IProgramPoint): Value {
    const { root } = this;
    const owner = root.getOwner(variable.scope.module);
    if (owner === root) {
      const value = this.getLookup(variable).getValueAt(variable, point);
      return this.mayOverrideImport(variable, value) ? createUnknown() : value;
    } else if (variable.scope.parent) {
      return this.qualifyId(variable, this.getLookup(variable).getValueAt(variable, point));
    }
    return root.getOwner(point.module) === owner
      ? this.getImportedGlobal(variable, point)
      : this.getExportedValue(variable);
  }

  /** The value of an imported file's global at any time, as a function of that file sees it. */
  getExportedValue(variable: IVariable): Value {
    const { scope } = variable;
    const { module } = scope;
    const range = { from: module.text.length, to: module.text.length };
    const statement = { kind: 'simple', keyword: 'pass', operands: [], ...range } as const;
    const body = { kind: 'constant', value: null, ...range } as const;
    const node = { kind: 'lambda', parameters: [], body, ...range } as const;
    const deferredScope = { ...scope, node, parent: scope };
    return this.getImportedGlobal(variable, {
      module,
      statement,
      scope: deferredScope,
      offset: range.to
    });
  }

  invalidateIfMutable(
    variable: IVariable,
    value: Value,
    intervenes: IReachingDefinitions['intervenes']
  ): Value {
    const result = this.getLookup(variable).invalidateIfMutable(variable, value, intervenes);
    return result === value ? value : this.qualifyId(variable, result);
  }

  private getImportedGlobal(variable: IVariable, point: IProgramPoint): Value {
    const { root } = this;
    const value = this.getLookup(variable).getValueAt(variable, point);
    if (variable.bindings.length === 0) {
      return this.qualifyId(variable, value);
    }
    const { path } = root.project!.findFile(variable.scope.module)!;
    const depth = value.kind === 'unknown' ? 1 : getMutableDepth(value);
    const mayChange =
      mayRebindExport(root, path, variable.name) ||
      mayMutateExport(root, variable, depth) ||
      !root.project!.isComplete;
    return mayChange ? { ...createUnknown(), isVolatile: true } : this.qualifyId(variable, value);
  }

  /** A magic or reflection may replace an imported constant, which a lookup takes for a definition. */
  private mayOverrideImport(variable: IVariable, value: Value): boolean {
    return (
      value.kind !== 'external' &&
      value.kind !== 'unknown' &&
      variable.bindings.some(({ binder }) => binder.kind === 'import') &&
      listUnseenUses(this.root, variable).length > 0
    );
  }

  /** A lookup derives these ids from names and counters that are unique only within one file. */
  private qualifyId({ scope }: IVariable, value: Value): Value {
    const file = this.root.project?.findFile(scope.module);
    return file && value.kind === 'unknown' && /^(global|changed):/.test(value.id)
      ? { ...value, id: `${file.path}:${value.id}` }
      : value;
  }

  private getLookup({ scope }: IVariable): VariableLookup {
    const owner = this.root.getOwner(scope.module);
    return this.lookups.get(owner) ?? this.lookups.set(owner, this.createLookup(owner)).get(owner)!;
  }
}
