import type { JupyterFrontEnd } from '@jupyterlab/application';
import { Notification } from '@jupyterlab/apputils';
import type { IRenderMimeRegistry } from '@jupyterlab/rendermime';
import type { TranslationBundle } from '@jupyterlab/translation';

import {
  ParserUnavailableError,
  SKIP_RULE,
  UnsavedModuleError,
  type ICellFinding,
  type IChange,
  type IDocumentView,
  type IDocumentEdit,
  type IRewriteSelection
} from '../findings';
import { formatLocation } from '../text';
import { showExplanation } from './explanation';
import { CommandIDs, SHOW_PANEL } from './ids';
import { showPreviewDialog } from './preview';
import { showPreviewAllDialog } from './preview-all';
import { createReport } from './report';
import {
  findExactFinding,
  findNearestFinding,
  hasForm,
  listTargetCellIds,
  type ITarget
} from './targets';
import { planUndo } from './undo';

/** A notification with buttons stays for longer. */
const BRIEF = { autoClose: 6000 };
const LONG = { autoClose: 15_000 };

/** Implements the commands. Shows a notification when a command changes nothing. */
export class RewriteActions implements Record<keyof typeof CommandIDs, unknown> {
  private summaryId: string | undefined;

  constructor(
    private readonly commands: JupyterFrontEnd['commands'],
    private readonly shell: JupyterFrontEnd.IShell,
    private readonly rendermime: IRenderMimeRegistry,
    private readonly trans: TranslationBundle
  ) {}

  /** Runs the method `name`, and shows its error if it fails. */
  async run(name: keyof typeof CommandIDs, target: ITarget): Promise<void> {
    try {
      await this[name](target);
    } catch (error) {
      Notification.error(this.describeError(error), { autoClose: false });
    }
  }

  async rewrite(target: ITarget): Promise<void> {
    const { view, args } = target;
    if (args.from !== undefined) {
      const finding = findExactFinding(target);
      const change = args.choice === undefined ? finding?.rewrite : finding?.choices[args.choice];
      return this.apply(target, change);
    }
    const { findings } = view;
    const cellIds = listTargetCellIds(target);
    const edit = await findings.rewriteCells(cellIds);
    if (edit?.changed.length) {
      this.reportHelper(view, edit);
      return cellIds.length > 1 ? this.summarize(view, edit, cellIds) : view.focusCell(cellIds[0]);
    }
    await findings.refresh(cellIds);
    const cellId = [target.cellId, ...cellIds].find(
      id => findings.isEditable(id) && findings.get(id).some(hasForm)
    );
    if (cellId) {
      await this.showPreview({ ...target, cellId }, findings.get(cellId).find(hasForm)!);
    } else {
      this.notifyNotApplied(target, this.trans.__('No rewrite was found.'));
    }
  }

  async preview(target: ITarget): Promise<void> {
    await target.view.findings.loadCodeGenerator();
    const finding = await this.selectFinding(
      target,
      ({ rewrite, choices }) => !!rewrite || choices.length > 0
    );
    if (finding) {
      await this.showPreview(target, finding);
    }
  }

  async rewriteAll({ view }: ITarget, selection?: IRewriteSelection): Promise<void> {
    const cellIds = listCellIds(view);
    const edit = await view.findings.rewriteCells(cellIds, selection);
    if (selection && !edit) {
      Notification.info(this.describeOutdatedRewrite(), BRIEF);
      return;
    }
    this.reportHelper(view, edit);
    await this.summarize(view, edit, cellIds);
  }

  async previewAll(target: ITarget): Promise<void> {
    const { findings } = target.view;
    const cellIds = listCellIds(target.view);
    const plan = await findings.planRewrites(cellIds);
    await findings.refresh(cellIds);
    const keys = await showPreviewAllDialog(plan, findings, this.trans);
    if (plan && keys) {
      await this.rewriteAll(target, { plan, keys });
    }
  }

  undoRewriteAll({ view: { findings } }: ITarget): void {
    const { trans } = this;
    const { source, undoableEdit } = findings;
    if (!undoableEdit) {
      Notification.info(trans.__('There is no Rewrite All to undo.'), BRIEF);
      return;
    }
    const { restored, removedIds, keptIds } = planUndo(undoableEdit, source);
    restored.forEach(({ id, text }) => source.writeCell(id, text));
    removedIds.forEach(id => source.removeCell!(id));
    this.dismissSummary();
    if (keptIds.length === 0) {
      findings.undoableEdit = null;
      findings.report = null;
      Notification.info(trans.__('Undid Rewrite All.'), BRIEF);
      return;
    }
    // The kept cells can still be restored once their later edits are undone.
    const changed = undoableEdit.changed.filter(({ id }) => keptIds.includes(id));
    findings.undoableEdit = { ...undoableEdit, changed };
    findings.report = findings.report && {
      ...findings.report,
      applied: findings.report.applied.filter(({ cellId }) => keptIds.includes(cellId))
    };
    const locations = keptIds.map(id => formatLocation(source.getCellNumber(id), 1, trans));
    Notification.warning(
      source.kind === 'file'
        ? trans.__('Rewrite All was not undone, because the rewritten code has been edited since.')
        : trans.__(
            'Undid Rewrite All, except where later edits prevent it: %1.',
            locations.join(', ')
          ),
      LONG
    );
  }

  async ignore(target: ITarget): Promise<void> {
    const { view, cellId } = target;
    const finding = await this.selectFinding(target);
    if (!finding) {
      return;
    }
    if (finding.rule !== SKIP_RULE && (await view.findings.ignore(cellId, finding))) {
      await this.showChange(target, finding);
    } else {
      this.notifyNotApplied(target, this.trans.__('This finding cannot be ignored.'));
    }
  }

