import type { ConsolePanel } from '@jupyterlab/console';

import {
  getCount,
  getFileText,
  getPanelSection,
  openFile,
  removeWritePermission,
  saveFile
} from '../documents';
import {
  BATCH,
  CALL,
  getNotifications,
  getUnderlines,
  IMPORTS,
  LOOP,
  LOOP_OVER_COLS,
  openTooltip,
  openWithoutKernel
} from '../editor';
import { executeCommand, expect, getSource } from '../fixtures';
import { test } from '../shared-page';

function createModule(...bodies: string[]): string {
  const functions = bodies.map(
    (body, index) => `def step_${index}(df):\n${`${body}\nreturn df`.replaceAll(/^/gm, '    ')}\n`
  );
  return [`${IMPORTS}\n`, ...functions].join('\n\n');
}

test('a Python file has underlines, tooltips, the panel, and one undo step per rewrite', async ({
  page,
  tmpPath
}) => {
  await saveFile(page, `${tmpPath}/etl.py`, createModule(LOOP, LOOP));
  const editor = await openFile(page, `${tmpPath}/etl.py`);
  await expect(getUnderlines(editor)).toHaveText([CALL, CALL]);
  await expect(getCount(page)).toHaveText('2 findings');
  await (await openTooltip(page, editor)).getByRole('button', { name: 'Rewrite' }).click();
  await expect.poll(() => getFileText(page)).toContain('withColumns(');
  await expect(getUnderlines(editor)).toHaveText([CALL]);
  await page.keyboard.press('ControlOrMeta+z');
  await expect.poll(() => getFileText(page)).toBe(createModule(LOOP, LOOP));

  await getCount(page).click();
  const findings = getPanelSection(page, 'Findings');
  await expect(findings.getByRole('listitem')).toHaveText([/^Line 6/, /^Line 12/]);
  await findings.getByRole('button', { name: /^Line 12/ }).click();
  await page.evaluate(() => void window.jupyterapp.commands.execute('withcolumns:preview'));
  await page.locator('.jp-Dialog').getByRole('button', { name: 'Apply' }).click();
  await expect(findings.getByRole('listitem')).toHaveText([/^Line 6/]);
  await executeCommand(page, 'withcolumns:ignore');
  await expect(getUnderlines(editor)).toHaveCount(0);
  expect(await getFileText(page)).toContain(`${CALL}  # withcolumns: ignore[with-column-loop]`);
});

test('Rewrite All keeps CRLF on disk, and its undo keeps an edit elsewhere in the file', async ({
  page,
  tmpPath
}) => {
  const path = `${tmpPath}/etl.py`;
  const text = createModule(LOOP, 'df.show()');
  await saveFile(page, path, text.replaceAll('\n', '\r\n'));
  const editor = await openFile(page, path);
  await executeCommand(page, 'withcolumns:rewrite-all');
  await executeCommand(page, 'docmanager:save');
  const { content } = await page.evaluate(
    path => window.jupyterapp.serviceManager.contents.get(path),
    path
  );
  expect(content).toBe(createModule(BATCH, 'df.show()').replaceAll('\n', '\r\n'));
  await editor.locator('.cm-line').last().click();
  await page.keyboard.type('# End.');
  await executeCommand(page, 'withcolumns:undo-rewrite-all');
  expect(await getFileText(page)).toBe(`${text}# End.`);
});

test('a file that is read-only on disk is underlined and never changed', async ({
  page,
  tmpPath
}) => {
  const path = `${tmpPath}/etl.py`;
  await saveFile(page, path, createModule(LOOP));
  await removeWritePermission(page, path);
  const editor = await openFile(page, path);
  const tooltip = await openTooltip(page, editor);
  await expect(tooltip.getByRole('button')).toHaveText(['Preview…', 'Explain…']);
  for (const command of ['rewrite', 'ignore', 'rewrite-all']) {
    await executeCommand(page, `withcolumns:${command}`);
  }
  await expect(getNotifications(page).filter({ hasText: 'file is read-only' })).toHaveCount(2);
  expect(await getFileText(page)).toBe(createModule(LOOP));
});

test('a file has findings only while its name ends in .py', async ({ page, tmpPath }) => {
  await saveFile(page, `${tmpPath}/etl.txt`, createModule(LOOP));
  const editor = await openFile(page, `${tmpPath}/etl.txt`);
  for (const [from, to, count] of [
    ['txt', 'py', 1],
    ['py', 'md', 0]
  ] as const) {
    await page.evaluate(
      ([from, to]) => window.jupyterapp.serviceManager.contents.rename(from, to),
      [`${tmpPath}/etl.${from}`, `${tmpPath}/etl.${to}`]
    );
    await expect(getUnderlines(editor)).toHaveCount(count);
  }
});

test('editing a module updates its importers, whose rewrites wait until it is saved', async ({
  page,
  tmpPath,
  writeNotebook
}) => {
  const source = `${IMPORTS}\nfrom config import cols\n${LOOP_OVER_COLS}`;
  await saveFile(page, `${tmpPath}/config.py`, 'cols = ["a", "a_2"]');
  await saveFile(page, `${tmpPath}/job.py`, source);
  const job = await openFile(page, `${tmpPath}/job.py`);
  await expect(await openTooltip(page, job)).toContainText(/\b2\b/);
  const notebookPath = await writeNotebook([source]);
  await openWithoutKernel(page, notebookPath);
  await expect(await openTooltip(page, 0)).toContainText(/\b2\b/);

  await (await openFile(page, `${tmpPath}/config.py`)).locator('.cm-line').click();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.insertText('cols = ["a", "b", "c", "d", "e", "f", "g"]');
  for (const path of [`${tmpPath}/job.py`, notebookPath]) {
    await openFile(page, path);
    await executeCommand(page, 'withcolumns:show-panel');
    await expect(getPanelSection(page, 'Findings')).toContainText(/\b7\b/);
  }
  await executeCommand(page, 'withcolumns:rewrite');
  await expect(getNotifications(page).filter({ hasText: /Save .*config.py first/ })).toBeVisible();
  expect(await getSource(page, 0)).toBe(source);

  await openFile(page, `${tmpPath}/config.py`);
  await executeCommand(page, 'docmanager:save');
  await openFile(page, notebookPath);
  await executeCommand(page, 'withcolumns:rewrite');
  expect(await getSource(page, 0)).toContain('for c in cols}');
});

test("a console's prompt is underlined, with the executed cells as context", async ({
  page,
  tmpPath
}) => {
  await page.evaluate(async cwd => {
    const args = { cwd, activate: true, kernelPreference: { name: 'python3' } };
    const panel: ConsolePanel = await window.jupyterapp.commands.execute('console:create', args);
    await panel.sessionContext.ready;
    await panel.console.inject('count = 37');
  }, tmpPath);
  const prompt = page.locator('.jp-CodeConsole-promptCell');
  await prompt.locator('.cm-content').fill(`${IMPORTS}\n${LOOP.replace('300', 'count')}`);
  await expect(getUnderlines(prompt)).toHaveText([CALL]);
  await expect(await openTooltip(page, prompt)).toContainText('37');
});
