import type { NotebookPanel } from '@jupyterlab/notebook';
import type { Page } from '@playwright/test';

import { getCount, getPanelSection, getSources, removeWritePermission } from '../documents';
import {
  BATCH,
  CALL,
  DEPENDENT_LOOP,
  expectUnderlined,
  getNotifications,
  getRewriteButton,
  getUnderlines,
  IMPORTS,
  LOOP,
  LOOP_OVER_COLS,
  openTooltip,
  openWithoutKernel,
  typeInto
} from '../editor';
import {
  executeCommand,
  expect,
  getCell,
  getSource,
  runCell,
  selectCell,
  setSetting
} from '../fixtures';
import { test } from '../shared-page';

const READ_ONLY = { source: LOOP, metadata: { editable: false } };
const CALLBACK_LOOP = 'for c in names:\n    df = df.withColumn(c, build(c))';

function getActiveIndex(page: Page): Promise<number> {
  return page.evaluate(
    () => (window.jupyterapp.shell.currentWidget as NotebookPanel).content.activeCellIndex
  );
}

test('the count shows findings that are out of view, opens the panel and steps through them', async ({
  page,
  writeNotebook
}) => {
  const cells = [IMPORTS, ...Array(40).fill('x = 1'), `${LOOP}\ndf.show()\n${LOOP}`, 'x', LOOP];
  await openWithoutKernel(page, await writeNotebook(cells));
  await expect(getCount(page)).toHaveText('3 findings');
  for (const [name, index] of [
    ['Next', 41],
    ['Next', 41],
    ['Next', 43],
    ['Next', 41],
    ['Previous', 43]
  ] as const) {
    await page.getByRole('button', { name: `${name} finding` }).click();
    await expect.poll(() => getActiveIndex(page)).toBe(index);
    await expect(page.locator('.jp-Cell.jp-mod-active .cm-content')).toBeFocused();
  }
  await expect(getUnderlines(page.locator('.jp-Cell.jp-mod-active')).first()).toBeInViewport();
  await executeCommand(page, 'withcolumns:previous-finding');
  expect(await getActiveIndex(page)).toBe(41);

  await getCount(page).click();
  await expect(getPanelSection(page, 'Findings').getByRole('listitem')).toHaveCount(3);
  await executeCommand(page, 'withcolumns:rewrite-all');
  await expect(getCount(page)).toHaveCount(0);
});

test('Preview All applies the checked rewrites, and its undo keeps later edits', async ({
  page,
  writeNotebook
}) => {
  const twoLoops = `${LOOP}\ndf.show()\n${LOOP}`;
  await openWithoutKernel(
    page,
    await writeNotebook([IMPORTS, twoLoops, LOOP, READ_ONLY, DEPENDENT_LOOP])
  );
  await getCount(page).click();
  await page.getByRole('button', { name: 'Preview All' }).click();
  const dialog = page.locator('.jp-Dialog');
  await expect(dialog.locator('ins')).toHaveText(Array(3).fill(`+ ${BATCH}`));
  await expect(dialog).toContainText(/Not rewritten \(2\).*read-only/);
  await dialog.getByRole('checkbox').first().uncheck();
  await expect(dialog.getByRole('status')).toHaveText('2 of 3 selected');
  await dialog.getByRole('button', { name: 'Apply' }).click();
  await expect
    .poll(() => getSources(page))
    .toEqual([IMPORTS, `${LOOP}\ndf.show()\n${BATCH}`, BATCH, LOOP, DEPENDENT_LOOP]);
  await expect(getPanelSection(page, 'Changed').getByRole('listitem')).toHaveText([
    /Cell 2.*proven/,
    /Cell 3.*proven/
  ]);
  await expect(getPanelSection(page, 'Left').getByRole('listitem')).toHaveText([
    /Cell 2.*not selected/,
    /Cell 4.*read-only/,
    /Cell 5.*depends on/
  ]);

  await typeInto(page, 2, '  # Reviewed.');
  await page.locator('#jp-withcolumns-panel').getByRole('button', { name: 'Undo' }).click();
  await expect(getNotifications(page).filter({ hasText: 'prevent it: Cell 3.' })).toBeVisible();
  expect((await getSources(page)).slice(1, 3)).toEqual([twoLoops, `${BATCH}  # Reviewed.`]);
});

