import { setDiagnostics, type Action, type Diagnostic } from '@codemirror/lint';
import { closeHoverTooltips, type EditorView } from '@codemirror/view';
import type { TranslationBundle } from '@jupyterlab/translation';

import { toEditorOffset } from '../documents/line-endings';
import { isFormChoice, SKIP_RULE, type ICellFinding } from '../findings';
import { CommandIDs, type CommandArgs } from '../rewrite/ids';
import { createElement, getParagraphs, renderParagraphs } from '../text';

export interface ITooltipContext {
  /** The text that the findings refer to. */
  readonly text: string;
  readonly isEditable: boolean;
  readonly trans: TranslationBundle;
  /** Executes `command` on the editor's cell. */
  execute(command: string, args: CommandArgs): void;
}

/** Replaces the underlines and tooltips of `editor`. */
export function showFindings(
  editor: EditorView,
  findings: readonly ICellFinding[],
  context: ITooltipContext
): void {
  const diagnostics = findings.map(finding => toDiagnostic(finding, context));
  editor.dispatch(setDiagnostics(editor.state, diagnostics));
}

function toDiagnostic(finding: ICellFinding, context: ITooltipContext): Diagnostic {
  const { range, rule, severity } = finding;
  const paragraphs = getParagraphs(finding);
  return {
    from: toEditorOffset(context.text, range.from),
    to: toEditorOffset(context.text, range.to),
    severity,
    source: rule,
    markClass: 'jp-withcolumns-Underline',
    message: paragraphs.join(' '),
    renderMessage: () =>
      createElement('div', 'jp-withcolumns-Tooltip', ...renderParagraphs(paragraphs)),
    actions: createButtons(finding, context)
  };
}

/** The commands look the finding up on click, because its edits can change without a redraw. */
function createButtons(
  { rule, range: { from }, rewrite, choices }: ICellFinding,
  { isEditable, trans, execute }: ITooltipContext
): Action[] {
  const buttons: Action[] = [];
  const addButton = (name: string, command: string, choice?: number): void => {
    const isSecondary = command === CommandIDs.ignore || command === CommandIDs.explain;
    buttons.push({
      name,
      markClass: isSecondary ? 'jp-mod-secondary' : undefined,
      apply: editor => {
        // In JupyterLab 4.0 the tooltip would stay open after a dialog.
        editor.dispatch({ effects: closeHoverTooltips });
        execute(command, { rule, from, choice });
      }
    });
  };
  if (isEditable && rewrite) {
    addButton(trans.__('Rewrite'), CommandIDs.rewrite);
  }
  for (const [index, choice] of choices.entries()) {
    if (isEditable && !isFormChoice(choice)) {
      addButton(choice.label.replaceAll('`', ''), CommandIDs.rewrite, index);
    }
  }
  if (rewrite || choices.length > 0) {
    addButton(trans.__('Preview…'), CommandIDs.preview);
  }
  if (isEditable && rule !== SKIP_RULE) {
    addButton(trans.__('Ignore'), CommandIDs.ignore);
  }
  if (rule !== SKIP_RULE) {
    addButton(trans.__('Explain…'), CommandIDs.explain);
  }
  return buttons;
}
