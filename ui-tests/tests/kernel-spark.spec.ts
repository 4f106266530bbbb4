/** The probe's findings on real Spark. Session startup is slow, so each test has many steps. */
import { galata } from '@jupyterlab/galata';
import type { Cell } from '@jupyterlab/cells';
import type { NotebookPanel } from '@jupyterlab/notebook';
import type { Locator, Page } from '@playwright/test';
import { readFileSync } from 'node:fs';
import path from 'node:path';

import { expectUnderlined, openTooltip, getUnderlines } from '../editor';
import {
  getCell,
  executeCommand,
  expect,
  runCell,
  selectCell,
  setSetting,
  setSource,
  getSource,
  openPath
} from '../fixtures';
import {
  evaluateInKernel,
  FLAVORS,
  waitForProbe,
  getOutputs,
  runAndProbe,
  setKernelEnv,
  startConnectServer,
  recordRequests
} from '../kernel';
import type { IServer } from '../server';
import { test } from '../shared-page';
import { closeNotebook, controlKernel, createFile, getBadge } from '../timing';

const EXAMPLES = path.join(__dirname, '../../examples');

const CELLS = {
  session: `from pyspark.sql import SparkSession, functions as F
spark = SparkSession.builder.config("spark.ui.enabled", "false").getOrCreate()
staff = spark.createDataFrame([("Asha", 1, 2)], ["name", "salary", "bonus"])
print(spark.version)`,
  // Spark 3 refuses a batch of renames on a frame with two columns of one name.
  renames: `joined = staff.crossJoin(staff)
for c in ["name", "salary"]:
    joined = joined.withColumnRenamed(c, c + "_old")`,
  helper: `exec("""
def deepen(frame, count):
    for i in range(count):
        frame = frame.withColumn("bonus", F.col("bonus") + 1)
    return frame
""")`,
  hidden: 'df = deepen(staff, 60)',
  more: 'df = deepen(df, 3)',
  rename: 'df = df.withColumnRenamed("salary", "pay")',
  typo: 'df = df.withColumnRenamed("nme", "who").withColumnRenamed("Bnus", "Bonus")',
  use: 'df.count()',
  shallow: 'staff.count()',
  tooDeep: 'huge = deepen(staff, 700)',
  fails: 'huge.count()'
};
const getIndex = (name: keyof typeof CELLS): number => Object.keys(CELLS).indexOf(name);

