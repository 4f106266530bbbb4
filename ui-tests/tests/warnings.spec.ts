import type { NotebookPanel } from '@jupyterlab/notebook';

import {
  CALL,
  DEPENDENT_LOOP,
  expectUnderlined,
  IMPORTS,
  LOOP,
  openWithoutKernel,
  READ_TABLE,
  openTooltip,
  typeInto,
  getUnderlines
} from '../editor';
import { getCell, executeCommand, expect, selectCell, setSetting } from '../fixtures';
import { test } from '../shared-page';

test('the tooltip shows the cost, and the reason for a refused loop', async ({
  page,
  writeNotebook
}) => {
  await openWithoutKernel(page, await writeNotebook([IMPORTS, LOOP, DEPENDENT_LOOP]));
  await expectUnderlined(page, 1, CALL);
  const proven = await openTooltip(page, 1);
  await expect(proven).toContainText('300');
  await expect(proven.getByRole('button')).toHaveText([
    'Rewrite',
    'Preview…',
    'Ignore',
    'Explain…'
  ]);

  const refused = await openTooltip(page, 2);
  await expect(refused.locator('p')).toHaveCount(2);
  await expect(refused.locator('p').first()).toContainText('change the result');
  await expect(refused.getByRole('button', { name: 'Rewrite' })).toHaveCount(0);
});

test('a warning is updated while typing, and persists when the cell runs', async ({
  page,
  openNotebook
}) => {
  await openNotebook([IMPORTS, '']);
  await typeInto(page, 1, `for i in range(300):\ndf = ${CALL}`);
  await page.keyboard.press('ControlOrMeta+Enter');
  await expectUnderlined(page, 1, CALL);
  await typeInto(page, 1, '  # withcolumns: ignore');
  await expectUnderlined(page, 1, '');
});

test('an edit to an earlier cell updates a later one', async ({ page, writeNotebook }) => {
  const loop = 'for i in range(count):\n    df = ' + CALL;
  await openWithoutKernel(page, await writeNotebook([`${IMPORTS}\ncount = 30`, loop]));
  await expect(await openTooltip(page, 1)).toContainText(/\b30\b/);
  await typeInto(page, 0, '7');
  await expect(async () => {
    expect(await (await openTooltip(page, 1)).textContent()).toContain('307');
  }).toPass();
});

test('warnings follow a cell that moves or changes type, and show in a second view', async ({
  page,
  writeNotebook
}) => {
  await openWithoutKernel(page, await writeNotebook([IMPORTS, LOOP, 'x = 1']));
  await expectUnderlined(page, 1, CALL);
  await selectCell(page, 1);
  await executeCommand(page, 'notebook:move-cell-down');
  await expectUnderlined(page, 2, CALL);
  await expectUnderlined(page, 1, '');

  await executeCommand(page, 'notebook:change-cell-to-raw');
  await expectUnderlined(page, 2, '');
  await executeCommand(page, 'notebook:change-cell-to-code');
  await expectUnderlined(page, 2, CALL);

  await executeCommand(page, 'docmanager:clone');
  await expect(
    page.locator('.jp-NotebookPanel').filter({ has: page.locator('.cm-lintRange') })
  ).toHaveCount(2);
});

test('a cell far down a long notebook is underlined once it is in view', async ({
  page,
  writeNotebook
}) => {
  await openWithoutKernel(page, await writeNotebook([IMPORTS, ...Array(150).fill('x = 1'), LOOP]));
  await page.evaluate(async () => {
    const { content } = window.jupyterapp.shell.currentWidget as NotebookPanel;
    await content.scrollToItem(151);
  });
  await expect(getUnderlines(page.locator('.jp-Cell', { hasText: 'range(300)' }))).toHaveText(CALL);
});

test('settings apply at once', async ({ page, writeNotebook }) => {
  await openWithoutKernel(page, await writeNotebook([READ_TABLE, LOOP]));
  await expectUnderlined(page, 1, CALL);
  await setSetting(page, 'rules', { 'with-column-loop': false });
  await expectUnderlined(page, 1, '');
  await setSetting(page, 'rules', {});
  await expectUnderlined(page, 1, CALL);

  // `withColumns` came with Spark 3.3.
  await setSetting(page, 'sparkVersion', '3.2');
  await selectCell(page, 1);
  await executeCommand(page, 'withcolumns:rewrite');
  await expect(getCell(page, 1)).toContainText('.select(');
});
