/** Timings across page loads and closed notebooks. */
import type { NotebookPanel } from '@jupyterlab/notebook';
import type { Page } from '@playwright/test';

import {
  executeCommand,
  expect,
  openPath,
  runCell,
  selectCell,
  setSource,
  visitLab
} from '../fixtures';
import { test } from '../shared-page';
import {
  blockUntilFile,
  closeNotebook,
  createFile,
  expectStates,
  getBadge,
  getDurationMs,
  setNotebookSetting,
  startCell,
  startCommand,
  waitForTimer
} from '../timing';

test('times survive a reload, and the running timer resumes from its start', async ({
  page,
  request,
  openNotebook
}) => {
  const path = await openNotebook([
    'secret = 1',
    blockUntilFile('a'),
    '1 / 0',
    blockUntilFile('b')
  ]);
  const sentAt = performance.now();
  await startCommand(page, 'notebook:run-all-cells');
  await expectStates(page, ['done', 'running', 'queued', 'queued']);
  const runningAt = performance.now();
  const firstMs = await getDurationMs(getBadge(page, 0));

  await test.step('a reload', async () => {
    await visitLab(page.context().pages()[0]);
    await openPath(page, path, false);
    await expectStates(page, ['done', 'running', 'queued', 'queued']);
    expect(await getDurationMs(getBadge(page, 0))).toBe(firstMs);
    const elapsedMs = performance.now() - runningAt;
    // The timer ticks every 100 ms, and is rounded.
    expect((await waitForTimer(getBadge(page, 1), 0)) * 1000).toBeGreaterThan(elapsedMs - 1000);
    await createFile(page, 'a');
    await expectStates(page, ['done', 'done', 'failed', null]);
    expect(await getDurationMs(getBadge(page, 1))).toBeGreaterThan(elapsedMs);
    expect(await getDurationMs(getBadge(page, 1))).toBeLessThan(performance.now() - sentAt);
  });

  await test.step('a run that ends while the notebook is closed has a lower bound', async () => {
    await startCell(page, 3);
    await waitForTimer(getBadge(page, 3), 0.3);
    const kernelId = await page.evaluate(
      () =>
        (window.jupyterapp.shell.currentWidget as NotebookPanel).sessionContext.session!.kernel!.id
    );
    await closeNotebook(page);
    expect(await readStorage(page, path)).toMatch(/^{"version":1,/);
    expect(await readStorage(page, path)).not.toMatch(/secret|division/);
    await request.post(`/api/kernels/${kernelId}/interrupt`);
    await expect
      .poll(
        async () => (await (await request.get(`/api/kernels/${kernelId}`)).json()).execution_state
      )
      .toBe('idle');
    await openPath(page, path);
    await expectStates(page, ['done', 'done', 'failed', 'stale']);
    await expect(getBadge(page, 3)).toHaveText(/^≥\d/);
  });

  await test.step('with a new kernel the times are stale', async () => {
    await closeNotebook(page);
    await page.evaluate(() => window.jupyterapp.serviceManager.sessions.shutdownAll());
    await openPath(page, path);
    await expectStates(page, ['stale', 'stale', 'stale', 'stale']);
    expect(await getDurationMs(getBadge(page, 0))).toBe(firstMs);
  });

  await test.step('a command clears them', async () => {
    await executeCommand(page, 'withcolumns:clear-timings');
    await expectStates(page, [null, null, null, null]);
    await closeNotebook(page);
    expect(await readStorage(page, path)).toBe('');
  });
});

test('with `recordTiming`, an edited or copied cell does not reopen as done', async ({
  page,
  openNotebook
}) => {
  await setNotebookSetting(page, 'recordTiming', true);
  const path = await openNotebook(['x = 1', 'y = 2']);
  await executeCommand(page, 'notebook:run-all-cells');
  await setNotebookSetting(page, 'recordTiming', false);
  await setSource(page, 0, 'x = 2');
  await selectCell(page, 1);
  await executeCommand(page, 'notebook:duplicate-below');
  await closeNotebook(page);
  await openPath(page, path);
  await expectStates(page, ['stale', 'done', null]);

  await test.step('a badge that outlives Reload from Disk can be cleared', async () => {
    await runCell(page, 2);
    await page.evaluate(() =>
      (window.jupyterapp.shell.currentWidget as NotebookPanel).context.revert()
    );
    await expectStates(page, ['stale', 'done', 'done']);
    await executeCommand(page, 'notebook:clear-all-cell-outputs');
    await expectStates(page, [null, null, null]);
  });
});

function readStorage(page: Page, path: string): Promise<string> {
  return page.evaluate(
    path =>
      Object.entries(localStorage)
        .flatMap(([key, text]) => (key.endsWith(path) ? text : []))
        .join(),
    path
  );
}
