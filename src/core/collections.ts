/** Like `flat`, which V8 runs many times slower. */

export function flattenLists<Item>(lists: readonly (readonly Item[])[]): Item[] {
  const all: Item[] = [];
  lists.forEach(list => list.forEach(item => all.push(item)));
  return all;
}

/** A set from a space-separated list, which keeps long tables short. */
export function createWordSet(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}

/**
 * Memoizes `query` for each `owner` and, if it has further parameters, for each value of the last
 * one. The results are released with the owner.
 */
export function memoizeQuery<Owner extends object, Args extends unknown[], Result>(
  query: (owner: Owner, ...args: Args) => Result
): (owner: Owner, ...args: Args) => Result {
  const caches = new WeakMap<Owner, Map<unknown, Result>>();
  return (owner, ...args) => {
    const cache = caches.get(owner) ?? caches.set(owner, new Map()).get(owner)!;
    const key = args.at(-1);
    if (!cache.has(key)) {
      cache.set(key, query(owner, ...args));
    }
    return cache.get(key) as Result;
  };
}

/** Binary search: the first index from which `predicate` holds, or the length. */
export function findFirstIndex<Item>(
  items: readonly Item[],
  predicate: (item: Item) => boolean
): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    [low, high] = predicate(items[middle]) ? [low, middle] : [middle + 1, high];
  }
  return low;
}
