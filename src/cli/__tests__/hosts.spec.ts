import { readFileSync } from 'node:fs';
import {
  checkPaths,
  FIXED,
  IMPORTS,
  LOOP,
  createNotebook,
  resolvePath,
  readFile,
  runCli,
  writeFiles
} from './harness';

const createMetadata = (name: string, language: string, reported: string) => ({
  kernelspec: { name, language },
  language_info: { name: reported }
});
const IPYKERNEL = createMetadata('python3', 'python', 'python');
const SYNAPSE = createMetadata('synapse_pyspark', '', 'python');

/** Each `python` prefix leaves its cell Python, and each `foreign` one makes it something else. */
const NOTEBOOKS = {
  ipykernel: {
    metadata: IPYKERNEL,
    python: [
      '',
      '%%time\n',
      '%%capture out\n',
      '%matplotlib inline\n!ls -l\nfiles = !ls\nspark.sql?\npip install pyspark\n'
    ],
    foreign: ['%%bash\n', '%%writefile job.py\n', '%%sql\n']
  },
  sparkmagic: {
    metadata: createMetadata('pysparkkernel', '', 'pyspark'),
    python: ['', '%%spark -o df\n', '%%local\n'],
    foreign: ['%%spark -c sql\n', '%%configure -f\n']
  },
  Glue: {
    metadata: createMetadata('glue_pyspark', 'python', 'Python_Glue_Session'),
    python: ['%glue_version 4.0\n%idle_timeout 60\n'],
    foreign: ['%%sql\n']
  },
  Synapse: { metadata: SYNAPSE, python: ['', '%%pyspark\n'], foreign: ['%%spark\n', '%%csharp\n'] },
  Databricks: {
    metadata: { 'application/vnd.databricks.v1+notebook': { language: 'python' } },
    python: ['', '%python\n'],
    foreign: ['%scala\n', '%md\n', '%sql\n']
  }
};

test.each(Object.entries(NOTEBOOKS))('%s: only Python cells are rewritten', (_, host) => {
  const createCells = (code: string) => [
    IMPORTS,
    ...host.python.map(prefix => prefix + code),
    ...host.foreign.map(prefix => prefix + LOOP)
  ];
  writeFiles({ 'a.ipynb': createNotebook(createCells(LOOP), host.metadata) });
  expect(checkPaths().map(finding => finding.cell)).toEqual(
    host.python.map((_, index) => index + 2)
  );
  expect(runCli('fix .').status).toBe(0);
  expect(readFile('a.ipynb')).toBe(createNotebook(createCells(FIXED), host.metadata));
});

const SCRIPTS = {
  Databricks: (code: string) => `# Databricks notebook source
${IMPORTS}
# COMMAND ----------

# MAGIC %scala
${LOOP.replace(/^/gm, '# MAGIC ')}

# COMMAND ----------

# DBTITLE 1,Trim
${code}

# COMMAND ----------

display(df)
`,
  Fabric: (code: string) => `# Fabric notebook source

# CELL ********************

${IMPORTS}${code}

# METADATA ********************

# META {
# META   "language": "python"
# META }
`,
  jupytext: (code: string) => `# %%\n${IMPORTS}\n# %% Trim\n${code}\n\n# %% [markdown]\n# Done\n`
};

test.each(Object.entries(SCRIPTS))('%s script: cell markers are preserved', (_, script) => {
  writeFiles({ 'a.py': script(LOOP) });
  expect(checkPaths().map(finding => finding.cell)).toEqual([null]);
  runCli('fix .');
  expect(readFile('a.py')).toBe(script(FIXED));
});

test('Scala, R and Snowpark get no findings', () => {
  const snowpark = 'from snowflake.snowpark import functions as F\n';
  writeFiles({
    'scala.ipynb': createNotebook([IMPORTS, LOOP], createMetadata('sparkkernel', '', 'scala')),
    'r.ipynb': createNotebook([IMPORTS, LOOP], createMetadata('ir', 'R', 'R')),
    'snowpark.ipynb': createNotebook([snowpark, LOOP], IPYKERNEL),
    'snowpark.py': snowpark + LOOP
  });
  expect(runCli('check .')).toMatchObject({ status: 0, stdout: 'No findings in 4 files.\n' });
});

