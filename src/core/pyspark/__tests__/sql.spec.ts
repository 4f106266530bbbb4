import type { IOrigin, TextParts } from '../../interpreter/values';
import { createText, createUnknown, getParts } from '../../interpreter/values';
import type { IColumnDescription } from '../accesses';
import { isNamed } from '../accesses';
import { describeName } from '../names';
import { parseSql } from '../sql';

/** The reader only copies the origin into each access. */
const ORIGIN = {} as IOrigin;
const STRING = createUnknown('string');
const INTEGER = createUnknown('integer');
const IDENTIFIER = { ...createUnknown('name'), hasNoDot: true };

function parseParts(...parts: TextParts): IColumnDescription {
  return parseSql(createText(...parts), ORIGIN);
}

/** Returns the name of each named read, and `<kind>` for any other. */
function listReads(...parts: TextParts): string[] {
  return parseParts(...parts).reads.map(read =>
    isNamed(read) ? describeName(getParts(read.value)) : `<${read.kind}>`
  );
}

test.each([
  ['price * qty - 1.5e3', ['price', 'qty']],
  ['coalesce(price, NULL, true)', ['price']],
  ['CASE WHEN a > 0 THEN b ELSE c END * d', ['a', 'b', 'c', 'd']],
  ['a IS NOT NULL AND b NOT IN (c, 1)', ['a', 'b', 'c']],
  ['a BETWEEN b AND c', ['a', 'b', 'c']],
  ['a IS DISTINCT FROM b', ['a', 'b']],
  ['CAST(a AS DECIMAL(10, 2)) AS total', ['a']],
  ['substring(a FROM b FOR c)', ['a', 'b', 'c']],
  ['created + INTERVAL 3 DAYS', ['created']],
  ['address.city', ['address']],
  ['tags[position] * 2', ['tags', 'position']],
  ['größe + 数量', ['größe', '数量']],
  ['`net price` + `a.b` + `a``b`', ['net price', 'a.b', 'a`b']],
  ['sum(a) OVER (PARTITION BY b ORDER BY c DESC)', ['a', 'b', 'c']],
  ['sum(a) OVER (ORDER BY b ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW)', ['a', 'b']],
  ['count(*)', []]
])('%s reads %j', (sql, expected) => {
  expect(listReads(sql)).toEqual(expected);
});

test.each([
  ["concat('a', b)", ['b']],
  [String.raw`concat('a\' c', b)`, ['b']],
  [String.raw`concat(r'a\', b, 'c')`, ['b']],
  ["concat('--', a, '/*', b, '*/')", ['a', 'b']],
  ['a -- b\n+ c', ['a', 'c']],
  ['a /* b */ + c', ['a', 'c']]
])('literals and comments read nothing: %j reads %j', (sql, expected) => {
  expect(listReads(sql)).toEqual(expected);
});

test.each([
  ['end - start', 'end'],
  ['year * 100 + month', 'month'],
  ['order + 1', 'order'],
  ['interval * 2', 'interval'],
  ['CASE WHEN a THEN end ELSE 0 END', 'end'],
  ['CASE day WHEN 1 THEN 2 END', 'day'],
  ['count(DISTINCT desc)', 'desc'],
  ['NOT year', 'year'],
  ['a LIKE escape', 'escape'],
  ['extract(YEAR FROM day)', 'day'],
  ["trim(BOTH 'x' FROM second)", 'second'],
  ['sum(a) FILTER (WHERE hours > 1)', 'hours'],
  ['sum(a) OVER (PARTITION BY month ORDER BY day)', 'month'],
  ['"quoted" + 1', 'quoted']
])('a keyword in the position of an operand is a column: %s reads %s', (sql, name) => {
  expect(listReads(sql)).toContain(name);
});

test.each([
  ['transform(xs, x -> x + bonus)', ['xs', 'bonus']],
  ['aggregate(xs, 0, (total, x) -> total + x)', ['xs']],
  ['size(filter(xs, x -> x > 0)) + x', ['xs', 'x']],
  ['aggregate(xs, x, (a, x) -> a + x, a -> a + x)', ['xs', 'x', 'x']]
])('a lambda parameter shadows a column only in its body: %s reads %j', (sql, expected) => {
  expect(listReads(sql)).toEqual(expected);
});

test('a read in the body of a lambda is marked', () => {
  const { reads } = parseParts('transform(xs, x -> x + bonus)');
  expect(reads.map(read => read.isInLambda)).toEqual([false, true]);
});

test.each(['*', 'struct(*)', 'hash(a, *)', 'struct(t.*)'])('%s reads every column', sql => {
  expect(listReads(sql)).toContain('<star>');
});

test.each([
  '(SELECT max(a) FROM other)',
  "IDENTIFIER('a' || 'b')",
  '${column_name} + 1',
  '1 /* outer /* inner */ a */'
])('the reads of %s are unknown', sql => {
  expect(listReads(sql)).toContain('<unseen>');
});

test.each<[string, TextParts, string[]]>([
  ['an integer as an operand', ['a + ', INTEGER], ['a']],
  ['an integer in a name', ['c', INTEGER, ' + 1'], ['c…']],
  ['an identifier', [IDENTIFIER, ' + 1'], ['…']],
  ['a string in backticks', ['`', STRING, '` + 1'], ['…']],
  ['a string as an operand', ['a + ', STRING], ['a', '<sql>']],
  ['a string as the whole expression', [STRING], ['<unseen>', '<sql>']],
  ['a string as a function name', [STRING, '(a)'], ['<unseen>', 'a']]
])('run-time text: %s', (_, parts, expected) => {
  expect(listReads(...parts)).toEqual(expected);
});

test.each([
  ['abs(a) + CAST(b AS INT)', []],
  ['EXPLODE(tags)', ['generator']],
  ['rand()', ['nondeterministic']],
  ['rank() OVER (ORDER BY a)', ['window']],
  ['score(a)', ['udf', 'expensive']],
  ["a RLIKE 'x'", ['expensive']],
  ["explode + length('rand()')", []]
])('%s has the traits %j', (sql, expected) => {
  expect(parseParts(sql).traits).toEqual(expected);
});
