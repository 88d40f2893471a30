/** Lists that may not fit in memory. They are read one small batch at a time, as the consumer asks for more. */

import type { Page } from '../wire/replies.js';
import { batchesOf } from './batches.js';

export type Batches<Item> = AsyncIterable<Item[]>;

export interface StreamedPage<Item> {
  totalHits: number;
  results: Batches<Item>;
}

/** Small enough to parse and print in a few milliseconds. */
const LIST_BATCH = { rows: 500, bytes: 2 ** 20 };

/** Splits `items` by the sizes of what will be read for them. `sizesOf` answers in bytes, by key. */
export async function* batchesToRead<Item, Key>(
  items: readonly Item[],
  keyOf: (item: Item) => Key,
  sizesOf: (keys: Key[]) => Promise<ReadonlyMap<Key, number>>,
): Batches<Item> {
  for (const some of batchesOf(items, { rows: LIST_BATCH.rows })) {
    const sizes = await sizesOf(some.map(keyOf));
    yield* batchesOf(some, { ...LIST_BATCH, bytesOf: (item) => sizes.get(keyOf(item)) ?? 0 });
  }
}

export async function* mapBatches<From, To>(
  batches: Batches<From>,
  map: (batch: From[]) => To[] | Promise<To[]>,
): Batches<To> {
  for await (const batch of batches) yield map(batch);
}

/** For callers of the library, which get arrays. Routes stream instead. */
export async function collect<Item>(batches: Batches<Item>): Promise<Item[]> {
  const all: Item[][] = [];
  for await (const batch of batches) all.push(batch);
  return all.flat();
}

export async function collectPage<Item>({ totalHits, results }: StreamedPage<Item>): Promise<Page<Item>> {
  return { totalHits, results: await collect(results) };
}
