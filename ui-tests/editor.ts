/** Helpers for the tests of warnings and rewrites. */
import type { NotebookPanel } from '@jupyterlab/notebook';
import type { Locator, Page } from '@playwright/test';

import { getCell, expect } from './fixtures';

export const IMPORTS = 'from pyspark.sql.functions import col';

/** The `select` form for Spark before 3.3 needs a frame whose column names are unique. */
export const READ_TABLE = `${IMPORTS}\ndf = spark.table("orders")`;

export const CALL = 'df.withColumn(f"c{i}", col("x") + i)';
export const LOOP = `for i in range(300):\n    df = ${CALL}`;
export const BATCH = 'df = df.withColumns({f"c{i}": col("x") + i for i in range(300)})';

/** Whether an iteration reads what an earlier one wrote depends on what is in `cols`. */
export const LOOP_OVER_COLS = 'for c in cols:\n    df = df.withColumn(f"{c}_2", col(c) * 2)';

export const DEPENDENT_LOOP =
  'for i in range(1, 50):\n    df = df.withColumn(f"v{i}", col(f"v{i - 1}") * 2)';

/** Opens a notebook with no kernel, which analysis does not need. */
export async function openWithoutKernel(page: Page, path: string): Promise<void> {
  await page.evaluate(async path => {
    const panel: NotebookPanel = await window.jupyterapp.commands.execute('docmanager:open', {
      path,
      kernelPreference: { shouldStart: false, canStart: false }
    });
    await panel.revealed;
    await panel.sessionContext.ready;
  }, path);
}

export function getUnderlines(cell: Locator): Locator {
  return cell.locator('.cm-lintRange');
}

/** Waits until exactly this text is underlined in a cell. */
export async function expectUnderlined(page: Page, index: number, text: string): Promise<void> {
  const underlines = getUnderlines(getCell(page, index));
  await expect.poll(async () => (await underlines.allTextContents()).join('')).toBe(text);
}

/** Hovers over the last underline in `target`, an editor or a cell's index, until its tooltip shows. */
export async function openTooltip(page: Page, target: number | Locator): Promise<Locator> {
  const editor = typeof target === 'number' ? getCell(page, target) : target;
  const tooltip = page.locator('.cm-tooltip-lint');
  await expect(async () => {
    await page.mouse.move(0, 0);
    await expect(tooltip).toBeHidden({ timeout: 2000 });
    await getUnderlines(editor).last().hover();
    await expect(tooltip).toBeVisible({ timeout: 2000 });
  }).toPass({ timeout: 60_000 });
  return tooltip;
}

export function getRewriteButton(page: Page): Locator {
  return page.locator('.jp-cell-toolbar [data-command="withcolumns:rewrite"]');
}

/** Types at the end of a cell. */
export async function typeInto(page: Page, index: number, text: string): Promise<void> {
  await getCell(page, index)
    .locator('.cm-content')
    .click({ position: { x: 2, y: 8 } });
  await page.keyboard.press('ControlOrMeta+End');
  await page.keyboard.type(text);
}

export function getNotifications(page: Page): Locator {
  return page.locator('.jp-toast-message');
}
