import { formatDuration, formatElapsed } from '..';

test.each([
  [0, '<1 ms'],
  [42, '42 ms'],
  [99.6, '0.1 s'],
  [9740, '9.7 s'],
  [59_949, '59.9 s'],
  [59_950, '1m'],
  [83_400, '1m 23s'],
  [3_599_600, '1h'],
  [3_605_000, '1h 5s'],
  [86_340_000, '23h 59m'],
  [93_600_000, '1d 2h']
])('formats %d ms as %s', (ms, text) => {
  expect(formatDuration(ms)).toBe(text);
});

test('a live timer shows no milliseconds', () => {
  expect(formatElapsed(42)).toBe('0.0 s');
});
