import type { LabShell } from '@jupyterlab/application';
import type { NotebookPanel } from '@jupyterlab/notebook';
import type { Locator, Page } from '@playwright/test';
import { readFile } from 'node:fs/promises';

import { executeCommand, expect, getSource, setSource } from '../fixtures';
import { test } from '../shared-page';
import {
  BADGE,
  blockUntilFile,
  createFile,
  createRecordedCell,
  SLOW_LOOP,
  startCell
} from '../timing';

const HEADING = { cell_type: 'markdown', source: '# Heading' };

test('the panel ranks cells, and jumps, rewrites and exports from the keyboard', async ({
  page,
  openNotebook
}) => {
  await openNotebook([
    HEADING,
    createRecordedCell('=cmd("<b>größe</b>, 日本")', 1000),
    createRecordedCell(SLOW_LOOP, 3000),
    'x = 1'
  ]);
  const panel = await showPanel(page);
  const rows = panel.getByRole('region', { name: 'Time by cell' }).getByRole('button');
  await expect(rows).toHaveText([/^3for i in.*3\.0 s75%$/, /^2=cmd\("<b>größe<\/b>.*1\.0 s25%$/]);
  await expect(panel.getByRole('region', { name: 'Findings' })).toContainText('with-column-loop');
  const [long, short] = await panel
    .locator('.jp-withcolumns-Panel-bar')
    .evaluateAll(bars => bars.map(bar => bar.getBoundingClientRect().width));
  expect(long / short).toBeCloseTo(3, 1);

  await test.step('export', async () => {
    const download = page.waitForEvent('download');
    await pressKeys(page, 'Tab', 'Enter');
    expect((await download).suggestedFilename()).toBe('notebook-1-timings.csv');
    expect((await readFile(await (await download).path(), 'utf8')).split('\r\n')).toEqual([
      '\ufeff"cell","first line","state","duration (ms)","findings","outcome"',
      `2,"'=cmd(""<b>größe</b>, 日本"")","stale",1000,"","done"`,
      '3,"for i in range(50):","stale",3000,"with-column-loop","done"',
      '4,"x = 1",,,"",',
      ''
    ]);
  });

  await test.step('jump to a finding', async () => {
    await pressKeys(page, 'ArrowDown', 'Enter');
    await expect
      .poll(() => getCursorState(page))
      .toMatchObject({ cell: 2, line: 1, hasFocus: true });
  });

  await test.step('jump to a cell', async () => {
    await showPanel(page);
    await pressKeys(page, 'End', 'Enter');
    await expect.poll(() => getCursorState(page)).toMatchObject({ cell: 1, hasFocus: true });
  });

  await test.step('rewrite', async () => {
    await showPanel(page);
    await pressKeys(page, 'Tab', 'Tab', 'Tab', 'Space');
    await expect(panel).toContainText('No findings.');
    expect(await getSource(page, 2)).toContain('withColumns(');
    await expect.poll(() => getCursorState(page)).toMatchObject({ cell: 2, hasFocus: true });
  });

  await test.step('the running cell comes first, with its elapsed time', async () => {
    await setSource(page, 3, blockUntilFile('a'));
    await startCell(page, 3);
    await expect(rows.first()).toHaveAccessibleName(/^Cell 4, Running/);
    await expect(rows.first()).toHaveText(/time[1-9]\d*\.\d s/);
    await createFile(page, 'a');
    await expect(panel.getByRole('button', { name: /^Cell 4, Done/ })).toBeVisible();
  });
});

test('the panel follows the current notebook, and reaches cells far down a long one', async ({
  page,
  openNotebook
}) => {
  const panel = await showPanel(page);
  await expect(panel).toContainText('Open a notebook');
  await openNotebook(['1']);
  await expect(panel).toContainText('Run a cell');

  await openNotebook(
    Array.from({ length: 60 }, (_, i) => createRecordedCell(`x = ${i}`, 1000 - i))
  );
  await panel.getByRole('button', { name: 'Show all 60' }).click();
  await panel.getByRole('button', { name: /^Cell 60,/ }).click();
  await expect(page.locator(`.jp-Cell:has-text("x = 59") ${BADGE}`)).toBeInViewport();

  await page.evaluate(() => window.jupyterapp.shell.currentWidget!.dispose());
  await expect(panel).toContainText('notebook-1.ipynb');
});

test.afterEach(({ page }) =>
  page.evaluate(() => (window.jupyterapp.shell as LabShell).collapseRight())
);

async function showPanel(page: Page): Promise<Locator> {
  const panel = page.locator('.jp-withcolumns-Panel');
  await executeCommand(page, 'withcolumns:show-panel');
  await expect(panel).toBeFocused();
  return panel;
}

async function pressKeys(page: Page, ...keys: string[]): Promise<void> {
  for (const key of keys) {
    await page.keyboard.press(key);
  }
}

function getCursorState(page: Page) {
  return page.evaluate(() => {
    const { content } = window.jupyterapp.shell.currentWidget as NotebookPanel;
    return {
      cell: content.activeCellIndex,
      line: content.activeCell!.editor?.getCursorPosition().line,
      hasFocus: content.activeCell!.node.contains(document.activeElement)
    };
  });
}
