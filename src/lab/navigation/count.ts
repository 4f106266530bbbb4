import type { TranslationBundle } from '@jupyterlab/translation';
import { caretDownIcon, caretUpIcon, type LabIcon } from '@jupyterlab/ui-components';
import { Widget } from '@lumino/widgets';

import type { IDocumentView } from '../findings';
import { rewriteIcon } from '../icons';
import { createElement } from '../text';
import { revealAdjacentFinding } from './step';

/** The number of a document's findings, with buttons for the panel and the adjacent findings. */
export class FindingCount extends Widget {
  private readonly label = createElement('span', '');
  private readonly countButton: HTMLButtonElement;

  constructor(
    private readonly view: IDocumentView,
    showPanel: () => void,
    private readonly trans: TranslationBundle
  ) {
    super();
    this.addClass('jp-withcolumns-Navigation');
    this.countButton = createButton(rewriteIcon, '', showPanel);
    this.countButton.classList.add('jp-withcolumns-Count');
    this.countButton.append(this.label);
    this.node.append(
      this.countButton,
      createButton(caretUpIcon, trans.__('Previous finding'), () =>
        revealAdjacentFinding(view, -1)
      ),
      createButton(caretDownIcon, trans.__('Next finding'), () => revealAdjacentFinding(view, 1))
    );
    view.findings.changed.connect(this.update, this);
    view.widget.disposed.connect(this.dispose, this);
    this.onUpdateRequest();
  }

  protected override onUpdateRequest(): void {
    const entries = this.view.findings.list();
    const { length } = entries;
    const hasWarning = entries.some(({ finding }) => finding.severity === 'warning');
    this.label.textContent = this.trans._n('%1 finding', '%1 findings', length);
    this.countButton.title = this.trans.__('Show the withColumns findings');
    this.node.dataset.severity = hasWarning ? 'warning' : 'hint';
    // Not `hide`: a toolbar shows its items again when it is resized.
    this.toggleClass('jp-mod-empty', length === 0);
  }
}

function createButton(icon: LabIcon, title: string, onclick: () => unknown): HTMLButtonElement {
  const button = createElement('button', '', icon.element({ tag: 'span' }));
  return Object.assign(button, { type: 'button', title, onclick });
}
