/** The static checks of the cases. `npm run test:spark` runs them. */
import { readCases, type ICase } from '../../../spark-tests/cases';
import type { IWorkspace, IFinding } from '..';
import { loadTestWorkspace, parseWithPython, type IPythonParseResult } from './support';

const cases = readCases();

jest.setTimeout(600_000);

let workspace: IWorkspace;
let parseResults: Map<string, IPythonParseResult>;

beforeAll(async () => {
  workspace = await loadTestWorkspace();
  const sources = cases.flatMap(testCase => [...testCase.cells, ...fixCase(testCase)]);
  parseResults = new Map(parseWithPython(sources).map((result, index) => [sources[index], result]));
});

function fixCase({ cells, options }: ICase): readonly string[] {
  const result = workspace.openDocument().fixAll(cells, options);
  // The cell that defines `ColumnBatch` has no original.
  return result.cells.filter((_, index) => result.originalIndexes[index] !== null);
}

function listFindings({ cells, options }: ICase): IFinding[] {
  const analysis = workspace.openDocument().update(cells, options);
  return cells.flatMap((_, cell) => analysis.getFindings(cell));
}

test('case names are unique', () => {
  expect(new Set(cases.map(testCase => testCase.name)).size).toBe(cases.length);
});

describe.each(cases.map(testCase => [testCase.name, testCase] as const))('%s', (_, testCase) => {
  const { outcomes } = testCase;
  if (outcomes.length === 0) {
    test('has no finding', () => expect(listFindings(testCase)).toEqual([]));
    return;
  }

  test(`is ${outcomes.join(', ')}`, () => {
    const actual = listFindings(testCase)
      .filter(({ rule }) => rule === testCase.rule)
      .map(({ rewrite, reason }) => rewrite?.kind ?? `declined ${reason!.id}`);
    expect(actual).toEqual(outcomes);
  });

  test('stays valid Python with every comment', () => {
    for (const [cell, source] of fixCase(testCase).entries()) {
      const { comments } = parseResults.get(testCase.cells[cell])!;
      expect({ source, ...parseResults.get(source) }).toMatchObject({
        error: null,
        comments: expect.arrayContaining([...comments])
      });
    }
  });

  test('is a fixed point after one fix', () => {
    const fixAll = (cells: readonly string[]) =>
      workspace.openDocument().fixAll(cells, testCase.options).cells;
    const fixed = { ...testCase, cells: fixAll(testCase.cells) };
    expect(fixAll(fixed.cells)).toEqual(fixed.cells);
    if (!outcomes.some(outcome => outcome.startsWith('declined'))) {
      expect(listFindings(fixed).filter(({ severity }) => severity === 'warning')).toEqual([]);
    }
  });

  test('has the same rewrite with CRLF', () => {
    const convertToCrlf = (cells: readonly string[]) =>
      cells.map(cell => cell.replaceAll('\n', '\r\n'));
    // A cell of one line has no line ending to infer.
    const padded = { ...testCase, cells: testCase.cells.map(cell => `${cell}\n`) };
    expect(fixCase({ ...padded, cells: convertToCrlf(padded.cells) })).toEqual(
      convertToCrlf(fixCase(padded))
    );
  });
});
