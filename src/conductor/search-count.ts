/** Counts hits, although `totalHits` stops at 10,000 on Elasticsearch 7 and is only the page's size on old SQL indexes. */

import type { Count, TimeWindow } from '../retention/history.js';
import type { Filter, Search } from './search.js';

/** Elasticsearch neither counts nor pages further. */
const DEEPEST_HIT = 10_000;
/** Each stride of 10,000 costs three searches. */
const MOST_STRIDES = 20;

export async function countHits(search: Search, filter: Filter, window: TimeWindow): Promise<Count> {
  const totalIn = async (part: TimeWindow): Promise<number> => (await search.page(filter, part, { size: 1 })).totalHits;
  const startOfHit = async (part: TimeWindow, place: number): Promise<number | undefined> =>
    (await search.page(filter, part, { size: 1, start: place - 1 })).results[0]?.startTime;

  let [counted, rest] = [0, window];
  for (let stride = 0; ; stride++) {
    const total = await totalIn(rest);
    if (total === 1 && (await startOfHit(rest, 2)) !== undefined) {
      let reached = 2;
      for (const place of [10, 100, 1000, DEEPEST_HIT]) if (await startOfHit(rest, place)) reached = place;
      return { count: counted + reached, atLeast: true };
    }
    if (total !== DEEPEST_HIT) return { count: counted + total, atLeast: false };
    const edge = stride < MOST_STRIDES ? await startOfHit(rest, DEEPEST_HIT) : undefined;
    if (edge === undefined || edge <= rest.from) return { count: counted + total, atLeast: true };
    counted += await totalIn({ from: rest.from, before: edge });
    rest = { from: edge, before: rest.before };
  }
}
