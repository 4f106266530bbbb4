import type { NotebookPanel } from '@jupyterlab/notebook';

import {
  BATCH,
  CALL,
  DEPENDENT_LOOP,
  expectUnderlined,
  IMPORTS,
  LOOP,
  LOOP_OVER_COLS,
  getNotifications,
  openWithoutKernel,
  getRewriteButton,
  openTooltip,
  typeInto
} from '../editor';
import { getCell, executeCommand, expect, selectCell, setSource, getSource } from '../fixtures';
import { test } from '../shared-page';

const READ_ONLY = { source: LOOP, metadata: { editable: false } };

test('the toolbar button is only on cells with a rewrite, even under a long line', async ({
  page,
  writeNotebook
}) => {
  const comment = `# ${'long '.repeat(60)}\n`;
  await openWithoutKernel(
    page,
    await writeNotebook([IMPORTS, LOOP, DEPENDENT_LOOP, comment + LOOP])
  );
  await selectCell(page, 1);
  await expect(getRewriteButton(page)).toBeVisible();
  await selectCell(page, 2);
  await expect(getRewriteButton(page)).toBeHidden();

  await selectCell(page, 3);
  await expect(getCell(page, 3)).toHaveClass(/jp-toolbar-overlap/);
  await getRewriteButton(page).click();
  await expect.poll(() => getSource(page, 3)).toBe(comment + BATCH);
  await expect(getRewriteButton(page)).toBeHidden();
  await page.keyboard.press('ControlOrMeta+z');
  await expect.poll(() => getSource(page, 3)).toBe(comment + LOOP);
});

test('the tooltip rewrites a cell that is not the active one, and undo follows', async ({
  page,
  writeNotebook
}) => {
  await openWithoutKernel(page, await writeNotebook([IMPORTS, LOOP]));
  await (await openTooltip(page, 1)).getByRole('button', { name: 'Rewrite' }).click();
  await expect.poll(() => getSource(page, 1)).toBe(BATCH);
  await expect(getCell(page, 1)).toHaveClass(/jp-mod-active/);
  await page.keyboard.press('ControlOrMeta+z');
  await expect.poll(() => getSource(page, 1)).toBe(LOOP);
});

test('the palette rewrites every loop of a cell', async ({ page, writeNotebook }) => {
  await openWithoutKernel(page, await writeNotebook([IMPORTS, `${LOOP}\ndf.show()\n${LOOP}`]));
  await selectCell(page, 1);
  await expect(getRewriteButton(page)).toBeVisible();
  await executeCommand(page, 'apputils:activate-command-palette');
  await page.locator('.lm-CommandPalette-input').fill('rewrite cell');
  await page.locator('.lm-CommandPalette-item[data-command="withcolumns:rewrite"]').click();
  await expect.poll(() => getSource(page, 1)).toBe(`${BATCH}\ndf.show()\n${BATCH}`);
  await page.keyboard.press('ControlOrMeta+z');
  await expect.poll(() => getSource(page, 1)).toBe(`${LOOP}\ndf.show()\n${LOOP}`);
});

test('a rewrite uses the newest text, and is an undo step of its own', async ({
  page,
  writeNotebook
}) => {
  await openWithoutKernel(page, await writeNotebook([IMPORTS, LOOP]));
  await expectUnderlined(page, 1, CALL);
  await typeInto(page, 1, '');
  // Run in one task, so that the debounce cannot fire between the edits and the rewrite.
  await page.evaluate(async () => {
    const { commands, shell } = window.jupyterapp;
    const cell = (shell.currentWidget as NotebookPanel).model!.cells.get(1).sharedModel;
    cell.updateSource(0, 0, '# before\n');
    await commands.execute('withcolumns:rewrite');
    cell.updateSource(0, 0, '# after\n');
  });
  for (const source of [`# after\n# before\n${BATCH}`, `# before\n${BATCH}`, `# before\n${LOOP}`]) {
    await expect.poll(() => getSource(page, 1)).toBe(source);
    await page.keyboard.press('ControlOrMeta+z');
  }
});

test('a read-only cell keeps its warning and its text', async ({ page, writeNotebook }) => {
  await openWithoutKernel(page, await writeNotebook([IMPORTS, READ_ONLY]));
  await selectCell(page, 1);
  await expect((await openTooltip(page, 1)).getByRole('button')).toHaveText([
    'Preview…',
    'Explain…'
  ]);
  await expect(getRewriteButton(page)).toBeHidden();
  await executeCommand(page, 'withcolumns:rewrite');
  await expect(getNotifications(page).filter({ hasText: 'read-only' })).toBeVisible();
  expect(await getSource(page, 1)).toBe(LOOP);
});

