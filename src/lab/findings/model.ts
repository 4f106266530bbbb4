import type { IDisposable } from '@lumino/disposable';
import { Debouncer } from '@lumino/polling';
import { Signal } from '@lumino/signaling';

import type { ICellSource } from '../documents/types';
import type { ISettings } from '../settings';
import type { ISnapshot, DocumentAnalysis } from './analysis';
import type { ICellFinding } from './cell-findings';
import type { CoreDocument } from './document';
import { UnsavedModuleError } from './errors';
import { forEachInSlices } from './time-slicing';
import type {
  IChange,
  IKernelSpark,
  IDocumentEdit,
  IDocumentFindings,
  IRewriteEvent,
  IRewriteReport,
  IRewriteSelection
} from './tokens';

/** The delay between the last edit and the next analysis. A file's analysis does not block typing. */
const DEBOUNCE_MS = { notebook: 200, console: 200, file: 10 };

interface ICellFindings {
  readonly text: string;
  readonly findings: readonly ICellFinding[];
}

/** Synchronizes a document's findings with its cells, its kernel and the settings. */
export class DocumentFindings implements IDocumentFindings, IDisposable {
  readonly changed: Signal<IDocumentFindings, readonly string[]> = new Signal(this);
  readonly rewritten: Signal<IDocumentFindings, IRewriteEvent> = new Signal(this);
  undoableEdit: IDocumentEdit | null = null;
  isDisposed = false;

  private readonly published = new Map<string, ICellFindings>();
  private readonly externalFindings = new Map<string, ICellFindings>();
  private readonly editedIds = new Set<string>();
  private readonly debouncer: Debouncer;
  private lastReport: IRewriteReport | null = null;
  /** Incremented on each change, to cancel an analysis of outdated text. */
  private version = 0;
  /** True if findings were withheld because a file was not loaded. */
  private hasUnpublishedCells = false;

  constructor(
    readonly source: ICellSource,
    settings: ISettings,
    private readonly analysis: DocumentAnalysis
  ) {
    this.debouncer = new Debouncer(() => void this.analyzeAll(), DEBOUNCE_MS[source.kind]);
    source.changed.connect(this.onSourceChanged, this);
    settings.changed.connect(this.invalidate, this);
    this.invalidate();
  }

  get document(): CoreDocument {
    return this.analysis.document;
  }

  get report(): IRewriteReport | null {
    return this.lastReport;
  }

  set report(report: IRewriteReport | null) {
    this.lastReport = report;
    this.changed.emit([]);
  }

  list(): { cellId: string; finding: ICellFinding }[] {
    const getPosition = (cellId: string): number => this.source.getCellNumber(cellId) ?? 0;
    return [...this.published.keys()]
      .sort((a, b) => getPosition(a) - getPosition(b))
      .flatMap(cellId => this.get(cellId).map(finding => ({ cellId, finding })));
  }

  get(cellId: string): readonly ICellFinding[] {
    return this.published.get(cellId)?.findings ?? [];
  }

  getAnalyzedText(cellId: string): string | undefined {
    return this.published.get(cellId)?.text;
  }

  isEditable(cellId: string): boolean {
    return this.source.isEditable(cellId);
  }

  async refresh(cellIds: readonly string[]): Promise<void> {
    await this.analysis.load();
    this.document.files.invalidate();
    await this.computeWithFiles(() => this.refreshNow(cellIds));
  }

  loadCodeGenerator(): Promise<void> {
    return this.analysis.loadCodeGenerator();
  }

  planChange(cellId: string, change: IChange): IDocumentEdit | undefined {
    return this.analysis.planChange(cellId, change);
  }

  apply(cellId: string, change: IChange): Promise<IDocumentEdit | undefined> {
    const { edits } = change;
    return this.applyEdit(() => {
      // An edit to any cell can make a rewrite unsafe, so validate `change` against a new analysis.
      this.refreshNow([cellId]);
      const offer = this.get(cellId)
        .flatMap(finding => [finding.rewrite, ...finding.choices])
        .find(offer => isJsonEqual(offer?.edits, edits));
      return offer && this.isEditable(cellId) && !this.document.files.hasPending
        ? this.planChange(cellId, offer)
        : undefined;
    });
  }

