import type { JupyterFrontEnd } from '@jupyterlab/application';
import { PathExt } from '@jupyterlab/coreutils';
import type { INotebookTracker, NotebookPanel } from '@jupyterlab/notebook';
import type { TranslationBundle } from '@jupyterlab/translation';
import { Throttler } from '@lumino/polling';
import { Signal } from '@lumino/signaling';
import { VirtualDOM } from '@lumino/virtualdom';
import { Widget } from '@lumino/widgets';

import type { ITimings } from '../badges/tokens';
import { TimingFormatter } from '../badges/formatter';
import { revealCell, type IFindingsTracker } from '../findings';
import { getActiveNotebook } from '../notebooks';
import { CommandIDs, type CommandArgs } from '../rewrite/ids';
import { moveFocus } from './keyboard';
import { createCellReports, isRunning, type ICellReport } from './report';
import { PANEL_CLASS, PanelView, type IPanelActions } from './view';

/** Limits the render rate, because Run All changes timings on every frame. */
const THROTTLE_MS = 250;
/** The update interval of a running cell's elapsed time. */
const TICK_MS = 1000;

/** The side panel for the current notebook or file. It disconnects its signals while hidden. */
export class OverviewPanel extends Widget implements IPanelActions {
  private readonly view: PanelView;
  private readonly throttler = new Throttler(() => this.update(), {
    limit: THROTTLE_MS,
    edge: 'trailing'
  });
  private showsAll = false;
  private tickTimer = 0;

  constructor(
    private readonly shell: JupyterFrontEnd.IShell,
    private readonly commands: JupyterFrontEnd['commands'],
    private readonly notebooks: INotebookTracker,
    private readonly timings: ITimings,
    private readonly findings: IFindingsTracker | null,
    trans: TranslationBundle
  ) {
    super();
    this.view = new PanelView(trans, new TimingFormatter(trans), this);
    this.addClass(PANEL_CLASS);
    this.node.tabIndex = -1;
    this.node.addEventListener('keydown', event => moveFocus(this.node, event));
  }

  navigateTo(cellId: string, offset?: number): void {
    const view = this.findings?.activeView;
    void (view ? view.revealCell(cellId, offset) : revealCell(this.notebook!, cellId));
  }

  async execute(command: string, args?: CommandArgs): Promise<void> {
    await this.commands.execute(command, args);
    // Scroll to a rewritten cell, so that the result is visible.
    if (command === CommandIDs.rewrite && this.notebook) {
      this.navigateTo(args!.cellId!);
    }
  }

  showAll(): void {
    this.showsAll = true;
    this.update();
  }

  async exportCsv(): Promise<void> {
    const { notebook } = this;
    if (!notebook) {
      return;
    }
    const cells = this.createReports(notebook);
    const name = `${PathExt.basename(notebook.context.localPath, '.ipynb')}-timings.csv`;
    const { toCsv } = await import('./csv');
    const link = document.createElement('a');
    link.download = name;
    link.href = URL.createObjectURL(new Blob([toCsv(cells)], { type: 'text/csv' }));
    link.click();
    URL.revokeObjectURL(link.href);
  }

  override dispose(): void {
    this.throttler.dispose();
    window.clearTimeout(this.tickTimer);
    super.dispose();
  }

  protected override onAfterShow(): void {
    this.reconnectSignals();
  }

  protected override onAfterAttach(): void {
    this.reconnectSignals();
  }

  protected override onAfterHide(): void {
    this.reconnectSignals();
  }

  protected override onActivateRequest(): void {
    this.node.focus();
  }

  protected override onUpdateRequest(): void {
    const { notebook, node } = this;
    const view = this.findings?.activeView;
    const widget = view?.widget ?? notebook;
    const focused =
      node.contains(document.activeElement) && (document.activeElement as HTMLElement);
    window.clearTimeout(this.tickTimer);
    if (!this.isVisible) {
      VirtualDOM.render(null, node);
    } else if (widget) {
      const cells = notebook && this.createReports(notebook);
      VirtualDOM.render(
        this.view.renderDocument(widget.title.label, view?.findings, cells, this.showsAll),
        node
      );
      if (cells?.some(isRunning)) {
        this.tickTimer = window.setTimeout(() => this.update(), TICK_MS);
      }
    } else {
      VirtualDOM.render(this.view.renderPlaceholder(), node);
    }
    // Restore the keyboard focus, which a row loses when it is moved or removed.
    if (focused && document.activeElement !== focused) {
      (focused.isConnected ? focused : node).focus({ preventScroll: true });
    }
  }

  private get notebook(): NotebookPanel | null {
    return getActiveNotebook(this.shell, this.notebooks);
  }

  private createReports(notebook: NotebookPanel): ICellReport[] {
    const { model } = notebook.context;
    return createCellReports(model, this.timings.get(notebook), this.findings?.get(notebook));
  }

  private reconnectSignals(): void {
    Signal.disconnectReceiver(this);
    this.showsAll = false;
    this.update();
    if (!this.isVisible) {
      return;
    }
    this.notebooks.currentChanged.connect(this.reconnectSignals, this);
    this.shell.currentChanged?.connect(this.reconnectSignals, this);
    this.findings?.activeViewChanged.connect(this.reconnectSignals, this);
    this.findings?.activeView?.findings.changed.connect(this.scheduleUpdate, this);
    const { notebook } = this;
    if (notebook) {
      notebook.context.model.contentChanged.connect(this.scheduleUpdate, this);
      notebook.title.changed.connect(this.scheduleUpdate, this);
      this.timings.get(notebook).changed.connect(this.scheduleUpdate, this);
    }
  }

  private scheduleUpdate(): void {
    // The promise rejects only when the throttler is disposed of.
    this.throttler.invoke().catch(() => undefined);
  }
}
