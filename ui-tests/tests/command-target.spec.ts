/** Commands act only on the document in front. */
import type { NotebookPanel } from '@jupyterlab/notebook';
import type { Page } from '@playwright/test';

import { BATCH, CALL, expectUnderlined, IMPORTS, LOOP, openWithoutKernel } from '../editor';
import { getCell, executeCommand, expect, selectCell, getSource } from '../fixtures';
import { test } from '../shared-page';

const NOTEBOOK_COMMANDS = [
  'withcolumns:rewrite',
  'withcolumns:rewrite-all',
  'withcolumns:preview',
  'withcolumns:export-csv'
];

const OTHER_WIDGETS = {
  'a text file': { command: 'fileeditor:create-new', selector: '.jp-FileEditor' },
  'a console': { command: 'console:create', selector: '.jp-CodeConsole' },
  'the launcher': { command: 'launcher:create', selector: '.jp-Launcher' }
};

for (const [name, { command, selector }] of Object.entries(OTHER_WIDGETS)) {
  test(`JupyterLab: a notebook behind ${name} is not changed`, async ({
    page,
    writeNotebook,
    tmpPath
  }) => {
    await openWithoutKernel(page, await writeNotebook([IMPORTS, LOOP]));
    await selectCell(page, 1);
    await expectUnderlined(page, 1, CALL);
    await executeCommand(page, 'withcolumns:show-panel');
    const sidePanel = page.locator('#jp-withcolumns-panel');
    await expect(sidePanel).toContainText('notebook-1.ipynb');
    const notebook = await page.evaluateHandle(
      () => window.jupyterapp.shell.currentWidget as NotebookPanel
    );

    await page.evaluate(
      async ({ command, cwd }) => {
        const args = { cwd, ext: 'txt', activate: true, kernelPreference: { name: 'python3' } };
        const widget = await window.jupyterapp.commands.execute(command, args);
        await widget?.sessionContext?.ready;
      },
      { command, cwd: tmpPath }
    );
    await expect(page.locator(`${selector}:visible`)).toBeVisible();
    await expectCommandsToDoNothing(page);
    await expect(sidePanel).not.toContainText('notebook-1.ipynb');
    expect(
      await notebook.evaluate(panel => panel.model!.cells.get(1).sharedModel.getSource())
    ).toBe(LOOP);

    await notebook.evaluate(panel => window.jupyterapp.shell.activateById(panel.id));
    await expect(sidePanel).toContainText('notebook-1.ipynb');
    await expectRewriteAllToApply(page);
  });
}

test('Notebook 7: commands act on a notebook page, and not on a text file page', async ({
  page: lab,
  writeNotebook,
  allowedErrors
}) => {
  // Notebook throws these with no extension installed.
  allowedErrors.push(/filebrowser:open-path/, /reading 'schema'/);
  const notebookPath = await writeNotebook([IMPORTS, LOOP]);
  const scriptPath = notebookPath.replace(/ipynb$/, 'txt');
  await lab.contents.uploadContent(`${IMPORTS}\n${LOOP}\n`, 'text', scriptPath);
  const page = await lab.context().newPage();
  try {
    await page.goto(`/edit/${scriptPath}`);
    await expect(page.locator('.jp-FileEditor')).toContainText(CALL);
    await expectCommandsToDoNothing(page);
    await expect(page.locator('.jp-FileEditor')).toContainText(CALL);

    await page.goto(`/notebooks/${notebookPath}`);
    await expect(getCell(page, 1)).toBeVisible();
    await expectUnderlined(page, 1, CALL);
    await expectRewriteAllToApply(page);
  } finally {
    await page.close();
  }
});

function getEnabledCommands(page: Page): Promise<string[]> {
  return page.evaluate(
    commands => commands.filter(command => window.jupyterapp.commands.isEnabled(command)),
    NOTEBOOK_COMMANDS
  );
}

/** Executes the commands too, because `commands.execute` does not check `isEnabled`. */
async function expectCommandsToDoNothing(page: Page): Promise<void> {
  await expect.poll(() => getEnabledCommands(page)).toEqual([]);
  for (const command of NOTEBOOK_COMMANDS) {
    await executeCommand(page, command);
  }
  await expect(page.locator('.jp-Dialog')).toBeHidden();
}

async function expectRewriteAllToApply(page: Page): Promise<void> {
  await expect.poll(() => getEnabledCommands(page)).toEqual(NOTEBOOK_COMMANDS);
  await executeCommand(page, 'withcolumns:rewrite-all');
  expect(await getSource(page, 1)).toBe(BATCH);
}
