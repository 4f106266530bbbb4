import type { NotebookPanel } from '@jupyterlab/notebook';
import type { Page } from '@playwright/test';

import { saveFile } from '../documents';
import { getNotifications, IMPORTS, openTooltip, openWithoutKernel } from '../editor';
import { executeCommand, expect, getCell, getSource, selectCell, setSetting } from '../fixtures';
import { test } from '../shared-page';

const CALLBACK_LOOP = 'for c in names:\n    df = df.withColumn(c, build(c))';
const HEADER = '# ColumnBatch, format version';

function getCellCount(page: Page): Promise<number> {
  return page.evaluate(
    () => (window.jupyterapp.shell.currentWidget as NotebookPanel).model!.cells.length
  );
}

test('the preview adds the class in a collapsed cell, which no undo removes', async ({
  page,
  writeNotebook
}) => {
  await openWithoutKernel(page, await writeNotebook([IMPORTS, CALLBACK_LOOP, CALLBACK_LOOP]));
  const tooltip = await openTooltip(page, 2);
  await expect(tooltip.getByRole('button')).toHaveText(['Preview…', 'Ignore', 'Explain…']);
  await tooltip.getByRole('button', { name: 'Preview' }).click();
  const dialog = page.locator('.jp-Dialog');
  await dialog.getByRole('radio', { name: 'added in a collapsed cell' }).check();
  await expect(dialog.locator('details')).toContainText(HEADER);
  await dialog.getByRole('button', { name: 'Apply' }).click();
  await expect.poll(() => getSource(page, 2)).toContain(HEADER);
  await expect(getCell(page, 2).locator('.jp-InputPlaceholder')).toBeVisible();
  await expect(getNotifications(page).last()).toContainText('Run it before');
  expect(await getSource(page, 3)).toContain('ColumnBatch(df)');

  await page.keyboard.press('ControlOrMeta+z');
  await expect.poll(() => getSource(page, 3)).toBe(CALLBACK_LOOP);
  await executeCommand(page, 'notebook:undo-cell-action');
  expect(await getSource(page, 2)).toContain(HEADER);

  // An earlier use moves the cell up.
  await setSetting(page, 'helper', 'inline');
  await selectCell(page, 1);
  await executeCommand(page, 'withcolumns:rewrite');
  expect(await getSource(page, 1)).toContain(HEADER);
  expect(await getSource(page, 2)).toContain('ColumnBatch(df)');
  expect(await getCellCount(page)).toBe(4);
});

test('a path in the settings writes the module and imports it once', async ({
  page,
  tmpPath,
  writeNotebook
}) => {
  await setSetting(page, 'helper', 'lib/batch.py');
  await openWithoutKernel(page, await writeNotebook([IMPORTS, CALLBACK_LOOP, CALLBACK_LOOP]));
  await executeCommand(page, 'withcolumns:rewrite-all');
  expect(await getSource(page, 1)).toMatch(
    /^from lib.batch import ColumnBatch\n\n\w+ = ColumnBatch/
  );
  expect(await getSource(page, 2)).toMatch(/^\w+ = ColumnBatch\(df\)/);
  const { content } = await page.evaluate(
    path => window.jupyterapp.serviceManager.contents.get(path),
    `${tmpPath}/lib/batch.py`
  );
  expect(content).toContain(HEADER);
});

test('an imported constant proves a rewrite until its file changes', async ({
  page,
  tmpPath,
  writeNotebook
}) => {
  const path = await writeNotebook([
    `${IMPORTS}\nimport missing.module\nfrom config import NAMES`,
    'for c in NAMES:\n    df = df.withColumn(f"{c}_2", col(c) * 2)'
  ]);
  await saveFile(page, `${tmpPath}/config.py`, 'NAMES = ["a", "b"]\n');
  const failedUrls: string[] = [];
  page.on('response', response => {
    if (response.url().includes('/api/contents') && response.status() >= 400) {
      failedUrls.push(response.url());
    }
  });
  await openWithoutKernel(page, path);
  const dialog = page.locator('.jp-Dialog');
  await (await openTooltip(page, 1)).getByRole('button', { name: 'Preview' }).click();
  await expect(dialog.getByRole('radio', { name: 'proven' })).toBeChecked();

  await saveFile(page, `${tmpPath}/config.py`, 'NAMES = load_names()\n');
  await dialog.getByRole('button', { name: 'Apply' }).click();
  await expect(getNotifications(page).filter({ hasText: 'has changed' })).toBeVisible();
  await (await openTooltip(page, 1)).getByRole('button', { name: 'Preview' }).click();
  await expect(dialog.getByRole('radio', { name: 'guarded' })).toBeChecked();
  await dialog.getByRole('button', { name: 'Cancel' }).click();
  expect(failedUrls).toEqual([]);
});
