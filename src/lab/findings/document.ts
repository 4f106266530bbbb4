import type {
  IAnalysis,
  IChoice,
  IRewrite,
  IDocument,
  IFixResult,
  IOptions,
  IWorkspace
} from '../../core';
import type { ICellSource, ICellText } from '../documents/types';
import type { ProjectFiles } from './project-files';

/** The options that do not affect parsing, and so may differ between callers. */
export type RuleOptions = Pick<
  IOptions,
  'sparkVersion' | 'pinnedSparkVersion' | 'disabledRules' | 'lineLength' | 'helper'
>;

/** A source's one core document. The findings and the kernel probe share its parsed cells. */
export class CoreDocument {
  private workspace: IWorkspace | null = null;
  private opened: { path: string; document: IDocument } | undefined;

  constructor(
    readonly source: ICellSource,
    /** Resolves to null if the parser cannot load. */
    private readonly loadWorkspace: () => Promise<IWorkspace | null>,
    readonly files: ProjectFiles
  ) {}

  get isLoaded(): boolean {
    return !!this.workspace;
  }

  get isPython(): boolean {
    return !this.source.getHostOptions().defaultLanguage;
  }

  async load(): Promise<void> {
    this.workspace = await this.loadWorkspace();
  }

  getCellTexts(): ICellText[] {
    return this.source.getCells();
  }

  /** `cells` is the current `getCellTexts()`. Returns undefined until the parser has loaded. */
  analyze(cells: readonly ICellText[], options: RuleOptions = {}): IAnalysis | undefined {
    return this.document?.update(getTexts(cells), this.getOptions(options));
  }

  /**
   * Like `analyze`, but returns the texts after the rewrites in the editable cells among `cellIds`.
   * With `keys`, only those rewrites are applied.
   */
  fixAll(
    cells: readonly ICellText[],
    options: RuleOptions,
    cellIds: ReadonlySet<string>,
    keys?: ReadonlySet<string>
  ): IFixResult | undefined {
    const editable = this.listEditableIndices(cells);
    const selected = editable.filter(index => cellIds.has(cells[index].id));
    const { document } = this;
    return document?.fixAll(getTexts(cells), this.getOptions(options), selected, editable, keys);
  }

  /** Like `fixAll`, but for one `change` of the cell at `index`. */
  applyChange(
    cells: readonly ICellText[],
    options: RuleOptions,
    index: number,
    change: IRewrite | IChoice
  ): IFixResult | undefined {
    return this.document?.applyChange(
      getTexts(cells),
      this.getOptions(options),
      index,
      change,
      this.listEditableIndices(cells)
    );
  }

  getOptions(options: RuleOptions): IOptions {
    return { ...this.source.getHostOptions(), ...options };
  }

  /** Opened again after a rename, since imports resolve from the document's directory. */
  private get document(): IDocument | undefined {
    const path = this.files.documentPath;
    if (this.workspace && this.opened?.path !== path) {
      this.opened = { path, document: this.workspace.openDocument(path, this.files) };
    }
    return this.opened?.document;
  }

  private listEditableIndices(cells: readonly ICellText[]): number[] {
    return cells.flatMap(({ id }, index) => (this.source.isEditable(id) ? [index] : []));
  }
}

function getTexts(cells: readonly ICellText[]): string[] {
  return cells.map(cell => cell.text);
}
