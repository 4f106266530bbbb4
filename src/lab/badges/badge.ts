import { formatElapsed, type ICellTiming } from '../../timing';
import { createElement } from '../text';
import type { ITickable, Ticker } from './ticker';
import type { INote } from './tokens';
import type { TimingFormatter } from './formatter';

const BADGE_CLASS = 'jp-withcolumns-Badge';
/** Renders the icon for the element's `data-state`. */
export const STATE_CLASS = 'jp-withcolumns-State';

export interface IBadgeContent {
  readonly timing: ICellTiming;
  readonly isSlow: boolean;
  readonly notes: readonly INote[];
}

/** Renders a cell's state and duration under its prompt, and tags on its top edge. */
export class Badge implements ITickable {
  readonly node = createElement('div', `${BADGE_CLASS} ${STATE_CLASS}`);
  /** Updating a text node's data, unlike replacing the node, causes no style recalculation. */
  private readonly value = document.createTextNode('');
  private runningSinceAt: number | null = null;
  private renderedTagsKey = '';

  constructor(
    private readonly formatter: TimingFormatter,
    private readonly ticker: Ticker,
    private readonly activateNote: (text: string) => void
  ) {
    this.node.setAttribute('role', 'group');
    this.node.append(this.value);
  }

  render(content: IBadgeContent): void {
    const { timing, isSlow, notes } = content;
    const summary = this.formatter.formatSummary(timing, isSlow);
    const tooltip = [
      summary,
      ...notes.map(note => note.text),
      ...this.formatter.formatDetails(timing)
    ];
    this.setAttribute('data-state', timing.state);
    this.setAttribute('data-outcome', timing.run?.outcome);
    this.setAttribute(
      'data-ms',
      timing.run?.isLowerBound ? undefined : timing.durationMs?.toFixed()
    );
    this.setAttribute('aria-label', summary);
    this.setAttribute('title', tooltip.join('\n'));
    this.node.classList.toggle('jp-mod-slow', isSlow);
    this.renderTags(content);

    this.runningSinceAt = timing.runningSinceAt;
    this.ticker.setActive(this, this.runningSinceAt !== null);
    if (this.runningSinceAt === null) {
      this.value.data = this.formatter.formatValue(timing);
    }
    this.tick();
  }

  tick(): void {
    if (this.runningSinceAt !== null) {
      this.value.data = formatElapsed(performance.now() - this.runningSinceAt);
    }
  }

  dispose(): void {
    this.ticker.setActive(this, false);
    this.node.remove();
  }

  private renderTags({ timing, notes }: IBadgeContent): void {
    const speedup = this.formatter.formatSpeedup(timing);
    // Re-rendering a button would drop its focus.
    const tags = speedup || notes.length > 0 ? JSON.stringify([speedup, notes]) : '';
    if (tags === this.renderedTagsKey) {
      return;
    }
    this.renderedTagsKey = tags;
    const nodes = notes.map(note => this.createNoteButton(note));
    if (speedup) {
      // The comma separates the duration from the speedup for screen readers and copying.
      nodes.unshift(createPart('span', 'comma', ', '), createPart('span', 'gain', speedup));
    }
    this.node.replaceChildren(this.value, ...(tags ? [createPart('span', 'tags', ...nodes)] : []));
  }

  private createNoteButton({ label, text, isImprovement = false }: INote): HTMLElement {
    const button = createPart('button', 'note', label);
    button.classList.toggle('jp-mod-gain', isImprovement);
    button.title = text;
    button.setAttribute('aria-label', `${label}: ${text}`);
    // Enter must press the button, not put the notebook in edit mode.
    button.dataset.lmSuppressShortcuts = 'true';
    button.onclick = () => this.activateNote(text);
    return button;
  }

  private setAttribute(name: string, value: string | undefined): void {
    if (value === undefined) {
      this.node.removeAttribute(name);
    } else if (this.node.getAttribute(name) !== value) {
      this.node.setAttribute(name, value);
    }
  }
}

function createPart(
  tag: 'span' | 'button',
  name: string,
  ...children: (string | Node)[]
): HTMLElement {
  return createElement(tag, `${BADGE_CLASS}-${name}`, ...children);
}