test('Preview All applies nothing if the code changes while it is open', async ({
  page,
  writeNotebook
}) => {
  await openWithoutKernel(page, await writeNotebook([IMPORTS, LOOP]));
  await page.evaluate(() => void window.jupyterapp.commands.execute('withcolumns:preview-all'));
  await expect(page.locator('.jp-Dialog').getByRole('checkbox')).toBeChecked();
  await page.evaluate(() => {
    const { model } = window.jupyterapp.shell.currentWidget as NotebookPanel;
    model!.cells.get(1).sharedModel.updateSource(15, 18, '20');
  });
  await page.locator('.jp-Dialog').getByRole('button', { name: 'Apply' }).click();
  await expect(getNotifications(page).filter({ hasText: 'has changed' })).toBeVisible();
  expect(await getSource(page, 1)).toBe(LOOP.replace('300', '20'));
});

test('the undo of Rewrite All also removes the cell that it added', async ({
  page,
  writeNotebook
}) => {
  const cells = [IMPORTS, LOOP, CALLBACK_LOOP];
  await setSetting(page, 'helper', 'inline');
  await openWithoutKernel(page, await writeNotebook(cells));
  await executeCommand(page, 'withcolumns:rewrite-all');
  expect(await getSources(page)).toHaveLength(4);
  await page.locator('.Toastify').getByRole('button', { name: 'Undo' }).click();
  await expect.poll(() => getSources(page)).toEqual(cells);
});

test('Rewrite Cell acts on every selected cell', async ({ page, writeNotebook }) => {
  await openWithoutKernel(page, await writeNotebook([IMPORTS, LOOP, LOOP, 'x = 1', LOOP]));
  await selectCell(page, 1);
  await executeCommand(page, 'notebook:extend-marked-cells-below');
  await executeCommand(page, 'notebook:extend-marked-cells-below');
  await executeCommand(page, 'withcolumns:rewrite');
  expect(await getSources(page)).toEqual([IMPORTS, BATCH, BATCH, 'x = 1', LOOP]);
});

test('a notebook that is read-only on disk is not changed, and the report says why', async ({
  page,
  writeNotebook
}) => {
  const path = await writeNotebook([IMPORTS, LOOP]);
  await removeWritePermission(page, path);
  await openWithoutKernel(page, path);
  await executeCommand(page, 'withcolumns:rewrite-all');
  await page.getByRole('button', { name: 'Show Details' }).click();
  await expect(getPanelSection(page, 'Left')).toContainText('read-only');
  expect(await getSource(page, 1)).toBe(LOOP);
});

test('with no default form, the button opens the choices, which fit a narrow window', async ({
  page,
  viewport,
  writeNotebook
}) => {
  await openWithoutKernel(page, await writeNotebook([IMPORTS, CALLBACK_LOOP]));
  await selectCell(page, 1);
  await getRewriteButton(page).dblclick();
  const dialog = page.locator('.jp-Dialog');
  await expect(dialog.getByRole('radio', { name: /ColumnBatch.*Safe/ })).toBeChecked();
  await expect(dialog.getByRole('radio', { name: 'result may differ' })).not.toBeChecked();
  try {
    await page.setViewportSize({ width: 640, height: 700 });
    for (const locator of await dialog.locator('.jp-Dialog-content, label, button:visible').all()) {
      await expect(locator).toBeInViewport({ ratio: 0.99 });
    }
  } finally {
    await page.setViewportSize(viewport!);
    await page.keyboard.press('Escape');
  }
  expect(await getSource(page, 1)).toBe(CALLBACK_LOOP);
});

test('beside a long line the button covers no code, and a double click rewrites once', async ({
  page,
  writeNotebook
}) => {
  const loop = LOOP.replace(':\n', `:${' '.repeat(150)}\n`);
  await openWithoutKernel(page, await writeNotebook([IMPORTS, loop]));
  await selectCell(page, 1);
  await expect(getRewriteButton(page)).toBeVisible();
  await expect(getCell(page, 1)).toHaveClass(/jp-toolbar-overlap/);
  const button = (await getRewriteButton(page).boundingBox())!;
  const editor = (await getCell(page, 1).locator('.cm-scroller').boundingBox())!;
  expect(editor.x + editor.width).toBeLessThanOrEqual(button.x);

  await page.mouse.move(button.x + button.width / 2, button.y + button.height / 2);
  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
    await expect(getCell(page, 1)).toContainText(BATCH);
    await expect(getCell(page, 1)).not.toHaveClass(/jp-toolbar-overlap/);
  }
  await typeInto(page, 0, '  # No dialog intercepts this.');
  expect(await getSources(page)).toEqual([expect.stringContaining('No dialog'), BATCH]);
});

