import type { IOrigin, IUnknownValue, TextParts } from '../../interpreter/values';
import { createText, createUnknown } from '../../interpreter/values';
import type { AccessKind, IColumnAccess } from '../../pyspark/accesses';
import type { AliasResult } from '../../pyspark/names';
import { compareAccesses, getFoldedLiteral } from '../aliasing';

type Case = [string, IColumnAccess, IColumnAccess, AliasResult];

const [s, t] = [createUnknown('string'), createUnknown('string')];
const [i, j] = [createUnknown('integer'), createUnknown('integer')];

function createAccess(kind: AccessKind, ...parts: TextParts): IColumnAccess {
  return { ...({} as IOrigin), kind, value: createText(...parts) };
}

const createKey = (...parts: TextParts) => createAccess('key', ...parts);
const createPath = (...parts: TextParts) => createAccess('path', ...parts);

/** An item of a list of distinct names, in the symbolic iteration `index`. */
function createItem(family: string, index: 0 | 1): IUnknownValue {
  return { ...createUnknown('name'), hasNoDot: true, distinct: { family, index } };
}

function testAliasing(cases: readonly Case[]): void {
  test.each(cases)('%s', (_, left, right, expected) => {
    expect(compareAccesses(left, right)).toBe(expected);
    expect(compareAccesses(right, left)).toBe(expected);
  });
}

describe('literal names', () => {
  testAliasing([
    ['different names', createKey('a'), createPath('ab'), 'no'],
    ['names that differ in case', createKey('Größe'), createPath('gRÖße'), 'yes'],
    ['a struct and its field', createKey('a'), createPath('a.b'), 'yes'],
    ['two fields of one struct', createPath('a.b'), createPath('a.c'), 'yes'],
    ['a field and a column of its name', createKey('b'), createPath('a.b'), 'no'],
    ['a dotted key and the unquoted path', createKey('a.b'), createPath('a.b'), 'no'],
    ['a dotted key and the quoted path', createKey('a.b'), createPath('`a.b`'), 'yes'],
    ['a struct and a quoted dotted name', createKey('a'), createPath('`a.b`'), 'no'],
    ['an escaped backtick', createKey('a`b'), createPath('`a``b`.c'), 'yes']
  ]);
});

describe('names with run-time parts', () => {
  testAliasing([
    ['one value', createKey(s, '_x'), createKey(s, '_X'), 'yes'],
    ['two values', createKey(s), createKey(t), 'maybe'],
    ['a value and its lowercase form', createKey(s), createKey({ ...t, caseOf: s.id }), 'yes'],
    ['a value and itself with a suffix', createKey(s), createKey(s, '_x'), 'no'],
    ['a value and another with a suffix', createKey(s), createKey(t, '_x'), 'maybe'],
    ['different prefixes', createKey('a_', s), createKey('b_', t), 'no'],
    ['different suffixes', createKey(s, '_a'), createKey(t, '_b'), 'no'],
    ['a prefix and a suffix', createKey('a', s), createKey(s, 'a'), 'maybe'],
    ['a value that may be empty', createKey('a', s), createKey('a'), 'maybe'],
    ['an integer, which is never empty', createKey('a', i), createKey('a'), 'no'],
    ['an integer and digits', createKey('c', i), createKey('c12'), 'maybe'],
    ['an integer and a minus sign', createKey('c', i), createKey('c-1'), 'maybe'],
    ['an integer and a letter', createKey('c', i), createKey('c1x'), 'no'],
    ['integers without a separator', createKey(i, j), createKey(j, i), 'maybe'],
    ['two items of one list', createKey(createItem('a', 0)), createKey(createItem('a', 1)), 'no'],
    ['items of two lists', createKey(createItem('a', 0)), createKey(createItem('b', 1)), 'maybe']
  ]);
});

describe('a run-time path', () => {
  testAliasing([
    ['may read a field of a struct', createKey('a'), createPath(s, '_x'), 'maybe'],
    [
      'reads no field of a scalar',
      { ...createKey('a'), isScalar: true },
      createPath(s, '_x'),
      'no'
    ],
    ['reads no field if it is quoted', createKey('a'), createPath('`', s, '_x`'), 'no'],
    ['has a known root before a dot', createKey('b'), createPath('a.', s), 'no'],
    [
      'may be any expression in SQL text',
      createKey('a'),
      { ...createPath('b_', s), needsIdentifier: true },
      'maybe'
    ]
  ]);
});

test.each<[AccessKind, AliasResult]>([
  ['star', 'yes'],
  ['sql', 'maybe'],
  ['anything', 'maybe'],
  ['operand', 'maybe'],
  ['operands', 'maybe'],
  ['unseen', 'maybe']
])('a read of the kind %s aliases a key: %s', (kind, expected) => {
  expect(compareAccesses(createKey('a'), createAccess(kind, 'b'))).toBe(expected);
});

test.each([
  [createKey('A.b'), 'a.b'],
  [createPath('A.b'), 'a'],
  [createPath('`A.b`'), 'a.b'],
  [createPath('a', s), undefined],
  [createAccess('star', 'a'), undefined]
])(
  'getFoldedLiteral returns the lowercase column name, if it is known (%#)',
  (access, expected) => {
    expect(getFoldedLiteral(access)).toBe(expected);
  }
);
