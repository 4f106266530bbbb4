import type { INotebookModel, NotebookPanel } from '@jupyterlab/notebook';
import type { IDisposable } from '@lumino/disposable';
import { Signal } from '@lumino/signaling';

import {
  relocateFindings,
  type IKernelFinding,
  type IKernelNote,
  type IProbeResult
} from '../../probe';
import type { INote, INotebookTimings } from '../badges/tokens';
import { revealCell, type IDocumentFindings } from '../findings';
import type { LoopOpener } from './loop-opener';

interface IPublishedResult {
  readonly source: string;
  readonly findings: readonly IKernelFinding[];
  readonly planOrigin: IKernelNote | null;
  /** The cell's text for which `findings` were last published. */
  currentSource: string;
}

/** Publishes probe results as findings and as notes on badges, and follows edits to the notebook. */
export class ResultPublisher implements IDisposable {
  isDisposed = false;
  private readonly results = new Map<string, IPublishedResult>();

  constructor(
    private readonly notebook: INotebookModel,
    private readonly findings: IDocumentFindings,
    private readonly timings: INotebookTimings | undefined,
    private readonly loopOpener: LoopOpener
  ) {
    notebook.contentChanged.connect(this.relocateFindings, this);
    notebook.cells.changed.connect(this.updateOriginNotes, this);
    timings?.requested.connect((_, { cellId }) => this.results.delete(cellId), this);
  }

  publish({
    run: { cellId, source },
    findings,
    loop,
    planOrigin,
    depthChange
  }: IProbeResult): void {
    if (findings.length > 0 || planOrigin) {
      this.results.set(cellId, { source, findings, planOrigin, currentSource: source });
    } else {
      this.results.delete(cellId);
    }
    this.findings.setExternalFindings(cellId, source, findings);
    this.timings?.setNote(cellId, 'loop', loop && this.loopOpener.createNote(loop));
    this.timings?.setNote(
      cellId,
      'depth',
      depthChange && { ...this.createNote(depthChange), isImprovement: true }
    );
    this.setOriginNote(cellId, planOrigin);
  }

  /** Removes the findings. Notes remain, because they describe the runs that their badges show. */
  clear(): void {
    this.results.forEach((result, cellId) => this.results.set(cellId, { ...result, findings: [] }));
    this.findings.clearExternalFindings();
  }

  dispose(): void {
    this.isDisposed = true;
    Signal.clearData(this);
  }

  private relocateFindings(): void {
    for (const { id, sharedModel } of this.results.size > 0 ? this.notebook.cells : []) {
      const result = this.results.get(id);
      if (result && result.currentSource !== sharedModel.getSource()) {
        const edited = (result.currentSource = sharedModel.getSource());
        this.findings.setExternalFindings(
          id,
          edited,
          relocateFindings(result.source, result.findings, edited)
        );
      }
    }
  }

  private updateOriginNotes(): void {
    this.results.forEach(({ planOrigin }, cellId) => this.setOriginNote(cellId, planOrigin));
  }

  /** A deleted cell gets no button, until the deletion is undone. */
  private setOriginNote(cellId: string, origin: IKernelNote | null): void {
    const exists = origin && [...this.notebook.cells].some(({ id }) => id === origin.cellId);
    this.timings?.setNote(cellId, 'planOrigin', exists ? this.createNote(origin) : null);
  }

  private createNote({ label, text, cellId }: IKernelNote): INote {
    return { label, text, activate: panel => this.revealCause(panel, cellId) };
  }

  private revealCause(panel: NotebookPanel, cellId: string): Promise<void> {
    const findings = this.findings.get(cellId);
    const cause =
      findings.find(({ rewrite }) => rewrite) ?? findings.find(({ rule }) => rule === 'deep-plan');
    return revealCell(panel, cellId, cause);
  }
}
