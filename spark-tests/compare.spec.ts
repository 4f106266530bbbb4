import { findDifference, isAllowedError } from './compare';
import type { IRun } from './spark';

const DUPLICATE_ERROR =
  '[COLUMN_ALREADY_EXISTS] The column `is_web` already exists. Choose another';

function createRun(changes: Partial<IRun> = {}): IRun {
  const frames = { df: { schema: ['a'], rows: ['(1,)'] } };
  const flags = { caseVariants: [], renamesDuplicates: false };
  return { frames, printed: '', projections: 1, error: null, ...flags, ...changes };
}

test.each<[string, Partial<IRun>]>([
  ['changes the schema of df', { frames: {} }],
  ['changes the rows of df', { frames: { df: { schema: ['a'], rows: ['(1,)', '(1,)'] } } }],
  ['changes the printed text', { printed: 'x' }],
  ['raises KeyError', { error: 'KeyError' }]
])('a second run that %s is a difference', (description, changes) => {
  const difference = findDifference([createRun(), createRun()], [createRun(), createRun(changes)]);
  expect(difference?.description).toContain(`run 2 ${description}`);
});

test('a run in which the original raises is not compared', () => {
  expect(findDifference([createRun({ error: 'KeyError' })], [createRun()])).toBeNull();
});

test.each<[string, boolean, Partial<IRun>, string, string[]]>([
  ['the name has two spellings', true, { caseVariants: ['is_web'] }, DUPLICATE_ERROR, []],
  ['a rename has duplicates', true, { renamesDuplicates: true }, DUPLICATE_ERROR, []],
  ['the input has no duplicates', false, {}, DUPLICATE_ERROR, []],
  ['another name has two spellings', false, { caseVariants: ['qty'] }, DUPLICATE_ERROR, []],
  ['the name comes from rows', false, { caseVariants: ['is_web'] }, DUPLICATE_ERROR, ['is_']],
  ['it is another error', false, { renamesDuplicates: true }, '[AMBIGUOUS_REFERENCE]', []]
])('when %s, isAllowedError is %s', (_, expected, changes, error, dataNamePrefixes) => {
  const difference = findDifference([createRun(changes)], [createRun({ error })])!;
  expect(isAllowedError(difference, dataNamePrefixes)).toBe(expected);
});
