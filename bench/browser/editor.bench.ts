/**
 * The editor
 *
 * Two JupyterLab servers, one with this extension alone and one with none, take turns in one
 * Chromium with a warm cache and no kernel. The long notebook has 500 code cells, of which 50 hold
 * loops and 50 hold chains. Starting ends when the layout is restored, and opening at the first frame
 * after the notebook is revealed. The keystroke completes a loop in the middle of that notebook,
 * or of a module of 5,000 lines with the same code in functions.
 * "Our work" is every sample of Chromium's profiler with our code on the stack, taken in runs of
 * their own. Memory is read after a warm-up and a full garbage collection. Each of the 10,000
 * edits, spread over 20 cells, gives a new text and is analyzed. JupyterLab's own heap grows with its
 * undo history and with each closed notebook, so that growth is measured too and subtracted.
 */
import type { NotebookPanel } from '@jupyterlab/notebook';
import { expect, test, type Browser, type Page } from '@playwright/test';
import { mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

import type { FileWidget } from '../../src/lab/documents/file';
import type { IFindingsTracker } from '../../src/lab/findings/tokens';
import { openFile, saveFile } from '../../ui-tests/documents';
import { IMPORTS, LOOP, openWithoutKernel } from '../../ui-tests/editor';
import { createNotebook } from '../../ui-tests/fixtures';
import { LABEXTENSIONS_DIRECTORY, startServer, type IServer } from '../../ui-tests/server';
import { DevTools, trackWasmMemories } from './devtools';
import { recordRow } from './rows';

const PLAIN = 'plain JupyterLab';
const MIDDLE_INDEX = 250;

interface ILab {
  readonly server: IServer;
  readonly page: Page;
}

let directory: string;
let extended: ILab;
let plain: ILab;
let loadCount = 0;

test.beforeAll(async ({ browser }) => {
  directory = mkdtempSync(path.join(tmpdir(), 'withcolumns-'));
  const name = 'jupyterlab-withcolumns';
  symlinkSync(path.join(LABEXTENSIONS_DIRECTORY, name), path.join(directory, name));
  [extended, plain] = await Promise.all([startLab(browser, [directory]), startLab(browser, [])]);
});

test.afterAll(async () => {
  await Promise.all([extended, plain].map(lab => lab.server.stop()));
  rmSync(directory, { recursive: true });
});

test('starting and opening', async () => {
  const times = new Map(
    [extended, plain].map(lab => [lab, { start: [] as number[], open: [] as number[] }])
  );
  for (let round = 0; round < 26; round++) {
    for (const lab of round % 2 ? [extended, plain] : [plain, extended]) {
      times.get(lab)!.start.push(await measureStartup(lab));
      times.get(lab)!.open.push(await measureOpening(lab.page, 'long.ipynb'));
      await lab.page.goto('about:blank');
    }
  }
  for (const [key, label] of [
    ['start', 'Starting JupyterLab'],
    ['open', 'Opening 500 cells']
  ] as const) {
    recordRow({
      label,
      unit: 'ms',
      samples: times.get(extended)![key].slice(1),
      baseline: { label: PLAIN, samples: times.get(plain)![key].slice(1) },
      target: { ratioAtMost: 1.05 }
    });
  }
});

test('typing', async () => {
  const { page } = extended;
  await measureStartup(extended);
  const tools = await DevTools.attach(page);
  const opening = await tools.profileBlockingTimes(async () => {
    await openWithoutKernel(page, 'long.ipynb');
    await focusCellEnd(page, MIDDLE_INDEX);
    await waitForAnalysis(page);
    await page.evaluate(() => console.profileEnd());
  });

  const [latency, work, longest]: number[][] = [[], [], []];
  for (let round = 0; round < 11; round++) {
    await breakLoop(page);
    latency.push(await completeLoop(page, false));
    await breakLoop(page);
    const blocks = await tools.profileBlockingTimes(() => completeLoop(page, true));
    work.push(blocks.reduce((sum, block) => sum + block));
    const analysisBlocks = await tools.profileBlockingTimes(async () => {
      await breakLoop(page);
      await completeLoop(page, false);
      await waitForAnalysis(page);
      await page.evaluate(() => console.profileEnd());
    });
    longest.push(Math.max(...analysisBlocks));
  }
  for (const [label, samples, atMost] of [
    ['Last keystroke to warning, 500 cells', latency.slice(1), 350],
    ['Our work in that time', work.slice(1), 16],
    ['Our longest block while typing', longest.slice(1), 50],
    ['Our longest block while opening, parser load included', [Math.max(...opening)], 50]
  ] as const) {
    recordRow({ label, unit: 'ms', samples, target: { atMost } });
  }
});

test('typing in a module', async () => {
  const { page } = extended;
  await measureStartup(extended);
  const text = createModuleSource(5000);
  await saveFile(page, 'long.py', text);
  await openFile(page, 'long.py');
  await page.locator('.jp-withcolumns-Count').waitFor();
  await page.evaluate(offset => {
    const { editor } = (window.jupyterapp.shell.currentWidget as FileWidget).content;
    editor.focus();
    editor.setCursorPosition(editor.getPositionAt(offset)!);
  }, text.indexOf('(f"c{i}"'));
  const tools = await DevTools.attach(page);
  const [latency, longest]: number[][] = [[], []];
  for (let round = 0; round < 11; round++) {
    latency.push(await retypeCall(page));
    const blocks = await tools.profileBlockingTimes(async () => {
      await retypeCall(page);
      await page.evaluate(() => console.profileEnd());
    });
    longest.push(Math.max(...blocks));
  }
  for (const [label, samples, atMost] of [
    ['Last keystroke to warning, 5,000-line module', latency.slice(1), 350],
    ['Our longest block while typing in it', longest.slice(1), 50]
  ] as const) {
    recordRow({ label, unit: 'ms', samples, target: { atMost } });
  }
});

test('editing for long', () =>
  recordGrowth('10,000 edits', async lab => {
    await openWithoutKernel(lab.page, 'loops.ipynb');
    const edit = (first: number, count: number) =>
      editLoop(lab.page, first, count, lab === extended);
    await edit(100, 10_000);
    return () => edit(10_100, 10_000);
  }));

test('opening and closing', () =>
  recordGrowth('opening and closing 50 notebooks', async lab => {
    const openAndClose = async (count: number): Promise<void> => {
      for (let index = 0; index < count; index++) {
        await openWithoutKernel(lab.page, 'short.ipynb');
        await lab.page
          .locator(lab === extended ? '.cm-lintRange' : '.cm-line')
          .first()
          .waitFor();
        await lab.page.evaluate(() => window.jupyterapp.shell.currentWidget!.dispose());
      }
    };
    await openAndClose(5);
    return () => openAndClose(50);
  }));

/** `warmUp` returns the workload to measure. */
async function recordGrowth(
  label: string,
  warmUp: (lab: ILab) => Promise<() => Promise<void>>
): Promise<void> {
  const [withExtension, baseline] = await Promise.all(
    [extended, plain].map(async lab => {
      await measureStartup(lab);
      const tools = await DevTools.attach(lab.page);
      const work = await warmUp(lab);
      const before = await tools.getMemoryUsage();
      expect(before.wasm > 0).toBe(lab === extended);
      await work();
      const after = await tools.getMemoryUsage();
      return { js: after.js - before.js, wasm: after.wasm - before.wasm };
    })
  );
  const unit = 'MB';
  recordRow({ label: `JS heap growth of ${PLAIN}, ${label}`, unit, samples: [baseline.js] });
  recordRow({
    label: `JS heap growth beyond that`,
    unit,
    samples: [withExtension.js - baseline.js],
    target: { atMost: 1 }
  });
  recordRow({
    label: `WASM memory growth, ${label}`,
    unit,
    samples: [withExtension.wasm],
    target: { atMost: 0 }
  });
}

async function startLab(browser: Browser, directories: string[]): Promise<ILab> {
  const server = await startServer(directories);
  const page = await browser.newPage({ baseURL: server.url });
  await trackWasmMemories(page);
  const long = Array.from({ length: 500 }, (_, index) => createCellSource(index)).with(
    MIDDLE_INDEX,
    LOOP
  );
  const loops = [IMPORTS, ...Array(20).fill(LOOP)];
  const short = [IMPORTS, LOOP, createCellSource(10), createCellSource(11), createCellSource(15)];
  for (const [name, cells] of Object.entries({ long, short, loops })) {
    await page.request.put(`/api/contents/${name}.ipynb`, {
      data: { type: 'notebook', content: createNotebook(cells) }
    });
  }
  return { server, page };
}

function createCellSource(n: number): string {
  if (n === 0) {
    return `${IMPORTS}\nfrom pyspark.sql import functions as F\ndf = spark.table("events")`;
  }
  if (n % 10 === 0) {
    const names = n % 20 ? `settings["group_${n}"]` : `["a${n}", "b${n}", "c${n}"]`;
    return `names_${n} = ${names}\nfor name in names_${n}:\n    df = df.withColumn(f"{name}_log", F.log1p(col(name)))`;
  }
  if (n % 10 === 5) {
    const calls = ['p', 'q', 'r'].map(name => `    .withColumn("${name}${n}", col("x") * ${n})`);
    return `wide_${n} = (df\n${calls.join('\n')})`;
  }
  return `summary_${n} = (
    df.filter(col("x") > ${n})
    .groupBy("city")
    .agg(F.avg("price").alias("mean_${n}"), F.count("*").alias("rows"))
)
print(f"step ${n}: {summary_${n}.count()} rows")`;
}

function createModuleSource(lineCount: number): string {
  const functions = [createCellSource(0)];
  const createFunction = (name: string, body: string): string =>
    `def ${name}(df, settings):\n${`${body}\nreturn df`.replaceAll(/^/gm, '    ')}`;
  for (let n = 1; functions.join('\n\n\n').split('\n').length < lineCount; n++) {
    functions.push(createFunction(`step_${n}`, createCellSource(n)));
  }
  return functions.toSpliced(functions.length / 2, 0, createFunction('widen', LOOP)).join('\n\n\n');
}

/** Deletes the letter before the cursor, types it again, and returns the ms from that key to the underline. */
async function retypeCall(page: Page): Promise<number> {
  await page.keyboard.press('Backspace');
  const line = page.locator('.cm-line', { hasText: 'f"c{i}"' });
  await line.locator('.cm-lintRange').first().waitFor({ state: 'detached' });
  await waitForAnalysis(page);
  const watch = await line.evaluateHandle(node => {
    let pressed: number;
    addEventListener('keydown', event => (pressed = event.timeStamp), { once: true });
    const ms = new Promise<number>(resolve =>
      new MutationObserver((_, observer) => {
        if (node.querySelector('.cm-lintRange')) {
          resolve(performance.now() - pressed);
          observer.disconnect();
        }
      }).observe(node, { childList: true, subtree: true })
    );
    return { ms };
  });
  await page.keyboard.press('n');
  return watch.evaluate(({ ms }) => ms);
}

/** Loads JupyterLab with an empty workspace, and returns the duration in ms. */
async function measureStartup({ page }: ILab): Promise<number> {
  await page.goto(`/lab/workspaces/load-${++loadCount}`);
  await page.waitForFunction(() => window.jupyterapp, undefined, { polling: 20 });
  const ms = await page.evaluate(() => window.jupyterapp.restored.then(() => performance.now()));
  await page.locator('#jupyterlab-splash').waitFor({ state: 'detached' });
  return ms;
}

async function measureOpening(page: Page, path: string): Promise<number> {
  const start = performance.now();
  await openWithoutKernel(page, path);
  await page.evaluate(() => new Promise(requestAnimationFrame));
  return performance.now() - start;
}

async function focusCellEnd(page: Page, index: number): Promise<void> {
  await page.evaluate(async index => {
    const { content } = window.jupyterapp.shell.currentWidget as NotebookPanel;
    // JupyterLab makes the editors of a long notebook when it is idle.
    await Promise.all(content.widgets.map(cell => cell.ready));
    content.activeCellIndex = index;
    await content.scrollToItem(index);
  }, index);
  await page.locator('.jp-mod-active .cm-lintRange').first().click();
  await page.keyboard.press('End');
  await page.mouse.move(0, 0);
}

/** Waits for the debounce and an analysis of all cells. */
function waitForAnalysis(page: Page): Promise<void> {
  return page.waitForTimeout(700);
}

/** Misspells the call, with the cursor left where the missing letter belongs. */
async function breakLoop(page: Page): Promise<void> {
  await page.evaluate(() => {
    const { editor, model } = (window.jupyterapp.shell.currentWidget as NotebookPanel).content
      .activeCell!;
    const offset = model.sharedModel.getSource().indexOf('(f"');
    editor!.setCursorPosition(editor!.getPositionAt(offset)!);
  });
  await page.keyboard.press('Backspace');
  await page.locator('.jp-mod-active .cm-lintRange').first().waitFor({ state: 'detached' });
  await waitForAnalysis(page);
}

/** Types the missing letter, and returns the ms from the key to the underline. */
async function completeLoop(page: Page, endsProfile: boolean): Promise<number> {
  const watch = await page.evaluateHandle(endsProfile => {
    const { node } = (window.jupyterapp.shell.currentWidget as NotebookPanel).content.activeCell!;
    let pressed: number;
    node.addEventListener('keydown', event => (pressed = event.timeStamp), { once: true });
    const ms = new Promise<number>(resolve =>
      new MutationObserver((_, observer) => {
        if (node.querySelector('.cm-lintRange')) {
          resolve(performance.now() - pressed);
          observer.disconnect();
          if (endsProfile) {
            console.profileEnd();
          }
        }
      }).observe(node, { childList: true, subtree: true })
    );
    return { ms };
  }, endsProfile);
  await page.keyboard.press('n');
  return watch.evaluate(({ ms }) => ms);
}

/** Makes `count` edits, each of which sets a new iteration count in the next loop. */
async function editLoop(
  page: Page,
  first: number,
  count: number,
  shouldAnalyze: boolean
): Promise<void> {
  await page.evaluate(
    async ({ first, count, shouldAnalyze }) => {
      const panel = window.jupyterapp.shell.currentWidget as NotebookPanel;
      // Galata finds the application on the first read of `app`.
      const plugin =
        shouldAnalyze &&
        window.galata.app &&
        (await window.galata.getPlugin('jupyterlab-withcolumns:findings' as never));
      const findings = plugin ? (plugin as IFindingsTracker).get(panel) : undefined;
      for (let iterationCount = first; iterationCount < first + count; iterationCount++) {
        const cell = panel.model!.cells.get(1 + (iterationCount % 20)).sharedModel;
        const source = cell.getSource();
        cell.updateSource(source.indexOf('(') + 1, source.indexOf(')'), String(iterationCount));
        await findings?.refresh([cell.getId()]);
        if (iterationCount % 20 === 0) {
          await new Promise(resolve => setTimeout(resolve));
        }
      }
    },
    { first, count, shouldAnalyze }
  );
}
