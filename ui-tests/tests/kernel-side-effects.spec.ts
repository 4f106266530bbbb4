/** The probe has no side effects, and is sent only to suitable kernels. These tests need no JVM. */
import type { NotebookPanel } from '@jupyterlab/notebook';
import type { Page, WebSocket } from '@playwright/test';

import { expectUnderlined, getNotifications, openTooltip, getUnderlines } from '../editor';
import { getCell, executeCommand, expect, runCell, setSetting, setSource } from '../fixtures';
import {
  evaluateInKernel,
  OFFLINE_FRAMES,
  waitForProbe,
  getOutputs,
  getRecordedRequests,
  runAndProbe,
  recordRequests
} from '../kernel';
import { test } from '../shared-page';
import {
  controlKernel,
  getBadge,
  startCell,
  startCommand,
  expectStates,
  getDurationMs,
  createFile
} from '../timing';

/** Records `last_execution_succeeded` as each cell sees it. */
const RECORD_OUTCOMES = `outcomes = []
get_ipython().events.register("pre_run_cell", lambda _: outcomes.append(get_ipython().last_execution_succeeded))`;

const STATE = `(lambda ip, sys: repr([
  sorted(ip.user_ns), ip.execution_count, len(ip.history_manager.input_hist_raw), [*Out], _, __,
  _i, getattr(sys, "last_value", None), sorted(m for m in sys.modules if "spark" in m),
  sorted(vars(sys.modules["builtins"])), outcomes,
]))(get_ipython(), __import__("sys"))`;

test('the final kernel and notebook state is the same with and without the probe', async ({
  page,
  openNotebook
}) => {
  const cells = [
    `# No import of pyspark yet.\n${RECORD_OUTCOMES}\n6 * 7`,
    'import sys\nprint([name for name in sys.modules if "spark" in name])',
    OFFLINE_FRAMES,
    // The probe must not depend on any of these.
    'exec = globals = dict = list = type = json = scope = None',
    'df = deepen(df)\n"deep"',
    'df = df.withColumnRenamed("\\"\'); raise SystemExit #\\\\", "b")',
    '1 / 0',
    'print(_, __, len(In), sys.last_value)'
  ];
  const getFinalState = async (isEnabled: boolean) => {
    await setSetting(page, 'kernelProbe', isEnabled);
    await openNotebook(cells);
    await recordRequests(page);
    for (const index of cells.keys()) {
      await (isEnabled ? runAndProbe : runCell)(page, index);
    }
    await expectStates(
      page,
      cells.map(cell => (cell === '1 / 0' ? 'failed' : 'done'))
    );
    await expectUnderlined(page, 4, isEnabled ? 'df' : '');
    await expect(getUnderlines(getCell(page, 5)).first()).toBeVisible({ visible: isEnabled });
    expect((await getProbeCount(page)) > 0).toBe(isEnabled);
    const runs = (await getRecordedRequests(page)).filter(({ kind }) => kind === 'cell');
    for (const [index, { kernelMs }] of runs.entries()) {
      // The badge shows the cell's own duration, within the rounding of two timestamps.
      expect(
        Math.abs((await getDurationMs(getBadge(page, index))) - kernelMs!)
      ).toBeLessThanOrEqual(1);
    }
    const notebook = await page.evaluate(() =>
      (window.jupyterapp.shell.currentWidget as NotebookPanel).model!.toString()
    );
    return { kernel: await evaluateInKernel(page, STATE), notebook };
  };
  expect(await getFinalState(true)).toEqual(await getFinalState(false));
});

