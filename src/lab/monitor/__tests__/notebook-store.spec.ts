import { MAX_TOTAL_LENGTH, NotebookStore } from '../notebook-store';

let items: Map<string, string>;
let store: NotebookStore;

const storage = {
  get length() {
    return items.size;
  },
  key: (index: number) => [...items.keys()][index],
  getItem: (key: string) => items.get(key) ?? null,
  setItem: (key: string, text: string) => void items.set(key, text),
  removeItem: (key: string) => void items.delete(key)
} as unknown as Storage;

beforeEach(() => {
  jest.useFakeTimers();
  items = new Map([['other-extension', 'kept']]);
  store = new NotebookStore(() => storage, '/user/a/');
});
afterEach(() => jest.useRealTimers());

test('values are separate for each notebook and server, and `clear` removes only these', () => {
  store.write('runs', 'a.ipynb', [1]);
  expect(store.read('runs', 'a.ipynb')).toEqual([1]);
  expect(store.read('runs', 'b.ipynb')).toBeUndefined();
  expect(new NotebookStore(() => storage, '/user/b/').read('runs', 'a.ipynb')).toBeUndefined();
  store.clear();
  expect([...items.keys()]).toEqual(['other-extension']);
});

test('the oldest notebooks are evicted, and an oversized value is refused', () => {
  const paths = ['a', 'b', 'c', 'd'];
  for (const path of paths) {
    store.write('runs', path, ['x'.repeat(MAX_TOTAL_LENGTH * 0.3)]);
    jest.advanceTimersByTime(1);
  }
  expect(store.write('runs', 'e', ['x'.repeat(MAX_TOTAL_LENGTH)])).toBe(false);
  expect(paths.filter(path => store.read('runs', path))).toEqual(['b', 'c', 'd']);
});

test('a value expires after 90 days', () => {
  store.write('runs', 'a', [1]);
  jest.advanceTimersByTime(89 * 86_400_000);
  expect(store.read('runs', 'a')).toEqual([1]);
  jest.advanceTimersByTime(2 * 86_400_000);
  expect(store.read('runs', 'a')).toBeUndefined();
});

test.each(['{', 'null', `{"version":2,"savedTime":${Date.now()},"value":[1]}`])(
  'the entry %s is ignored',
  text => {
    store.write('runs', 'a', [1]);
    items.set([...items.keys()][1], text);
    expect(store.read('runs', 'a')).toBeUndefined();
  }
);

test('blocked storage gives a warning and no exception', () => {
  const warn = jest.spyOn(console, 'warn').mockImplementation();
  const blocked = new NotebookStore(() => {
    throw new Error('SecurityError');
  }, '/');
  blocked.write('runs', 'a', [1]);
  expect(blocked.read('runs', 'a')).toBeUndefined();
  expect(warn).toHaveBeenCalledTimes(1);
  warn.mockRestore();
});
