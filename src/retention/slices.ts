/** Cuts long work into slices and lets timers run between them, since SQLite answers without ever yielding. */

import { setImmediate as yieldToEventLoop } from 'node:timers/promises';

/** Each slice weighs `limit`, give or take its last item. */
export async function* slicesOf<Item>(
  items: readonly Item[],
  limit: number,
  weigh: (item: Item) => number = () => 1,
): AsyncIterable<Item[]> {
  let [from, weight] = [0, 0];
  for (const [index, item] of items.entries()) {
    weight += weigh(item);
    if (weight < limit && index < items.length - 1) continue;
    yield items.slice(from, index + 1);
    await yieldToEventLoop();
    [from, weight] = [index + 1, 0];
  }
}
