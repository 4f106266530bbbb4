import type { NotebookPanel } from '@jupyterlab/notebook';
import type { Kernel } from '@jupyterlab/services';
import type { JSHandle, Page } from '@playwright/test';

import { executeCommand, expect, runCell } from '../fixtures';
import { test } from '../shared-page';
import {
  controlKernel,
  getBadge,
  startCommand,
  expectStates,
  blockUntilFile,
  getDurationMs,
  createFile,
  startCell,
  waitForTimer
} from '../timing';

/** Such a cell sends no reply when its kernel is told to stop. */
const IGNORES_INTERRUPTS = `import signal
signal.signal(signal.SIGINT, signal.SIG_IGN)
print("ignoring", flush=True)
${blockUntilFile('never')}`;

test('the timer stops when the kernel dies, and the next kernel is timed', async ({
  page,
  openNotebook
}) => {
  await openNotebook(['1', `${blockUntilFile('a')}\nos._exit(1)`, '2']);
  await runAllToSecondCell(page);
  await createFile(page, 'a');
  await expectStates(page, ['stale', 'interrupted', null]);
  await expect(getBadge(page, 1)).toHaveAccessibleName(
    /^Interrupted, \d.* stopped during this run/
  );
  expect(await getDurationMs(getBadge(page, 1))).toBeGreaterThan(0);

  await page.getByRole('dialog').locator('.jp-mod-accept').click();
  await runCell(page, 2);
  await expectStates(page, ['stale', 'interrupted', 'done']);
  await executeCommand(page, 'notebook:clear-all-cell-outputs');
  await expectStates(page, [null, null, null]);
});

test('a restart or a shutdown stops the running cell and makes the others stale', async ({
  page,
  openNotebook
}) => {
  await openNotebook(['1', blockUntilFile('a'), '2']);
  await runAllToSecondCell(page);
  const before = await getDurationMs(getBadge(page, 0));
  await controlKernel(page, 'restart');
  await expectStates(page, ['stale', 'interrupted', null]);
  expect(await getDurationMs(getBadge(page, 0))).toBe(before);

  await runAllToSecondCell(page);
  await controlKernel(page, 'shutdown');
  await expectStates(page, ['stale', 'interrupted', null]);
});

test('a restart by another client stops the running cell and makes the others stale', async ({
  page,
  request,
  openNotebook
}) => {
  await openNotebook(['1', IGNORES_INTERRUPTS, '2']);
  await runAllToSecondCell(page);
  await page.locator('.jp-OutputArea-output', { hasText: 'ignoring' }).waitFor();
  const id = await (await getKernel(page)).evaluate(kernel => kernel.id);
  await request.post(`/api/kernels/${id}/restart`);
  await expectStates(page, ['stale', 'interrupted', null]);
});

test("a timer pauses while disconnected, and resumes from the kernel's start time", async ({
  page,
  openNotebook
}) => {
  await openNotebook(['1', blockUntilFile('a'), '2']);
  await runAllToSecondCell(page);
  const kernel = await getKernel(page);
  const before = await waitForTimer(getBadge(page, 1), 0.5);
  await disconnect(kernel);
  await expect(getBadge(page, 1)).toHaveText('offline');
  await expect(getBadge(page, 2)).toHaveText('offline');

  await kernel.evaluate(kernel => kernel.reconnect());
  expect(await waitForTimer(getBadge(page, 1), 0)).toBeGreaterThanOrEqual(before);
  await createFile(page, 'a');
  await expectStates(page, ['done', 'done', 'done']);
});

test("a cell that ends while the connection is down shows the kernel's time, or a lower bound if that is lost", async ({
  page,
  request,
  tmpPath,
  openNotebook
}) => {
  const waitForFile = (name: string) =>
    expect
      .poll(async () => (await request.get(`/api/contents/${tmpPath}/${name}`)).ok())
      .toBe(true);
  await openNotebook([
    '1',
    blockUntilFile('a'),
    'open("a-ended", "w").close()',
    blockUntilFile('b')
  ]);
  const kernel = await getKernel(page);
  const startedAt = performance.now();
  await startCommand(page, 'notebook:run-all-cells');
  await expectStates(page, ['done', 'running', 'queued', 'queued']);

  // With no other client connected, the server buffers the messages.
  await disconnect(kernel);
  await createFile(page, 'a');
  await waitForFile('a-ended');
  const endedWithinMs = performance.now() - startedAt;
  await kernel.evaluate(kernel => kernel.reconnect());
  await expectStates(page, ['done', 'done', 'done', 'running']);
  expect(await getDurationMs(getBadge(page, 1))).toBeLessThan(endedWithinMs);

  // With another client connected, the server drops them.
  const otherClient = await kernel.evaluateHandle(kernel => kernel.clone());
  await expect
    .poll(() => otherClient.evaluate(otherClient => otherClient.connectionStatus))
    .toBe('connected');
  await disconnect(kernel);
  await createFile(page, 'b');
  await otherClient.evaluate(
    async otherClient => void (await otherClient.requestExecute({ code: '' }).done)
  );
  await kernel.evaluate(kernel => kernel.reconnect());
  await expectStates(page, ['done', 'done', 'done', 'stale']);
  await expect(getBadge(page, 3)).toHaveText(/^≥\d/);
});

test('a restart while the connection is down is detected on reconnecting', async ({
  page,
  request,
  openNotebook
}) => {
  await openNotebook(['1']);
  await runCell(page, 0);
  const kernel = await getKernel(page);
  // With another client connected, the server does not replay the restart messages.
  await kernel.evaluate(async kernel => void (await kernel.clone().info));
  await disconnect(kernel);
  await request.post(`/api/kernels/${await kernel.evaluate(kernel => kernel.id)}/restart`);
  await expectStates(page, ['done']);
  await kernel.evaluate(kernel => kernel.reconnect());
  await expectStates(page, ['stale']);
});

test('a second run of a running cell is queued and then timed separately', async ({
  page,
  openNotebook
}) => {
  await openNotebook([`n = globals().get("n", 0) + 1\n${blockUntilFile('run-{n}')}`]);
  const badge = getBadge(page, 0);
  await startCell(page, 0);
  const first = await waitForTimer(badge, 1);
  await startCell(page, 0);
  expect(await waitForTimer(badge, 0)).toBeGreaterThanOrEqual(first);

  const firstEnded = performance.now();
  await createFile(page, 'run-1');
  await expect(badge).toHaveAttribute('title', /^Running\n.*\nQueued.*\nEarlier runs:\n +Done/);
  expect((await waitForTimer(badge, 0)) * 1000 - 50).toBeLessThan(performance.now() - firstEnded);
  await createFile(page, 'run-2');
  expect(await getDurationMs(badge)).toBeLessThan(performance.now() - firstEnded);
});

async function runAllToSecondCell(page: Page): Promise<void> {
  await startCommand(page, 'notebook:run-all-cells');
  await expectStates(page, ['done', 'running', 'queued']);
}

function getKernel(page: Page): Promise<JSHandle<Kernel.IKernelConnection>> {
  return page.evaluateHandle(
    () => (window.jupyterapp.shell.currentWidget as NotebookPanel).sessionContext.session!.kernel!
  );
}

/** Closes the socket with a code after which JupyterLab does not reconnect by itself. */
async function disconnect(kernel: JSHandle<Kernel.IKernelConnection>): Promise<void> {
  await kernel.evaluate(kernel => (kernel as unknown as { _ws: WebSocket })._ws.close(1000));
  await expect.poll(() => kernel.evaluate(kernel => kernel.connectionStatus)).toBe('disconnected');
}
