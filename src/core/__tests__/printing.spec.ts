/** The text of rewrites. spark-tests checks on Spark that they preserve the result. */
import { applyEdits, type IWorkspace, type IFinding } from '..';
import * as generator from '../codegen/generator';
import type { IComprehensionForm } from '../planning/plan';
import type { IFor } from '../syntax/ast';
import { loadTestWorkspace } from './support';

const PRELUDE = 'from pyspark.sql import functions as F\ndf = spark.table("orders")';
const joinLines = (...lines: string[]) => lines.join('\n');
let workspace: IWorkspace;

beforeAll(async () => {
  workspace = await loadTestWorkspace();
});

const fixCode = (code: string) =>
  workspace.openDocument().fixAll([PRELUDE, code], { dialect: 'ipython' }).cells[1];
const getFirstFinding = (code: string): IFinding =>
  workspace.openDocument().update([PRELUDE, code], { dialect: 'ipython' }).getFindings(1)[0];

test('a guard uses the quotes, tabs and line endings of the surrounding code', () => {
  const code = "for c in names:\r\n\tdf = df.withColumn(c, F.col(c) / F.col('qty'))\r\n";
  expect(fixCode(code).split('\r\n')).toEqual([
    'new_columns = {}',
    'for c in names:',
    '\t# One withColumns call cannot read its own results, so apply them first.',
    "\tif {c.strip('`').lower(), 'qty'} & {k.lower() for k in new_columns}:",
    '\t\tdf, new_columns = df.withColumns(new_columns), {}',
    "\tnew_columns[c] = F.col(c) / F.col('qty')",
    'if new_columns:',
    '\tdf = df.withColumns(new_columns)',
    ''
  ]);
});

test('a leading `continue` becomes a filter', () => {
  const code = joinLines(
    'for c in ["a", "id"]:',
    '    if c == "id":',
    '        continue',
    '    df = df.withColumn(c, F.abs(c))'
  );
  expect(fixCode(code)).toBe(
    'df = df.withColumns({c: F.abs(c) for c in ["a", "id"] if c != "id"})'
  );
});

test('a multiline value gets parentheses instead of backslashes, and its strings are unchanged', () => {
  const code = joinLines(
    'for c in ["a"]:',
    '    print(c)',
    '    df = df.withColumn(c, F.when(F.col(c) > 1, """x',
    '  y""") \\',
    '                 .otherwise("z"))'
  );
  expect(fixCode(code)).toContain(
    joinLines(
      '    new_columns[c] = (',
      '        F.when(F.col(c) > 1, """x',
      '  y""")',
      '        .otherwise("z")',
      '    )'
    )
  );
});

test('comments stay with their operations in a merged chain', () => {
  const code = joinLines(
    'df = df.withColumn("a", F.lit(1))  # one',
    '# two',
    'df = df.withColumn("b", F.lit(2))',
    'df = df.withColumn("c", F.lit(3))  # three'
  );
  expect(fixCode(code)).toBe(
    joinLines(
      'df = df.withColumns(',
      '    {',
      '        "a": F.lit(1),  # one',
      '        # two',
      '        "b": F.lit(2),',
      '        "c": F.lit(3),  # three',
      '    }',
      ')'
    )
  );
});

test('branches that need the same check share one', () => {
  const code = joinLines(
    'for c, up in pairs:',
    '    if up:',
    '        df = df.withColumn(c, F.col(c) + 1)',
    '    else:',
    '        df = df.withColumn(c, F.col(c) - 1)'
  );
  expect(fixCode(code).match(/in new_columns}/g)).toHaveLength(1);
});

test('a guard does not call a builtin that the program has shadowed', () => {
  const loop = joinLines('for c in ["a", "b"]:', '    df = df.withColumn(c, F.col(c) + offset)');
  expect(fixCode(loop)).toContain('hasattr(offset, "alias")');
  expect(getFirstFinding(joinLines('hasattr = 1', loop)).reason?.id).toBe('uncheckable');
});

test.each([
  ['for c in names:\n    df = df.withColumn(c, F.trim(c))', 'differ only in case'],
  ['for c in ["a", "b"]:\n    df = df.withColumnRenamed(c, c + "_1")', 'duplicate column names'],
  ['for c in ["a", "b"]:\n    df = df.withColumn(c, F.trim(c))', null],
  ['for c in names:\n    df = df.withColumn(c, F.col(c) + 1)', null]
])('the caveat of %j', (code, expected) => {
  expect(getFirstFinding(code).rewrite!.caveat).toEqual(
    expected && expect.stringContaining(expected)
  );
});

