import { UUID } from '@lumino/coreutils';

import {
  applyEdits,
  mayHaveFindings,
  RULE_IDS,
  type IChoice,
  type IEdit,
  type IFixResult,
  type IRange,
  type IRewrite
} from '../../core';
import type { ICellText } from '../documents/types';
import type { ISettings } from '../settings';
import { getCellFindings, type ICellFinding } from './cell-findings';
import type { CoreDocument, RuleOptions } from './document';
import { ParserUnavailableError } from './errors';
import { loadFormatter } from './formatter';
import type { ProjectSettings } from './project-settings';
import type { IChange, IKernelSpark, IDocumentEdit } from './tokens';
import type { BackgroundAnalyzer } from './worker-client';
import type { IFindingSummary } from './worker-protocol';

/** An immutable state of a document's code cells. Each `index` is an index into `cells`. */
export interface ISnapshot {
  readonly cells: readonly ICellText[];
  parseCell(index: number): void;
  getFindings(index: number): readonly ICellFinding[];
  derivesFromReportedLoop(index: number, range: IRange): boolean;
}

/** Runs the rules on a document, with options from the settings, the kernel and the project. */
export class DocumentAnalysis {
  kernelSpark: IKernelSpark | null = null;
  private projectSettings: ProjectSettings = {};
  private settingsRequest: Promise<void> | undefined;

  constructor(
    readonly document: CoreDocument,
    private readonly settings: ISettings,
    private readonly findProjectSettings: () => Promise<ProjectSettings>,
    /** Given for a file. */
    private readonly background?: BackgroundAnalyzer
  ) {}

  /** Loads the parser and the project's settings, unless no cell can have a finding. */
  async load(): Promise<void> {
    if (this.getOptions(this.document.getCellTexts())) {
      await Promise.all([this.document.load(), this.loadProjectSettings()]);
    }
  }

  /** Like `load`, with the formatter. Rejects if the parser is needed and cannot load. */
  async loadCodeGenerator(): Promise<void> {
    await Promise.all([this.load(), loadFormatter()]);
    if (!this.document.isLoaded && this.getOptions(this.document.getCellTexts())) {
      throw new ParserUnavailableError();
    }
  }

  /** Makes the next `load` read the project's settings again. */
  invalidateProjectSettings(): void {
    this.settingsRequest = undefined;
  }

  isRuleEnabled(rule: string): boolean {
    return (
      this.settings.values.rules[rule] !== false &&
      !this.projectSettings.disabledRules?.includes(rule)
    );
  }

  createSnapshot(cells = this.document.getCellTexts()): ISnapshot {
    const options = this.getOptions(cells);
    const analysis = options && this.document.analyze(cells, options);
    return {
      cells,
      parseCell: index => analysis?.parseCell(index),
      getFindings: index => (analysis ? getCellFindings(analysis, index, cells[index].text) : []),
      derivesFromReportedLoop: (index, range) => !!analysis?.derivesFromReportedLoop(index, range)
    };
  }

  /** Loads what `createSnapshot` needs, or analyzes a file in the worker. Null unless `isCurrent`. */
  async loadSnapshot(isCurrent: () => boolean): Promise<ISnapshot | null> {
    const cells = this.document.getCellTexts();
    if (!this.background || !this.getOptions(cells)) {
      await this.load();
      return isCurrent() ? this.createSnapshot() : null;
    }
    await this.loadProjectSettings();
    const options = this.document.getOptions(this.getOptions(cells) ?? {});
    const summaries = await this.background.analyze(cells[0].text, options, isCurrent);
    if (!summaries || !isCurrent()) {
      return null;
    }
    const findings = summaries.map((summary, index) =>
      attachEdits(summary, () => this.createSnapshot(cells).getFindings(0).at(index))
    );
    return {
      cells,
      parseCell: () => undefined,
      getFindings: () => findings,
      derivesFromReportedLoop: () => false
    };
  }