test('the preview shows the diff and why it is safe', async ({ page, writeNotebook }) => {
  await openWithoutKernel(page, await writeNotebook([IMPORTS, LOOP]));
  await (await openTooltip(page, 1)).getByRole('button', { name: 'Preview' }).click();
  const dialog = page.locator('.jp-Dialog');
  await expect(dialog.locator('del')).toHaveText(LOOP.split('\n').map(line => `- ${line}`));
  await expect(dialog.locator('ins')).toHaveText([`+ ${BATCH}`]);
  await expect(dialog.locator('label')).toHaveText([/proven from the source.{20}/]);
  await dialog.getByRole('button', { name: 'Cancel' }).click();
  expect(await getSource(page, 1)).toBe(LOOP);

  await (await openTooltip(page, 1)).getByRole('button', { name: 'Preview' }).click();
  await dialog.getByRole('button', { name: 'Apply' }).click();
  await expect.poll(() => getSource(page, 1)).toBe(BATCH);
});

test('the plain form is an explicit choice that names its assumption', async ({
  page,
  writeNotebook
}) => {
  await openWithoutKernel(page, await writeNotebook([IMPORTS, LOOP_OVER_COLS]));
  const tooltip = await openTooltip(page, 1);
  await expect(tooltip.getByRole('button')).toHaveText([
    'Rewrite',
    'Preview…',
    'Ignore',
    'Explain…'
  ]);
  await tooltip.getByRole('button', { name: 'Preview' }).click();
  const dialog = page.locator('.jp-Dialog');
  await expect(dialog.getByRole('radio', { name: 'guarded' })).toBeChecked();
  await expect(dialog.locator('pre')).toContainText('df, new_columns =');

  await dialog.getByRole('radio', { name: 'Assumes' }).check();
  await expect(dialog.locator('pre')).not.toContainText('df, new_columns =');
  await dialog.getByRole('button', { name: 'Apply' }).click();
  await expect.poll(() => getSource(page, 1)).toContain('{f"{c}_2": col(c) * 2 for c in cols}');
});

test('a previewed rewrite is refused once another cell has made it unsafe', async ({
  page,
  writeNotebook
}) => {
  await openWithoutKernel(
    page,
    await writeNotebook([`${IMPORTS}\ncols = ["x", "y"]`, LOOP_OVER_COLS])
  );
  await (await openTooltip(page, 1)).getByRole('button', { name: 'Preview' }).click();
  const apply = page.locator('.jp-Dialog').getByRole('button', { name: 'Apply' });
  await expect(apply).toBeVisible();
  // Simulates a collaborator's edit while the dialog is open.
  await setSource(page, 0, `${IMPORTS}\ncols = ["x", "x_2"]`);
  await apply.click();
  await expect(getNotifications(page).filter({ hasText: 'has changed' })).toBeVisible();
  expect(await getSource(page, 1)).toBe(LOOP_OVER_COLS);
});

test('an unused result is assigned only on request', async ({ page, writeNotebook }) => {
  const source = 'df.withColumn("total", col("x") * 2)\nprint(df.columns)';
  await openWithoutKernel(page, await writeNotebook([IMPORTS, source]));
  await selectCell(page, 1);
  await executeCommand(page, 'withcolumns:rewrite');
  expect(await getSource(page, 1)).toBe(source);
  await (await openTooltip(page, 1)).getByRole('button', { name: 'Assign' }).click();
  await expect.poll(() => getSource(page, 1)).toBe(`df = ${source}`);
});

test('rewrite all skips refused loops and read-only cells, and reports the counts', async ({
  page,
  writeNotebook
}) => {
  const markdown = { cell_type: 'markdown', source: LOOP };
  await openWithoutKernel(
    page,
    await writeNotebook([IMPORTS, markdown, LOOP, READ_ONLY, DEPENDENT_LOOP, LOOP_OVER_COLS])
  );
  await executeCommand(page, 'withcolumns:rewrite-all');
  await expect(
    getNotifications(page).filter({ hasText: 'Applied 2 rewrites. 2 warnings remain.' })
  ).toBeVisible();
  expect(await Promise.all([1, 2, 3, 4, 5].map(index => getSource(page, index)))).toEqual([
    LOOP,
    BATCH,
    LOOP,
    DEPENDENT_LOOP,
    expect.stringContaining('withColumns(')
  ]);
});

test('the first rewrite loads the formatter, and its result is formatted', async ({
  page,
  writeNotebook
}) => {
  const loop =
    'for name in ["first_name", "last_name", "postal_code"]:\n    df = df.withColumn(name, F.trim(name))';
  await openWithoutKernel(page, await writeNotebook([IMPORTS, loop]));
  await selectCell(page, 1);
  await getRewriteButton(page).click();
  await expect
    .poll(() => getSource(page, 1))
    .toBe(
      'df = df.withColumns(\n    {name: F.trim(name) for name in ["first_name", "last_name", "postal_code"]}\n)'
    );
});
