/** Helpers for the tests of files and of whole documents. */
import type { IDocumentWidget } from '@jupyterlab/docregistry';
import type { NotebookPanel } from '@jupyterlab/notebook';
import type { Locator, Page } from '@playwright/test';
import { chmod } from 'node:fs/promises';
import path from 'node:path';

export async function saveFile(page: Page, path: string, content: string): Promise<void> {
  await page.evaluate(
    ({ path, content }) =>
      window.jupyterapp.serviceManager.contents.save(path, {
        type: 'file',
        format: 'text',
        content
      }),
    { path, content }
  );
}

export async function openFile(page: Page, path: string): Promise<Locator> {
  await page.evaluate(async path => {
    const widget: IDocumentWidget = await window.jupyterapp.commands.execute('docmanager:open', {
      path
    });
    await widget.revealed;
    await widget.context.ready;
  }, path);
  await page.waitForFunction(
    path => (window.jupyterapp.shell.currentWidget as IDocumentWidget).context?.path === path,
    path
  );
  return page.locator('.jp-FileEditor:visible');
}

export async function removeWritePermission(page: Page, serverPath: string): Promise<void> {
  const { serverRoot } = JSON.parse((await page.locator('#jupyter-config-data').textContent())!);
  await chmod(path.join(serverRoot, serverPath), 0o444);
}

/** The text of the file in front. */
export function getFileText(page: Page): Promise<string> {
  return page.evaluate(() =>
    (window.jupyterapp.shell.currentWidget as IDocumentWidget).context.model.toString()
  );
}

/** The sources of all cells of the notebook in front. */
export function getSources(page: Page): Promise<string[]> {
  return page.evaluate(() =>
    Array.from((window.jupyterapp.shell.currentWidget as NotebookPanel).model!.cells, cell =>
      cell.sharedModel.getSource()
    )
  );
}

export function getCount(page: Page): Locator {
  return page.locator('.jp-withcolumns-Count:visible');
}

export function getPanelSection(page: Page, name: string): Locator {
  return page.locator('#jp-withcolumns-panel').getByRole('region', { name });
}