test('no probe is sent until a cell has run and a cell may use Spark', async ({
  page,
  openNotebook
}) => {
  let probes = 0;
  const countProbeFrames = (socket: WebSocket) =>
    socket.on('framesent', ({ payload }) => (probes += Number(payload.includes('ConnectPlans'))));
  page.on('websocket', countProbeFrames);
  await openNotebook(['x = 1', 'for c in names:\n    df = df.withColumn(c, one)']);
  await recordRequests(page);
  await expect(getUnderlines(getCell(page, 1)).first()).toBeVisible();
  await setSource(page, 1, 'y = 2');
  await runCell(page, 0);
  await evaluateInKernel(page, '0');
  expect(probes).toBe(0);

  await setSource(page, 1, 'import pyspark');
  await runAndProbe(page, 0);
  expect(probes).toBe(1);
  page.off('websocket', countProbeFrames);
});

test('a failed probe aborts no queued cell, shows no error and is not repeated', async ({
  page,
  openNotebook
}) => {
  await openNotebook([
    OFFLINE_FRAMES,
    DENY_PROBE,
    'df = deepen(df)',
    'df = deepen(df)',
    'print("last")'
  ]);
  await recordRequests(page);
  await runAndProbe(page, 0);
  await executeCommand(page, 'notebook:run-all-cells');
  await expectStates(page, ['done', 'done', 'done', 'done', 'done']);
  const probes = (await getRecordedRequests(page)).filter(({ kind }) => kind === 'probe');
  expect(probes.at(-1)).toMatchObject({ report: undefined });
  expect(await getOutputs(page, 4)).toBe('last\n');
  await expect(getNotifications(page)).toHaveCount(0);

  const probeCount = await getProbeCount(page);
  await runCell(page, 2);
  await evaluateInKernel(page, '0');
  expect(await getProbeCount(page)).toBe(probeCount);
});

const DENY_PROBE = `import sys
def forbid(event, arguments):
    if event == "compile" and "defer_" + "interrupt" in str(arguments[0]):
        raise PermissionError("locked down")
sys.addaudithook(forbid)`;

test('a probe that a failing cell aborts is retried', async ({ page, openNotebook }) => {
  await openNotebook([OFFLINE_FRAMES, 'wide = deepen(df)\n1 / 0', 'other = deepen(df)', 'x = 1']);
  await recordRequests(page);
  await runAndProbe(page, 0);
  await executeCommand(page, 'notebook:run-all-cells');
  await waitForProbe(page);
  await expectUnderlined(page, 1, 'wide');
  await expectUnderlined(page, 2, '');
});

test('an interrupt that lands on a probe stops the queued cells', async ({
  page,
  openNotebook
}) => {
  const interruptProbe = `import signal, sys, time
time.sleep(2)  # A busy browser needs time to queue the next cell.
interrupts = [signal.SIGINT]
def interrupt_probe(event, arguments):
    if event == "builtins.id" and interrupts and "probe frames" in sys._getframe(1).f_code.co_filename:
        signal.raise_signal(interrupts.pop())
sys.addaudithook(interrupt_probe)
wide = deepen(df)`;
  await openNotebook([OFFLINE_FRAMES, interruptProbe, 'x = 1']);
  await recordRequests(page);
  await runAndProbe(page, 0);
  await executeCommand(page, 'notebook:run-all-cells');
  await expectStates(page, ['done', 'done', null]);
  await expectUnderlined(page, 1, 'wide');
});

test("a step past a cell's last line does not pause the debugger in a probe", async ({
  page,
  openNotebook
}) => {
  const source = 'x = 1';
  await openNotebook(['name = "spark"', source]);
  await recordRequests(page);
  await runAndProbe(page, 0);
  const probeCount = await getProbeCount(page);
  const service = await page.evaluateHandle(
    async () => (await window.galata.getPlugin('@jupyterlab/debugger-extension:service'))!
  );
  await service.evaluate(async (service, source) => {
    await service.restoreState(true);
    await service.updateBreakpoints(source, [{ line: 1, verified: true }]);
  }, source);
  await startCell(page, 1);
  await expect.poll(() => service.evaluate(service => service.hasStoppedThreads())).toBe(true);
  await service.evaluate(service => service.next());
  await expectStates(page, ['done', 'done']);
  expect(await getProbeCount(page)).toBe(probeCount);

  await service.evaluate(service => service.stop());
  await runAndProbe(page, 1);
});

