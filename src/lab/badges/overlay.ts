import type { Cell } from '@jupyterlab/cells';
import type { NotebookPanel } from '@jupyterlab/notebook';
import type { IDisposable } from '@lumino/disposable';
import { Signal } from '@lumino/signaling';

import type { ISettings } from '../settings';
import { Badge } from './badge';
import { shouldShowBadge, isSlow } from './thresholds';
import type { Ticker } from './ticker';
import type { INotebookTimings } from './tokens';
import type { TimingFormatter } from './formatter';

/** In px. A narrower prompt, as when a style sheet hides it, leaves no room for a badge. */
const MIN_GUTTER_WIDTH = 40;

export interface IOverlayServices {
  readonly settings: ISettings;
  readonly formatter: TimingFormatter;
  readonly ticker: Ticker;
}

/** Synchronizes the badges of one notebook view with its timings. */
export class BadgeOverlay implements IDisposable {
  isDisposed = false;
  private readonly badges = new Map<Cell, Badge>();
  private readonly cellsByPrompt = new WeakMap<Element, Cell>();
  private readonly promptObserver = new ResizeObserver(entries =>
    entries.forEach(entry => this.onPromptResized(entry))
  );
  /** Built lazily, and invalidated when the cell list changes. */
  private cellsById: Map<string, Cell> | undefined;

  constructor(
    private readonly panel: NotebookPanel,
    private readonly timings: INotebookTimings,
    private readonly services: IOverlayServices
  ) {
    panel.context.model.cells.changed.connect(this.onCellsChanged, this);
    timings.changed.connect(this.onTimingsChanged, this);
    services.settings.changed.connect(this.renderAll, this);
    this.renderAll();
  }

  dispose(): void {
    this.isDisposed = true;
    this.badges.forEach((_, cell) => this.removeBadge(cell));
    this.promptObserver.disconnect();
    Signal.clearData(this);
  }

  private onCellsChanged(): void {
    this.cellsById = undefined;
  }

  private onTimingsChanged(_: unknown, cellIds: readonly string[]): void {
    this.cellsById ??= new Map(this.panel.content.widgets.map(cell => [cell.model.id, cell]));
    for (const cellId of cellIds) {
      const cell = this.cellsById.get(cellId);
      if (cell) {
        this.renderBadge(cell);
      }
    }
  }

  private renderAll(): void {
    this.panel.content.widgets.forEach(cell => this.renderBadge(cell));
  }

  private renderBadge(cell: Cell): void {
    const { id } = cell.model;
    const { values } = this.services.settings;
    const timing = this.timings.get(id);
    const notes = this.timings.getNotes(id);
    if (!timing || !values.showBadges || !(shouldShowBadge(timing, values) || notes.length > 0)) {
      this.removeBadge(cell);
      return;
    }
    (this.badges.get(cell) ?? this.addBadge(cell)).render({
      timing,
      notes,
      isSlow: isSlow(timing, values)
    });
  }

  private addBadge(cell: Cell): Badge {
    const badge = new Badge(this.services.formatter, this.services.ticker, text =>
      this.timings
        .getNotes(cell.model.id)
        .find(note => note.text === text)
        ?.activate(this.panel)
    );
    // `cell.node` exists even while windowing detaches the cell or defers its content.
    cell.node.append(badge.node);
    cell.disposed.connect(this.removeBadge, this);
    this.badges.set(cell, badge);
    void cell.ready.then(() => this.observePrompt(cell));
    return badge;
  }

  private observePrompt(cell: Cell): void {
    const prompt = this.badges.has(cell) && cell.inputArea?.promptNode;
    if (prompt) {
      this.cellsByPrompt.set(prompt, cell);
      // Observing anew reports the current size, which a new badge needs.
      this.promptObserver.unobserve(prompt);
      this.promptObserver.observe(prompt);
    }
  }

  private onPromptResized({ target, contentRect }: ResizeObserverEntry): void {
    const cell = this.cellsByPrompt.get(target)!;
    const badge = this.badges.get(cell);
    if (!badge) {
      this.promptObserver.unobserve(target);
    }
    // A collapsed cell replaces its prompt with a placeholder of the same width.
    badge?.node.classList.toggle(
      'jp-mod-noGutter',
      contentRect.width < MIN_GUTTER_WIDTH && !cell.inputHidden
    );
  }

  private removeBadge(cell: Cell): void {
    const badge = this.badges.get(cell);
    if (badge) {
      badge.dispose();
      this.badges.delete(cell);
      cell.disposed.disconnect(this.removeBadge, this);
    }
  }
}