for (const flavor of FLAVORS) {
  test.describe(`on ${flavor} Spark`, { tag: flavor === 'connect' ? '@slow' : [] }, () => {
    test.slow();
    let connect: IServer | undefined;
    test.beforeAll(async () => {
      connect = flavor === 'connect' ? await startConnectServer() : undefined;
    });
    test.afterAll(() => connect?.stop());
    // The page is shared, and these tests make it tall enough to show every cell.
    test.afterEach(({ page, viewport }) => page.setViewportSize(viewport!));

    async function prepareKernel(page: Page): Promise<void> {
      if (connect) {
        await setKernelEnv(page, 'SPARK_REMOTE', connect.url);
      }
      await recordRequests(page);
    }

    test('the probe finds what static analysis cannot', async ({
      page,
      openNotebook,
      writeNotebook
    }) => {
      await page.setViewportSize({ width: 1280, height: 1800 });
      const notebookPath = await openNotebook(Object.values(CELLS));
      await prepareKernel(page);
      // A small stack overflows on a plan that is quick to build.
      await setKernelEnv(
        page,
        'PYSPARK_SUBMIT_ARGS',
        '--driver-java-options -Xss320k pyspark-shell'
      );

      await test.step('the version chooses the rewrite, unless the user has set one', async () => {
        await expect(getUnderlines(getCell(page, getIndex('renames'))).first()).toBeVisible();
        await expectRewrite(page, getIndex('renames'), false);
        const { report } = await runAndProbe(page, getIndex('session'));
        expect(JSON.parse(report!).spark).toMatchObject({
          flavor,
          version: expect.stringMatching(/^4/)
        });
        await expectRewrite(page, getIndex('renames'), true);
        await setSetting(page, 'sparkVersion', '3.5');
        await expectRewrite(page, getIndex('renames'), false);
        await setSetting(page, 'sparkVersion', '');
        await expectRewrite(page, getIndex('renames'), true);
      });

      await test.step('each finding of queued cells is attributed to the correct cell', async () => {
        await setSetting(page, 'slowSeconds', 0);
        await runRange(page, getIndex('helper'), getIndex('shallow'));
        await expectUnderlined(page, getIndex('hidden'), 'df');
        await expectUnderlined(page, getIndex('typo'), '"nme""Bnus"');
        for (const cellName of ['more', 'rename', 'use', 'shallow'] as const) {
          await expectUnderlined(page, getIndex(cellName), '');
        }
        await expect(await openTooltip(page, getIndex('hidden'))).toContainText(
          'df gained 60 stacked projections in this cell'
        );
      });

      await test.step('a slow cell links to the cell that built its plan', async () => {
        await expect(getOriginButton(page, getIndex('use'))).toHaveAttribute(
          'title',
          /built 60 of them/
        );
        await expect(getOriginButton(page, getIndex('shallow'))).toHaveCount(0);
        await getOriginButton(page, getIndex('use')).click();
        await expect(getCell(page, getIndex('hidden'))).toHaveClass(/jp-mod-active/);
        await setSetting(page, 'slowSeconds', 1000);
      });

      await test.step("one click applies the nearest name, and leaves the cell's other typo", async () => {
        await (await openTooltip(page, getIndex('typo'))).getByText('Change to "bonus"').click();
        await expect.poll(() => getSource(page, getIndex('typo'))).toContain('("bonus", "Bonus")');
        await expectUnderlined(page, getIndex('typo'), '"nme"');
      });

      await test.step('a drop gets at most a hint, and a rerun of a rename nothing', async () => {
        await runAndProbe(page, getIndex('rename'));
        await setSource(page, getIndex('typo'), 'df = df.drop("name", "name2", "bonsu")');
        await runAndProbe(page, getIndex('typo'));
        await expectUnderlined(page, getIndex('typo'), '"bonsu"');
        const tooltip = await openTooltip(page, getIndex('typo'));
        await expect(tooltip).toContainText('Did you mean bonus?');
        await expect(tooltip.locator('.cm-diagnostic-hint')).toBeVisible();
        await expect(tooltip.getByText('Change to')).toHaveCount(0);
        await expectUnderlined(page, getIndex('rename'), '');
      });

      await test.step('a second notebook gets this session from a module', async () => {
        await checkHiddenLoops(page, await writeNotebook(HIDDEN_LOOP_CELLS));
        await openPath(page, notebookPath);
      });

      await test.step('a plan that is too deep for Spark links to its cell', async () => {
        if (!connect) {
          // Classic Spark would overflow while it builds the plan, and leave no frame to attribute.
          await setSource(page, getIndex('tooDeep'), BUILD_UNTIL_OVERFLOW);
        }
        await runRange(page, getIndex('tooDeep'), getIndex('fails'));
        expect(await getOutputs(page, getIndex('fails'))).toMatch(
          connect ? /SparkConnect/ : /StackOverflowError/
        );
        await expect(getBadge(page, getIndex('fails'))).toHaveAttribute('data-state', 'failed');
        await getOriginButton(page, getIndex('fails')).click();
        await expect(getCell(page, getIndex('tooDeep'))).toHaveClass(/jp-mod-active/);
      });

      await test.step('a stopped session is ignored', async () => {
        await setSource(page, getIndex('shallow'), 'spark.stop()');
        const { report } = await runAndProbe(page, getIndex('shallow'));
        expect(JSON.parse(report!).spark).toBeNull();
        await expectRewrite(page, getIndex('renames'), false);
      });

      await test.step("a restart clears the probe's findings", async () => {
        await expectUnderlined(page, getIndex('hidden'), 'df');
        await controlKernel(page, 'restart');
        await expectUnderlined(page, getIndex('hidden'), '');
      });
    });

    test(
      'the demo runs unmodified and behaves as described',
      { tag: '@slow' },
      async ({ page, request, tmpPath }) => {
        const readExample = (name: string) => readFileSync(path.join(EXAMPLES, name), 'utf8');
        for (const name of ['demo.ipynb', 'features.py']) {
          await galata
            .newContentsHelper(request)
            .uploadContent(readExample(name), 'text', `${tmpPath}/${name}`);
        }
        const cells: { id: string; cell_type: string }[] = JSON.parse(
          readExample('demo.ipynb')
        ).cells;
        const getDemoIndex = (id: string) => cells.findIndex(cell => cell.id === id);
        await page.setViewportSize({ width: 1280, height: 6000 });
        await openPath(page, `${tmpPath}/demo.ipynb`);
        await prepareKernel(page);
        await setSetting(page, 'slowSeconds', 0);

        await executeCommand(page, 'notebook:run-all-cells');
        await waitForProbe(page);
        expect(await evaluateInKernel(page, 'type(base).__module__')).toContain(flavor);
        for (const [index, { cell_type }] of cells.entries()) {
          if (cell_type === 'code') {
            await expect(getBadge(page, index)).toHaveAttribute('data-state', 'done');
          }
        }
        expect(await getOutputs(page, getDemoIndex('calls'))).toContain('image/png');
        expect(await getOutputs(page, getDemoIndex('growth'))).toContain('image/png');
        expect((await getOutputs(page, getDemoIndex('plans'))).match(/Project/g)).toHaveLength(
          5 + 2
        );

        await expect(getOriginButton(page, getDemoIndex('use'))).toHaveAttribute(
          'title',
          /built 300 of them/
        );
        await expect(await openTooltip(page, getDemoIndex('hidden'))).toContainText(
          /frames\["wide"\] gained 150 stacked.*features.py:10/
        );
        await expect(await openTooltip(page, getDemoIndex('typo'))).toContainText(
          'Did you mean salary?'
        );
        for (const id of ['calls', 'growth']) {
          await expectUnderlined(page, getDemoIndex(id), '');
        }

        for (const id of ['guarded', 'dependent', 'loop']) {
          const [source, expectedOutputs] = [
            await getSource(page, getDemoIndex(id)),
            await getOutputs(page, getDemoIndex(id))
          ];
          await selectCell(page, getDemoIndex(id));
          await executeCommand(page, 'withcolumns:rewrite');
          expect((await getSource(page, getDemoIndex(id))) !== source).toBe(id !== 'dependent');
          await runAndProbe(page, getDemoIndex(id));
          expect(await getOutputs(page, getDemoIndex(id))).toBe(expectedOutputs);
        }
        expect(await getSource(page, getDemoIndex('guarded'))).toMatch(
          /for c in amounts:.*\n {4}if /s
        );
        await expect(getBadge(page, getDemoIndex('loop'))).toContainText('depth 300 → 1');
        await expectUnderlined(page, getDemoIndex('loop'), '');
      }
    );
  });
}

