import { planUndo } from '../undo';

const LOOP = 'for c in names:\n    df = df.withColumn(c, f(c))';
const BATCH = 'batch = ColumnBatch(df)\nfor c in names:\n    batch.set_column(c, f(c))';
const IMPORT = 'from helper import ColumnBatch\n';

function createSource(kind: 'notebook' | 'file', texts: Record<string, string>, readOnlyId = '') {
  return {
    kind,
    getCells: () => Object.entries(texts).map(([id, text]) => ({ id, text })),
    isEditable: (id: string) => id !== readOnlyId
  };
}

describe('in a notebook', () => {
  const changed = ['a', 'b'].map(id => ({ id, previousText: LOOP, text: BATCH }));
  const added = [{ id: 'helper', nextId: 'a', text: 'class ColumnBatch: ...' }];
  const edit = { changed, added, removedIds: [] };
  const texts = { helper: added[0].text, a: BATCH, b: BATCH };

  test('unedited cells are restored, and the unused helper cell is removed', () => {
    expect(planUndo(edit, createSource('notebook', texts))).toEqual({
      restored: ['a', 'b'].map(id => ({ id, text: LOOP })),
      removedIds: ['helper'],
      keptIds: []
    });
  });

  test.each([
    ['edited', createSource('notebook', { ...texts, b: `${BATCH}\nx = 1` })],
    ['read-only', createSource('notebook', texts, 'b')]
  ])('a cell that is %s is kept, with the helper cell that it needs', (_, source) => {
    expect(planUndo(edit, source)).toEqual({
      restored: [{ id: 'a', text: LOOP }],
      removedIds: [],
      keptIds: ['b']
    });
  });

  test('a deleted or already restored cell is not a conflict', () => {
    expect(planUndo(edit, createSource('notebook', { a: LOOP })).keptIds).toEqual([]);
  });

  test('a cell keeps the import that a kept cell needs', () => {
    const withImport = changed.with(0, { ...changed[0], text: IMPORT + BATCH });
    const source = createSource('notebook', { a: IMPORT + BATCH, b: `${BATCH}\nx = 1` });
    expect(planUndo({ ...edit, changed: withImport }, source).keptIds).toEqual(['a', 'b']);
  });
});

describe('in a file', () => {
  const tail = '\na = 1\nb = 2\nc = 3\nd = 4';
  const changed = [{ id: 'file', previousText: LOOP + tail, text: IMPORT + BATCH + tail }];
  const undo = (file: string): string | undefined =>
    planUndo({ changed, added: [], removedIds: [] }, createSource('file', { file })).restored.at(0)
      ?.text;

  test('an edit far from every rewrite is preserved', () => {
    expect(undo(`${changed[0].text}\ne = 5`)).toBe(`${LOOP}${tail}\ne = 5`);
  });

  test.each([
    ['in a rewrite', changed[0].text.replace('f(c)', 'g(c)')],
    ['next to a rewrite', changed[0].text.replace('a = 1', 'a = 2')],
    ['that uses an added import', `${changed[0].text}\nColumnBatch(other)`],
    ['that uses an added variable', `${changed[0].text}\nbatch.apply()`]
  ])('an edit %s prevents the undo', (_, text) => {
    expect(undo(text)).toBeUndefined();
  });
});
