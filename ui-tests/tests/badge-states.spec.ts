import type { NotebookPanel } from '@jupyterlab/notebook';
import type { Page } from '@playwright/test';

import {
  executeCommand,
  expect,
  runCell,
  selectCell,
  setSetting,
  setSource,
  getCell,
  getSource
} from '../fixtures';
import { test } from '../shared-page';
import {
  controlKernel,
  getBadge,
  startCommand,
  expectStates,
  blockUntilFile,
  getDurationMs,
  createFile,
  createRecordedCell,
  SLOW_FRAME,
  SLOW_LOOP,
  startCell,
  waitForTimer
} from '../timing';

test('a cell is queued, runs with a live timer and is done, without its queue time', async ({
  page,
  openNotebook
}) => {
  await openNotebook([
    blockUntilFile('a'),
    'time.sleep(0.2)',
    '',
    { cell_type: 'markdown', source: 'Text' }
  ]);
  await expectStates(page, [null, null, null, null]);
  await startCommand(page, 'notebook:run-all-cells');
  await expectStates(page, ['running', 'queued', null, null]);
  await waitForTimer(getBadge(page, 0), 1);
  await expect(getBadge(page, 0)).not.toHaveAttribute('data-ms');

  const replies = await recordReplyDurations(page);
  await createFile(page, 'a');
  await expectStates(page, ['done', 'done', null, null]);
  const durations = [
    await getDurationMs(getBadge(page, 0)),
    await getDurationMs(getBadge(page, 1))
  ];
  expect(durations).toEqual(await replies.jsonValue());
  await expect(getBadge(page, 1)).toHaveAttribute(
    'title',
    /\nStarted .*\d:\d\d.*\nQueued for \d+\.\d s/
  );
  await expect(getBadge(page, 1)).toHaveAccessibleName(/^Done, \d+\.\d s/);
});

test('failed and interrupted cells show their state, and skipped cells show no duration', async ({
  page,
  openNotebook
}) => {
  await openNotebook([
    `${blockUntilFile('a')}\n1 / 0`,
    `print("started", flush=True)\n${blockUntilFile('b')}`,
    '1'
  ]);
  await runCell(page, 2);
  await startCommand(page, 'notebook:run-all-cells');
  await expectStates(page, ['running', 'queued', 'queued']);
  await createFile(page, 'a');
  await expectStates(page, ['failed', null, null]);
  await expect(getBadge(page, 0)).toHaveAccessibleName(/^Failed, ZeroDivisionError, /);

  await startCell(page, 1);
  await startCell(page, 2);
  await page.locator('.jp-OutputArea-output', { hasText: /^started/ }).waitFor();
  await controlKernel(page, 'interrupt');
  await expectStates(page, ['failed', 'interrupted', null]);
  await expect(getBadge(page, 1)).toHaveAccessibleName(/^Interrupted, \d/);
});

test('an interrupted shell command, script or `await` is shown as interrupted', async ({
  page,
  openNotebook
}) => {
  const sources = [
    '!echo started; sleep 60',
    '%%bash\necho started; sleep 60',
    'import asyncio\nprint("started", flush=True)\nwhile True: await asyncio.sleep(0.05)'
  ];
  await openNotebook(sources);
  for (const index of sources.keys()) {
    // The kernel skips a cell that reaches it just after an error.
    await expect(async () => {
      await startCell(page, index);
      await expect(getCell(page, index).locator('.jp-OutputArea-output')).toContainText('started', {
        timeout: 5000
      });
    }).toPass();
    await controlKernel(page, 'interrupt');
    await expect(getBadge(page, index)).toHaveAttribute('data-state', 'interrupted');
  }
});

test('a duration is stale after an edit, is cleared with the output, and stays in the tooltip', async ({
  page,
  openNotebook
}) => {
  await openNotebook(['x = 1']);
  await runCell(page, 0);
  await setSource(page, 0, 'y');
  await expectStates(page, ['stale']);
  await expect(getBadge(page, 0)).toHaveAccessibleName(/^Stale, .* edited/);
  await setSource(page, 0, 'x = 1');
  await expectStates(page, ['done']);

  await executeCommand(page, 'notebook:clear-cell-output');
  await expectStates(page, [null]);
  await setSource(page, 0, 'y');
  await runCell(page, 0);
  await setSource(page, 0, 'x');
  await runCell(page, 0);
  await expect(getBadge(page, 0)).toHaveAttribute(
    'title',
    /Earlier runs:\n +Failed, .*\n +Done, .*$/
  );
});

test('five minutes of browser clock skew affect neither durations nor the live timer', async ({
  page,
  openNotebook
}) => {
  await openNotebook([blockUntilFile('ahead'), blockUntilFile('behind')]);
  for (const [index, minutes] of [5, -5].entries()) {
    const restore = await shiftClock(page, minutes);
    const startedAt = performance.now();
    await startCell(page, index);
    const seconds = await waitForTimer(getBadge(page, index), 0.3);
    // The timer is rounded to a tenth of a second.
    expect(seconds * 1000 - 50).toBeLessThan(performance.now() - startedAt);
    await createFile(page, minutes > 0 ? 'ahead' : 'behind');
    const ms = await getDurationMs(getBadge(page, index));
    expect(ms).toBeGreaterThan(0);
    expect(ms).toBeLessThan(performance.now() - startedAt);
    await restore.evaluate(restore => restore());
  }
});

