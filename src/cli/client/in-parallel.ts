/** Makes many calls, a few at a time. */

import pLimit from 'p-limit';

const CALLS_AT_ONCE = 16;

/** After a failure nothing more is begun, and it is thrown once the calls under way have ended. */
export async function inParallel<Item>(
  items: readonly Item[],
  call: (item: Item) => Promise<unknown>,
  atOnce = CALLS_AT_ONCE,
): Promise<void> {
  const failures: unknown[] = [];
  const limit = pLimit(atOnce);
  const attempt = (item: Item): Promise<unknown> | undefined =>
    failures.length > 0 ? undefined : call(item).catch((error: unknown) => failures.push(error));
  await Promise.all(items.map((item) => limit(attempt, item)));
  if (failures.length > 0) throw failures[0];
}
