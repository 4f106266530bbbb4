import { existsSync, readFileSync } from 'node:fs';
import {
  checkPaths,
  createNotebook,
  IMPORTS,
  readFile,
  resolvePath,
  runCli,
  runShell,
  writeFiles
} from './harness';

const CLASS = readFileSync('src/python/column_batch.py', 'utf8').trimEnd();
const OLD_CLASS = CLASS.replace(/version \d+/, 'version 0').replace('def apply(', 'def flush(');
const LOOP = 'for c in names:\n    df = df.withColumn(c, build(c))';
const IMPORT = 'from column_batch import ColumnBatch\n';

const indent = (code: string) => code.replace(/^(?=.)/gm, '    ');
const readCells = (name: string) => JSON.parse(readFile(name)).cells;
const readSources = (name: string): string[] =>
  readCells(name).map((cell: { source: string[] }) => cell.source.join(''));

/** Fixes `text` twice, and returns the result with `<class>` and `<loop>` for the generated code. */
function fixScript(text: string, helper = 'inline', path = 'job.py'): string {
  writeFiles({ [path]: text });
  expect(runCli(`fix --helper ${helper} ${path}`)).toMatchObject({ status: 0, stderr: '' });
  const fixed = readFile(path);
  expect(runCli(`fix --helper ${helper} ${path}`).stdout).toMatch(/^Made 0 rewrites/);
  expect(readFile(path)).toBe(fixed);
  expect(runShell(`python3 -m ast ${path}`, { maxBuffer: Infinity }).stderr).toBe('');
  return fixed
    .replaceAll(CLASS, '<class>')
    .replaceAll(indent(CLASS), '    <class>')
    .replace(/\w+ = ColumnBatch\(df\)[^]*?\.apply\(\)/g, '<loop>');
}

describe('--helper inline in a script', () => {
  const DATABRICKS = '# Databricks notebook source\n';
  const COMMAND = '# COMMAND ----------\n\n';
  const MAGIC_LOOP = `%python\n${LOOP}`.replace(/^/gm, '# MAGIC ');
  const PREAMBLE = `#!/usr/bin/env python\n"""Job."""\n\nfrom __future__ import annotations\n\n${IMPORTS}`;

  test.each([
    [
      'after the imports',
      `${PREAMBLE}\n# Cast.\n${LOOP}\n`,
      `${PREAMBLE}\n# isort: split\n\n<class>\n\n\n# Cast.\n<loop>\n`
    ],
    ['once', `${LOOP}\ndf.show()\n${LOOP}\n`, '<class>\n\n\n<loop>\ndf.show()\n<loop>\n'],
    [
      'after a shebang',
      `#!/bin/python\n# Cast.\n${LOOP}\n`,
      '#!/bin/python\n<class>\n\n\n# Cast.\n<loop>\n'
    ],
    [
      'in a jupytext cell',
      `# %%\n${IMPORTS}\n# %% Cast\n${LOOP}\n`,
      `# %%\n${IMPORTS}\n# %%\n<class>\n\n\n# %% Cast\n<loop>\n`
    ],
    [
      'in a Databricks cell above a # MAGIC cell',
      `${DATABRICKS}${IMPORTS}\n${COMMAND}${MAGIC_LOOP}\n`,
      `${DATABRICKS}${IMPORTS}\n${COMMAND}<class>\n\n\n${COMMAND}# MAGIC %python\n# MAGIC <loop>\n`
    ],
    [
      'above a first # MAGIC cell',
      `${DATABRICKS}${MAGIC_LOOP}\n`,
      `${DATABRICKS}<class>\n\n${COMMAND}# MAGIC %python\n# MAGIC <loop>\n`
    ],
    [
      'in a marimo cell',
      `import marimo\n\napp = marimo.App()\n\n\n@app.cell\ndef _(build, names, spark):\n    df = spark.table("t")\n${indent(LOOP)}\n    return\n`,
      'import marimo\n\napp = marimo.App()\n\n\n@app.cell(hide_code=True)\ndef _():\n    <class>\n\n    return (ColumnBatch,)\n\n\n@app.cell\ndef _(ColumnBatch, build, names, spark):\n    df = spark.table("t")\n    <loop>\n    return\n'
    ],
    ['by updating an older copy', `${OLD_CLASS}\n\n\nx = 1\n`, '<class>\n\n\nx = 1\n'],
    ['by moving a later copy', `${LOOP}\n${CLASS}\n\n\nx = 1\n`, '<class>\n\n\n<loop>\nx = 1\n']
  ])('defines the class %s', (_, text, expected) => {
    expect(fixScript(text)).toBe(expected);
  });

  test('gives a Fabric cell its metadata, and stays out of the parameters cell', () => {
    const marker = '# PARAMETERS CELL ********************';
    expect(fixScript(`# Fabric notebook source\n\n${marker}\n\n${LOOP}\n`)).toMatch(
      /source\n\n# CELL \*+\n\n<class>\n+# METADATA \*+\n[^]*# META }\n\n# PARAMETERS CELL/
    );
  });

  test('keeps CRLF', () => {
    expect(fixScript(`${IMPORTS}${LOOP}\n`.replaceAll('\n', '\r\n'))).not.toMatch(/[^\r]\n/);
    expect(readFile('job.py').replaceAll('\r', '')).toContain(CLASS);
  });

  test('rebinds none of the public names of the script', () => {
    expect(CLASS.match(/^(from|import) .*/gm)!.filter(line => !/ as _\w+$/.test(line))).toEqual([]);
  });

  test.each([
    'from lib import ColumnBatch',
    'class ColumnBatch: pass',
    'def f(ColumnBatch): pass',
    '_re = 1'
  ])('is not offered after `%s`', line => {
    writeFiles({ 'job.py': `${line}\n${LOOP}\n` });
    const [{ rewrite, reason }] = checkPaths('--helper inline job.py');
    expect(rewrite).toBeNull();
    expect(reason).toContain('The helper form is unavailable');
  });

  test('a copy gets no findings, and a newer one is kept', () => {
    const newer = `${CLASS.replace(/version \d+/, 'version 999')}\n`;
    writeFiles({ 'job.py': newer });
    expect(checkPaths()).toEqual([]);
    runCli('fix --helper inline .');
    expect(readFile('job.py')).toBe(newer);
  });
});

