/** A notebook or script over time. It keeps the parses of the cells that did not change. */
import { SPARK_FACTS } from '../pyspark/library';
import type { ICell } from '../semantic/program';
import { Program } from '../semantic/program';
import type { Project } from '../semantic/project';
import { indexModule } from '../semantic/scopes';
import { EmbeddedCode } from '../syntax/embedded-code';
import { addParameterOverrides } from '../syntax/parameter-cells';
import type { Parse } from '../syntax/parser';
import { applyEdits } from '../text/edits';
import type { Formatter, IChoice, IOptions, IRewrite } from '../types';
import { Analysis } from './analysis';
import type { IRewrittenCells } from './fixes';
import { applyRewrites } from './fixes';
import { findHelperCopy, maskHelperCopy } from './helper/copies';
import type { HelperDelivery } from './helper/delivery';
import { chooseHelperDelivery } from './helper/delivery';
import { installHelper } from './helper/install';
import { getNamespace } from './helper/namespaces';
import type { IDocumentState } from './state';
import type { IAnalysis, IDocument, IFixResult } from './types';

export class Document implements IDocument {
  /** Cells with equal text get a parse each, since a node identifies a program point. */
  private parsedCells = new Map<string, ICell>();

  constructor(
    private readonly parse: Parse,
    private readonly formatter: Formatter | undefined,
    private readonly openProject: (texts: readonly string[]) => Project | undefined
  ) {}

  update(sources: readonly string[], options: IOptions): IAnalysis {
    return new Analysis(this.createState(sources, options), this.formatter);
  }

  fixAll(
    cells: readonly string[],
    options: IOptions,
    only?: readonly number[],
    editable = only,
    keys?: ReadonlySet<string>
  ): IFixResult {
    const state = this.createState(cells, options);
    const delivery = options.helper ? chooseHelperDelivery(state) : undefined;
    // Until the class is added, its name is unbound, so later rounds keep the first decision.
    const analyze = (current: readonly string[]): IAnalysis =>
      new Analysis(this.createState(current, options), this.formatter, delivery);
    return this.addHelper(applyRewrites(analyze, cells, only, keys), options, delivery, editable);
  }

  applyChange(
    cells: readonly string[],
    options: IOptions,
    cell: number,
    change: IRewrite | IChoice,
    editable?: readonly number[]
  ): IFixResult {
    const usesHelper = 'kind' in change ? change.kind === 'helper' : change.id === 'helper-form';
    const rewritten = {
      cells: cells.with(cell, applyEdits(cells[cell], change.edits)),
      rewriteCount: 1,
      rewrites: [],
      helperCells: usesHelper ? [cell] : []
    };
    const delivery = usesHelper
      ? chooseHelperDelivery(this.createState(cells, options))
      : undefined;
    return this.addHelper(rewritten, options, delivery, editable);
  }

  private addHelper(
    { helperCells, ...rewritten }: IRewrittenCells,
    options: IOptions,
    delivery: HelperDelivery | undefined,
    editable?: readonly number[]
  ): IFixResult {
    const { cells } = rewritten;
    const canEdit = (cell: number): boolean => !editable || editable.includes(cell);
    return delivery
      ? {
          ...rewritten,
          ...installHelper(this.createState(cells, options), delivery, helperCells, canEdit)
        }
      : { ...rewritten, originalIndexes: [...cells.keys()] };
  }

  private createState(sources: readonly string[], options: IOptions): IDocumentState {
    const embedded = sources.map(source => new EmbeddedCode(source, options));
    const helperCopies = embedded.map(({ code }) => findHelperCopy(code));
    const texts = embedded.map(({ code }, cell) => maskHelperCopy(code, helperCopies[cell]));
    const keys = getCacheKeys(texts, options);
    const currentKeys = new Set(keys);
    const cache = (this.parsedCells = new Map(
      this.parsedCells.entries().filter(([key]) => currentKeys.has(key))
    ));
    const parseCell = (text: string, cell: number): ICell => {
      const module = addParameterOverrides(
        this.parse(text, options.dialect),
        !!options.parameterCells?.includes(cell)
      );
      return { module, index: indexModule(module) };
    };
    const loadCell = (cell: number): ICell =>
      cache.get(keys[cell]) ?? cache.set(keys[cell], parseCell(texts[cell], cell)).get(keys[cell])!;
    const isRemote = options.isRemote || texts.some(text => getNamespace(text, options).isRemote);
    const project = isRemote ? undefined : this.openProject(texts);
    const program = new Program(texts, loadCell, parseCell, SPARK_FACTS, project);
    return { sources, options, embedded, helperCopies, program, project };
  }
}

function getCacheKeys(cells: readonly string[], { dialect, parameterCells }: IOptions): string[] {
  const counts = new Map<string, number>();
  return cells.map((text, cell) => {
    const count = counts.get(text) ?? 0;
    counts.set(text, count + 1);
    return `${dialect} ${!!parameterCells?.includes(cell)} ${count} ${text}`;
  });
}