test('Restart and Run All is probed like any other run', async ({ page, openNotebook }) => {
  await openNotebook([OFFLINE_FRAMES, 'df = deepen(df)', 'df = df.limit(1)']);
  await startCommand(page, 'notebook:restart-run-all');
  await page.locator('.jp-Dialog .jp-mod-accept').click();
  await expect(await openTooltip(page, 1)).toContainText('df gained 60 stacked projections');
});

test('background output and display updates reach the cell', async ({ page, openNotebook }) => {
  // The JVM writes to the process's own output, as this child does. Py4J calls back on the loop.
  await openNotebook([
    `import asyncio, contextvars, os, subprocess  # Stands in for spark.
child = subprocess.Popen("until [ -e gate ]; do sleep 0.05; done; echo batch 1", shell=True)
async def update_display():
    while not os.path.exists("gate"): await asyncio.sleep(0.02)
    handle = display("first", display_id=True)
    while not os.path.exists("update"): await asyncio.sleep(0.02)
    handle.update("second")
task = asyncio.create_task(update_display(), context=contextvars.Context())`,
    'x = 1'
  ]);
  const outputs = getCell(page, 0).locator('.jp-OutputArea');
  await recordRequests(page);
  await runAndProbe(page, 0);
  await createFile(page, 'gate');
  await expect(outputs).toContainText('batch 1');
  await expect(outputs).toContainText('first');
  await runAndProbe(page, 1);
  await createFile(page, 'update');
  await expect(outputs).toContainText('second');
});

test('Snowpark in the kernel disables the warnings, until the kernel changes', async ({
  page,
  openNotebook
}) => {
  const call = 'withColumn(c, lit(1))';
  await openNotebook([
    'import sys, types\nsys.modules["snow" "flake.snow" "park"] = types.SimpleNamespace(Session=object)',
    `for c in names:\n    df = df.${call}`
  ]);
  await recordRequests(page);
  await expect(getUnderlines(getCell(page, 1)).first()).toBeVisible();
  await runAndProbe(page, 0);
  await expectUnderlined(page, 1, '');
  await page.evaluate(async () => {
    const { sessionContext } = window.jupyterapp.shell.currentWidget as NotebookPanel;
    await sessionContext.changeKernel({ name: 'python3' });
  });
  await expect(getUnderlines(getCell(page, 1)).first()).toBeVisible();

  await recordRequests(page);
  await runAndProbe(page, 0);
  await expectUnderlined(page, 1, '');
  await controlKernel(page, 'restart');
  await expect(getUnderlines(getCell(page, 1)).first()).toBeVisible();
});

test("a kernel of another language, such as sparkmagic's, is sent nothing", async ({
  page,
  openNotebook,
  writeNotebook
}) => {
  const cells = ['df = "spark"'];
  await openNotebook(cells);
  await evaluateInKernel(page, 'get_ipython().kernel.language_info.update(name="pyspark")');
  // A second notebook on the same kernel requests the kernel info again.
  await page.evaluate(
    async path => {
      const { sessionContext } = window.jupyterapp.shell.currentWidget as NotebookPanel;
      const panel: NotebookPanel = await window.jupyterapp.commands.execute('docmanager:open', {
        path,
        kernel: { id: sessionContext.session!.kernel!.id }
      });
      await panel.sessionContext.ready;
      await panel.sessionContext.session!.kernel!.info;
    },
    await writeNotebook(cells)
  );
  await recordRequests(page);
  await runCell(page, 0);
  await expectStates(page, ['done']);
  await evaluateInKernel(page, '0');
  expect(await getProbeCount(page)).toBe(0);
});

async function getProbeCount(page: Page): Promise<number> {
  return (await getRecordedRequests(page)).filter(({ kind }) => kind === 'probe').length;
}