describe('--helper inline in a notebook', () => {
  test('adds one collapsed cell, and changes no other bytes', () => {
    const cells = [IMPORTS, { cell_type: 'markdown', source: 'é' }, LOOP, LOOP];
    writeFiles({ 'a.ipynb': createNotebook(cells) });
    expect(runCli('fix --diff --helper inline .').stdout).toContain('new cell above cell 3\n@@');
    expect(runCli('fix --helper inline .').stdout).toContain('Added ColumnBatch to a.ipynb.');
    const helperCell = {
      metadata: { jupyter: { source_hidden: true } },
      source: CLASS.split(/(?<=\n)/)
    };
    const rewritten = readCells('a.ipynb').slice(3);
    expect(readFile('a.ipynb').match(/= ColumnBatch\(df\)/g)).toHaveLength(2);
    expect(readFile('a.ipynb')).toBe(
      createNotebook([...cells.slice(0, 2), helperCell, ...rewritten])
    );
  });

  test('gives the cell a unique id, and numbers the remaining findings after it', () => {
    const cells = [
      { id: 'column-batch', source: LOOP },
      { id: 'b', source: 'df = spark.table("t")\ndf.withColumn("a", x)\nx = 1' }
    ];
    const notebook = { ...JSON.parse(createNotebook(cells)), nbformat_minor: 5 };
    writeFiles({ 'a.ipynb': JSON.stringify(notebook) });
    expect(runCli('fix --helper inline .').stdout).toContain('a.ipynb:cell 3:2:1');
    expect(readCells('a.ipynb')[0].id).toBe('column-batch-2');
  });

  test.each([
    ['%%spark -s etl -o df', '%%spark -s etl\n', {}],
    ['%%time', '', {}],
    ['%python', '%python\n', { 'application/vnd.databricks.v1+notebook': { language: 'sql' } }],
    ['%%pyspark', '%%pyspark\n', { kernelspec: { name: 'synapse_spark' } }]
  ])('runs the class in the namespace of %s', (magic, expected, metadata) => {
    writeFiles({ 'a.ipynb': createNotebook([`${magic}\n${LOOP}`], metadata) });
    runCli('fix --helper inline .');
    expect(readSources('a.ipynb')[0]).toBe(expected + CLASS);
  });

  test('moves a later copy above the first use', () => {
    writeFiles({ 'a.ipynb': createNotebook([LOOP, OLD_CLASS, 'x = 1']) });
    runCli('fix --helper inline .');
    expect(readSources('a.ipynb')).toEqual([
      CLASS,
      expect.stringContaining('ColumnBatch(df)'),
      'x = 1'
    ]);
  });
});

