import { Dialog, showDialog } from '@jupyterlab/apputils';
import type { TranslationBundle } from '@jupyterlab/translation';
import { Widget } from '@lumino/widgets';

import { applyEdits } from '../../core';
import type { ICellRewrite, IDocumentEdit, IDocumentFindings, IReportEntry } from '../findings';
import { createElement, formatLocation, renderText } from '../text';
import { renderAddedCode, renderDiff } from './diff';
import { describeAddition } from './preview';
import { getRewriteLabel, listRemaining } from './report';

/** Shows each rewrite of `plan` with a checkbox. Returns the keys of the accepted ones, or null. */
export async function showPreviewAllDialog(
  plan: IDocumentEdit | undefined,
  findings: IDocumentFindings,
  trans: TranslationBundle
): Promise<ReadonlySet<string> | null> {
  const canApply = !!plan?.rewrites.length;
  const { value } = await showDialog({
    title: trans.__('Preview All Rewrites'),
    body: new PreviewAllBody(plan, findings, trans),
    buttons: canApply
      ? [Dialog.cancelButton(), Dialog.okButton({ label: trans.__('Apply') })]
      : [Dialog.cancelButton({ label: trans.__('Close') })]
  });
  return value?.size ? value : null;
}

class PreviewAllBody extends Widget implements Dialog.IBodyWidget<ReadonlySet<string>> {
  private readonly checkboxes = new Map<string, HTMLInputElement>();
  private readonly status = createElement('span', '');

  constructor(
    plan: IDocumentEdit | undefined,
    private readonly findings: IDocumentFindings,
    private readonly trans: TranslationBundle
  ) {
    super();
    this.addClass('jp-withcolumns-Preview');
    const rewrites = plan?.rewrites ?? [];
    const remaining = listRemaining(findings, trans).filter(entry => !entry.isRewritable);
    const addedCode = plan?.helperModule?.text ?? plan?.added.at(0)?.text;
    this.node.append(
      rewrites.length > 0
        ? this.renderHeader()
        : createElement('p', '', trans.__('There is nothing to rewrite.')),
      ...rewrites.map(rewrite => this.renderRewrite(rewrite))
    );
    if (addedCode) {
      const note = createElement('p', '', renderText(describeAddition(plan, trans)));
      this.node.append(note, renderAddedCode(addedCode, trans));
    }
    if (remaining.length > 0) {
      this.node.append(
        createElement('h3', '', trans.__('Not rewritten (%1)', remaining.length)),
        ...remaining.map(entry =>
          createElement('p', '', this.renderTitle(entry), ' ', renderText(entry.text))
        )
      );
    }
    this.updateStatus();
  }

  getValue(): ReadonlySet<string> {
    return new Set(this.checkboxes.keys().filter(key => this.checkboxes.get(key)!.checked));
  }

  private renderHeader(): HTMLElement {
    const createButton = (label: string, isChecked: boolean): HTMLElement =>
      Object.assign(createElement('button', '', label), {
        type: 'button',
        onclick: () => {
          this.checkboxes.forEach(checkbox => (checkbox.checked = isChecked));
          this.updateStatus();
        }
      });
    this.status.role = 'status';
    return createElement(
      'div',
      'jp-withcolumns-Preview-header',
      this.status,
      createButton(this.trans.__('Select All'), true),
      createButton(this.trans.__('Select None'), false)
    );
  }

  private renderRewrite(rewrite: ICellRewrite): HTMLElement {
    const { key, cellId, rule, line, source, edits, caveat } = rewrite;
    const checkbox = Object.assign(createElement('input', ''), {
      type: 'checkbox',
      checked: true,
      onchange: () => this.updateStatus()
    });
    this.checkboxes.set(key, checkbox);
    const detail = `${getRewriteLabel(rewrite, this.trans)}. ${caveat ?? ''}`.trim();
    return createElement(
      'section',
      '',
      createElement(
        'label',
        'jp-withcolumns-Preview-offer',
        checkbox,
        this.renderTitle({ cellId, rule, line }),
        createElement('span', '', renderText(detail))
      ),
      renderDiff(source, applyEdits(source, edits))
    );
  }

  private renderTitle({
    cellId,
    rule,
    line
  }: Pick<IReportEntry, 'cellId' | 'rule' | 'line'>): HTMLElement {
    const location = formatLocation(this.findings.source.getCellNumber(cellId), line, this.trans);
    return createElement('strong', '', `${location} `, createElement('code', '', rule));
  }

  private updateStatus(): void {
    const counts = [this.getValue().size, this.checkboxes.size];
    this.status.textContent = this.trans.__('%1 of %2 selected', ...counts);
  }
}
