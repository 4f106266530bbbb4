import type { JupyterFrontEnd } from '@jupyterlab/application';
import type { CodeMirrorEditor } from '@jupyterlab/codemirror';
import type { TranslationBundle } from '@jupyterlab/translation';
import { Signal } from '@lumino/signaling';

import type { IEditorHost } from '../documents/types';
import type { IDocumentView } from '../findings';
import type * as Diagnostics from './diagnostics';

/** Loaded with the first finding, to keep JupyterLab's start fast. */
let diagnostics: typeof Diagnostics | undefined;

/** Renders findings in one view. Editors that never had a finding are not modified. */
export class Underlines {
  private readonly renderedHosts = new WeakSet<IEditorHost>();

  constructor(
    private readonly view: IDocumentView,
    private readonly commands: JupyterFrontEnd['commands'],
    private readonly trans: TranslationBundle
  ) {
    view.findings.changed.connect(this.onFindingsChanged, this);
    view.findings.source.changed.connect(this.onSourceChanged, this);
    view.widget.disposed.connect(() => Signal.clearData(this));
    this.renderNewCells();
  }

  private onFindingsChanged(_: unknown, cellIds: readonly string[]): void {
    const hosts = this.view.getEditorHosts();
    for (const cellId of cellIds.filter(id => hosts.has(id))) {
      void this.renderCell(cellId, hosts.get(cellId)!);
    }
  }

  private onSourceChanged(_: unknown, editedIds: readonly string[]): void {
    if (editedIds.length === 0) {
      // The view creates its widgets for new cells after this signal.
      queueMicrotask(() => this.renderNewCells());
    }
  }

  /** A second view, or a cell that has moved, has new editors for findings that did not change. */
  private renderNewCells(): void {
    for (const [cellId, host] of this.view.getEditorHosts()) {
      if (!this.renderedHosts.has(host) && this.view.findings.get(cellId).length > 0) {
        void this.renderCell(cellId, host);
      }
    }
  }

  private async renderCell(cellId: string, host: IEditorHost): Promise<void> {
    const { findings, widget } = this.view;
    this.renderedHosts.add(host);
    diagnostics ??= await import('./diagnostics');
    // An off-screen cell may have no editor yet. Other cells render synchronously.
    if (!host.isDisposed && !host.editor) {
      await host.ready;
    }
    if (host.isDisposed) {
      return;
    }
    const { model, editor } = host.editor as CodeMirrorEditor;
    const text = model.sharedModel.getSource();
    // Outdated findings have invalid ranges, and a new analysis is already scheduled.
    const isCurrent = findings.getAnalyzedText(cellId) === text;
    diagnostics.showFindings(editor, isCurrent ? findings.get(cellId) : [], {
      text,
      isEditable: findings.isEditable(cellId),
      trans: this.trans,
      execute: (command, args) =>
        void this.commands.execute(command, { ...args, cellId, widgetId: widget.id })
    });
  }
}
