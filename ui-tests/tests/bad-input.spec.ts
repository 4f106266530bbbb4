/** Every test also fails on a console error. */
import type { NotebookPanel } from '@jupyterlab/notebook';

import {
  BATCH,
  CALL,
  expectUnderlined,
  IMPORTS,
  LOOP,
  getNotifications,
  openWithoutKernel,
  openTooltip,
  typeInto
} from '../editor';
import {
  getCell,
  executeCommand,
  expect,
  runCell,
  selectCell,
  setSource,
  getSource,
  test as testInNewPage
} from '../fixtures';
import { test } from '../shared-page';

test('only the call is underlined among magics, broken code and any script', async ({
  page,
  writeNotebook
}) => {
  const contexts = [
    ['%%time\n%cd ..\n!ls *\n%pip install a[b\n', '\ndf?'],
    ['größe = "😀 名前"  # שלום\n', '\n# 😀'],
    ['', '\nprint(df.']
  ];
  const notPython = [
    `%%bash\n${LOOP}`,
    { cell_type: 'raw', source: LOOP },
    { cell_type: 'markdown', source: LOOP }
  ];
  const python = contexts.map(([before, after]) => before + LOOP + after);
  await openWithoutKernel(page, await writeNotebook([IMPORTS, ...notPython, ...python]));
  for (const index of [4, 5, 6]) {
    await expectUnderlined(page, index, CALL);
  }
  for (const index of [1, 2, 3]) {
    await expectUnderlined(page, index, '');
  }
  await executeCommand(page, 'withcolumns:rewrite-all');
  for (const [index, [before, after]] of contexts.entries()) {
    const source = await getSource(page, 4 + index);
    expect(source).toContain('.withColumns(');
    expect([source.slice(0, before.length), source.slice(-after.length)]).toEqual([before, after]);
  }
});

test('no half-typed state of a loop underlines anything but the call', async ({
  page,
  writeNotebook
}) => {
  await openWithoutKernel(page, await writeNotebook([IMPORTS, LOOP, LOOP]));
  for (const [step, fragment] of ['withColumn', 'withColumn(f"c{', 'col("x', '+ '].entries()) {
    await setSource(page, 1, LOOP.slice(0, LOOP.indexOf(fragment) + fragment.length));
    // The next cell's underline shows that the analysis has processed this one.
    await setSource(page, 2, LOOP.replace('+ i', `+ ${step}`));
    await expectUnderlined(page, 2, CALL.replace('+ i', `+ ${step}`));
    await expectUnderlined(page, 1, '');
  }
  await typeInto(page, 1, 'i)');
  await expectUnderlined(page, 1, CALL);
});

test('a cell with CRLF line ends is underlined, rewritten and undone consistently in model and editor', async ({
  page,
  writeNotebook
}) => {
  const source = `a = 1\nb = 2\n${LOOP}\nc = 3`;
  await openWithoutKernel(page, await writeNotebook([IMPORTS, source.replaceAll('\n', '\r\n')]));
  const lines = getCell(page, 1).locator('.cm-line');
  await expectUnderlined(page, 1, CALL);
  await (await openTooltip(page, 1)).getByRole('button', { name: 'Rewrite' }).click();
  await expect(lines).toHaveText(['a = 1', 'b = 2', BATCH, 'c = 3']);
  expect(await getSource(page, 1)).toBe(source.replace(LOOP, BATCH));
  await page.keyboard.press('ControlOrMeta+z');
  await expect(lines).toHaveText(source.split('\n'));
  expect(await getSource(page, 1)).toBe(source);
});

test('a notebook has warnings only while its language is Python', async ({
  page,
  writeNotebook
}) => {
  await openWithoutKernel(
    page,
    await writeNotebook([IMPORTS, LOOP], { language_info: { name: 'scala' } })
  );
  await selectCell(page, 1);
  await executeCommand(page, 'withcolumns:rewrite');
  expect(await getSource(page, 1)).toBe(LOOP);
  for (const [name, underlined] of [
    ['pyspark', CALL],
    ['R', '']
  ]) {
    // This is what JupyterLab writes when another kernel starts.
    await page.evaluate(name => {
      const { model } = window.jupyterapp.shell.currentWidget as NotebookPanel;
      model!.setMetadata('language_info', { name });
    }, name);
    await expectUnderlined(page, 1, underlined);
  }
});

test('a cell that exceeds a limit gets a hint, and the others are analyzed', async ({
  page,
  writeNotebook
}) => {
  const nested = `x = ${'('.repeat(1000)}1${')'.repeat(1000)}\n${LOOP}`;
  const huge = `${LOOP}\n# ${'a'.repeat(500_000)}`;
  await openWithoutKernel(page, await writeNotebook([nested, huge, `${IMPORTS}\n${LOOP}`]));
  await expect(await openTooltip(page, 0)).toContainText(/Not analyzed.*deep/);
  await expect(await openTooltip(page, 1)).toContainText(/Not analyzed.*characters/);
  await expectUnderlined(page, 2, CALL);
});

test('a column name with quotes, markup and a newline stays text', async ({
  page,
  writeNotebook
}) => {
  const markup = "<b>it's</b><img src=x>";
  const name = `"${markup}\\n\\"&amp;"`;
  const reader = `for i in range(1, 50):\n    df = df.withColumn(${name} + str(i), col(${name} + str(i - 1)))`;
  const proven = `for i in range(9):\n    df = df.withColumn(f"c{i}", col(${name}))`;
  await openWithoutKernel(page, await writeNotebook([IMPORTS, reader, proven]));
  const tooltip = await openTooltip(page, 1);
  await expect(tooltip).toContainText(markup);
  await expect(tooltip.locator('b, img')).toHaveCount(0);

  await (await openTooltip(page, 2)).getByRole('button', { name: 'Preview' }).click();
  const dialog = page.locator('.jp-Dialog');
  await expect(dialog.locator('pre')).toContainText(name);
  await expect(dialog.locator('b, img')).toHaveCount(0);
  await dialog.getByRole('button', { name: 'Apply' }).click();
  await expect.poll(() => getSource(page, 2)).toMatch(/withColumns/);
  expect(await getSource(page, 2)).toContain(`col(${name})`);
});

testInNewPage(
  'a parser that cannot load is reported once, and badges still work',
  async ({ page, openNotebook, allowedErrors }) => {
    // The parser's runtime logs its own failure.
    allowedErrors.push(/wasm|ArrayBuffer instantiation/i);
    let fetchCount = 0;
    await page.route('**/*.wasm', route => {
      fetchCount++;
      return route.fulfill({ status: 404 });
    });
    await openNotebook(['x = 1']);
    await runCell(page, 0);
    expect(fetchCount, 'a notebook with nothing to find needs no parser').toBe(0);

    await setSource(page, 0, LOOP);
    await expect(getNotifications(page)).toContainText('could not load its parser');
    await openNotebook([LOOP, 'x = 1']);
    await executeCommand(page, 'withcolumns:rewrite-all');
    await expect(getNotifications(page).filter({ hasText: 'Nothing was rewritten' })).toBeVisible();
    await expect(getNotifications(page).filter({ hasText: 'Applied' })).toHaveCount(0);
    await runCell(page, 1);
    await expect(getCell(page, 1).locator('.jp-withcolumns-Badge')).toHaveAttribute(
      'data-state',
      'done'
    );
    await expect(getNotifications(page).filter({ hasText: 'warnings are off' })).toHaveCount(1);
    expect(await getSource(page, 0)).toBe(LOOP);
  }
);
