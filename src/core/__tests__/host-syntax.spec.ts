/** Code that a host executes or overrides, although Python's parser does not show it. */
import { findSparkPin, readHost, type IWorkspace, type IOptions } from '..';
import { loadTestWorkspace } from './support';

const IMPORTS = 'from pyspark.sql import functions as F\n';
const ASSIGNMENT = 'names = ["a", "b"]\n';
/** Proven only while `names` is known not to hold `total`. */
const DEPENDENT_LOOP = 'for c in names:\n    df = df.withColumn(c, F.col(c) / F.col("total"))\n';
const LOOP = 'for c in ["a", "b"]:\n    df = df.withColumn(c, F.trim(c))\n';
const FIXED = 'df = df.withColumns({c: F.trim(c) for c in ["a", "b"]})\n';
const SCRIPT = { dialect: 'script' } as const;
const DATABRICKS = 'application/vnd.databricks.v1+notebook';

let workspace: IWorkspace;
beforeAll(async () => (workspace = await loadTestWorkspace()));

function getOutcomes(cells: string[], options?: Partial<IOptions>): string[] {
  const program = workspace.openDocument().update(cells, { dialect: 'ipython', ...options });
  return cells
    .flatMap((_, cell) => program.getFindings(cell))
    .map(({ rewrite }) => rewrite?.kind ?? 'declined');
}

function fixCells(cells: string[], options?: Partial<IOptions>): readonly string[] {
  return workspace.openDocument().fixAll(cells, { dialect: 'ipython', ...options }).cells;
}

const addMagicPrefix = (code: string) => code.replace(/^(?=.)/gm, '# MAGIC ');
const indent = (code: string) => code.replace(/^(?=.)/gm, '    ');

describe('a literal list', () => {
  test.each([
    'globals().update(overrides)',
    'globals()["names"] = other',
    'globals()[key] = other',
    'globals().get("names").append("total")',
    'vars().update(overrides)',
    'locals()["names"] = other',
    'exec(source)',
    'exec("names = other")',
    'exec(source, globals())',
    'eval(source)',
    'setattr(sys.modules[__name__], key, other)',
    'sys.modules["__main__"].names = other',
    'module = importlib.import_module(__name__)',
    'import __main__\n__main__.names = other',
    'import __main__ as main',
    'get_ipython().user_ns["names"] = other',
    'shell = get_ipython()\nshell.push(overrides)',
    'get_ipython().run_line_magic("run", "settings.py")',
    'get_ipython().magic("store -r")',
    'get_ipython().run_cell_magic("bash", "--out names", "ls")',
    'from settings import *',
    '%run settings.py',
    '%time %run settings.py',
    '%store -r',
    '%unknown_magic names',
    '%%unknown_magic\nnames <- 1',
    '%%bash --out names\nls',
    '%%R -o names\n1',
    '%%sql\nnames << select 1',
    '%%send_to_spark -i other -n names',
    '%%local\nnames = ["total", "a"]'
  ])('is unknown after %j', cell => {
    expect(getOutcomes([IMPORTS + ASSIGNMENT, cell, DEPENDENT_LOOP])).toEqual([
      expect.not.stringMatching('proven')
    ]);
  });

  test.each([
    'pass',
    'globals()["other"] = 1',
    'globals()[f"frame_{key}"] = 1',
    'print("names" in globals())',
    'exec(source, {})',
    'eval("1 + 1")',
    'def describe(value):\n    return locals()',
    'vars(args).update(overrides)',
    'get_ipython().run_line_magic("matplotlib", "inline")',
    'from awsglue.transforms import *',
    '# %run settings.py',
    '%%bash\necho names'
  ])('is known after %j', cell => {
    expect(getOutcomes([IMPORTS + ASSIGNMENT, cell, DEPENDENT_LOOP])).toEqual(['proven']);
  });

  test.each(['globals().update(overrides)', '%run settings.py', 'exec(source, globals())'])(
    'is unknown if an earlier function holds %j',
    statement => {
      const cells = [
        `def load():\n    ${statement}`,
        IMPORTS + ASSIGNMENT,
        `load()\n${DEPENDENT_LOOP}`
      ];
      expect(getOutcomes(cells)).toEqual([expect.not.stringMatching('proven')]);
    }
  );

  test.each([
    '# MAGIC %python\n# MAGIC names = ["total", "a"]',
    '# MAGIC %%pyspark\n# MAGIC names.insert(0, "total")',
    '# MAGIC %run ./settings',
    '# MAGIC %%local\n# MAGIC names = other',
    '# %store -r',
    '# names = !ls',
    '# %% magic_args="--out names" language="bash"\n# ls'
  ])('is unknown in a script after %j', comment => {
    const script = `${IMPORTS}${ASSIGNMENT}\n# %%\n${comment}\n\n# %%\n${DEPENDENT_LOOP}`;
    expect(getOutcomes([script], SCRIPT)).toEqual([expect.not.stringMatching('proven')]);
  });

  test.each([
    ['# PARAMETERS CELL ********************', '# CELL ********************'],
    ['# %% tags=["parameters"]', '# %%'],
    ['# + tags=["parameters"]', '# -']
  ])('is unknown under %j', (start, end) => {
    const script = `${IMPORTS}\n${start}\n${ASSIGNMENT}\n${end}\n${DEPENDENT_LOOP}`;
    expect(getOutcomes([script], SCRIPT)).toEqual(['guarded']);
  });

  test('is unknown once its cell is tagged as parameters', () => {
    const document = workspace.openDocument();
    const getKind = (parameterCells: number[]) =>
      document
        .update([IMPORTS + ASSIGNMENT, DEPENDENT_LOOP], { dialect: 'ipython', parameterCells })
        .getFindings(1)[0].rewrite?.kind;
    expect([getKind([]), getKind([0])]).toEqual(['proven', 'guarded']);
  });

  test('from the cluster is unknown under %%local', () => {
    const cells = [
      `%%local\n${IMPORTS}names = ["total", "a"]`,
      ASSIGNMENT,
      `%%local\n${DEPENDENT_LOOP}`
    ];
    expect(getOutcomes(cells)).toEqual([expect.not.stringMatching('proven')]);
  });
});

