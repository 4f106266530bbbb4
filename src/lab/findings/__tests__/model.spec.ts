import { Signal } from '@lumino/signaling';

import type { ICellSource } from '../../documents/types';
import type { ISettings } from '../../settings';
import type { DocumentAnalysis } from '../analysis';
import type { ICellFinding } from '../cell-findings';
import { DocumentFindings } from '../model';
import type { IChange } from '../tokens';

/** Creates a model of one cell, `a`, whose rewrite has the text that `generateText` returns. */
function createModel(generateText: () => string) {
  const createSignal = () => new Signal({});
  const createFinding = (): ICellFinding => ({
    rule: 'with-column-loop',
    severity: 'warning',
    range: { from: 0, to: 4 },
    message: 'Slow.',
    reason: null,
    choices: [],
    rewrite: {
      kind: 'proven',
      explanation: '',
      caveat: null,
      get edits() {
        return [{ from: 0, to: 4, text: generateText() }];
      }
    }
  });
  const analysis = {
    isRuleEnabled: () => true,
    document: { files: { invalidate: () => undefined } },
    planChange: (id: string, { edits }: IChange) => ({
      changed: [{ id, text: edits[0].text }],
      added: [],
      removedIds: []
    }),
    load: async () => undefined,
    createSnapshot: () => ({
      cells: [{ id: 'a', text: 'loop' }],
      getFindings: () => [createFinding()]
    })
  };
  const writeSource = jest.fn();
  model = new DocumentFindings(
    {
      kind: 'notebook',
      changed: createSignal(),
      isEditable: () => true,
      writeCell: writeSource,
      dispose: jest.fn()
    } as unknown as ICellSource,
    { changed: createSignal(), values: { rules: {} } } as unknown as ISettings,
    analysis as unknown as DocumentAnalysis
  );
  return { writeSource };
}

let model: DocumentFindings;
afterEach(() => model.dispose());

test('reanalysis generates no edits, and emits no change for equal findings', async () => {
  const generateText = jest.fn();
  createModel(generateText);
  const onChanged = jest.fn();
  model.changed.connect(onChanged);
  await model.refresh(['a']);
  const [first] = model.get('a');
  await model.refresh(['a']);
  expect(model.get('a')[0] === first).toBe(false);
  expect(onChanged).toHaveBeenCalledTimes(1);
  expect(generateText).not.toHaveBeenCalled();
});

test('apply accepts only the edits that the current analysis generates', async () => {
  const { writeSource } = createModel(() => 'batch');
  expect(await model.apply('a', { edits: [{ from: 0, to: 4, text: 'outdated' }] })).toBeUndefined();
  expect(await model.apply('a', model.get('a')[0].rewrite!)).toBeDefined();
  expect(writeSource.mock.calls.map(([, text]) => text)).toEqual(['batch']);
});
