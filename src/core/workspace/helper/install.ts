/** Makes `ColumnBatch` available to the rewrites that use it, and updates older copies. */
import { isMarimoCell } from '../../semantic/marimo';
import type { IEdit } from '../../text/edits';
import { applyEdits, sortEdits } from '../../text/edits';
import type { IDocumentState } from '../state';
import type { IFixResult } from '../types';
import { updateCopy } from './copies';
import type { HelperDelivery } from './delivery';
import { listHelperBindings } from './delivery';
import { getNamespace } from './namespaces';
import { placeClass, placeImport, placeInMarimo, skipBlankLines } from './placement';
import { HELPER_NAME, HELPER_SOURCE, HELPER_VERSION } from './template';

type Installation = Pick<IFixResult, 'cells' | 'originalIndexes' | 'inlineChange' | 'helperModule'>;

/** `state` has the rewrites applied, and `usingCells` are the ascending indices of those that need the class. */
export function installHelper(
  state: IDocumentState,
  delivery: HelperDelivery,
  usingCells: readonly number[],
  canEdit: (cell: number) => boolean
): Installation {
  const installer = new Installer(state, canEdit);
  if (delivery.kind === 'unavailable') {
    return installer.getResult();
  }
  for (const cell of usingCells) {
    installer.provideClass(cell, delivery);
  }
  installer.updateCopies();
  const helperModule =
    delivery.kind === 'import' &&
    delivery.text &&
    (usingCells.length > 0 || listHelperBindings(state.program).length > 0)
      ? { path: delivery.path, text: delivery.text }
      : undefined;
  return { ...installer.getResult(), helperModule };
}

class Installer {
  private readonly edits: IEdit[][];
  /** The sources of new cells, by the index of the cell that follows. */
  private readonly newCells = new Map<number, string>();
  private readonly movedCopies = new Set<number>();
  private readonly providedCells: number[] = [];
  private inlineChange: Installation['inlineChange'];

  constructor(
    private readonly state: IDocumentState,
    private readonly canEdit: (cell: number) => boolean
  ) {
    this.edits = state.sources.map(() => []);
  }

  provideClass(cell: number, delivery: HelperDelivery): void {
    const { program, project, embedded, sources, options } = this.state;
    const { module, index } = program.getCell(cell);
    const uses = [...index.occurrences.values()]
      .filter(
        occurrence => occurrence.node.id === HELPER_NAME && occurrence.node.parent?.kind === 'call'
      )
      .map(occurrence => occurrence.node)
      .sort((left, right) => left.from - right.from);
    const use = uses[0].from;
    if (index.functions.some(node => isMarimoCell(module, node))) {
      const isDefined = this.state.helperCopies[cell] || listHelperBindings(program).length > 0;
      const code =
        delivery.kind === 'import'
          ? `from ${delivery.moduleName} import ${HELPER_NAME}`
          : HELPER_SOURCE;
      this.inlineChange ??= isDefined || delivery.kind === 'import' ? undefined : 'added';
      this.edits[cell].push(...placeInMarimo(module, uses, isDefined ? undefined : code));
      return;
    } else if (this.isDefinedAbove(cell, use)) {
      return;
    }
    this.providedCells.push(cell);
    if (delivery.kind === 'import') {
      const isFirstParty = (name: string): boolean =>
        !!name && !!project!.findModule(name, project!.path);
      this.edits[cell].push(
        placeImport(module, embedded[cell], use, delivery.moduleName, isFirstParty)
      );
      return;
    }
    this.inlineChange = 'added';
    this.removeLaterCopy(cell);
    const { magic, isPrivate } = getNamespace(module.text, options);
    if (options.dialect === 'script' || isPrivate) {
      this.edits[cell].push(placeClass(module, embedded[cell], sources[cell], use));
    } else {
      this.newCells.set(cell, magic ? `${magic}\n${HELPER_SOURCE}` : HELPER_SOURCE);
    }
  }

  updateCopies(): void {
    const { helperCopies, embedded } = this.state;
    helperCopies.forEach((copy, cell) => {
      if (
        copy &&
        copy.version < HELPER_VERSION &&
        !this.movedCopies.has(cell) &&
        this.canEdit(cell)
      ) {
        this.inlineChange ??= 'updated';
        this.edits[cell].push(
          ...updateCopy(embedded[cell].code, copy).map(edit => embedded[cell].mapEdit(edit))
        );
      }
    });
  }

  getResult(): Installation {
    const entries = this.state.sources.flatMap((source, cell) => {
      const text = applyEdits(source, sortEdits(this.edits[cell]));
      const isEmptied = this.movedCopies.has(cell) && /^(?:%.*)?\s*$/.test(text);
      return [
        ...(this.newCells.has(cell) ? [{ text: this.newCells.get(cell)!, index: null }] : []),
        ...(isEmptied ? [] : [{ text, index: cell }])
      ];
    });
    return {
      cells: entries.map(entry => entry.text),
      originalIndexes: entries.map(entry => entry.index),
      inlineChange: this.inlineChange
    };
  }

  private isDefinedAbove(cell: number, use: number): boolean {
    const { program, helperCopies } = this.state;
    const definitions = [
      ...this.providedCells.map(other => ({ other, offset: 0 })),
      ...helperCopies.flatMap((copy, other) =>
        copy && !this.movedCopies.has(other) ? [{ other, offset: copy.ranges.at(-1)!.to }] : []
      ),
      // An import in a function or under a condition may not have run.
      ...listHelperBindings(program)
        .filter(({ binder }) => !binder.parent?.parent)
        .map(({ module, offset }) => ({ other: program.getCellIndex(module), offset }))
    ];
    return definitions.some(({ other, offset }) =>
      other === cell ? offset <= use : other < cell && this.shareNamespace(other, cell)
    );
  }

  /** Deletes the copy that comes after the first use in `cell`, so that it moves up. */
  private removeLaterCopy(cell: number): void {
    const { helperCopies, embedded } = this.state;
    const other = helperCopies.findIndex(
      (copy, index) =>
        copy && (index === cell || (index > cell && this.shareNamespace(index, cell)))
    );
    if (other >= 0 && this.canEdit(other)) {
      const { code } = embedded[other];
      this.movedCopies.add(other);
      this.edits[other].push(
        ...helperCopies[other]!.ranges.map(({ from, to }) =>
          embedded[other].mapEdit({ from, to: skipBlankLines(code, to), text: '' })
        )
      );
    }
  }

  private shareNamespace(...cells: [number, number]): boolean {
    const [left, right] = cells.map(cell =>
      getNamespace(this.state.embedded[cell].code, this.state.options)
    );
    return left.magic === right.magic && !left.isPrivate && !right.isPrivate;
  }
}