describe('included code', () => {
  const loop = 'for c in ["a", "b"]:\n    df = df.withColumn(c, mask(c))';
  const starImport = 'from pyspark.sql.functions import *';
  const definition = 'def mask(c):\n    return F.trim(c)';

  test.each([
    ['%run ./helpers'],
    ['from helpers import *'],
    [starImport, '%run ./helpers'],
    [definition, 'from helpers import *']
  ])('may define the function after %j', (...cells) => {
    expect(getOutcomes([IMPORTS, ...cells, loop])).toEqual([expect.not.stringMatching('proven')]);
  });

  test.each([starImport, definition, 'from pyspark.sql.functions import mask'])(
    'is shadowed by a later %j',
    cell => {
      expect(getOutcomes([IMPORTS, '%run ./helpers', cell, loop])).toEqual(['proven']);
    }
  );

  test('keeps its globals, because generated names have a prefix', () => {
    expect(fixCells([IMPORTS, '%run ./helpers', DEPENDENT_LOOP])[2]).toMatch(
      /^_wc_new_columns = \{\}/
    );
  });

  test('keeps a global with the name of a reduce parameter', () => {
    const code = 'df = reduce(lambda d, c: d.withColumn(c, F.col(c) / F.col("total")), names, df)';
    expect(
      fixCells([`${IMPORTS}from functools import reduce`, '%run ./helpers', code])[2]
    ).toContain('for _wc_c in names:');
  });
});

test('a magic that reads the loop variable keeps it bound', () => {
  expect(fixCells([IMPORTS, LOOP, '%%R -i c\n1'])[1]).toMatch(/^for c in/m);
});

test('reflection that reads the loop variable keeps it bound', () => {
  expect(fixCells([IMPORTS, LOOP, 'get_ipython().user_ns["c"]'])[1]).toMatch(/^for c in/m);
});

test.each([
  ['', 'print(get_ipython().user_ns["df"].columns)'],
  ['def run_hook():\n    exec(source, globals())', 'run_hook()']
])('a loop that may reach the frame by reflection is declined: %j, %j', (definition, statement) => {
  expect(getOutcomes([IMPORTS + definition, LOOP + indent(statement)])).toEqual(['declined']);
});