test('the preview prefers a finding that has a rewrite to a nearer one without', async ({
  page,
  writeNotebook
}) => {
  const source = `${DEPENDENT_LOOP}\ndf.show()\n${LOOP}`;
  await openWithoutKernel(page, await writeNotebook([IMPORTS, source]));
  await selectCell(page, 1);
  await page.evaluate(() => void window.jupyterapp.commands.execute('withcolumns:preview'));
  await expect(page.locator('.jp-Dialog ins')).toHaveText([`+ ${BATCH}`]);
  await page.keyboard.press('Escape');
});

test('a jump to a cell that is not rendered yet is dropped once the user types elsewhere', async ({
  page,
  writeNotebook
}) => {
  await openWithoutKernel(page, await writeNotebook([IMPORTS, 'x = 1', LOOP]));
  await getCount(page).click();
  const cell = await page.evaluateHandle(() => {
    const { content } = window.jupyterapp.shell.currentWidget as NotebookPanel;
    const { promise, resolve } = Promise.withResolvers<void>();
    // Simulates a cell far down a notebook that has just opened.
    Object.defineProperties(content.widgets[2], {
      isPlaceholder: { value: () => true, configurable: true },
      ready: { value: promise }
    });
    return {
      render: () => {
        Reflect.deleteProperty(content.widgets[2], 'isPlaceholder');
        resolve();
      }
    };
  });
  await getPanelSection(page, 'Findings')
    .getByRole('button', { name: /^Cell 3/ })
    .click();
  await typeInto(page, 1, '2');
  await cell.evaluate(({ render }) => render());
  await page.keyboard.type('345', { delay: 100 });
  expect(await getSources(page)).toEqual([IMPORTS, 'x = 12345', LOOP]);
});

test('the tooltip and the context menu ignore a finding and explain its rule', async ({
  page,
  writeNotebook
}) => {
  const comment = '  # withcolumns: ignore[with-column-loop]';
  const twoLoops = `${LOOP}\ndf.show()\n${LOOP_OVER_COLS}`;
  await openWithoutKernel(page, await writeNotebook([IMPORTS, LOOP, twoLoops]));
  await (await openTooltip(page, 1)).getByRole('button', { name: 'Explain' }).click();
  const dialog = page.locator('.jp-Dialog');
  await expect(dialog.locator('.jp-Dialog-header')).toHaveText('with-column-loop');
  await expect(dialog.locator('pre').first()).toContainText('withColumn');
  await expect(dialog.locator('a[href*=".md"]')).toHaveCount(0);
  await dialog.getByRole('button', { name: 'Close' }).click();

  await (await openTooltip(page, 1)).getByRole('button', { name: 'Ignore' }).click();
  await expectUnderlined(page, 1, '');
  expect(await getSource(page, 1)).toBe(LOOP + comment);
  await page.keyboard.press('ControlOrMeta+z');
  await expectUnderlined(page, 1, CALL);

  await getUnderlines(getCell(page, 2)).last().click({ button: 'right' });
  await expect(page.getByRole('menuitem', { name: 'Explain Rule' })).toBeVisible();
  await page.getByRole('menuitem', { name: 'Ignore Finding' }).click();
  await expect.poll(() => getSource(page, 2)).toBe(twoLoops + comment);
});

test('a loop that is flagged or ignored gets no deep-plan warning', async ({
  page,
  openNotebook
}) => {
  // A Connect session builds plans with no server.
  const setup = `import socket
from pyspark.sql.connect.functions import lit
from pyspark.sql.connect.session import SparkSession
listener = socket.create_server(("127.0.0.1", 0))
base = SparkSession(f"sc://127.0.0.1:{listener.getsockname()[1]}").range(1)`;
  const source = `flagged = ignored = base
for i in range(60):
    flagged = flagged.withColumn(f"a{i}", lit(i))
for i in range(60):  # withColumns: ignore[with-column-loop]
    ignored = ignored.withColumn(f"b{i}", lit(i))
hidden = eval("base" + ".drop('c')" * 60)`;
  await openNotebook([setup, source]);
  await runCell(page, 0);
  await runCell(page, 1);
  await expectUnderlined(page, 1, 'flagged.withColumn(f"a{i}", lit(i))hidden');
});