test('the message counts the iterations where the source shows them', () => {
  const loop = (items: string) =>
    getFirstFinding(joinLines(`for i in ${items}:`, '    df = df.withColumn(f"c{i}", F.lit(i))'))
      .message;
  expect(loop('range(2, 1502)')).toContain('1,500 iterations');
  expect(loop('range(n)')).not.toContain('iteration');
});

test('the plain form is offered for an unknown read, and names it', () => {
  const code = joinLines(
    'for c in ["a", "b"]:',
    '    df = df.withColumn(c, F.max(c).over(window))'
  );
  const { rewrite, choices } = getFirstFinding(code);
  expect(rewrite).toBeNull();
  const plain = choices.find(({ id }) => id === 'plain-form')!;
  expect(plain.assumption).toContain('`window`');
  expect(applyEdits(code, plain.edits)).toBe(
    'df = df.withColumns({c: F.max(c).over(window) for c in ["a", "b"]})'
  );
});

test('the plain form is not offered for a dependency that the source shows', () => {
  const code = joinLines(
    'for c in ["a", "b"]:',
    '    df = df.withColumn(c, F.max("a").over(window))'
  );
  const { rewrite, choices } = getFirstFinding(code);
  expect(rewrite).toBeNull();
  expect(choices.map(({ id }) => id)).not.toContain('plain-form');
});

test.each([
  ['checkpoints', '    df = df.localCheckpoint()'],
  ['frameChanged', '    df = df.filter(F.col(c) > 0)'],
  ['frameUsed', '    df.show()'],
  ['generator', '    df = df.withColumn("e", F.explode("items"))']
])('a refusal has the reason %s', (id, line) => {
  expect(
    getFirstFinding(joinLines('for c in names:', '    df = df.withColumn(c, F.lit(0))', line))
      .reason?.id
  ).toBe(id);
});

describe('formatting', () => {
  const longLoop = joinLines(
    'for column_name in ["first_name", "last_name"]:',
    '    df = df.withColumn(column_name, F.trim(column_name))'
  );

  test('uses the configured line length', () => {
    const { cells } = workspace
      .openDocument()
      .fixAll([PRELUDE, longLoop], { dialect: 'ipython', lineLength: 120 });
    expect(cells[1]).not.toContain('\n');
    expect(fixCode(longLoop).split('\n')).toHaveLength(3);
  });

  test('detects the line length at which the code is formatted', () => {
    const call = `print(${Array(10).fill('argument').join(', ')})`;
    expect(fixCode(joinLines(call, longLoop)).split('\n')).toHaveLength(2);
  });

  test('keeps the layout of code that is not formatted', () => {
    expect(fixCode('for c in ["a","b"]:\n  df=df.withColumn(c,F.round( c,2 ))')).toBe(
      'df = df.withColumns({c: F.round( c,2 ) for c in ["a","b"]})'
    );
  });

  test('takes no quote from a comment', () => {
    const code = joinLines(
      "for c in names:  # the user's list",
      '    df = df.withColumn(c, F.col(c) + F.col("qty"))'
    );
    expect(fixCode(code)).toContain('c.strip("`")');
  });

  test('reuses the parentheses of a value that wraps', () => {
    const value = `F.col(c) + ${Array(6).fill('F.lit(1)').join(' + ')}`;
    expect(
      fixCode(`for c in ["a"]:\n    print( c)\n    df = df.withColumn(c,(${value}))`)
    ).toContain(`new_columns[c] = (\n        ${value}\n    )`);
  });

  test('runs only when edits are read', async () => {
    const formatter = jest.fn((code: string) => code);
    const document = (await loadTestWorkspace(formatter)).openDocument();
    const [{ rewrite }] = document
      .update([PRELUDE, longLoop], { dialect: 'ipython' })
      .getFindings(1);
    expect(formatter).not.toHaveBeenCalled();
    expect(rewrite!.edits).toHaveLength(1);
    expect(formatter).toHaveBeenCalled();
  });
});

