/** The one way of bounding work by rows and by bytes, and of finding the item that makes a batch fail. */

import { giveWay } from './give-way.js';

export const BATCH_BYTES = 16 * 2 ** 20;

export interface BatchLimits<Item> {
  /** Read again for each batch. Unlimited by default. */
  readonly rows?: number;
  /** For an item that stands for several rows. */
  rowsOf?(item: Item): number;
  /** `BATCH_BYTES` by default. */
  readonly bytes?: number;
  bytesOf?(item: Item): number;
}

/** Keeps the order. An item that exceeds a limit by itself is a batch of one. */
export function* batchesOf<Item>(items: Iterable<Item>, limits: BatchLimits<Item>): Generator<Item[]> {
  let batch: Item[] = [];
  let [rows, bytes] = [0, 0];
  for (const item of items) {
    const itemRows = limits.rowsOf?.(item) ?? 1;
    const itemBytes = limits.bytesOf?.(item) ?? 0;
    const fits = rows + itemRows <= (limits.rows ?? Infinity) && bytes + itemBytes <= (limits.bytes ?? BATCH_BYTES);
    if (!fits && batch.length > 0) {
      yield batch;
      [batch, rows, bytes] = [[], 0, 0];
    }
    batch.push(item);
    rows += itemRows;
    bytes += itemBytes;
  }
  if (batch.length > 0) yield batch;
}

/** To bound a read: select keys with `octet_length(…)`, take the first batch, and read only those rows in full. */
export function firstBatchOf<Item>(items: Iterable<Item>, limits: BatchLimits<Item>): Item[] {
  const [first = []] = batchesOf(items, limits);
  return first;
}

/** As `batchesOf`, giving way to other work after each batch. */
export async function* pacedBatchesOf<Item>(items: Iterable<Item>, limits: BatchLimits<Item>): AsyncIterable<Item[]> {
  for (const batch of batchesOf(items, limits)) {
    yield batch;
    await giveWay();
  }
}

const [FEWEST_ROWS, FIRST_ROWS, MOST_ROWS] = [25, 125, 1000];
const [QUICK_MS, SLOW_MS] = [100, 300];

/** Limits for rows whose cost is unknown: they double after a large batch that was quick, and halve after a slow one. */
export class AdaptiveLimits<Item> implements BatchLimits<Item> {
  rows = FIRST_ROWS;

  constructor(readonly rowsOf: (item: Item) => number) {}

  learn(rows: number, ms: number): void {
    if (ms > SLOW_MS) this.rows = Math.max(FEWEST_ROWS, this.rows / 2);
    else if (ms < QUICK_MS && rows > this.rows / 2) this.rows = Math.min(MOST_ROWS, this.rows * 2);
  }
}

export type Attempt<Item, Result> = { items: readonly Item[] } & (
  | { failed: false; result: Result }
  | { failed: true; error: unknown }
);

/**
 * Tries all the items together, and after a failure each half, until the items that fail stand alone. `attempt` must be
 * safe to repeat. `maySplit` says no to an error that is no single item's fault, such as an outage; it may also throw.
 */
export async function* isolateFailures<Item, Result>(
  items: readonly Item[],
  attempt: (items: readonly Item[]) => Promise<Result>,
  maySplit: (error: unknown) => boolean | Promise<boolean>,
): AsyncIterable<Attempt<Item, Result>> {
  if (items.length === 0) return;
  let outcome: Attempt<Item, Result>;
  try {
    outcome = { items, failed: false, result: await attempt(items) };
  } catch (error) {
    outcome = { items, failed: true, error };
  }
  if (!outcome.failed || !(await maySplit(outcome.error)) || items.length === 1) return yield outcome;
  const middle = Math.ceil(items.length / 2);
  yield* isolateFailures(items.slice(0, middle), attempt, maySplit);
  yield* isolateFailures(items.slice(middle), attempt, maySplit);
}
