/** Takes the pictures of the editor in docs/images, on real Spark. */
import { execFileSync } from 'node:child_process';
import path from 'node:path';

import {
  CALL,
  DEPENDENT_LOOP,
  expectUnderlined,
  LOOP,
  LOOP_OVER_COLS,
  openWithoutKernel,
  openTooltip
} from '../editor';
import { getCell, executeCommand, expect, runCell, test } from '../fixtures';

const IMAGES = path.join(__dirname, '../../docs/images');

const SETUP = `from pyspark.sql import SparkSession
from pyspark.sql.functions import col

spark = SparkSession.builder.getOrCreate()
base = spark.range(5).select(col("id").alias("x"))`;

test('demo animation', async ({ page, openNotebook }) => {
  await openNotebook([SETUP, `df = base\n${LOOP}`]);
  await executeCommand(page, 'application:toggle-left-area');
  await runCell(page, 0);
  await executeCommand(page, 'notebook:clear-cell-output');
  const panel = page.locator('.jp-NotebookPanel');
  const badge = getCell(page, 1).locator('.jp-withcolumns-Badge');
  const frames: string[] = [];
  const captureFrame = async (seconds: number): Promise<void> => {
    const file = test.info().outputPath(`${frames.length}.png`);
    await panel.screenshot({ path: file });
    frames.push('-delay', String(seconds * 100), file);
  };

  await expectUnderlined(page, 1, CALL);
  const slowRun = runCell(page, 1);
  await expect(badge).toHaveAttribute('data-state', 'running');
  while ((await badge.getAttribute('data-state')) === 'running') {
    await captureFrame(0.3);
    await page.waitForTimeout(1000);
  }
  await slowRun;
  await captureFrame(1.5);

  const tooltip = await openTooltip(page, 1);
  const rewrite = tooltip.getByRole('button', { name: 'Rewrite' });
  await captureFrame(2.5);
  // A screenshot shows no mouse, so a ring marks the click.
  await rewrite.evaluate(node => (node.style.outline = '3px solid #e53935'));
  await captureFrame(1);
  await rewrite.click();
  await captureFrame(1.5);

  await runCell(page, 1);
  await expect(getCell(page, 1)).toContainText('faster');
  await captureFrame(4);
  const gif = path.join(IMAGES, 'demo.gif');
  execFileSync('convert', [...frames, '-resize', '75%', '+dither', '-layers', 'Optimize', gif]);
});

test('preview', async ({ page, writeNotebook }) => {
  await page.setViewportSize({ width: 1000, height: 800 });
  await openWithoutKernel(page, await writeNotebook([SETUP, LOOP_OVER_COLS]));
  await page.evaluate(() => window.galata.setTheme('JupyterLab Dark'));
  await (await openTooltip(page, 1)).getByRole('button', { name: 'Preview' }).click();
  await page.locator('.jp-Dialog-content').screenshot({ path: path.join(IMAGES, 'preview.png') });
});

test('preview all', async ({ page, writeNotebook }) => {
  await page.setViewportSize({ width: 1000, height: 800 });
  await openWithoutKernel(page, await writeNotebook([SETUP, LOOP, LOOP_OVER_COLS, DEPENDENT_LOOP]));
  await page.evaluate(() => void window.jupyterapp.commands.execute('withcolumns:preview-all'));
  await page
    .locator('.jp-Dialog-content')
    .screenshot({ path: path.join(IMAGES, 'preview-all.png') });
});

test('speedup and panel', async ({ page, openNotebook }) => {
  await page.setViewportSize({ width: 1200, height: 640 });
  const casts = 'for c in df.columns[:200]:\n    df = df.withColumn(c, col(c).cast("string"))';
  await openNotebook([SETUP, `df = base\n${LOOP}`, casts, 'df.count()']);
  await executeCommand(page, 'application:toggle-left-area');
  await executeCommand(page, 'withcolumns:show-panel');
  await runCell(page, 0);
  await executeCommand(page, 'notebook:clear-cell-output');
  await runCell(page, 1);
  await (await openTooltip(page, 1)).getByRole('button', { name: 'Rewrite' }).click();
  await expect(getCell(page, 1)).toContainText('withColumns(');
  await runCell(page, 1);
  await expect(getCell(page, 1)).toContainText('depth');
  await runCell(page, 2);
  await runCell(page, 3);
  await executeCommand(page, 'notebook:clear-cell-output');
  await expect(getCell(page, 2)).toContainText('Slow');
  await page.mouse.move(0, 0);
  await page.screenshot({ path: path.join(IMAGES, 'panel.png') });
  const [first, last] = await Promise.all([1, 2].map(index => getCell(page, index).boundingBox()));
  const clip = { ...first!, y: first!.y - 6, height: last!.y + last!.height - first!.y + 12 };
  await page.screenshot({ path: path.join(IMAGES, 'gain.png'), clip });
});
