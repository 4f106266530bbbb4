import type { NotebookPanel } from '@jupyterlab/notebook';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

import { getCell, executeCommand, expect, selectCell, getSource, test as base } from '../fixtures';
import { LABEXTENSIONS_DIRECTORY, startServer, VENV } from '../server';
import { getBadge, expectStates, getDurationMs, SLOW_FRAME, SLOW_LOOP } from '../timing';

const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from the pattern.
  baseURL: async ({}, use) => {
    const directory = mkdtempSync(path.join(tmpdir(), 'withcolumns-peers-'));
    const requirements = path.join(__dirname, '../peers.txt');
    const python = path.join(VENV, 'bin/python');
    execFileSync(python, [
      ...['-m', 'pip', 'install', '--no-deps', '--no-compile'],
      ...['--target', directory, '--requirement', requirements]
    ]);
    const data = path.join(directory, 'share/jupyter');
    const env = { PYTHONPATH: directory, JUPYTER_PATH: data };
    execFileSync(python, ['-m', 'bash_kernel.install', '--prefix', directory], { env });
    const server = await startServer(
      [LABEXTENSIONS_DIRECTORY, path.join(data, 'labextensions')],
      env
    );
    await use(server.url);
    await server.stop();
    rmSync(directory, { recursive: true });
  }
});

test('the extension works with jupyterlab-execute-time, jupyterlab-lsp and a Bash kernel', async ({
  page,
  openNotebook,
  allowedErrors
}) => {
  // jupyterlab-lsp may place an old diagnostic past the end of a cell that has just become shorter.
  allowedErrors.push(/^RangeError: Invalid .*\/@jupyter-lsp\//s);
  await openNotebook([SLOW_FRAME, `${SLOW_LOOP}\nif 0: undefined_name`]);
  const cell = getCell(page, 1);

  await test.step('both sets of underlines show', async () => {
    await expect(cell.locator('.cm-lintRange', { hasText: 'withColumn' }).first()).toBeVisible();
    await expect(cell.locator('.cm-lintRange', { hasText: 'undefined_name' })).toBeVisible({
      // The language server starts cold.
      timeout: 90_000
    });
  });

  await test.step('both overlays show the same run, and the badge counts it once', async () => {
    await executeCommand(page, 'notebook:run-all-cells');
    await expectStates(page, ['done', 'done']);
    await expect(cell.locator('.execute-time')).toContainText('Last executed');
    const timestamps = await page.evaluate(() => {
      const { model } = window.jupyterapp.shell.currentWidget as NotebookPanel;
      return model!.cells.get(1).getMetadata('execution');
    });
    expect(await getDurationMs(getBadge(page, 1))).toBe(
      Date.parse(timestamps['shell.execute_reply']) -
        Date.parse(timestamps['shell.execute_reply.started'])
    );
    await expect(getBadge(page, 1)).not.toHaveAttribute('title', /Earlier runs|recorded/);
  });

  await test.step("a rewrite removes only this extension's underline", async () => {
    await selectCell(page, 1);
    await executeCommand(page, 'withcolumns:rewrite');
    expect(await getSource(page, 1)).toContain('withColumns(');
    await expect(cell.locator('.jp-withcolumns-Underline')).toHaveCount(0);
    await expect(cell.locator('.cm-lintRange', { hasText: 'undefined_name' })).toBeVisible();
  });

  await test.step('cells of another language are timed', async () => {
    await openNotebook(['sleep 0.2', 'false', 'true'], {
      kernelspec: { name: 'bash', display_name: 'Bash', language: 'bash' }
    });
    await executeCommand(page, 'notebook:run-all-cells');
    await expectStates(page, ['done', 'failed', null]);
    expect(await getDurationMs(getBadge(page, 0))).toBeGreaterThanOrEqual(200);
  });
});
