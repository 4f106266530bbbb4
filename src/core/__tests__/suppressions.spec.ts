import { applyEdits, type Dialect, type IAnalysis, type IWorkspace } from '..';
import { loadTestWorkspace, parseWithPython } from './support';

const HEADER = 'for c in ["a", "b"]:';
const BODY = '    df = df.withColumn(c, F.lit(1))';
const LOOP = `${HEADER}\n${BODY}`;
const RENAME_LOOP = `${HEADER}\n    df = df.withColumnRenamed(c, c + "_old")`;

let workspace: IWorkspace;
beforeAll(async () => {
  workspace = await loadTestWorkspace();
});

function analyze(cells: readonly string[], dialect: Dialect = 'ipython'): IAnalysis {
  return workspace.openDocument().update(cells, { dialect });
}

function listRules(cells: readonly string[], dialect?: Dialect): string[] {
  const analysis = analyze(cells, dialect);
  return cells.flatMap((_, cell) => analysis.getFindings(cell).map(({ rule }) => rule));
}

function addIgnores(code: string, dialect?: Dialect): string {
  const analysis = analyze([code], dialect);
  return applyEdits(code, analysis.createIgnoreEdits(0, analysis.getFindings(0)));
}

test.each([
  ['in mixed case', `${LOOP}  # withColumns: ignore`],
  ['in upper case', `${LOOP}  # WITHCOLUMNS: IGNORE[With-Column-Loop]`],
  ['after another pragma', `${LOOP}  # noqa: E501  # withcolumns: ignore`],
  ['in the second of two directives', `${LOOP}  # withcolumns: ignore[x] # withcolumns: ignore`],
  [
    "at the call's closing bracket",
    `${HEADER}\n    df = df.withColumn(\n        c, F.lit(1)\n    )  # withcolumns: ignore`
  ],
  [
    "at the header's closing bracket",
    `for c in [\n    "a",\n    "b",\n]:  # withcolumns: ignore\n${BODY}`
  ],
  ['inside the header', `for c in [\n    "a",  # withcolumns: ignore\n    "b",\n]:\n${BODY}`],
  ['after a magic with an open bracket', `!echo :(\n${LOOP}  # withcolumns: ignore`],
  ['at file level', `# withcolumns: ignore-file\n${LOOP}`],
  ['at file level, by id', `${LOOP}\n# withColumns: Ignore-File[drop-loop, with-column-loop]`]
])('a comment suppresses the finding %s', (_, code) => {
  expect(listRules([code.replace(/# *withcolumns.*/i, '')])).toEqual(['with-column-loop']);
  expect(listRules([code])).toEqual([]);
});

test.each([
  ['for another rule', `${LOOP}  # withcolumns: ignore[drop-loop]`],
  ['with an empty list', `${LOOP}  # withcolumns: ignore[]`],
  ['on another statement of the body', `${LOOP}\n    print(c)  # withcolumns: ignore`],
  ['on the statement before', `x = 1  # withcolumns: ignore\n${LOOP}`],
  ['after a magic with an open bracket', `!echo :(\nx = 1  # withcolumns: ignore\n${LOOP}`],
  ['at file level for another rule', `${LOOP}  # withcolumns: ignore-file[drop-loop]`],
  ['in a string', `x = """\n# withcolumns: ignore-file\n"""\n${LOOP}`]
])('a directive has no effect %s', (_, code) => {
  expect(listRules([code])).toEqual(['with-column-loop']);
});

test('a file-level comment in one cell applies to the whole notebook', () => {
  const comment = '# withcolumns: ignore-file[with-column-loop]';
  expect(listRules([LOOP, comment, RENAME_LOOP])).toEqual(['rename-loop']);
});

const IGNORE = '  # withcolumns: ignore[with-column-loop]';

test.each([
  ['a plain line', `${LOOP}§\n`],
  ['CRLF', `${HEADER}\r\n${BODY}§\r\nx = 1\r\n`],
  ['an existing comment', `${LOOP}  # type: ignore§`],
  ['a wrapped call', `${HEADER}\n    df = df.withColumn(§\n        c, F.lit(1)\n    )`],
  ['a multi-line string', `${HEADER}\n    df = df.withColumn(c, F.expr("""\n1\n"""))§`],
  ['a backslash', `${HEADER}\n    df = df.withColumn(c, F.lit(1)) \\\n        .limit(5)§`],
  ['a one-line loop', `${HEADER} df = df.withColumn(c, F.lit(1))§`]
])('the ignore edit handles %s', (_, template) => {
  const result = addIgnores(template.replace('§', ''));
  expect(result).toBe(template.replace('§', IGNORE));
  expect(listRules([result])).toEqual([]);
  expect(parseWithPython([result])[0].error).toBeNull();
});

test('the ignore edit extends an existing list', () => {
  expect(addIgnores(`${LOOP}  # withcolumns: ignore[drop-loop] legacy`)).toBe(
    `${LOOP}  # withcolumns: ignore[drop-loop, with-column-loop] legacy`
  );
});

test('findings of one statement share a comment', () => {
  const code = `${LOOP}.withColumnRenamed(c, c + "_old")`;
  expect(addIgnores(code)).toBe(`${code}  # withcolumns: ignore[with-column-loop, rename-loop]`);
});

test('the ignore edit maps through # MAGIC prefixes', () => {
  const lines = ['%python', HEADER, BODY + '§', 'x = 1'].map(line => `# MAGIC ${line}\n`);
  const template = `# Databricks notebook source\n${lines.join('')}`;
  const result = addIgnores(template.replace('§', ''), 'script');
  expect(result).toBe(template.replace('§', IGNORE));
  expect(listRules([result], 'script')).toEqual([]);
});
