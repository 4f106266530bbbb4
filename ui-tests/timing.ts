/** Helpers for the tests of badges and the panel. None uses a fixed delay. */
import type { NotebookPanel } from '@jupyterlab/notebook';
import type { Locator, Page } from '@playwright/test';

import { expect, selectCell } from './fixtures';

export const BADGE = '.jp-withcolumns-Badge';

export const SLOW_LOOP = 'for i in range(50):\n    df = df.withColumn(f"c{i}", col("x") + i)';

/** A fake DataFrame whose calls take 20 ms each. Starting Spark would dominate these tests. */
export const SLOW_FRAME = `import time
from pyspark.sql.functions import col
exec("""
class Frame:
    def withColumn(self, *args):
        time.sleep(0.02)
        return self
    withColumns = withColumn
df, col = Frame(), len
""")`;

/** Returns Python code that blocks until `createFile` is called with `name`. */
export function blockUntilFile(name: string): string {
  return `import os, time\nwhile not os.path.exists(f"${name}"): time.sleep(0.02)`;
}

export async function createFile(page: Page, name: string, content = ''): Promise<void> {
  await page.evaluate(
    async ({ name, content }) => {
      const { context } = window.jupyterapp.shell.currentWidget as NotebookPanel;
      await window.jupyterapp.serviceManager.contents.save(context.path.replace(/[^/]*$/, name), {
        type: 'file',
        format: 'text',
        content
      });
    },
    { name, content }
  );
}

/** Executes `command` without awaiting it. */
export async function startCommand(page: Page, command: string): Promise<void> {
  await page.evaluate(command => void window.jupyterapp.commands.execute(command), command);
}

export async function startCell(page: Page, index: number): Promise<void> {
  await selectCell(page, index);
  await startCommand(page, 'notebook:run-cell');
}

export async function controlKernel(page: Page, action: 'interrupt' | 'restart' | 'shutdown') {
  await page.evaluate(async action => {
    const { sessionContext } = window.jupyterapp.shell.currentWidget as NotebookPanel;
    await sessionContext.session!.kernel![action]();
  }, action);
}

export function getBadge(page: Page, index: number): Locator {
  return page.locator('.jp-Notebook:visible .jp-Cell').nth(index).locator(BADGE);
}

/** Waits until the visible notebooks' cells have these states, with null for no badge. */
export async function expectStates(page: Page, states: (string | null)[]): Promise<void> {
  const readStates = () =>
    page
      .locator('.jp-Notebook:visible .jp-Cell')
      .evaluateAll(
        (cells, badge) =>
          cells.map(cell => cell.querySelector<HTMLElement>(badge)?.dataset.state ?? null),
        BADGE
      );
  await expect.poll(readStates, { intervals: [50] }).toEqual(states);
}

export async function getDurationMs(badge: Locator): Promise<number> {
  await expect(badge).toHaveAttribute('data-ms', /^\d+$/);
  return Number(await badge.getAttribute('data-ms'));
}

/** Waits until a live timer shows at least `seconds`, and returns its value. */
export async function waitForTimer(badge: Locator, seconds: number): Promise<number> {
  await expect
    .poll(() => getTimerSeconds(badge), { intervals: [50] })
    .toBeGreaterThanOrEqual(seconds);
  return getTimerSeconds(badge);
}

/** The seconds on a live timer, or NaN if it shows anything else. */
async function getTimerSeconds(badge: Locator): Promise<number> {
  return Number(/^(\d+\.\d) s$/.exec(await badge.innerText())?.[1]);
}

/** Returns a cell whose `execution` metadata records a duration of `ms`. */
export function createRecordedCell(source: string, ms: number) {
  const start = Date.UTC(2024, 4, 6, 12);
  const execution = {
    'iopub.execute_input': new Date(start).toISOString(),
    'shell.execute_reply': new Date(start + ms).toISOString()
  };
  return { source, execution_count: 1, metadata: { execution } };
}

export async function setWindowing(page: Page, mode: string): Promise<void> {
  await setNotebookSetting(page, 'windowingMode', mode);
}

export async function setNotebookSetting(
  page: Page,
  name: string,
  value: string | boolean
): Promise<void> {
  await page.evaluate(
    async ({ name, value }) => {
      const registry = await window.galata.getPlugin('@jupyterlab/apputils-extension:settings');
      await registry!.set('@jupyterlab/notebook-extension:tracker', name, value);
    },
    { name, value }
  );
}

/** Saves the visible notebook and closes it. Its kernel keeps running. */
export async function closeNotebook(page: Page): Promise<void> {
  await page.evaluate(async () => {
    const panel = window.jupyterapp.shell.currentWidget as NotebookPanel;
    await panel.context.save();
    panel.dispose();
  });
}
