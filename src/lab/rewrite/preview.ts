import { Dialog, showDialog } from '@jupyterlab/apputils';
import type { TranslationBundle } from '@jupyterlab/translation';
import { Widget } from '@lumino/widgets';

import { applyEdits } from '../../core';
import type {
  ICellFinding,
  ICellText,
  IChange,
  IDocumentEdit,
  IDocumentFindings
} from '../findings';
import { createElement, getParagraphs, renderParagraphs, renderText } from '../text';
import { renderAddedCode, renderDiff } from './diff';
import { getRewriteLabel } from './report';

interface IPreviewOption {
  readonly change: IChange;
  readonly label: string;
  readonly detail: string;
  /** True if the option is covered by the guarantee of an equal result. */
  readonly isSafe: boolean;
  /** Set for the helper form, which changes more than its own edits. */
  readonly edit?: IDocumentEdit;
}

/** Shows the rewrite and choices of `finding`. Returns the accepted one, or null. */
export async function showPreviewDialog(
  finding: ICellFinding,
  cell: ICellText,
  findings: IDocumentFindings,
  trans: TranslationBundle
): Promise<IChange | null> {
  const options = listOptions(finding, change => findings.planChange(cell.id, change), trans);
  const canApply = findings.isEditable(cell.id) && options.length > 0;
  const { value } = await showDialog({
    title: options.length > 0 ? trans.__('Preview Rewrite') : trans.__('No Rewrite'),
    body: new PreviewBody(finding, options, cell, trans),
    buttons: canApply
      ? [Dialog.cancelButton(), Dialog.okButton({ label: trans.__('Apply') })]
      : [Dialog.cancelButton({ label: trans.__('Close') })],
    // Enter must not accept an assumption.
    defaultButton: canApply && options[0].isSafe ? 1 : 0
  });
  return value;
}

function listOptions(
  { rewrite, choices }: ICellFinding,
  planChange: (change: IChange) => IDocumentEdit | undefined,
  trans: TranslationBundle
): IPreviewOption[] {
  const createHelperOption = (change: IChange, label: string): IPreviewOption => {
    const edit = planChange(change);
    const explanation = trans.__(
      '`ColumnBatch` finds the dependencies between the operations at run time, and keeps the result.'
    );
    return {
      change,
      label,
      edit,
      isSafe: true,
      detail: `${explanation} ${describeAddition(edit, trans)}`
    };
  };
  const options = choices.map(choice =>
    choice.id === 'helper-form'
      ? createHelperOption(choice, choice.label)
      : {
          label: choice.label,
          detail: trans.__('Assumes: %1', choice.assumption),
          isSafe: false,
          change: choice
        }
  );
  if (rewrite?.kind === 'helper') {
    options.unshift(createHelperOption(rewrite, getRewriteLabel(rewrite, trans)));
  } else if (rewrite) {
    const detail = [rewrite.explanation, rewrite.caveat ?? ''].join(' ').trim();
    options.unshift({
      label: getRewriteLabel(rewrite, trans),
      detail,
      isSafe: rewrite.kind !== 'plain',
      change: rewrite
    });
  }
  return options.sort((a, b) => Number(b.isSafe) - Number(a.isSafe));
}

export function describeAddition(
  edit: IDocumentEdit | undefined,
  trans: TranslationBundle
): string {
  if (edit?.helperModule) {
    return trans.__('The class is written to `%1` and imported.', edit.helperModule.path.slice(1));
  } else if (edit?.removedIds.length) {
    return trans.__('The cell with the class moves above its first use.');
  }
  return edit?.added.length
    ? trans.__(
        'The class is added in a collapsed cell above its first use, and needs only PySpark.'
      )
    : trans.__('No new cell or file is added.');
}

class PreviewBody extends Widget implements Dialog.IBodyWidget<IChange> {
  private readonly diff = createElement('div', '');
  private selected: IPreviewOption;

  constructor(
    finding: ICellFinding,
    options: readonly IPreviewOption[],
    private readonly cell: ICellText,
    private readonly trans: TranslationBundle
  ) {
    super();
    this.addClass('jp-withcolumns-Preview');
    this.selected = options[0];
    this.node.append(
      ...renderParagraphs(getParagraphs(finding)),
      ...options.map(option => this.renderOption(option)),
      this.diff
    );
    if (options.length > 0) {
      this.select(options[0]);
    }
  }

  getValue(): IChange {
    return this.selected.change;
  }

  private renderOption(option: IPreviewOption): HTMLElement {
    const radio = Object.assign(createElement('input', ''), {
      type: 'radio',
      name: 'withcolumns-offer',
      checked: option === this.selected,
      onchange: () => this.select(option)
    });
    const tag = createElement(
      'span',
      'jp-withcolumns-Preview-tag',
      option.isSafe ? this.trans.__('Safe: same result') : this.trans.__('The result may differ')
    );
    tag.dataset.safe = String(option.isSafe);
    return createElement(
      'label',
      'jp-withcolumns-Preview-offer',
      radio,
      createElement('strong', '', renderText(option.label), ' ', tag),
      createElement('span', '', renderText(option.detail))
    );
  }

  private select(option: IPreviewOption): void {
    this.selected = option;
    const { id, text } = this.cell;
    const { edit, change } = option;
    const after =
      edit?.changed.find(cell => cell.id === id)?.text ?? applyEdits(text, change.edits);
    const added = edit?.helperModule?.text ?? edit?.added.at(0)?.text;
    this.diff.replaceChildren(
      renderDiff(text, after),
      ...(added ? [renderAddedCode(added, this.trans)] : [])
    );
  }
}
