import { toCsv } from '../csv';

function formatField(firstLine: string): string {
  const [, row] = toCsv([{ id: '', number: 1, firstLine, timing: null, findings: [] }]).split(
    '\r\n'
  );
  return row.slice('1,'.length, -',,,"",'.length);
}

test.each(['=1+1', '+1', '-x', '@cache', '＝1'])('%s does not become a formula', text => {
  expect(formatField(text)).toBe(`"'${text}"`);
});

test.each([
  ['x;=1+1', `"x;'=1+1"`],
  ['x;\t"@a"', `"x;\t""'@a"""`]
])('a formula after a semicolon or a tab in %j is escaped', (text, expected) => {
  expect(formatField(text)).toBe(expected);
});

test('other text is unchanged', () => {
  expect(formatField('größe = f("日本", -1); y')).toBe('"größe = f(""日本"", -1); y"');
});