/** The `select` form of old Spark needs a frame whose column names are unique. */
const READ_TABLE = 'df = spark.table("orders")\n';

test.each([
  ['a Synapse pool', [], { ...SYNAPSE, a365ComputeOptions: { sparkVersion: '3.2' } }],
  ['%glue_version', ['%glue_version 3.0'], NOTEBOOKS.Glue.metadata]
])('the Spark version of %s applies unless the option gives another', (_, first, metadata) => {
  writeFiles({ 'a.ipynb': createNotebook([...first, IMPORTS, READ_TABLE, LOOP], metadata) });
  const legacyDiff = runCli('fix --diff .').stdout;
  expect(legacyDiff).toContain('.select(');
  expect(legacyDiff).not.toContain('withColumns');
  expect(runCli('fix --diff --spark-version 3.5 .').stdout).toContain(`+${FIXED}`);
});

test('a cell tagged parameters is not trusted', () => {
  const loop = 'for c in names:\n    df = df.withColumn(c, F.col(c) / F.col("total"))';
  const parameters = { source: 'names = ["a", "b"]', metadata: { tags: ['parameters'] } };
  writeFiles({
    'a.ipynb': createNotebook([{ cell_type: 'markdown', source: '' }, IMPORTS, parameters, loop])
  });
  expect(checkPaths().map(finding => finding.rewrite?.kind)).toEqual(['guarded']);
});

test('fix uses the nearest pin in the repository, and prints each version and its source', () => {
  writeFiles({
    'requirements.txt': Buffer.from('\ufeffpyspark>=3.2,<4\r\n', 'utf16le'),
    'old/jobs/a.py': IMPORTS + READ_TABLE + LOOP,
    'new/pyproject.toml': '[project]\ndependencies = ["pyspark==4.0.1"]',
    'new/b.py': IMPORTS + LOOP,
    'other/.git/HEAD': '',
    'other/c.py': IMPORTS + LOOP
  });
  expect(runCli('fix --diff --spark-version 3.4 .').stderr).toContain(
    'Assumed Spark 3.4 (from --spark-version).'
  );
  const { stdout } = runCli('fix .');
  expect(stdout).toContain('Assumed Spark 3.2 (from requirements.txt) for old/jobs/a.py.');
  expect(stdout).toContain('Assumed Spark 4.0.1 (from new/pyproject.toml) for new/b.py.');
  expect(stdout).toMatch(/Assumed Spark 3.5 or later \(the default.*\) for other\/c.py/);
  expect(readFile('old/jobs/a.py')).toContain('.select(');
  expect(readFile('new/b.py')).toBe(IMPORTS + FIXED);
});

test('an invalid pyproject.toml that mentions PySpark is an error', () => {
  writeFiles({ 'pyproject.toml': 'dependencies = ["pyspark', 'a.py': IMPORTS + LOOP });
  const { status, stderr } = runCli('fix .');
  expect(status).toBe(2);
  expect(stderr).toContain('cannot read the PySpark version from pyproject.toml');
  expect(readFile('a.py')).toBe(IMPORTS + LOOP);
});

test.each([
  ['latin-1', 'caf\xe9', 'caf\xe9'],
  ['cp1251', '\xc6', '\xe6'],
  ['shift_jis', '\x95\x5c', '\x95\x5c'],
  ['ascii', '\\u00c9', '\\u00e9']
])('a guard under coding: %s is written in that encoding', (encoding, name, lowercaseName) => {
  const loop = `for c in names:\n    df = df.withColumn(c, F.col(c) / F.col("${name}"))\n`;
  writeFiles({
    'a.py': Buffer.from(`#!/bin/python\n# -*- coding: ${encoding} -*-\n${IMPORTS}${loop}`, 'latin1')
  });
  expect(runCli('fix .').status).toBe(0);
  const fixed = readFileSync(resolvePath('a.py'), 'latin1');
  expect(fixed).toContain(`F.col("${name}")`);
  expect(fixed.split('\n').find(line => line.startsWith('    if '))).toContain(
    `"${lowercaseName}"`
  );
});