  async planRewrites(cellIds: readonly string[]): Promise<IDocumentEdit | undefined> {
    await this.loadCodeGenerator();
    this.document.files.invalidate();
    let plan: IDocumentEdit | undefined;
    await this.computeWithFiles(() => (plan = this.analysis.fixAll(cellIds)));
    return plan;
  }

  async rewriteCells(
    cellIds: readonly string[],
    selection?: IRewriteSelection
  ): Promise<IDocumentEdit | undefined> {
    await this.loadCodeGenerator();
    return this.applyEdit(() => {
      const plan = this.analysis.fixAll(cellIds);
      if (!selection) {
        return plan;
      }
      return isJsonEqual(plan?.changed, selection.plan.changed)
        ? this.analysis.fixAll(cellIds, selection.keys)
        : undefined;
    });
  }

  async ignore(cellId: string, finding: ICellFinding): Promise<boolean> {
    const analyzedText = this.getAnalyzedText(cellId);
    await this.document.load();
    const isCurrent = this.source
      .getCells()
      .some(({ id, text }) => id === cellId && text === analyzedText);
    const text = isCurrent && this.isEditable(cellId) && this.analysis.planIgnore(cellId, finding);
    if (text) {
      this.source.writeCell(cellId, text);
    }
    return !!text;
  }

  setKernelSpark(spark: IKernelSpark | null): void {
    if (!isJsonEqual(spark, this.analysis.kernelSpark)) {
      this.analysis.kernelSpark = spark;
      this.invalidate();
    }
  }

  setExternalFindings(cellId: string, text: string, findings: readonly ICellFinding[]): void {
    if (findings.length > 0) {
      this.externalFindings.set(cellId, { text, findings });
      this.invalidate();
    } else if (this.externalFindings.delete(cellId)) {
      this.invalidate();
    }
  }

  clearExternalFindings(): void {
    this.externalFindings.clear();
    this.invalidate();
  }

  /** Reads the project's settings again, and reanalyzes the document. */
  reloadProjectSettings(): void {
    this.analysis.invalidateProjectSettings();
    this.invalidate();
  }

  /** Reanalyzes the document, if it depends on other files, against their current text. */
  reloadImportedFiles(): void {
    if (this.document.files.isInUse) {
      this.document.files.invalidate();
      this.invalidate();
    }
  }

  /** Schedules a new analysis. */
  invalidate(): void {
    this.version++;
    // The promise rejects only when the debouncer is disposed of.
    this.debouncer.invoke().catch(() => undefined);
  }

  dispose(): void {
    this.isDisposed = true;
    this.version++;
    this.debouncer.dispose();
    this.source.dispose();
    Signal.clearData(this);
  }

  private onSourceChanged(_: ICellSource, editedIds: readonly string[]): void {
    editedIds.forEach(id => this.editedIds.add(id));
    this.invalidate();
  }

  private async analyzeAll(): Promise<void> {
    const { version } = this;
    const isCurrent = (): boolean => version === this.version;
    const snapshot = await this.analysis.loadSnapshot(isCurrent);
    if (!snapshot) {
      return;
    }
    this.removeDeletedCells(snapshot);
    const indices = [...snapshot.cells.keys()];
    const edited = new Set(indices.filter(index => this.editedIds.has(snapshot.cells[index].id)));
    const publish = (index: number): void => this.publish(snapshot, index);
    await forEachInSlices(indices, snapshot.parseCell, isCurrent);
    // Edited cells come first, since the user is looking at them.
    await forEachInSlices([...edited], publish, isCurrent);
    await forEachInSlices(
      indices.filter(index => !edited.has(index)),
      publish,
      isCurrent
    );
    if (this.hasUnpublishedCells && isCurrent()) {
      this.hasUnpublishedCells = false;
      await this.document.files.fetchPending();
      await this.analyzeAll();
    }
  }

  /** Repeats `compute` until every file that it reads is loaded. */
  private async computeWithFiles<Result>(
    compute: () => Result,
    onResult?: (result: Result) => void
  ): Promise<void> {
    const { files } = this.document;
    let result = compute();
    while (files.hasPending) {
      await files.fetchPending();
      result = compute();
    }
    onResult?.(result);
  }