  async explain(target: ITarget): Promise<void> {
    const rule = target.args.rule ?? (await this.selectFinding(target))?.rule;
    if (rule && rule !== SKIP_RULE) {
      await showExplanation(rule, this.rendermime, this.trans);
    }
  }

  private async selectFinding(
    target: ITarget,
    isPreferred?: (finding: ICellFinding) => boolean
  ): Promise<ICellFinding | undefined> {
    await target.view.findings.refresh([target.cellId]);
    const finding = findNearestFinding(target, isPreferred);
    if (!finding) {
      Notification.info(this.trans.__('There is no finding here.'), BRIEF);
    }
    return finding;
  }

  private async showPreview(target: ITarget, finding: ICellFinding): Promise<void> {
    const { view, cellId } = target;
    const text = view.findings.getAnalyzedText(cellId)!;
    view.activateCell(cellId);
    const change = await showPreviewDialog(
      finding,
      { id: cellId, text },
      view.findings,
      this.trans
    );
    if (change) {
      await this.apply({ ...target, args: { from: finding.range.from } }, change);
    }
  }

  private async apply(target: ITarget, change: IChange | null | undefined): Promise<void> {
    const { view, cellId } = target;
    const finding = findExactFinding(target);
    view.activateCell(cellId);
    await view.findings.loadCodeGenerator();
    const edit = change && (await view.findings.apply(cellId, change));
    if (edit) {
      this.reportHelper(view, edit);
      await this.showChange(target, finding);
    } else {
      this.notifyNotApplied(target, this.describeOutdatedRewrite());
    }
  }

  /** Moves the focus from the removed button to the code, so that undo applies to it. */
  private async showChange({ view, cellId }: ITarget, finding?: ICellFinding): Promise<void> {
    if (view.findings.source.kind === 'file') {
      await view.revealCell(cellId, finding?.range.from);
    } else {
      view.focusCell(cellId);
    }
  }

  /** Records the report for the panel, and offers it and the undo in a notification. */
  private async summarize(
    view: IDocumentView,
    edit: IDocumentEdit | undefined,
    cellIds: readonly string[]
  ): Promise<void> {
    const { trans, commands } = this;
    const { findings, widget } = view;
    const hasChanges = !!edit?.changed.length;
    if (hasChanges) {
      findings.undoableEdit = edit;
    }
    await findings.refresh(cellIds);
    const report = createReport(edit, findings, cellIds, trans);
    // After a run that changes nothing, the previous run can still be undone.
    const applied = hasChanges ? report.applied : (findings.report?.applied ?? []);
    findings.report = { ...report, applied };
    const warningCount = cellIds
      .flatMap(cellId => findings.get(cellId))
      .filter(finding => finding.severity === 'warning').length;
    const sentences = [
      trans._n('Applied %1 rewrite.', 'Applied %1 rewrites.', report.applied.length),
      warningCount > 0 ? trans._n('%1 warning remains.', '%1 warnings remain.', warningCount) : ''
    ];
    const createAction = (label: string, command: string): Notification.IAction => ({
      label,
      callback: () => {
        this.shell.activateById(widget.id);
        void commands.execute(command, { widgetId: widget.id });
      }
    });
    this.dismissSummary();
    this.summaryId = Notification.info(sentences.join(' ').trim(), {
      ...LONG,
      actions: [
        createAction(trans.__('Show Details'), SHOW_PANEL),
        ...(hasChanges ? [createAction(trans.__('Undo'), CommandIDs.undoRewriteAll)] : [])
      ]
    });
  }

  private dismissSummary(): void {
    if (this.summaryId) {
      Notification.dismiss(this.summaryId);
    }
  }

  /** Says where `ColumnBatch` was added. */
  private reportHelper(view: IDocumentView, edit: IDocumentEdit | undefined): void {
    const { trans } = this;
    if (edit?.helperModule) {
      const path = edit.helperModule.path.slice(1);
      Notification.info(trans.__('Wrote ColumnBatch to %1.', path), BRIEF);
    }
    for (const { id } of edit?.added ?? []) {
      Notification.info(
        trans.__('Added a collapsed cell with ColumnBatch. Run it before the rewritten cell.'),
        { ...LONG, actions: [{ label: trans.__('Run Cell'), callback: () => view.runCell!(id) }] }
      );
    }
  }

  private notifyNotApplied({ view: { findings }, cellId }: ITarget, message: string): void {
    const { trans } = this;
    const isReadOnly = findings.get(cellId).length > 0 && !findings.isEditable(cellId);
    const readOnlyMessage =
      findings.source.kind === 'file'
        ? trans.__('This file is read-only.')
        : trans.__('This cell is read-only.');
    Notification.info(isReadOnly ? readOnlyMessage : message, BRIEF);
  }

  private describeOutdatedRewrite(): string {
    return this.trans.__('The code has changed since this rewrite was computed.');
  }

  private describeError(error: unknown): string {
    const { trans } = this;
    if (error instanceof ParserUnavailableError) {
      return trans.__('Nothing was rewritten: withColumns could not load its parser.');
    } else if (error instanceof UnsavedModuleError) {
      return trans.__('Save %1 first: this code imports it.', error.path);
    }
    console.warn('A withColumns command failed.', error);
    return trans.__('The command failed: %1', (error as Error).message);
  }
}

function listCellIds({ findings }: IDocumentView): string[] {
  return findings.source.getCells().map(cell => cell.id);
}
