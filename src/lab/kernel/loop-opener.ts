import type { JupyterFrontEnd } from '@jupyterlab/application';
import { Notification } from '@jupyterlab/apputils';
import { PathExt } from '@jupyterlab/coreutils';
import type { NotebookPanel } from '@jupyterlab/notebook';
import type { TranslationBundle } from '@jupyterlab/translation';

import { formatLoopLocation, type ILoopLocation } from '../../probe';
import type { INote } from '../badges/tokens';
import { revealCell } from '../findings';

type Editor = NonNullable<NonNullable<NotebookPanel['content']['activeCell']>['editor']>;

/** Goes to a loop that the probe has located in a file or in a cell. */
export class LoopOpener {
  constructor(
    private readonly app: JupyterFrontEnd,
    private readonly trans: TranslationBundle
  ) {}

  createNote(loop: ILoopLocation): INote {
    const location = formatLoopLocation(loop);
    return {
      label: this.trans.__('Loop: %1', location),
      text: this.trans.__('Go to the loop in %1: %2', loop.function, loop.code),
      activate: async panel => {
        const isFound = await (loop.path === null
          ? this.revealInCell(panel, loop)
          : this.openFile(panel, loop.path, loop));
        if (!isFound) {
          Notification.info(
            this.trans.__(
              'Cannot open %1: the loop has been edited, or is outside the files of this server.',
              location
            ),
            { autoClose: 8000 }
          );
        }
      }
    };
  }

  private async revealInCell(panel: NotebookPanel, loop: ILoopLocation): Promise<boolean> {
    for (const { id, sharedModel } of panel.context.model.cells) {
      const source = sharedModel.getSource();
      const definitionOffset = source.indexOf(`def ${loop.function}(`);
      const from = source.indexOf(loop.code, definitionOffset);
      if (definitionOffset !== -1 && from !== -1) {
        await revealCell(panel, id, { range: { from } });
        return true;
      }
    }
    return false;
  }

  private async openFile(
    { context }: NotebookPanel,
    relativePath: string,
    loop: ILoopLocation
  ): Promise<boolean> {
    const { commands, serviceManager } = this.app;
    const { contents } = serviceManager;
    // A kernel starts in its notebook's directory.
    const localPath = PathExt.join(PathExt.dirname(context.localPath), relativePath);
    const path = context.path.slice(0, -context.localPath.length) + localPath;
    // A remote kernel's file is not the server's file of the same name, so the text must match.
    const file = localPath.startsWith('../')
      ? null
      : await contents.get(path, { type: 'file', format: 'text', content: true }).catch(() => null);
    const [position] = String(file?.content ?? '')
      .split(/\r\n?|\n/)
      .map((text, line) => ({ line, column: text.indexOf(loop.code) }))
      .filter(({ column }) => column !== -1)
      .sort((a, b) => Math.abs(a.line + 1 - loop.line) - Math.abs(b.line + 1 - loop.line));
    if (!position) {
      return false;
    }
    const widget: { revealed: Promise<void>; content: { editor?: Editor } } | undefined =
      await commands.execute('docmanager:open', { path, factory: 'Editor' });
    await widget?.revealed;
    widget?.content.editor?.setCursorPosition(position);
    widget?.content.editor?.revealPosition(position);
    return true;
  }
}
