/** Broken, huge and deeply nested input. The benchmarks measure speed. */
import { readCases } from '../../../spark-tests/cases';
import { generateProgram } from '../../../spark-tests/generator';
import { Random } from '../../../spark-tests/generator/random';
import { applyEdits, type IWorkspace, type IFinding, type IOptions } from '..';
import { loadTestWorkspace, parseWithPython } from './support';

const OPTIONS: IOptions = { dialect: 'ipython' };
const IMPORTS = 'from pyspark.sql import functions as F\ndf = spark.table("t")';
const LOOP = 'for c in ["p", "q"]:\n    df = df.withColumn(c, F.lit(0))\n';
const MUTANT_COUNT = Number(process.env.MUTANTS ?? 3000);
const FRAGMENTS = [
  ...'()[]{}:,;.=*#\\"\'`%!@\t\n 😀',
  ...['"""', '\r\n', '\n    ', '\\\n', ' # note\n', 'f"', ' if x else y', ' or y', 'not ', '**'],
  ...['lambda: ', 'await ', 'yield ', ' := ', 'else:', 'df', 'pass\n', '; pass']
];

jest.setTimeout(600_000);

let workspace: IWorkspace;

beforeAll(async () => {
  workspace = await loadTestWorkspace();
});

function analyzeCell(cell: string): { findings: readonly IFinding[]; skipReason: string | null } {
  const analysis = workspace.openDocument().update([IMPORTS, cell], OPTIONS);
  return { findings: analysis.getFindings(1), skipReason: analysis.getSkipReason(1) };
}

function fixCell(cell: string): string {
  return workspace.openDocument().fixAll([IMPORTS, cell], OPTIONS).cells[1];
}

function expectValidPython(sources: readonly string[]): void {
  const parseResults = parseWithPython(sources).map(({ error }, offset) => ({
    error,
    source: sources[offset]
  }));
  expect(parseResults.filter(({ error }) => error).slice(0, 5)).toEqual([]);
}

function generateLines(count: number, line: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => line(index)).join('\n');
}