test.each([
  [
    'a comprehension',
    'for c in ["a", "b"]:\n    df = df.withColumn(c, F.abs(c))  # noqa: X',
    /F\.abs\(c\) {2}# noqa: X$/m
  ],
  [
    'a clause',
    'for c in ["a", "b"]:  # noqa: X\n    df = df.withColumn(c, F.abs(c))',
    /"b"\] {2}# noqa: X$/m
  ],
  [
    'a fold',
    'for v in [1, 2]:\n    df = df.withColumn("qty", F.col("qty") + v)  # noqa: X',
    /qty \+ v {2}# noqa: X$/m
  ],
  [
    'a whole statement',
    'for c in names:\n    df = df.withColumn(c, F.lit(0))  # fmt: skip',
    /in names\} {2}# fmt: skip$/m
  ],
  [
    'the last entry of a chain',
    joinLines(...['a', 'b', 'c'].map(name => `df = df.withColumn("${name}", F.lit(0))`)) +
      '  # noqa: X',
    /"c": F\.lit\(0\), {2}# noqa: X$/m
  ]
])('a pragma stays on %s', (_, code, expected) => {
  expect(fixCode(code)).toMatch(expected);
});

test('a batch whose default name is in use is named after its columns', () => {
  const code = joinLines(
    'new_columns = 1',
    'for c in ["a"]:',
    '    print(c)',
    '    df = df.withColumn(f"{c}_log", F.log(c))'
  );
  expect(fixCode(code)).toContain('log_columns = {}');
});

describe('a chain', () => {
  const createCalls = (count: number, value = 'F.lit(0)') =>
    Array.from({ length: count }, (_, index) => `df = df.withColumn("c${index}", ${value})`);
  const longValue = `F.concat(\n${'    F.lit("x"),\n'.repeat(8)})`;

  test.each([
    ['blank lines', createCalls(4).join('\n\n')],
    ['banner comments', createCalls(4).join('\n# --- next ---\n')],
    [
      'one long pair',
      joinLines(
        ...createCalls(2, 'F.concat_ws("-", "country", "region", "city", "street")'),
        'df = df.withColumn("d", F.col("c1"))'
      )
    ],
    ['long expressions', createCalls(4, longValue).join('\n')]
  ])('with %s has no finding', (_, code) => {
    expect(getFirstFinding(code)).toBeUndefined();
  });

  test('is merged within each section', () => {
    const calls = createCalls(12);
    const code = `${joinLines(...calls.slice(0, 6))}\n\n${joinLines(...calls.slice(6))}`;
    expect(fixCode(code).match(/withColumns?\(/g)).toEqual(['withColumns(', 'withColumns(']);
  });

  test('of ten calls is merged across blank lines', () => {
    expect(fixCode(createCalls(10).join('\n\n')).match(/withColumns?\(/g)).toEqual([
      'withColumns('
    ]);
  });
});

describe('a guard', () => {
  test('precedes the comment of its statement', () => {
    const code = joinLines(
      'for c in names:',
      '    # Add one.',
      '    df = df.withColumn(c, F.col(c) + 1)'
    );
    expect(fixCode(code)).toContain(
      joinLines('    # Add one.', '    new_columns[c] = F.col(c) + 1')
    );
  });

  test('that would wrap keeps the pending names in a variable', () => {
    const code = joinLines(
      'for old_name, new_name in pairs:',
      '    df = df.withColumnRenamed(old_name, new_name)'
    );
    expect(fixCode(code)).toContain(
      joinLines(
        '    pending = {k.lower() for k in [*renames, *renames.values()]}',
        '    if {old_name.lower(), new_name.lower()} & pending:'
      )
    );
  });
});

test('a call with an emptiness test is conditional, and needs no variable', () => {
  const code = 'for c in caps:\n    df = df.withColumn(c, F.lit(0))';
  const generate = jest.spyOn(generator, 'generateEdits');
  expect(fixCode(code)).toContain('if new_columns:');
  const form = generate.mock.calls[0][0] as IComprehensionForm;
  generate.mockRestore();
  const emptinessTest = (form.context.loop as IFor).iterable;
  const calls = form.calls.map(call => ({ ...call, emptinessTest }));
  expect(applyEdits(code, generator.generateEdits({ ...form, calls }))).toBe(
    'if caps:\n    df = df.withColumns({c: F.lit(0) for c in caps})'
  );
});

test('a comment inside a folded call does not hide the next statement on its line', () => {
  const code = joinLines(
    'for v in [1, 2]:',
    '    df = df.withColumn(  # note',
    '        "qty", F.col("qty") + v); print(v)'
  );
  expect(fixCode(code)).toMatch(/^ +qty = qty \+ v; print\(v\)$/m);
});
