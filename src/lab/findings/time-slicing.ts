/** Half a frame at 60 Hz, which leaves time for rendering. */
const SLICE_MS = 8;

/**
 * Calls `visit` on `items`, yielding to the event loop every `SLICE_MS`. Stops early if
 * `shouldContinue` returns false after a yield.
 */
export async function forEachInSlices<Item>(
  items: readonly Item[],
  visit: (item: Item) => void,
  shouldContinue: () => boolean
): Promise<void> {
  let index = 0;
  while (index < items.length && shouldContinue()) {
    const deadline = performance.now() + SLICE_MS;
    do {
      visit(items[index++]);
    } while (index < items.length && performance.now() < deadline);
    await new Promise(resolve => setTimeout(resolve));
  }
}