  /** No cell can change between the last call of `plan` and the write. */
  private async applyEdit(
    plan: () => IDocumentEdit | undefined
  ): Promise<IDocumentEdit | undefined> {
    const { files } = this.document;
    let edit: IDocumentEdit | undefined;
    const writeUnlessBlocked = (planned: IDocumentEdit | undefined): void => {
      // The kernel imports the saved file, for which the rewrite may be wrong.
      if (planned?.changed.length && files.unsavedPath) {
        throw new UnsavedModuleError(files.unsavedPath);
      }
      edit = planned;
      if (planned && !planned.helperModule) {
        this.writeCells(planned);
      }
    };
    files.invalidate();
    await this.computeWithFiles(plan, writeUnlessBlocked);
    const helperModule = edit?.helperModule;
    if (helperModule) {
      await files.writeFile(helperModule.path, helperModule.text);
      await this.computeWithFiles(plan, planned =>
        writeUnlessBlocked(planned && { ...planned, helperModule: undefined })
      );
    }
    return edit && { ...edit, helperModule };
  }

  private refreshNow(cellIds: readonly string[]): void {
    const selectedIds = new Set(cellIds);
    const snapshot = this.analysis.createSnapshot();
    this.removeDeletedCells(snapshot);
    for (const [index, cell] of snapshot.cells.entries()) {
      if (selectedIds.has(cell.id)) {
        this.publish(snapshot, index);
      }
    }
  }

  /** Removes the findings of cells that were deleted or are no longer code cells. */
  private removeDeletedCells(snapshot: ISnapshot): void {
    const existingIds = new Set(snapshot.cells.map(cell => cell.id));
    const removedIds = [...this.published.keys()].filter(id => !existingIds.has(id));
    if (removedIds.length > 0) {
      removedIds.forEach(id => this.published.delete(id));
      this.changed.emit(removedIds);
    }
  }

  private writeCells({ changed, added, removedIds }: IDocumentEdit): void {
    const { source } = this;
    added.forEach(cell => source.insertCell!(cell, cell.nextId));
    removedIds.forEach(id => source.removeCell!(id));
    for (const { id, text, previousText } of changed) {
      const after = source.writeCell(id, text);
      this.rewritten.emit({ cellId: id, before: previousText, after });
    }
    this.refreshNow(changed.map(cell => cell.id));
  }

  private publish(snapshot: ISnapshot, index: number): void {
    const { id, text } = snapshot.cells[index];
    const external = this.externalFindings.get(id);
    const findings = [
      ...snapshot.getFindings(index),
      ...(external?.text === text ? external.findings : []).filter(
        ({ rule, range }) => rule !== 'deep-plan' || !snapshot.derivesFromReportedLoop(index, range)
      )
    ]
      .filter(finding => this.analysis.isRuleEnabled(finding.rule))
      .sort((a, b) => a.range.from - b.range.from);
    if (this.document.files.hasPending) {
      this.hasUnpublishedCells = true;
      return;
    }
    // An edit and its undo leave the findings equal, but displace the editor's underlines.
    const wasEdited = this.editedIds.delete(id);
    if (findings.length === 0) {
      if (this.published.delete(id)) {
        this.changed.emit([id]);
      }
      return;
    }
    const previous = this.published.get(id);
    this.published.set(id, { text, findings });
    const isUnchanged =
      previous?.text === text &&
      isJsonEqual(previous.findings.map(getDisplayedFields), findings.map(getDisplayedFields));
    if (wasEdited || !isUnchanged) {
      this.changed.emit([id]);
    }
  }
}

/** Omits `edits`, whose getter would run the code generator. */
function getDisplayedFields({
  rule,
  severity,
  range,
  message,
  reason,
  rewrite,
  choices
}: ICellFinding): unknown[] {
  const choiceFields = choices.map(({ id, label }) => [id, label]);
  return [
    rule,
    severity,
    range,
    message,
    reason?.text,
    rewrite?.kind,
    rewrite?.caveat,
    choiceFields
  ];
}

function isJsonEqual(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}