describe('--helper PATH', () => {
  test.each([
    ['', `${IMPORT}\n`],
    ['from __future__ import annotations\n\n', `from __future__ import annotations\n\n${IMPORT}\n`],
    ['"""Job."""\n', `"""Job."""\n\n${IMPORT}\n`],
    [`import os\n\n${IMPORTS}\n`, `import os\n\n${IMPORTS}\n${IMPORT}\n`],
    [
      'import os\n\nimport base\nfrom tools import x\n\n',
      `import os\n\nimport base\n${IMPORT}from tools import x\n\n`
    ],
    ['import os\n\nfrom tools import x\n\n', `import os\n\n${IMPORT}from tools import x\n\n`]
  ])('sorts the import into %j', (before, after) => {
    writeFiles({ 'base.py': '', 'tools.py': '' });
    expect(fixScript(`${before}${LOOP}\n`, 'column_batch.py')).toBe(`${after}<loop>\n`);
    expect(readFile('column_batch.py')).toBe(`${CLASS}\n`);
  });

  test.each([
    ['', 'etl.batch'],
    ['from . import jobs\n', '.batch']
  ])('imports from the package after %j', (imports, name) => {
    writeFiles({ 'src/etl/__init__.py': '' });
    const fixed = fixScript(`${imports}${LOOP}\n`, 'src/etl/batch.py', 'src/etl/job.py');
    expect(fixed).toContain(`from ${name} import ColumnBatch\n`);
  });

  test('is not used where the import would fail', () => {
    writeFiles({
      'notebooks/a.ipynb': createNotebook([LOOP]),
      'remote.ipynb': createNotebook([LOOP], { kernelspec: { name: 'pysparkkernel' } })
    });
    expect(
      runCli('fix --helper batch.py .').stdout.match(/helper form is unavailable/g)
    ).toHaveLength(2);
    expect(existsSync(resolvePath('batch.py'))).toBe(false);
  });

  test('never replaces another file, and updates an older module', () => {
    writeFiles({ 'job.py': LOOP, 'mine.py': 'x = 1\n', 'old.py': `${OLD_CLASS}\n` });
    const { status, stderr } = runCli('fix --helper mine.py .');
    expect([status, readFile('mine.py'), readFile('job.py')]).toEqual([2, 'x = 1\n', LOOP]);
    expect(stderr).toContain('was not written by withcolumns');
    expect(runCli('fix --helper old.py job.py').stdout).toContain('Updated ColumnBatch in old.py.');
    expect(readFile('old.py')).toBe(`${CLASS}\n`);
  });

  test('--diff is a patch that creates the module once', () => {
    writeFiles({ 'a.py': `${LOOP}\n`, 'b.py': `${LOOP}\n` });
    expect(runShell('withcolumns fix --diff --helper lib/batch.py . | git apply -p0').status).toBe(
      0
    );
    expect(readFile('lib/batch.py')).toBe(`${CLASS}\n`);
    expect(readFile('b.py')).toMatch(/^from lib.batch import ColumnBatch\n/);
  });

  test('parallel workers share one module', () => {
    const files = Array.from({ length: 1000 }, (_, index) => [
      `f${index}.py`,
      index % 25 ? '' : LOOP
    ]);
    writeFiles(Object.fromEntries(files));
    const { status, stdout } = runCli('fix --helper batch.py .');
    expect([status, readFile('batch.py')]).toEqual([0, `${CLASS}\n`]);
    expect(stdout).toContain('Made 40 rewrites in 40 files.');
  });
});

test('--unsafe-fixes applies the plain form, and prints its assumption', () => {
  writeFiles({ 'job.py': `${IMPORTS}${LOOP}\n` });
  expect(checkPaths()[0].rewrite).toBeNull();
  const [{ rewrite }] = checkPaths('--unsafe-fixes .');
  expect(rewrite!.kind).toBe('plain');
  expect(runCli('fix --unsafe-fixes .').stdout).toContain(
    `job.py:3: unsafe fix: ${rewrite!.caveat}\n`
  );
  expect(readFile('job.py')).toContain('{c: build(c) for c in names}');
});
