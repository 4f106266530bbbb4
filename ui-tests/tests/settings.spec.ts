import { getCount, getFileText, getPanelSection, saveFile } from '../documents';
import { BATCH, CALL, expectUnderlined, getNotifications, IMPORTS, LOOP } from '../editor';
import { executeCommand, expect, PLUGIN_ID, setSetting } from '../fixtures';
import { test } from '../shared-page';

test('an invalid Spark version gets a readable message', async ({ page }) => {
  await page.evaluate(() =>
    window.jupyterapp.commands.execute('settingeditor:open', { query: 'withColumns' })
  );
  const editor = page.locator('.jp-SettingsPanel');
  await editor.getByLabel('Spark version').fill('3');
  await expect(editor.getByRole('alert')).toHaveText(/major and a minor number, such as 3\.5/);
  await editor.getByLabel('Spark version').pressSequentially('.5');
  await expect(editor.getByRole('alert')).toHaveCount(0);
  await page.waitForFunction(async id => {
    const { raw } = await window.jupyterapp.serviceManager.settings.fetch(id);
    return raw.includes('"3.5"');
  }, PLUGIN_ID);
  await expect(page.locator('.jp-PluginList')).toContainText('Modified');

  // The JSON editor and overrides.json bypass the field.
  await setSetting(page, 'sparkVersion', '4');
  await expect(getNotifications(page).filter({ hasText: 'ignores "4"' })).toBeVisible();
});

test('Notebook 7: the count, the palette, a setting from another tab, and the file editor', async ({
  page: lab,
  writeNotebook,
  allowedErrors
}) => {
  // Notebook throws these with no extension installed.
  allowedErrors.push(
    /filebrowser:open-path/,
    /reading 'schema'/,
    /^Cannot convert undefined or null/
  );
  // Notebook 7.0 also logs these, from its own bundles.
  allowedErrors.push(/reading 'last_modified'/, /required \^4\.1\.12/);
  const path = await writeNotebook([IMPORTS, LOOP]);
  const [page, tree] = [await lab.context().newPage(), await lab.context().newPage()];
  // Both tabs share one stored value, as they would on the server.
  let raw = '{}';
  for (const tab of [page, tree]) {
    await tab.route(/api\/settings\/jupyterlab-withcolumns/, async route => {
      if (route.request().method() === 'PUT') {
        ({ raw } = route.request().postDataJSON());
        return route.fulfill({ status: 204 });
      }
      await route.fulfill({ json: { ...(await (await route.fetch()).json()), raw } });
    });
  }
  try {
    await Promise.all([tree.goto('/tree'), page.goto(`/notebooks/${path}`)]);
    await expectUnderlined(page, 1, CALL);
    await getCount(page).click();
    await expect(getPanelSection(page, 'Findings')).toContainText('with-column-loop');

    await executeCommand(page, 'apputils:activate-command-palette');
    await page.locator('.lm-CommandPalette-input').fill('Findings and Timings');
    await expect(page.locator('.lm-CommandPalette-item', { hasText: 'Findings and' })).toHaveCount(
      1
    );
    await page.keyboard.press('Escape');

    await tree.evaluate(async id => {
      const app = window.jupyterapp;
      await app.restored;
      // Notebook has no Galata helpers, so this reads the settings service from the registry.
      const { _plugins: plugins } = Reflect.get(app, 'pluginRegistry') ?? app;
      const { service } = plugins.get('@jupyterlab/apputils-extension:settings');
      await service.set(id, 'rules', { 'with-column-loop': false });
    }, PLUGIN_ID);
    await expectUnderlined(page, 1, '');

    raw = '{}';
    await saveFile(page, `${path}.py`, `${IMPORTS}\n${LOOP}\n`);
    await page.goto(`/edit/${path}.py`);
    await expect(getCount(page)).toHaveText('1 finding');
    await executeCommand(page, 'withcolumns:rewrite');
    expect(await getFileText(page)).toBe(`${IMPORTS}\n${BATCH}\n`);
  } finally {
    await Promise.all([page.close(), tree.close()]);
  }
});
