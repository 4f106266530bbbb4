import { expect, galata, test as base } from '@jupyterlab/galata';
import type { INotebookMetadata } from '@jupyterlab/nbformat';
import type { NotebookPanel } from '@jupyterlab/notebook';
import type { Locator, Page } from '@playwright/test';

export { expect };

export const PLUGIN_ID = 'jupyterlab-withcolumns:plugin';

/** A code cell's source, or any fields of a cell. */
export type CellSpec = string | { source: string; [field: string]: unknown };

/** Errors that JupyterLab and Notebook log with no extension installed. */
const HOST_ERRORS = [/Failed to load resource/, /WebSocket connection to .* failed/];

/**
 * The host's version of a shared package is outside the range in our `sharedPackages`. A mismatch in
 * the patch number alone is between two parts of Notebook 7.0.
 */
const VERSION_WARNING = /(?:Unsatisfied|No satisfying) version(?! (\d+\.\d+)\..*\(required \^\1\.)/;

interface IFixtures {
  /** Every console error and uncaught exception fails the test, unless it matches one of these. */
  allowedErrors: RegExp[];
  /** Saves a notebook on the server and returns its path. Cells get the ids `cell-0`, `cell-1`... */
  writeNotebook(cells: CellSpec[], metadata?: INotebookMetadata): Promise<string>;
  /** Also opens it in JupyterLab, and waits for its kernel. */
  openNotebook(cells: CellSpec[], metadata?: INotebookMetadata): Promise<string>;
}

export const test = base.extend<IFixtures>({
  autoGoto: false,

  page: async ({ page }, use) => {
    await visitLab(page.context().pages()[0]);
    await use(page);
  },

  allowedErrors: [
    async ({ context }, use) => {
      const allowed = [...HOST_ERRORS];
      const errors: string[] = [];
      context.on('weberror', event => errors.push(event.error().stack ?? event.error().message));
      context.on('console', message => {
        if (message.type() === 'error' || VERSION_WARNING.test(message.text())) {
          errors.push(message.text());
        }
      });
      await use(allowed);
      expect(errors.filter(error => !allowed.some(pattern => pattern.test(error)))).toEqual([]);
    },
    { auto: true }
  ],

  writeNotebook: async ({ request, tmpPath }, use) => {
    let count = 0;
    await use(async (cells, metadata) => {
      const path = `${tmpPath}/notebook-${++count}.ipynb`;
      const json = JSON.stringify(createNotebook(cells, metadata));
      await galata.newContentsHelper(request).uploadContent(json, 'text', path);
      return path;
    });
  },

  openNotebook: async ({ page, writeNotebook }, use) => {
    await use(async (cells, metadata) => {
      const path = await writeNotebook(cells, metadata);
      await openPath(page, path);
      return path;
    });
  }
});

/** Replaces Galata's `goto`, whose 15 s timeout is too short on a busy machine. */
export async function visitLab(page: Page): Promise<void> {
  await page.goto('/lab');
  await page.waitForFunction(() => window.jupyterapp);
  // The first read of `app` initializes Galata's helpers.
  await page.evaluate(() => window.galata.app.restored.then(() => undefined));
  await page.locator('#jupyterlab-splash').waitFor({ state: 'detached' });
}

/** Opens the notebook at `path`. A busy kernel does not reply, so `waitsForKernel` may be false. */
export async function openPath(page: Page, path: string, waitsForKernel = true): Promise<void> {
  await page.evaluate(
    async ({ path, waitsForKernel }) => {
      const panel: NotebookPanel = await window.jupyterapp.commands.execute('docmanager:open', {
        path
      });
      await panel.revealed;
      await panel.sessionContext.ready;
      await (waitsForKernel && panel.sessionContext.session?.kernel?.info);
    },
    { path, waitsForKernel }
  );
}

export function createNotebook(cells: CellSpec[], metadata?: INotebookMetadata): object {
  return {
    nbformat: 4,
    nbformat_minor: 5,
    metadata: metadata ?? {
      kernelspec: { name: 'python3', display_name: 'Python 3 (ipykernel)', language: 'python' }
    },
    cells: cells.map((spec, index) => {
      const fields = typeof spec === 'string' ? { source: spec } : spec;
      const defaults =
        'cell_type' in fields ? {} : { cell_type: 'code', outputs: [], execution_count: null };
      return { id: `cell-${index}`, metadata: {}, ...defaults, ...fields };
    })
  };
}

/** A cell of the visible notebook, counted over those in the DOM. */
export function getCell(page: Page, index: number): Locator {
  return page.locator('.jp-Notebook:visible .jp-Cell').nth(index);
}

export function getSource(page: Page, index: number): Promise<string> {
  return page.evaluate(index => {
    const panel = window.jupyterapp.shell.currentWidget as NotebookPanel;
    return panel.model!.cells.get(index).sharedModel.getSource();
  }, index);
}

export async function setSource(page: Page, index: number, source: string): Promise<void> {
  await page.evaluate(
    ({ index, source }) => {
      const panel = window.jupyterapp.shell.currentWidget as NotebookPanel;
      panel.model!.cells.get(index).sharedModel.setSource(source);
    },
    { index, source }
  );
}

export async function selectCell(page: Page, index: number): Promise<void> {
  await page.evaluate(index => {
    (window.jupyterapp.shell.currentWidget as NotebookPanel).content.activeCellIndex = index;
  }, index);
}

/** Runs a command and waits until it has finished. */
export async function executeCommand(page: Page, command: string): Promise<void> {
  await page.evaluate(async command => {
    await window.jupyterapp.commands.execute(command);
  }, command);
}

/** Runs a cell and waits for its reply. */
export async function runCell(page: Page, index: number): Promise<void> {
  await selectCell(page, index);
  await executeCommand(page, 'notebook:run-cell');
}

/** Changes one of our settings as the settings editor would. */
export async function setSetting(page: Page, name: string, value: unknown): Promise<void> {
  await page.evaluate(
    async ({ id, name, value }) => {
      const registry = await window.galata.getPlugin('@jupyterlab/apputils-extension:settings');
      await registry!.set(id, name, value as string);
    },
    { id: PLUGIN_ID, name, value }
  );
}