const FLAGS_MODULE = `from pyspark.sql import SparkSession, functions as F


def add_flags(df, count):
    for i in range(count):
        df = df.withColumn("flag", F.lit(i))
    return df


def load():
    return SparkSession.active().range(1)
`;

/** None of them mentions Spark. */
const HIDDEN_LOOP_CELLS = [
  'from flags import add_flags, load\nbase, frames = load(), {}',
  // The findings follow many cells that each need a probe.
  ...Array<string>(14).fill('small = add_flags(base, 1)'),
  'frames["b"] = add_flags(base, 52)',
  'clean = frames["b"].dropna()',
  'add_flags(base, 52).printSchema()',
  'part = add_flags(base, 25)',
  'whole = add_flags(part, 30)',
  'joined = clean.join(add_flags(base, 51), "id")',
  'twice = clean.crossJoin(clean)',
  'clean.count()'
];

/** Opens `path` on the visible notebook's kernel, checks its findings and closes it. */
async function checkHiddenLoops(page: Page, path: string): Promise<void> {
  const openOnKernel = () =>
    page.evaluate(async path => {
      const { sessionContext } = window.jupyterapp.shell.currentWidget as NotebookPanel;
      const panel: NotebookPanel = await window.jupyterapp.commands.execute('docmanager:open', {
        path,
        kernel: { id: sessionContext.session!.kernel!.id }
      });
      await panel.sessionContext.ready;
      await panel.sessionContext.session!.kernel!.info;
    }, path);
  await createFile(page, 'flags.py', FLAGS_MODULE);
  await openOnKernel();
  await executeCommand(page, 'notebook:run-all-cells');
  const expected = ['add_flags', '', 'add_flags', '', 'whole', 'joined', '', ''];
  const first = HIDDEN_LOOP_CELLS.length - expected.length;
  const last = HIDDEN_LOOP_CELLS.length - 1;
  await expectUnderlined(page, first + 5, 'joined');
  for (const [index, text] of expected.entries()) {
    await expectUnderlined(page, first + index, text);
  }
  await expect(await openTooltip(page, first)).toContainText(
    /frames\["b"\] gained 52 stacked.*add_flags calls withColumn in a loop, at flags.py:6/
  );

  await getBadge(page, first).getByRole('button', { name: 'Loop: flags.py:6' }).click();
  await expect(page.locator('.jp-FileEditor:visible')).toBeVisible();
  await expect
    .poll(() =>
      page.evaluate(() => {
        const { content } = window.jupyterapp.shell.currentWidget as NotebookPanel;
        return (content as unknown as Cell).editor?.getCursorPosition();
      })
    )
    .toEqual({ line: 5, column: 8 });
  await page.evaluate(() => window.jupyterapp.shell.currentWidget!.dispose());
  await openPath(page, path);

  // Closing the notebook discards its state in the page, as a reload does.
  await closeNotebook(page);
  await openPath(page, path);
  await setSetting(page, 'slowSeconds', 0);
  await runCell(page, last);
  await expect(getOriginButton(page, last)).toHaveAttribute('title', /the 52 stacked projections/);
  await selectCell(page, first);
  await executeCommand(page, 'notebook:delete-cell');
  await expect(getOriginButton(page, last - 1)).toHaveCount(0);
  await executeCommand(page, 'notebook:undo-cell-action');
  await getOriginButton(page, last).click();
  await expect(getCell(page, first)).toHaveClass(/jp-mod-active/);
  await setSetting(page, 'slowSeconds', 1000);
  await closeNotebook(page);
}

const BUILD_UNTIL_OVERFLOW = `huge = staff
try:
    while True:
        huge = deepen(huge, 10)
except Exception:
    pass`;

function getOriginButton(page: Page, index: number): Locator {
  return getBadge(page, index).getByRole('button', { name: 'Deep plan' });
}

async function expectRewrite(page: Page, index: number, isOffered: boolean): Promise<void> {
  // The toolbar button also shows for a finding that has only choices.
  await expect(async () => {
    const tooltip = await openTooltip(page, index);
    const count = await tooltip.locator('button', { hasText: /^Rewrite$/ }).count();
    await page.mouse.move(0, 0);
    expect(count).toBe(Number(isOffered));
  }).toPass({ timeout: 60_000 });
}

/** Queues these cells together, and waits for the probe after them. */
async function runRange(page: Page, first: number, last: number): Promise<void> {
  await selectCell(page, first);
  await page.evaluate(last => {
    (window.jupyterapp.shell.currentWidget as NotebookPanel).content.extendContiguousSelectionTo(
      last
    );
  }, last);
  await executeCommand(page, 'notebook:run-cell');
  await executeCommand(page, 'notebook:deselect-all');
  await waitForProbe(page);
}