  /** Computes the rewrites in `cellIds`, or only those in `keys`. Does not edit the document. */
  fixAll(cellIds: readonly string[], keys?: ReadonlySet<string>): IDocumentEdit | undefined {
    const cells = this.document.getCellTexts();
    const options = this.getOptions(cells);
    const fixed = options && this.document.fixAll(cells, options, new Set(cellIds), keys);
    return fixed ? createDocumentEdit(cells, fixed) : undefined;
  }

  /** Computes `change` of the cell `cellId`, with what it adds elsewhere. Does not edit the document. */
  planChange(cellId: string, change: IChange): IDocumentEdit | undefined {
    const cells = this.document.getCellTexts();
    const index = cells.findIndex(cell => cell.id === cellId);
    const options = this.getOptions(cells) ?? {};
    const fixed = this.document.applyChange(cells, options, index, change as IRewrite | IChoice);
    return fixed && createDocumentEdit(cells, fixed);
  }

  /** Returns the text of the cell `cellId` with a comment that suppresses `finding`. */
  planIgnore(cellId: string, finding: ICellFinding): string | undefined {
    const cells = this.document.getCellTexts();
    const index = cells.findIndex(cell => cell.id === cellId);
    const edits = this.document.analyze(cells)?.createIgnoreEdits(index, [finding]);
    return edits && applyEdits(cells[index].text, edits);
  }

  private loadProjectSettings(): Promise<void> {
    return (this.settingsRequest ??= this.findProjectSettings().then(projectSettings => {
      this.projectSettings = projectSettings;
    }));
  }

  /** Returns null if `cells` can have no findings. */
  private getOptions(cells: readonly ICellText[]): RuleOptions | null {
    if (
      this.kernelSpark?.flavor === 'snowpark' ||
      !cells.some(cell => mayHaveFindings(cell.text))
    ) {
      return null;
    }
    const { sparkVersion, helper } = this.settings.values;
    const project = this.projectSettings;
    return {
      ...project,
      sparkVersion: sparkVersion || project.sparkVersion || this.kernelSpark?.version,
      helper: helper || project.helper,
      disabledRules: RULE_IDS.filter(rule => !this.isRuleEnabled(rule))
    };
  }
}

/** Gives `summary` edits that `recompute` generates in the page, or none if its offers differ. */
function attachEdits(
  { rewrite, choices, ...summary }: IFindingSummary,
  recompute: () => ICellFinding | undefined
): ICellFinding {
  const findSame = (): ICellFinding | undefined => {
    const finding = recompute();
    const isSame =
      finding?.range.from === summary.range.from && finding.rewrite?.kind === rewrite?.kind;
    return isSame ? finding : undefined;
  };
  return {
    ...summary,
    rewrite: rewrite && {
      ...rewrite,
      get edits(): readonly IEdit[] {
        return findSame()?.rewrite?.edits ?? [];
      }
    },
    choices: choices.map(choice => ({
      ...choice,
      get edits(): readonly IEdit[] {
        return findSame()?.choices.find(({ id }) => id === choice.id)?.edits ?? [];
      }
    }))
  };
}

function createDocumentEdit(cells: readonly ICellText[], fixed: IFixResult): IDocumentEdit {
  const { originalIndexes, helperModule } = fixed;
  const getId = (index: number): string => cells[originalIndexes[index]!].id;
  return {
    rewrites: fixed.rewrites.map(rewrite => ({ ...rewrite, cellId: cells[rewrite.cell].id })),
    helperModule,
    changed: fixed.cells.flatMap((text, index) => {
      const original = originalIndexes[index];
      return original !== null && text !== cells[original].text
        ? [{ id: getId(index), text, previousText: cells[original].text }]
        : [];
    }),
    added: fixed.cells.flatMap((text, index) =>
      originalIndexes[index] === null ? [{ id: UUID.uuid4(), nextId: getId(index + 1), text }] : []
    ),
    removedIds: cells.filter((_, index) => !originalIndexes.includes(index)).map(cell => cell.id)
  };
}
