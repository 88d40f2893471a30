/** Cuts long work into slices and lets timers run between them, since SQLite answers without ever yielding. */

import { setImmediate as yieldToEventLoop } from 'node:timers/promises';

/** Each slice weighs what `limit` answers at the time, give or take its last item. */
export async function* slicesOf<Item>(
  items: readonly Item[],
  limit: () => number,
  weigh: (item: Item) => number = () => 1,
): AsyncIterable<Item[]> {
  let [from, weight] = [0, 0];
  for (const [index, item] of items.entries()) {
    weight += weigh(item);
    if (weight < limit() && index < items.length - 1) continue;
    yield items.slice(from, index + 1);
    await yieldToEventLoop();
    [from, weight] = [index + 1, 0];
  }
}

const [SMALLEST, FIRST, LARGEST] = [25, 125, 1000];
const [QUICK_MS, SLOW_MS] = [100, 300];

/** A size for slices whose items can be of any cost: it doubles after a quick slice, and halves after a slow one. */
export class SliceSize {
  private size = FIRST;

  readonly current = (): number => this.size;

  learn(weight: number, ms: number): void {
    if (ms > SLOW_MS) this.size = Math.max(SMALLEST, this.size / 2);
    else if (ms < QUICK_MS && weight >= this.size) this.size = Math.min(LARGEST, this.size * 2);
  }
}
