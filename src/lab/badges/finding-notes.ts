/** Connects timings to findings in a separate plugin, so that neither depends on the other. */
import type { JupyterFrontEnd, JupyterFrontEndPlugin } from '@jupyterlab/application';
import { INotebookTracker } from '@jupyterlab/notebook';
import { ITranslator, type TranslationBundle } from '@jupyterlab/translation';
import type { IDisposable } from '@lumino/disposable';
import { Signal } from '@lumino/signaling';

import { IFindingsTracker, revealCell, type IDocumentFindings } from '../findings';
import { IKernelMonitors } from '../monitor/tokens';
import { forEachView, cachePerDocument } from '../notebooks';
import { CommandIDs } from '../rewrite/ids';
import { ISettings } from '../settings';
import { loadTranslations } from '../translation';
import { SpeedupTracker } from './speedup-tracker';
import { isSlow } from './thresholds';
import { ITimings, type INote, type INotebookTimings } from './tokens';

/** These findings do not explain a cell's duration. */
const NON_PERFORMANCE_RULES = new Set(['unknown-column', 'unused-result', 'not-analysed']);

export const findingNotesPlugin: JupyterFrontEndPlugin<void> = {
  id: 'jupyterlab-withcolumns:badge-advice',
  description: "Links a slow cell's badge to its rewrite, and shows the speedup of a rewrite.",
  autoStart: true,
  requires: [INotebookTracker, ITimings, IFindingsTracker, IKernelMonitors, ISettings],
  optional: [ITranslator],
  activate: (
    app,
    notebooks: INotebookTracker,
    timings: ITimings,
    findings: IFindingsTracker,
    monitors: IKernelMonitors,
    settings: ISettings,
    translator: ITranslator | null
  ) => {
    const trans = loadTranslations(translator);
    forEachView(
      notebooks,
      cachePerDocument(
        panel => new FindingNotes(timings.get(panel), findings.get(panel), settings, app, trans)
      )
    );
    forEachView(
      notebooks,
      cachePerDocument(
        panel => new SpeedupTracker(timings.get(panel), findings.get(panel), monitors.get(panel))
      )
    );
  }
};

class FindingNotes implements IDisposable {
  isDisposed = false;
  private readonly idsWithFindings = new Set<string>();

  constructor(
    private readonly timings: INotebookTimings,
    private readonly findings: IDocumentFindings,
    private readonly settings: ISettings,
    private readonly app: JupyterFrontEnd,
    private readonly trans: TranslationBundle
  ) {
    timings.changed.connect(this.update, this);
    findings.changed.connect(this.update, this);
    settings.changed.connect(() => this.update(settings, [...this.idsWithFindings]), this);
  }

  dispose(): void {
    this.isDisposed = true;
    Signal.clearData(this);
  }

  private update(_: unknown, cellIds: readonly string[]): void {
    for (const cellId of cellIds) {
      if (this.findings.get(cellId).length > 0) {
        this.idsWithFindings.add(cellId);
        this.timings.setNote(cellId, 'finding', this.createNote(cellId));
      } else if (this.idsWithFindings.delete(cellId)) {
        this.timings.setNote(cellId, 'finding', null);
      }
    }
  }

  private createNote(cellId: string): INote | null {
    const timing = this.timings.get(cellId);
    if (!timing || !isSlow(timing, this.settings.values)) {
      return null;
    }
    const findings = this.findings
      .get(cellId)
      .filter(({ rule }) => !NON_PERFORMANCE_RULES.has(rule));
    if (findings.length === 0) {
      return null;
    }
    const fixable = findings.find(finding => finding.rewrite);
    const { message, range } = fixable ?? findings[0];
    return fixable
      ? {
          label: this.trans.__('Slow: rewrite…'),
          text: message,
          activate: () =>
            this.app.commands.execute(CommandIDs.preview, { cellId, from: range.from })
        }
      : {
          label: this.trans.__('Slow: see the warning'),
          text: message,
          activate: panel => revealCell(panel, cellId, { range })
        };
  }
}