function mutate(text: string, random: Random): string {
  const offset = random.between(0, text.length);
  const splice = (length: number, insert: string) =>
    text.slice(0, offset) + insert + text.slice(offset + length);
  const mutateLine = (change: (line: string) => string[]) => {
    const all = text.split('\n');
    const chosen = random.between(0, all.length - 1);
    return all.flatMap((line, index) => (index === chosen ? change(line) : line)).join('\n');
  };
  return random.oneOf(
    [2, () => text.slice(0, offset)],
    [2, () => splice(random.between(1, 8), '')],
    [4, () => splice(0, random.pick(FRAGMENTS))],
    [1, () => text.replace(/[ (,]/g, gap => gap + (random.chance(0.03) ? '\\\n' : ''))],
    [1, () => text.replace(/[(,[]/g, gap => gap + (random.chance(0.1) ? ' # note\n' : ''))],
    [1, () => mutateLine(() => [])],
    [1, () => mutateLine(line => [line, line])],
    [1, () => mutateLine(line => [line + random.pick(['; pass', '  # note', ';', ','])])],
    [1, () => mutateLine(line => [random.pick([`    ${line}`, line.trimStart()])])]
  );
}

test('mutated and truncated cells never throw, and valid Python stays valid', () => {
  const random = new Random(1);
  const cases = readCases();
  const rewritten: { before: string; after: string }[] = [];
  for (let seed = 0; seed < MUTANT_COUNT; seed++) {
    const cells = [...(seed % 2 ? random.pick(cases) : generateProgram(seed)).cells];
    const cell = seed % 2 ? cells.length - 1 : 2;
    const before = (cells[cell] = mutate(cells[cell], random));
    const options = { ...OPTIONS, sparkVersion: random.pick([undefined, undefined, '3.2']) };
    let findings: readonly IFinding[];
    try {
      findings = workspace.openDocument().update(cells, options).getFindings(cell);
    } catch (cause) {
      throw new Error(`Analysis threw on ${JSON.stringify(before)}`, { cause });
    }
    for (const { range, rewrite, choices } of findings) {
      for (const { edits } of rewrite ? [rewrite, ...choices] : choices) {
        const offsets = [0, ...edits.flatMap(({ from, to }) => [from, to]), before.length];
        expect(offsets).toEqual(offsets.toSorted((a, b) => a - b));
        rewritten.push({ before, after: applyEdits(before, edits) });
      }
      expect(before.slice(range.from, range.to)).toMatch(/withColumn|drop|\)$/);
    }
  }
  const parseResults = parseWithPython(rewritten.map(({ before }) => before));
  const valid = rewritten.filter((_, offset) => !parseResults[offset].error);
  expect(valid.length).toBeGreaterThan(MUTANT_COUNT / 10);
  expectValidPython(valid.map(({ after }) => after));
});

test.each([
  ['a use of the frame that continues at column 0', `${LOOP}    print(df.\ncolumns)`],
  ['an operation after a backslash', 'for c in names: \\\n    df = df.withColumn(c, F.col(c) * 2)'],
  ['unpacked arguments', 'for c in names:\n    df = df.withColumn(c, *rest)']
])('at most the helper form is offered for %s', (_, cell) => {
  const [{ rewrite, choices }] = analyzeCell(cell).findings;
  expect(rewrite).toBeNull();
  expect(choices.filter(({ id }) => id !== 'helper-form')).toEqual([]);
  expectValidPython(choices.map(({ edits }) => applyEdits(cell, edits)));
});

describe('large input', () => {
  test('a chain of 2,000 calls becomes one', () => {
    const fixed = fixCell(
      `df = (df\n${generateLines(2000, n => `  .withColumn("c${n}", F.lit(${n}))`)}\n)`
    );
    expect(fixed.match(/withColumn/g)).toHaveLength(1);
    expect(fixed.match(/F\.lit/g)).toHaveLength(2000);
    expectValidPython([fixed]);
  });

  test('a loop of 2,000 calls is declined', () => {
    const body = generateLines(2000, n => `    df = df.withColumn(c + "${n}", F.lit(0))`);
    expect(analyzeCell(`for c in names:\n${body}`).findings).toMatchObject([
      { reason: { id: 'tooComplex' } }
    ]);
  });

  test('2,000 statements become one', () => {
    const fixed = fixCell(generateLines(2000, n => `df = df.withColumn("c${n}", F.lit(${n}))`));
    expect(fixed.match(/withColumn/g)).toHaveLength(1);
  });

  test.each([
    ['range(10**9)', 'for i in range(10**9):\n    df = df.withColumn(f"c{i}", F.lit(i))'],
    ['a huge power', 'for i in range(9**9**9**9):\n    df = df.withColumn(f"c{i}", F.lit(i))'],
    ['a huge list', 'for c in ["a", "b"] * 10**9:\n    df = df.withColumn(c, F.lit(0))'],
    ['a huge name', 'for i in [1, 2]:\n    df = df.withColumn("c" * 10**10 + str(i), F.lit(i))'],
    ['a huge width', 'for i in [1, 2]:\n    df = df.withColumn(f"{i:09999999999d}", F.lit(i))'],
    [
      'loops that multiply',
      `${generateLines(15, n => `${' '.repeat(n)}for i${n} in range(100):`)}
${' '.repeat(15)}df = df.withColumn(f"c{i0}_{i14}", F.lit(0))`
    ],
    [
      'a name that doubles',
      `n0 = "ab"\n${generateLines(60, n => `n${n + 1} = n${n} + n${n}`)}
for i in [1, 2]:\n    df = df.withColumn(n60 + str(i), F.lit(i))`
    ],
    [
      'a Column that doubles',
      `e0 = F.col("x")\n${generateLines(60, n => `e${n + 1} = e${n} + e${n}`)}
for c in ["p", "q"]:\n    df = df.withColumn(c, e60)`
    ],
    [
      '5,000 variables that each name the one before',
      `e0 = F.col("x")\n${generateLines(5000, n => `e${n + 1} = e${n}`)}
for c in ["p", "q"]:\n    df = df.withColumn(c, e5000)`
    ],
    [
      '40 branches in a row',
      `for c in names:\n${generateLines(40, n => `    if f(${n}):\n        df = df.withColumn(c + "${n}", F.lit(0))`)}`
    ]
  ])('%s is flagged without being computed', (_, cell) => {
    expect(analyzeCell(cell).findings).toMatchObject([{ rule: 'with-column-loop' }]);
  });

  test('a loop at the end of 20,000 lines is rewritten', () => {
    const filler = `${generateLines(20_000, n => `v${n} = ${n}`)}\n`;
    expect(fixCell(filler + LOOP)).toBe(filler + fixCell(LOOP));
  });

  test('a cell over the size limit is skipped', () => {
    expect(analyzeCell('x = 1\n'.repeat(1_000_000) + LOOP)).toEqual({
      findings: [],
      skipReason: expect.stringContaining('characters')
    });
  });
});

describe('deep input', () => {
  const createLoop = (value: string) => `for c in ["p", "q"]:\n    df = df.withColumn(c, ${value})`;

  test.each([
    ['(', ')'],
    ['[', ']'],
    ['F.abs(', ')'],
    ['-', ''],
    ['lambda: ', '']
  ])('5,000 levels of %s are skipped', (open, close) => {
    expect(analyzeCell(createLoop(`${open.repeat(5000)}x${close.repeat(5000)}`))).toEqual({
      findings: [],
      skipReason: expect.stringContaining('nests')
    });
  });

  test('100 levels of calls are rewritten', () => {
    expect(fixCell(createLoop(`${'F.abs('.repeat(100)}"x"${')'.repeat(100)}`))).toContain(
      'withColumns'
    );
  });

  test.each([
    ['operators', createLoop(`F.col("x")${' + 1'.repeat(20_000)}`)],
    ['methods', createLoop(`F.col("x")${'.cast("int")'.repeat(20_000)}`)],
    ['conditionals', createLoop(`${'a if b else '.repeat(20_000)}c`)],
    ['powers', createLoop(`F.col("x")${' ** 2'.repeat(20_000)}`)],
    [
      'elif clauses',
      `${createLoop('F.lit(0)')}\n    if a: pass\n${generateLines(20_000, () => '    elif a: pass')}`
    ],
    ['unclosed brackets', `${LOOP}x = ${'(['.repeat(20_000)}`]
  ])('20,000 %s are flagged or skipped', (_, cell) => {
    const { findings, skipReason } = analyzeCell(cell);
    expect(findings.length + Number(skipReason !== null)).toBe(1);
  });

  test.each([
    [
      'call each other',
      `def even(c, n):\n    return odd(c, n - 1) if n else F.col(c)
def odd(c, n):\n    return even(c, n - 1) if n else F.col("p")`
    ],
    [
      'each call the next twice',
      `def h60(c):\n    return F.col("p")
${generateLines(60, n => `def h${n}(c):\n    return h${n + 1}(c) + h${n + 1}(c)`)}
def even(c, n):\n    return h0(c)`
    ],
    [
      'go 3,000 deep',
      `def h3000(c):\n    return F.col("p")
${generateLines(3000, n => `def h${n}(c):\n    return h${n + 1}(c)`)}
def even(c, n):\n    return h0(c)`
    ]
  ])('helpers that %s do not hide a read', (_, helpers) => {
    const { findings } = analyzeCell(`${helpers}\n${createLoop('even(c, 3)')}`);
    expect(findings).toHaveLength(1);
    expect(findings[0].rewrite?.kind).not.toBe('proven');
  });
});

describe('column names with special characters are preserved', () => {
  const NAMES = ['a"b', "a'b", '"""', 'a\nb', 'a\rb', 'a\\', '<img src=x>', '{c}', '$&', '#', '😀'];

  test.each(NAMES)('%j', name => {
    const literal = JSON.stringify(name);
    const cells = [
      `for c in [${literal}, "p"]:\n    df = df.withColumn(c, F.lit(0))`,
      `for c in names:\n    df = df.withColumn(c, F.col(c) + F.col(${literal}))`,
      `for c in names:\n    df = df.withColumn(c + ${literal}, F.col(c))`
    ];
    const fixed = cells.map(fixCell);
    expectValidPython(fixed);
    for (const source of fixed) {
      expect(source).toContain('withColumns');
      expect(source).toContain(literal);
    }
  });
});