describe('embedded Python', () => {
  test.each(['%python', '%%pyspark'])('under # MAGIC %s is rewritten with its prefix', header => {
    const createScript = (code: string) =>
      `${IMPORTS}\n# COMMAND ----------\n\n${addMagicPrefix(`${header}\n${code}`)}\n# COMMAND ----------\n`;
    const guarded = fixCells([IMPORTS, DEPENDENT_LOOP])[1];
    for (const lineEnd of ['\n', '\r\n']) {
      const convert = (code: string) => [createScript(code).replaceAll('\n', lineEnd)];
      expect(fixCells(convert(LOOP), SCRIPT)).toEqual(convert(FIXED));
      expect(fixCells(convert(DEPENDENT_LOOP), SCRIPT)).toEqual(convert(guarded));
    }
  });

  test('is not read inside a string', () => {
    const script = `${IMPORTS}text = """\n${addMagicPrefix(`%python\n"""\n${LOOP}`)}`;
    expect(getOutcomes([script], SCRIPT)).toEqual([]);
  });

  test('gets no prompt inside a string', () => {
    const cell =
      '# Pad.\n>>> for c in ["a", "b"]:\n...     df = df.withColumn(c, F.lit("""x\ny"""))';
    expect(fixCells([IMPORTS, cell])[1]).toMatch(/^>>> df = df.withColumns[^]*"""x\ny"""/m);
  });

  test('has ranges in the source', () => {
    const script = IMPORTS + addMagicPrefix(`%python\n${LOOP}`);
    const [{ range }] = workspace.openDocument().update([script], SCRIPT).getFindings(0);
    expect(script.slice(range.from, range.to)).toBe('df.withColumn(c, F.trim(c))');
  });

  test('behind prompts is rewritten with prompts', () => {
    const addPrompts = (code: string) =>
      code.replace(/^(?=.)( ?)/gm, (_, space) => (space ? '...  ' : '>>> '));
    for (const loop of [LOOP, DEPENDENT_LOOP]) {
      expect(fixCells([IMPORTS, addPrompts(loop)])[1]).toBe(
        addPrompts(fixCells([IMPORTS, loop])[1])
      );
    }
  });

  test.each([
    ['%python\n', { [DATABRICKS]: { language: 'sql' } }],
    ['%%pyspark\n', { kernelspec: { name: 'synapse_spark' }, language_info: { name: 'scala' } }]
  ])('under %j is the only Python in a notebook of another language', (header, metadata) => {
    expect(fixCells([header + IMPORTS + LOOP, LOOP], readHost(metadata))).toEqual([
      header + IMPORTS + FIXED,
      LOOP
    ]);
  });
});

describe('marimo', () => {
  const createNotebook = (...cells: string[]) =>
    `import marimo\napp = marimo.App()\n\n@app.cell\ndef _():\n${indent(IMPORTS)}    return (F,)\n${cells
      .map(cell => `\n@app.cell\ndef _(F, names, df):\n${indent(cell)}    return\n`)
      .join('')}`;

  test('imports arrive as parameters', () => {
    expect(fixCells([createNotebook(LOOP)], SCRIPT)).toEqual([createNotebook(FIXED)]);
  });

  test('generated names are local to their cell', () => {
    const [fixed] = fixCells([createNotebook(DEPENDENT_LOOP, DEPENDENT_LOOP)], SCRIPT);
    expect(fixed.match(/^ {4}_new_columns = /gm)).toHaveLength(2);
  });
});

test.each([
  'def f[T = str, *Ts = *tuple[int], **P = [int]](df):',
  'class C[T: (int, str) = int](Base):\n    pass\ndef f(df):',
  'type Pair[\n    T = str,  # default\n] = tuple[T, T]\ndef f(df):'
])('the body after %j is analyzed', header => {
  expect(fixCells([IMPORTS, `${header}\n${indent(LOOP)}`])[1]).toBe(`${header}\n${indent(FIXED)}`);
});

test.each([
  'if t"{a!r:>{width}} b":',
  'if rt"{a}\\d":',
  'try:\n    pass\nexcept KeyError, ValueError, TypeError:',
  'try:\n    pass\nexcept* KeyError, ValueError:',
  'if [*f(a) for a in b]:',
  'if {**a for a in b}:',
  'if any(*[a, 1] for a in b):',
  'if {*(a or b) for a in b}:'
])('the block under %j is analyzed', header => {
  expect(fixCells([IMPORTS, `${header}\n${indent(LOOP)}`])[1]).toBe(`${header}\n${indent(FIXED)}`);
});

test.each([
  'lazy from pyspark.sql import functions as G',
  'lazy import pyspark.sql.functions as G'
])('%j binds its name', statement => {
  expect(getOutcomes([statement, LOOP.replace('F.', 'G.')])).toEqual(['proven']);
});

test.each(['[*pair for pair in [("a", "total"), ("b",)]]', '[t"a", t"b"]'])(
  'the items of %s are unknown',
  value => {
    expect(getOutcomes([`${IMPORTS}names = ${value}`, DEPENDENT_LOOP])).toEqual([
      expect.not.stringMatching('proven')
    ]);
  }
);

test.each(['from functools import reduce as fold', 'import functools\nfold = functools.reduce'])(
  'reduce is found after %j',
  statement => {
    const code = 'df = fold(lambda d, c: d.withColumn(c, F.trim(c)), ["a", "b"], df)\n';
    expect(fixCells([IMPORTS + statement, code])[1]).toBe(FIXED);
  }
);

test('snowpark_connect is PySpark', () => {
  expect(getOutcomes([`from snowflake import snowpark_connect\n${IMPORTS}`, LOOP])).toEqual([
    'proven'
  ]);
});

test('400 conditional loops in one script are all rewritten', () => {
  const loop = 'for c in ["a", "b"]:\n    df = df.withColumn(c, F.trim(c)) if c in keep else df\n';
  const functions = Array.from(
    { length: 400 },
    (_, index) => `def f${index}(df, keep):\n${indent(loop)}    return df\n`
  );
  expect(getOutcomes([IMPORTS + functions.join('')], SCRIPT)).toEqual(Array(400).fill('proven'));
});

describe('the Spark version', () => {
  const glue = readHost({ kernelspec: { name: 'glue_pyspark' } });
  const getVersion = (cell: string, options?: Partial<IOptions>) =>
    workspace
      .openDocument()
      .update([cell], { dialect: 'ipython', ...options })
      .getDeclaredSparkVersion()?.version;

  test.each([
    ['', '3.3'],
    ['%glue_version 5.0', '3.5'],
    ['# %glue_version 5.0', '3.3'],
    ['%%configure\n{\n  "glue_version": "3.0"\n}', '3.1']
  ])('of a Glue notebook with %j is %s', (cell, expected) =>
    expect(getVersion(cell, glue)).toBe(expected)
  );

  test.each([
    ['%pip install pyspark==3.2.1', '3.2.1'],
    ['!pip install -q pandas "pyspark[sql] >= 3.3, <4"', '3.3'],
    ['!{sys.executable} -m pip install \\\n  pyspark~=3.1.0', '3.1.0'],
    ['%conda install pyspark=3.4', '3.4'],
    ['%pip install "pyspark<3.3"', '3.2.4'],
    ['%pip install "pyspark<4" pyspark-stubs==2.4', undefined],
    ['# %pip install pyspark==3.2.1', undefined]
  ])('after %j is %s', (cell, expected) => expect(getVersion(cell)).toBe(expected));

  test.each([
    ['requirements.txt', '# pyspark==2.4\r\npyspark==3.3.* ; python_version > "3.8"\r\n', '3.3'],
    ['requirements-dev.txt', 'pyspark==3.4.1 \\\n  --hash=sha256:0', '3.4.1'],
    ['requirements.txt', 'pyspark', undefined],
    ['pyproject.toml', '[project]\ndependencies = ["PySpark>=3.2,<4"]', '3.2'],
    ['pyproject.toml', '[project.optional-dependencies]\npyspark = ["pyspark>=3.4"]', '3.4'],
    ['pyproject.toml', '[dependency-groups]\ndev = ["pyspark==4"]', '4.0'],
    ['pyproject.toml', '[tool.poetry.dependencies]\npyspark = "^3.1"', '3.1'],
    ['pyproject.toml', '[tool.poetry.dependencies]\npyspark = { version = "3.2.1" }', '3.2.1'],
    ['pyproject.toml', '[project]\ndescription = "pyspark==2.4"', undefined],
    ['notes.txt', 'pyspark==2.4', undefined]
  ])('in %s with %j is %s', async (fileName, text, expected) => {
    const pin = await findSparkPin({
      fileNames: [fileName],
      getPath: name => name,
      readFile: async () => text
    });
    expect(pin?.version).toBe(expected);
  });
});
