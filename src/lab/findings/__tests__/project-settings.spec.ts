import type { Contents } from '@jupyterlab/services';

import { findProjectSettings } from '../project-settings';

/** Serves `files` as the contents API does, and rejects any other path. */
function createContents(files: Record<string, string>): Pick<Contents.IManager, 'get'> {
  const get = async (path: string) => {
    if (path in files) {
      return { content: btoa(files[path]) };
    }
    const prefix = /(^|:)$/.test(path) ? path : `${path}/`;
    const paths = Object.keys(files).filter(file => file.startsWith(prefix));
    if (paths.length === 0) {
      throw new Error(`404: ${path}`);
    }
    const entries = paths.map(file => ({
      path: file,
      name: file.slice(prefix.length),
      type: 'file'
    }));
    return { content: entries.filter(entry => !entry.name.includes('/')) };
  };
  return { get } as unknown as Contents.IManager;
}

test.each(['', 'Drive:'])('finds the settings up to the root %j without a 404', async drive => {
  const contents = createContents({
    [`${drive}requirements.txt`]: 'pyspark==3.2.1',
    [`${drive}jobs/requirements.txt`]: 'pandas',
    [`${drive}jobs/ruff.toml`]: 'line-length = 100',
    [`${drive}jobs/daily/a.ipynb`]: ''
  });
  expect(await findProjectSettings(contents, `${drive}jobs/daily/a.ipynb`)).toEqual({
    pinnedSparkVersion: { version: '3.2.1', source: `${drive}requirements.txt` },
    lineLength: 100
  });
});

test('stops at the root', async () => {
  expect(await findProjectSettings(createContents({ 'a.ipynb': '' }), 'a.ipynb')).toEqual({});
});

test('applies [tool.withcolumns] to the path of the notebook', async () => {
  const contents = createContents({
    'team/pyproject.toml': `[tool.withcolumns]
spark-version = "3.4"
helper = "lib/column_batch.py"
ignore = ["deep-plan"]
exclude = ["old"]
per-file-ignores = { "jobs/*.ipynb" = ["drop-loop"] }`,
    'team/jobs/a.ipynb': '',
    'team/old/a.ipynb': ''
  });
  expect(await findProjectSettings(contents, 'team/jobs/a.ipynb')).toEqual({
    sparkVersion: '3.4',
    helper: '../lib/column_batch.py',
    disabledRules: ['drop-loop', 'deep-plan']
  });
  const excluded = await findProjectSettings(contents, 'team/old/a.ipynb');
  expect(excluded.disabledRules).toContain('with-column-loop');
});
