/** Timing on other kernels, and on servers that execute cells themselves. */
import type { NotebookPanel } from '@jupyterlab/notebook';
import { test, type Page } from '@playwright/test';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

import { createNotebook, expect, openPath, visitLab } from '../fixtures';
import { LABEXTENSIONS_DIRECTORY, startServer, VENV } from '../server';
import {
  blockUntilFile,
  createFile,
  expectStates,
  getBadge,
  getDurationMs,
  startCell,
  startCommand,
  waitForTimer
} from '../timing';

interface IEnvironment {
  readonly installer: 'pip' | 'conda';
  readonly packages: readonly string[];
  readonly kernelName: string;
  readonly isServerSide: boolean;
}

const ENVIRONMENTS: IEnvironment[] = [
  { installer: 'conda', packages: ['xeus-python'], kernelName: 'xpython', isServerSide: false },
  {
    installer: 'pip',
    packages: ['jupyter-server-documents'],
    kernelName: 'python3',
    isServerSide: true
  },
  {
    installer: 'pip',
    packages: ['jupyter-collaboration'],
    kernelName: 'python3',
    isServerSide: false
  },
  {
    installer: 'pip',
    packages: ['jupyter-collaboration', 'jupyter-server-nbmodel'],
    kernelName: 'python3',
    isServerSide: true
  }
];

for (const environment of ENVIRONMENTS) {
  test(`cells are timed with ${environment.packages.join(' and ')}`, async ({ browser }) => {
    test.fail(
      environment.packages.includes('jupyter-server-documents'),
      'The times become stale when a run that spans a reload ends.'
    );
    const prefix = mkdtempSync(path.join(tmpdir(), 'withcolumns-server-'));
    try {
      const server = await startServer(
        [LABEXTENSIONS_DIRECTORY, path.join(prefix, 'share/jupyter/labextensions')],
        installEnvironment(prefix, environment)
      );
      const page = await browser.newPage({ baseURL: server.url });
      try {
        await checkTimings(page, environment);
      } finally {
        await page.close();
        await server.stop();
      }
    } finally {
      rmSync(prefix, { recursive: true });
    }
  });
}

/** Returns the environment variables of a server that uses the packages in `prefix`. */
function installEnvironment(
  prefix: string,
  { installer, packages, kernelName, isServerSide }: IEnvironment
): NodeJS.ProcessEnv {
  execFileSync(path.join(VENV, 'bin/python'), [
    path.join(__dirname, 'install.py'),
    prefix,
    installer,
    ...packages
  ]);
  const configDirectory = path.join(prefix, 'etc/jupyter');
  mkdirSync(configDirectory, { recursive: true });
  // The collaboration databases would otherwise be created in the working directory.
  const config = {
    YDocExtension: { server_side_execution: isServerSide },
    SQLiteYStore: { db_path: path.join(prefix, 'ystore.db') },
    BaseFileIdManager: { db_path: path.join(prefix, 'file-ids.db') }
  };
  writeFileSync(path.join(configDirectory, 'jupyter_server_config.json'), JSON.stringify(config));
  if (installer === 'conda') {
    // The packaged kernel spec relies on an activated environment.
    const argv = [path.join(prefix, 'bin', kernelName), '-f', '{connection_file}'];
    const spec = {
      argv,
      display_name: kernelName,
      language: 'python',
      env: { PATH: path.join(prefix, 'bin') }
    };
    writeFileSync(
      path.join(prefix, 'share/jupyter/kernels', kernelName, 'kernel.json'),
      JSON.stringify(spec)
    );
  }
  return {
    PYTHONPATH: path.join(prefix, 'site'),
    JUPYTER_PATH: path.join(prefix, 'share/jupyter'),
    JUPYTER_CONFIG_PATH: configDirectory
  };
}

async function checkTimings(page: Page, { kernelName, isServerSide }: IEnvironment): Promise<void> {
  const cells = ['import time\ntime.sleep(0.5)', blockUntilFile('a'), '1 / 0', blockUntilFile('b')];
  const kernelspec = { name: kernelName, display_name: kernelName, language: 'python' };
  await page.request.put('/api/contents/timing.ipynb', {
    data: { type: 'notebook', content: createNotebook(cells, { kernelspec }) }
  });
  await visitLab(page);
  await openPath(page, 'timing.ipynb');
  await expectStates(page, [null, null, null, null]);
  const sentCellIds = await recordSentCellIds(page);

  await startCell(page, 0);
  await expectStates(page, ['done', null, null, null]);
  expect(await getDurationMs(getBadge(page, 0))).toBeGreaterThanOrEqual(499);
  expect(await sentCellIds.jsonValue()).toEqual(isServerSide ? [] : ['cell-0']);

  const startedAt = performance.now();
  await startCell(page, 1);
  await waitForTimer(getBadge(page, 1), 0.5);
  await startCell(page, 2);
  await expectStates(page, ['done', 'running', 'queued', null]);
  await createFile(page, 'a');
  await expectStates(page, ['done', 'done', 'failed', null]);
  expect(await getDurationMs(getBadge(page, 1))).toBeGreaterThanOrEqual(400);
  expect(await getDurationMs(getBadge(page, 1))).toBeLessThan(performance.now() - startedAt);

  await test.step('a reload keeps the times and the running timer', async () => {
    await startCell(page, 3);
    const seconds = await waitForTimer(getBadge(page, 3), 1);
    await visitLab(page);
    await openPath(page, 'timing.ipynb', false);
    await expectStates(page, ['done', 'done', 'failed', 'running']);
    expect(await waitForTimer(getBadge(page, 3), 0)).toBeGreaterThan(seconds);
    await createFile(page, 'b');
    await expectStates(page, ['done', 'done', 'failed', 'done']);
  });

  await test.step('Run All leaves no cell queued after a failure', async () => {
    await startCommand(page, 'notebook:run-all-cells');
    await expect(getBadge(page, 2)).toHaveAttribute('title', /^Failed.*Earlier runs/s);
    await expect(page.locator('[data-state="queued"], [data-state="running"]')).toHaveCount(0);
  });
}

function recordSentCellIds(page: Page) {
  return page.evaluateHandle(() => {
    const cellIds: unknown[] = [];
    const { sessionContext } = window.jupyterapp.shell.currentWidget as NotebookPanel;
    sessionContext.session!.kernel!.anyMessage.connect((_, { msg }) => {
      if (msg.header.msg_type === 'execute_request' && msg.metadata.cellId) {
        cellIds.push(msg.metadata.cellId);
      }
    });
    return cellIds;
  });
}
