import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import { ICommandPalette } from '@jupyterlab/apputils';
import { INotebookTracker } from '@jupyterlab/notebook';
import { IRenderMimeRegistry } from '@jupyterlab/rendermime';
import { ITranslator } from '@jupyterlab/translation';

import { IFindingsTracker, SKIP_RULE } from '../findings';
import { rewriteIcon } from '../icons';
import { forEachView } from '../notebooks';
import { loadTranslations } from '../translation';
import type { RewriteActions } from './actions';
import { suppressDoubleClick } from './double-click';
import { CommandIDs, type CommandArgs } from './ids';
import { ContextMenuTarget, findTarget, hasForm, listTargetCellIds, type ITarget } from './targets';

export const rewritePlugin: JupyterFrontEndPlugin<void> = {
  id: 'jupyterlab-withcolumns:rewrite',
  description: 'Adds the commands that preview, apply, undo, ignore and explain.',
  autoStart: true,
  requires: [INotebookTracker, IFindingsTracker, IRenderMimeRegistry],
  optional: [ICommandPalette, ITranslator],
  activate: (
    { commands, shell },
    notebooks: INotebookTracker,
    tracker: IFindingsTracker,
    rendermime: IRenderMimeRegistry,
    palette: ICommandPalette | null,
    translator: ITranslator | null
  ) => {
    const trans = loadTranslations(translator);
    const contextMenu = new ContextMenuTarget(tracker);
    suppressDoubleClick();

    const withTarget =
      <Result>(handler: (target: ITarget) => Result) =>
      (args: CommandArgs): Result | false => {
        const target = args.atPointer ? contextMenu.getTarget(args) : findTarget(tracker, args);
        return !!target && handler(target);
      };
    const addCommand = (
      name: keyof typeof CommandIDs,
      options: Omit<Parameters<typeof commands.addCommand>[1], 'execute'>
    ): void => {
      commands.addCommand(CommandIDs[name], {
        isEnabled: withTarget(() => true),
        execute: withTarget(async target => (await loadActions()).run(name, target)),
        ...options
      });
      palette?.addItem({ command: CommandIDs[name], category: 'withColumns' });
    };
    // Loaded on first use, to keep JupyterLab's start fast.
    let actions: Promise<RewriteActions> | undefined;
    const loadActions = (): Promise<RewriteActions> =>
      (actions ??= import('./actions').then(
        module => new module.RewriteActions(commands, shell, rendermime, trans)
      ));
    const isFile = (): boolean => tracker.activeView?.findings.source.kind === 'file';
    const hasRuleFinding = ({ view, cellId }: ITarget): boolean =>
      view.findings.get(cellId).some(({ rule }) => rule !== SKIP_RULE);

    addCommand('rewrite', {
      label: ({ toolbar }) =>
        toolbar
          ? ''
          : isFile()
            ? trans.__('Rewrite File to Batch Its Column Calls')
            : trans.__('Rewrite Cell to Batch Its Column Calls'),
      caption: trans.__('Rewrite the selected code to batch its column calls'),
      icon: rewriteIcon,
      isVisible: withTarget(canRewrite)
    });
    addCommand('preview', {
      label: trans.__('Preview Rewrite…'),
      isVisible: withTarget(({ view, cellId }) => view.findings.get(cellId).length > 0)
    });
    addCommand('rewriteAll', {
      label: () =>
        isFile() ? trans.__('Rewrite All in This File') : trans.__('Rewrite All in This Notebook')
    });
    addCommand('previewAll', { label: trans.__('Preview All Rewrites…') });
    addCommand('undoRewriteAll', {
      label: trans.__('Undo Rewrite All'),
      isEnabled: withTarget(({ view }) => !!view.findings.undoableEdit)
    });
    addCommand('ignore', {
      label: trans.__('Ignore Finding'),
      isVisible: withTarget(
        target => hasRuleFinding(target) && target.view.findings.isEditable(target.cellId)
      )
    });
    addCommand('explain', {
      label: trans.__('Explain Rule…'),
      isVisible: withTarget(hasRuleFinding)
    });

    // The cell toolbar re-evaluates `isVisible` only when notified.
    const updateButton = (): void => commands.notifyCommandChanged(CommandIDs.rewrite);
    forEachView(notebooks, panel => {
      tracker.get(panel).changed.connect(updateButton);
      panel.content.selectionChanged.connect(updateButton);
    });
    tracker.activeViewChanged.connect(updateButton);
  }
};

function canRewrite(target: ITarget): boolean {
  const { findings } = target.view;
  return listTargetCellIds(target).some(
    cellId => findings.get(cellId).some(hasForm) && findings.isEditable(cellId)
  );
}
