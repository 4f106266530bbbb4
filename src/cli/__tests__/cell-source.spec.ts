import * as fc from 'fast-check';
import { serializeSource } from '../files/cell-source';

test.each([
  ['a compact list', '["a\\n","b"]', 'a\nx\nb', '["a\\n","x\\n","b"]'],
  ['a list of one', '[\r\n\t"a"\r\n]', 'x\ny', '[\r\n\t"x\\n",\r\n\t"y"\r\n]'],
  [
    'unchanged fragments',
    '["a", "b\\nc", "d\\n", "e"]',
    'ab\ncd\nx',
    '["a", "b\\nc", "d\\n", "x"]'
  ],
  ["the file's escapes", '"\\u00e9 \\u003c 1"', 'é < 2', '"\\u00e9 \\u003c 2"'],
  ['raw characters', '"é😀"', '😀"é\\', '"😀\\"é\\\\"']
])('preserves the formatting of %s', (_, json, text, expected) => {
  expect(serializeSource(json, text)).toBe(expected);
});

test('the new JSON decodes to the new text for any fragmentation', () => {
  const unit = fc.constantFrom(...'ab \n\n\r\t"\\,[]é😀\u2028\0');
  const text = fc.string({ unit, minLength: 1 });
  const source = fc.oneof(
    text,
    fc.array(fc.string({ unit })).filter(fragments => fragments.join('') !== '')
  );
  fc.assert(
    fc.property(source, text, fc.nat(2), (before, after, indent) => {
      const json = serializeSource(JSON.stringify(before, null, indent), after);
      expect([JSON.parse(Buffer.from(json).toString())].flat().join('')).toBe(after);
    }),
    { seed: 1, numRuns: 2000 }
  );
});
