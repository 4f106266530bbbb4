import type { NotebookPanel } from '@jupyterlab/notebook';
import type { Page } from '@playwright/test';

import type { ITimings } from '../../src/lab/badges/tokens';
import { executeCommand, expect, runCell, selectCell } from '../fixtures';
import { test } from '../shared-page';
import {
  BADGE,
  getBadge,
  startCommand,
  expectStates,
  blockUntilFile,
  getDurationMs,
  createFile,
  setWindowing,
  SLOW_LOOP,
  startCell,
  waitForTimer
} from '../timing';

test('a running cell keeps its timer when moved, and its duplicate has none', async ({
  page,
  openNotebook
}) => {
  await openNotebook([blockUntilFile('a'), '1']);
  await startCell(page, 0);
  const before = await waitForTimer(getBadge(page, 0), 0.5);
  await executeCommand(page, 'notebook:move-cell-down');
  await expectStates(page, [null, 'running']);
  expect(await waitForTimer(getBadge(page, 1), 0)).toBeGreaterThanOrEqual(before);

  await executeCommand(page, 'notebook:duplicate-below');
  await expectStates(page, [null, 'running', null]);
  await createFile(page, 'a');
  await expectStates(page, [null, 'done', null]);
});

test('a running cell keeps its badge after cut and paste, or delete and undo', async ({
  page,
  openNotebook
}) => {
  await openNotebook([blockUntilFile('a'), '1']);
  await startCell(page, 0);
  await expectStates(page, ['running', null]);
  await executeCommand(page, 'notebook:cut-cell');
  await expectStates(page, [null]);
  await executeCommand(page, 'notebook:paste-cell-below');
  await expectStates(page, [null, 'running']);

  await selectCell(page, 1);
  await executeCommand(page, 'notebook:delete-cell');
  await expectStates(page, [null]);
  await createFile(page, 'a');
  await runCell(page, 0);
  await executeCommand(page, 'notebook:undo-cell-action');
  await expectStates(page, ['done', 'done']);
});

test('two views of a notebook show the same badges, and either can be closed', async ({
  page,
  openNotebook
}) => {
  await openNotebook(['1', blockUntilFile('a')]);
  await startCommand(page, 'notebook:run-all-cells');
  await expectStates(page, ['done', 'running']);
  const first = await page.evaluateHandle(() => window.jupyterapp.shell.currentWidget!);
  await executeCommand(page, 'docmanager:clone');
  await expectStates(page, ['done', 'running', 'done', 'running']);
  expect(await getDurationMs(getBadge(page, 2))).toBe(await getDurationMs(getBadge(page, 0)));

  await first.evaluate(view => view.dispose());
  await expectStates(page, ['done', 'running']);
  await waitForTimer(getBadge(page, 1), (await waitForTimer(getBadge(page, 1), 0)) + 0.15);
  await createFile(page, 'a');
  await expectStates(page, ['done', 'done']);
});

// The default comes last, so that later tests on this page get it.
for (const mode of ['full', 'contentVisibility']) {
  test(`badges are correct while scrolling during Run All, with windowing "${mode}"`, async ({
    page,
    openNotebook
  }) => {
    await setWindowing(page, mode);
    const sources = Array.from({ length: 80 }, (_, index) => `x = ${index}`);
    await openNotebook(sources.with(40, `x = 40\n${blockUntilFile('a')}`));
    await startCommand(page, 'notebook:run-all-cells');
    if (mode === 'contentVisibility') {
      // JupyterLab attaches cells in idle time, which can exceed the poll timeout under load.
      await page.evaluate(async () => {
        const { content } = window.jupyterapp.shell.currentWidget as NotebookPanel;
        await Promise.all(content.widgets.map(cell => cell.ready));
      });
    }

    const halfway = sources.map((_, i) => (i < 40 ? 'done' : i > 40 ? 'queued' : 'running'));
    await expect.poll(() => collectStatesWhileScrolling(page)).toEqual(halfway);
    await createFile(page, 'a');
    await expect.poll(() => collectStatesWhileScrolling(page)).toEqual(sources.map(() => 'done'));
  });
}

test('running cells share one timer, and closing a notebook releases it and the model', async ({
  page,
  openNotebook
}) => {
  const timers = await trackExtensionIntervals(page);
  const getTimerCount = () => timers.evaluate(timers => timers.size);
  await openNotebook([blockUntilFile('a'), SLOW_LOOP]);
  await startCell(page, 0);
  await expectStates(page, ['running', null]);
  await createFile(page, 'a');
  await expectStates(page, ['done', null]);
  expect(await getTimerCount()).toBe(0);

  await openNotebook([blockUntilFile('b'), SLOW_LOOP]);
  await executeCommand(page, 'withcolumns:show-panel');
  await startCommand(page, 'notebook:run-all-cells');
  await executeCommand(page, 'docmanager:clone');
  await expectStates(page, ['running', 'queued', 'running', 'queued']);
  expect(await getTimerCount()).toBe(1);

  const weakReference = await page.evaluateHandle(async () => {
    const { shell } = window.jupyterapp;
    const timings = await window.galata.getPlugin('jupyterlab-withcolumns:badges' as never);
    return new WeakRef((timings as unknown as ITimings).get(shell.currentWidget as NotebookPanel));
  });
  await page.evaluate(() =>
    [...window.jupyterapp.shell.widgets('main')].forEach(widget => widget.dispose())
  );
  expect(await getTimerCount()).toBe(0);
  await expect
    .poll(async () => {
      await page.requestGC();
      return weakReference.evaluate(weakReference => weakReference.deref() === undefined);
    })
    .toBe(true);
});

/** Scrolls through the notebook, and returns the states of the badges that each cell had in view. */
function collectStatesWhileScrolling(page: Page): Promise<string[]> {
  return page.evaluate(async badge => {
    const { content } = window.jupyterapp.shell.currentWidget as NotebookPanel;
    const scroller = content.outerNode;
    const view = scroller.getBoundingClientRect();
    const seen = content.widgets.map(() => 'not seen');
    for (let top = 0; top < scroller.scrollHeight; top += view.height / 2) {
      scroller.scrollTop = top;
      await new Promise(resolve => requestAnimationFrame(() => requestAnimationFrame(resolve)));
      content.widgets.forEach(({ node }, index) => {
        const box = node.getBoundingClientRect();
        if (box.height > 0 && box.top >= view.top && box.bottom <= view.bottom) {
          const badges = [...node.querySelectorAll<HTMLElement>(badge)];
          seen[index] = badges.map(badge => badge.checkVisibility() && badge.dataset.state).join();
        }
      });
    }
    return seen;
  }, BADGE);
}

/** Tracks the ids of the active intervals that this extension has started. */
function trackExtensionIntervals(page: Page) {
  return page.evaluateHandle(() => {
    const running = new Set<number>();
    window.setInterval = new Proxy(window.setInterval, {
      apply: (start, _, args) => {
        const id: number = Reflect.apply(start, window, args);
        if (new Error().stack!.includes('/jupyterlab-withcolumns/')) {
          running.add(id);
        }
        return id;
      }
    });
    window.clearInterval = new Proxy(window.clearInterval, {
      apply: (stop, _, [id]) => {
        running.delete(id);
        stop(id);
      }
    });
    return running;
  });
}
