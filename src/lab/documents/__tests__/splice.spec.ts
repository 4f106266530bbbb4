import * as fc from 'fast-check';

import { applyEdits } from '../../../core';
import { computeSplice } from '../splice';

test('the edit excludes common leading and trailing lines', () => {
  expect(computeSplice('a\nb\nc\nd', 'a\nx\nd')).toEqual({ from: 2, to: 6, text: 'x\n' });
});

test('the edit produces the new text and splits no surrogate pair', () => {
  const text = fc.string({ unit: fc.constantFrom('a', '\n', '😀', '😁') });
  fc.assert(
    fc.property(text, text, (before, after) => {
      const edit = computeSplice(before, after);
      expect(applyEdits(before, [edit])).toBe(after);
      expect(before.slice(edit.from, edit.to) + edit.text).not.toMatch(/\p{Surrogate}/u);
    }),
    { seed: 1, numRuns: 1000 }
  );
});
