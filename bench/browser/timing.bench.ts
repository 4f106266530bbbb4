/**
 * Run All
 *
 * Three JupyterLab servers, one plain, one with this extension and one with
 * `jupyterlab-execute-time`, take turns to run a notebook of one-line cells in a real kernel, after a
 * warm-up. "Added" is a run's time minus plain JupyterLab's in the same round, so noise can make it
 * negative. All use windowing mode `full`: in the default mode, JupyterLab's own layout of 1,000
 * cells takes too long to repeat. "Our work" is every sample of Chromium's profiler with our code on
 * the stack, taken in runs of their own.
 */
import type { NotebookPanel } from '@jupyterlab/notebook';
import { expect, test, type Browser, type Page } from '@playwright/test';

import { createNotebook } from '../../ui-tests/fixtures';
import { LABEXTENSIONS_DIRECTORY, startServer, type IServer } from '../../ui-tests/server';
import { loadLab } from '../../ui-tests/shared-page';
import { BADGE, setWindowing } from '../../ui-tests/timing';
import { DevTools } from './devtools';
import { recordRow } from './rows';

const PEER = 'jupyterlab-execute-time';
const ROUNDS = 5;

interface ICost {
  readonly elapsed: number;
  readonly mainThread: number;
}

const servers: IServer[] = [];
test.afterAll(() => Promise.all(servers.map(server => server.stop())));

test('Run All', async ({ browser }) => {
  const peerDirectory = process.env.WITHCOLUMNS_BENCH_EXECUTE_TIME!;
  const pages = await Promise.all(
    [[], [LABEXTENSIONS_DIRECTORY], [peerDirectory]].map(directories =>
      startLab(browser, directories)
    )
  );
  const [plain, extended, peer] = pages;
  await Promise.all(pages.map(page => openAndWarmUp(page, 1000)));
  await expect(extended.locator(`${BADGE}[data-state="done"]`).first()).toBeAttached();
  await expect(peer.locator('.execute-time').first()).toBeAttached();

  const costs = new Map(pages.map(page => [page, [] as ICost[]]));
  for (let round = 0; round < ROUNDS; round++) {
    for (const offset of pages.keys()) {
      const page = pages[(round + offset) % pages.length];
      costs.get(page)!.push(await measureRunAll(page));
    }
  }
  for (const [key, name] of [
    ['elapsed', 'time'],
    ['mainThread', "the page's CPU time"]
  ] as const) {
    const base = costs.get(plain)!.map(cost => cost[key]);
    const getOverhead = (page: Page) =>
      costs.get(page)!.map((cost, round) => cost[key] - base[round]);
    recordRow({ label: `Plain JupyterLab on 1,000 cells, ${name}`, unit: 'ms', samples: base });
    recordRow({
      label: `Added to ${name}`,
      unit: 'ms',
      samples: getOverhead(extended),
      baseline: { label: PEER, samples: getOverhead(peer) },
      target: { ratioAtMost: 0.5 }
    });
  }

  const large = await profileExtension(extended);
  await openAndWarmUp(extended, 100);
  recordRow({
    label: 'Our work on 1,000 cells',
    unit: 'ms',
    samples: large,
    baseline: { label: '100 cells', samples: await profileExtension(extended) },
    target: { ratioAtMost: 10 }
  });
});

async function startLab(browser: Browser, directories: string[]): Promise<Page> {
  const server = await startServer(directories);
  servers.push(server);
  // The profiler needs Playwright's own page, not Galata's wrapper.
  const [page] = (await loadLab(browser, server.url)).context().pages();
  await setWindowing(page, 'full');
  return page;
}

async function openAndWarmUp(page: Page, length: number): Promise<void> {
  const path = `${length}.ipynb`;
  const content = createNotebook(Array.from({ length }, (_, index) => `x = ${index}`));
  await page.request.put(`/api/contents/${path}`, { data: { type: 'notebook', content } });
  await page.evaluate(async path => {
    const { commands } = window.jupyterapp;
    const panel: NotebookPanel = await commands.execute('docmanager:open', { path });
    await panel.sessionContext.ready;
    await panel.sessionContext.session!.kernel!.info;
    // JupyterLab builds the editors in idle time, which must not fall into a measured run.
    await Promise.all(panel.content.widgets.map(cell => cell.ready));
  }, path);
  await runAll(page);
}

/** Ends once the last cell's result has been drawn. */
async function runAll(page: Page): Promise<void> {
  await page.evaluate(async () => {
    const { commands, shell } = window.jupyterapp;
    const { sessionContext } = shell.currentWidget as NotebookPanel;
    await new Promise((resolve, reject) => {
      // The command would wait for ever for replies that were lost.
      sessionContext.connectionStatusChanged.connect((_, status) => reject(new Error(status)));
      commands.execute('notebook:run-all-cells').then(resolve, reject);
    });
    await new Promise(resolve => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  });
}

async function measureRunAll(page: Page): Promise<ICost> {
  const session = await page.context().newCDPSession(page);
  await session.send('HeapProfiler.collectGarbage');
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const start = performance.now();
  await runAll(page);
  const elapsed = performance.now() - start;
  const { metrics } = await session.send('Performance.getMetrics');
  await session.detach();
  return { elapsed, mainThread: metrics.find(({ name }) => name === 'TaskDuration')!.value * 1000 };
}

async function profileExtension(page: Page): Promise<number[]> {
  const tools = await DevTools.attach(page);
  const totals = [];
  for (let round = 0; round < ROUNDS; round++) {
    const blocks = await tools.profileBlockingTimes(async () => {
      await runAll(page);
      await page.evaluate(() => console.profileEnd());
    });
    totals.push(blocks.reduce((sum, block) => sum + block));
  }
  return totals;
}