test('running cells writes no timing to the notebook and changes no setting', async ({
  page,
  openNotebook
}) => {
  const written: string[] = [];
  page.on('request', request => {
    if (request.method() === 'PUT' && request.url().includes('/api/settings/')) {
      written.push(request.url());
    }
  });
  await openNotebook(['1']);
  await runCell(page, 0);
  await expectStates(page, ['done']);
  const { notebook, recordTiming } = await page.evaluate(async () => {
    const { context, content } = window.jupyterapp.shell.currentWidget as NotebookPanel;
    await context.save();
    const file = await window.jupyterapp.serviceManager.contents.get(context.path);
    return { notebook: file.content, recordTiming: content.notebookConfig.recordTiming };
  });
  expect(notebook.cells[0].execution_count).toBe(1);
  expect(Object.keys(notebook.cells[0].metadata).filter(key => key !== 'trusted')).toEqual([]);
  expect(Object.keys(notebook.metadata).sort()).toEqual(['kernelspec', 'language_info']);
  expect(recordTiming).toBe(false);
  expect(written).toEqual([]);
});

test('a notebook with standard execution metadata shows those times', async ({
  page,
  openNotebook
}) => {
  const error = { output_type: 'error', ename: 'ValueError', evalue: '', traceback: [] };
  const invalid = { 'iopub.execute_input': 'yesterday', 'shell.execute_reply': '3' };
  await openNotebook([
    createRecordedCell('1', 83_000),
    { ...createRecordedCell('2', 1500), outputs: [error] },
    { source: '3', metadata: { execution: invalid } }
  ]);
  await expectStates(page, ['stale', 'stale', null]);
  await expect(getBadge(page, 0)).toHaveText('1m 23s');
  await expect(getBadge(page, 1)).toHaveAttribute('data-ms', '1500');
  await expect(getBadge(page, 1)).toHaveAttribute('data-outcome', 'failed');
  await expect(getBadge(page, 1)).toHaveAccessibleName(/^Stale, Failed, ValueError, 1.5 s/);

  await selectCell(page, 0);
  await executeCommand(page, 'notebook:duplicate-below');
  await runCell(page, 0);
  await expect(getBadge(page, 0)).toHaveAttribute('title', /Earlier runs:\n +Done, 1m 23s, .*2024/);
  await expectStates(page, ['done', null, 'stale', null]);
});

test('a slow cell links to its rewrite, and shows the speedup if only the rewrite differs', async ({
  page,
  openNotebook
}) => {
  await setSetting(page, 'slowSeconds', 0.5);
  await openNotebook([`${SLOW_FRAME}\nN = 50`, SLOW_LOOP.replace('50', 'N'), '']);
  await executeCommand(page, 'notebook:run-all-cells');
  const badge = getBadge(page, 1);
  const before = await getDurationMs(badge);

  await badge.getByRole('button', { name: /^Slow: rewrite.*withColumn/ }).press('Enter');
  await page.getByRole('dialog').locator('.jp-mod-accept').click();
  await expect(badge).toHaveAttribute('data-state', 'stale');
  await expect(badge.getByRole('button')).toHaveCount(0);
  await runCell(page, 1);
  await expect(badge).toHaveText(new RegExp(`, was ${(before / 1000).toFixed(1)} s`));
  const speedup = Number((before / (await getDurationMs(badge))).toPrecision(2));
  await expect(badge.getByText(`${speedup}x faster`)).toBeVisible();

  await setSource(page, 2, 'N = 2');
  await runCell(page, 2);
  await runCell(page, 1);
  await expect(badge).toHaveAttribute('title', /^Done[^\n]*\n(.*\n){2}Earlier runs:(\n.*){2}$/);
  await expect(badge).not.toContainText('was');

  await setSource(page, 1, `${await getSource(page, 1)}\nx = 1`);
  await runCell(page, 1);
  await expect(badge).toHaveAttribute('data-state', 'done');
  await expect(badge).not.toContainText('was');
});

test('the settings apply at once', async ({ page, openNotebook }) => {
  await openNotebook([createRecordedCell('1', 300), createRecordedCell(SLOW_LOOP, 5000)]);
  const note = getBadge(page, 1).getByRole('button');
  await expect(note).toBeVisible();

  await setSetting(page, 'shortestSeconds', 1);
  await expectStates(page, [null, 'stale']);
  await setSetting(page, 'rules', { 'with-column-loop': false });
  await expect(note).toHaveCount(0);
  await expect(getBadge(page, 1)).toHaveAccessibleName(/^Stale, 5.0 s, slow\./);
  await setSetting(page, 'rules', {});
  await expect(note).toBeVisible();
  await setSetting(page, 'slowSeconds', 6);
  await expect(note).toHaveCount(0);
  await expect(getBadge(page, 1)).toHaveAccessibleName(/^Stale, 5.0 s\./);
  await setSetting(page, 'showBadges', false);
  await expectStates(page, [null, null]);
  await setSetting(page, 'showBadges', true);
  await expectStates(page, [null, 'stale']);
});

/** Collects the durations that the kernel itself reports for cells, from now on. */
function recordReplyDurations(page: Page) {
  return page.evaluateHandle(() => {
    const { sessionContext } = window.jupyterapp.shell.currentWidget as NotebookPanel;
    const durations: number[] = [];
    sessionContext.session!.kernel!.anyMessage.connect((_, { msg }) => {
      if (msg.header.msg_type === 'execute_reply') {
        durations.push(Date.parse(msg.header.date) - Date.parse(msg.metadata.started as string));
      }
    });
    return durations;
  });
}

/** Offsets the page's `Date` by `minutes`, and returns a function that restores it. */
function shiftClock(page: Page, minutes: number) {
  return page.evaluateHandle(offset => {
    const RealDate = Date;
    const now = (): number => RealDate.now() + offset;
    window.Date = new Proxy(RealDate, {
      construct: (_, args) => Reflect.construct(RealDate, args.length > 0 ? args : [now()]),
      get: (_, name) => (name === 'now' ? now : Reflect.get(RealDate, name))
    });
    return () => void (window.Date = RealDate);
  }, minutes * 60_000);
}
