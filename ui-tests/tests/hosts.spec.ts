import type { NotebookPanel } from '@jupyterlab/notebook';
import { galata } from '@jupyterlab/galata';

import {
  CALL,
  expectUnderlined,
  IMPORTS,
  LOOP,
  LOOP_OVER_COLS,
  openWithoutKernel,
  READ_TABLE
} from '../editor';
import { executeCommand, expect, getSource, test } from '../fixtures';

test('the pin of the project selects the rewrite, and is read without a 404', async ({
  page,
  request,
  tmpPath,
  writeNotebook
}) => {
  await galata
    .newContentsHelper(request)
    .uploadContent(
      '[project]\ndependencies = ["pyspark>=3.2"]',
      'text',
      `${tmpPath}/pyproject.toml`
    );
  const failedUrls: string[] = [];
  page.on('response', response => {
    if (!response.ok() && response.url().includes('/api/contents')) {
      failedUrls.push(response.url());
    }
  });
  await openWithoutKernel(page, await writeNotebook([READ_TABLE, LOOP]));
  await expectUnderlined(page, 1, CALL);
  await executeCommand(page, 'withcolumns:rewrite-all');
  await expect.poll(() => getSource(page, 1)).toContain('.select(');
  expect(failedUrls).toEqual([]);
});

test('a list in a cell that is tagged parameters gets a guarded rewrite', async ({
  page,
  writeNotebook
}) => {
  await openWithoutKernel(
    page,
    await writeNotebook([IMPORTS, 'cols = ["a", "b"]', LOOP_OVER_COLS])
  );
  await expectUnderlined(page, 2, 'df.withColumn(f"{c}_2", col(c) * 2)');
  await page.evaluate(() => {
    const panel = window.jupyterapp.shell.currentWidget as NotebookPanel;
    panel.model!.cells.get(1).setMetadata('tags', ['parameters']);
  });
  await executeCommand(page, 'withcolumns:rewrite-all');
  await expect.poll(() => getSource(page, 2)).toMatch(/^ {4}if /m);
});
