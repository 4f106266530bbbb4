/** The main workflow, end to end, on real Spark. */
import type { NotebookPanel } from '@jupyterlab/notebook';
import type { Page } from '@playwright/test';

import {
  BATCH,
  CALL,
  expectUnderlined,
  IMPORTS,
  LOOP,
  LOOP_OVER_COLS,
  getRewriteButton,
  openTooltip
} from '../editor';
import { getCell, expect, createNotebook, runCell, selectCell, getSource } from '../fixtures';
import { LABEXTENSIONS_DIRECTORY, startServer } from '../server';
import { test } from '../shared-page';

const SETUP = `import json
from pyspark.sql import SparkSession
${IMPORTS}

spark = SparkSession.builder.master("local[1]").config("spark.ui.enabled", False).getOrCreate()
base = spark.range(3).select(col("id").alias("x"), (col("id") * 10).alias("y"))
cols = json.loads('["x", "y", "x_2"]')`;

const REPORT = `print(json.dumps({
    "schema": df.schema.jsonValue(),
    "rows": df.collect(),
    "projections": df._jdf.queryExecution().analyzed().toString().count("Project ") - 1,
}))`;

function createCells(iterationCount: number): string[] {
  return [
    SETUP,
    createCellSource(LOOP, iterationCount),
    createCellSource(LOOP_OVER_COLS, iterationCount)
  ];
}

function createCellSource(code: string, iterationCount: number): string {
  return `df = base\n${code.replace('300', String(iterationCount))}`;
}

interface IFrame {
  schema: { fields: unknown[] };
  rows: number[][];
  /** The number of projections above `base`. */
  projections: number;
}

test('JupyterLab: a rewritten loop gives the same frame', async ({ page, openNotebook }) => {
  await openNotebook(createCells(300));
  await test.step('proven', () => runScenario(page, 300));

  await test.step('guarded', async () => {
    const before = await runAndDescribeFrame(page, 2);
    // The third iteration reads a column that the first one writes, so a plain batch would fail.
    expect(before.rows[2]).toEqual([2, 20, 4, 40, 8]);
    await (await openTooltip(page, 2)).getByRole('button', { name: 'Rewrite' }).click();
    await expectUnderlined(page, 2, '');
    expect(await runAndDescribeFrame(page, 2)).toEqual({ ...before, projections: 2 });
    expect(before.projections).toBe(3);
  });
});

test('Notebook 7: the same under a base URL, with no outside request', async ({
  page: lab,
  allowedErrors
}) => {
  // Notebook throws these with no extension installed.
  allowedErrors.push(/filebrowser:open-path/, /reading 'schema'/);
  const server = await startServer([LABEXTENSIONS_DIRECTORY], {
    WITHCOLUMNS_BASE_URL: '/user/me/'
  });
  const page = await lab.context().newPage();
  try {
    const base = `${server.url}/user/me/`;
    const requests: string[] = [];
    page.on('request', request => requests.push(request.url()));
    await page.request.put(`${base}api/contents/story.ipynb`, {
      data: { type: 'notebook', content: createNotebook(createCells(30)) }
    });
    await page.goto(`${base}notebooks/story.ipynb`);
    await expect(getCell(page, 0)).toBeVisible();
    await page.evaluate(
      () => (window.jupyterapp.shell.currentWidget as NotebookPanel).sessionContext.ready
    );
    await runScenario(page, 30);
    expect(requests.filter(url => url.endsWith('.wasm'))).toHaveLength(3);
    expect(requests.filter(url => url.startsWith('http') && !url.startsWith(base))).toEqual([]);
  } finally {
    await page.close();
    await server.stop();
  }
});

async function runScenario(page: Page, iterationCount: number): Promise<void> {
  await expectUnderlined(page, 1, CALL);
  await runCell(page, 0);
  const before = await runAndDescribeFrame(page, 1);
  expect(before.schema.fields).toHaveLength(2 + iterationCount);
  expect(before.projections).toBe(iterationCount);
  const badge = getCell(page, 1).locator('.jp-withcolumns-Badge');
  await expect(badge).toHaveAttribute('data-state', 'done');
  await expect(badge).toHaveAttribute('data-ms', /\d/);

  await selectCell(page, 1);
  await getRewriteButton(page).click();
  await expect.poll(() => getSource(page, 1)).toBe(createCellSource(BATCH, iterationCount));
  await expectUnderlined(page, 1, '');
  await expect(badge).toHaveAttribute('data-state', 'stale');
  await expect(getCell(page, 1).locator('.jp-InputPrompt')).toHaveText('[2]:');

  expect(await runAndDescribeFrame(page, 1)).toEqual({ ...before, projections: 1 });
  await expect(badge).toHaveAttribute('data-state', 'done');

  await getCell(page, 1).locator('.cm-line').first().click();
  await page.keyboard.press('ControlOrMeta+z');
  expect(await getSource(page, 1)).toBe(createCellSource(LOOP, iterationCount));
  await expectUnderlined(page, 1, CALL);
}

/** Runs a cell and describes the `df` that it leaves. */
async function runAndDescribeFrame(page: Page, index: number): Promise<IFrame> {
  await runCell(page, index);
  return page.evaluate(async code => {
    const { sessionContext } = window.jupyterapp.shell.currentWidget as NotebookPanel;
    const future = sessionContext.session!.kernel!.requestExecute({ code, store_history: false });
    let printed = '';
    future.onIOPub = ({ content }) => {
      printed +=
        'name' in content && content.name === 'stdout' && 'text' in content ? content.text : '';
    };
    const reply = await future.done;
    return reply.content.status === 'ok'
      ? JSON.parse(printed)
      : Promise.reject(new Error(JSON.stringify(reply.content)));
  }, REPORT);
}
