import type { LabShell } from '@jupyterlab/application';
import { galata, type IJupyterLabPageFixture } from '@jupyterlab/galata';
import type { Browser } from '@playwright/test';

import { PLUGIN_ID, test as base, visitLab } from './fixtures';

/** Loads JupyterLab in a new browser context. Its settings and layout stay in memory. */
export async function loadLab(browser: Browser, baseURL: string): Promise<IJupyterLabPageFixture> {
  const context = await browser.newContext({ baseURL });
  const page = await context.newPage();
  // Galata's console settings are invalid in JupyterLab 4.0, which then has no console.
  const settings = { ...galata.DEFAULT_SETTINGS };
  delete settings['@jupyterlab/console-extension:tracker'];
  await galata.Mock.mockSettings(page, [], settings);
  await galata.Mock.mockState(page, { data: {}, metadata: { id: 'default' } });
  await visitLab(page);
  return galata.addHelpersToPage(page, baseURL, () => Promise.resolve());
}

/**
 * A `test` whose tests share one loaded page, because loading takes longer than most of them.
 * After each, its documents and our panel are closed, its kernels shut down and our settings reset.
 */
export const test = base.extend<object, { lab: IJupyterLabPageFixture }>({
  lab: [
    async ({ browser }, use, { project }) => {
      const lab = await loadLab(browser, project.use.baseURL!);
      await use(lab);
      await lab.context().close();
    },
    { scope: 'worker', timeout: 120_000 }
  ],

  context: ({ lab }, use) => use(lab.context()),

  // Depending on `tmpPath` defers its deletion until after this teardown.
  page: async ({ lab, allowedErrors, tmpPath: _ }, use) => {
    // JupyterLab's own report of each request that the end of a kernel cancels.
    allowedErrors.push(/Canceled future for /);
    await use(lab);
    await lab.evaluate(async id => {
      const { shell, serviceManager } = window.jupyterapp;
      // Hidden tabs first: JupyterLab's toolbar throws if it is shown and disposed of in one task.
      [...shell.widgets('main')]
        .toSorted((a, b) => Number(a.isVisible) - Number(b.isVisible))
        .forEach(widget => widget.dispose());
      (shell as LabShell).collapseRight();
      await serviceManager.sessions.shutdownAll();
      await window.jupyterapp.commands.execute('apputils:dismiss-notification');
      const registry = await window.galata.getPlugin('@jupyterlab/apputils-extension:settings');
      await registry!.upload(id, '{}');
    }, PLUGIN_ID);
  }
});
