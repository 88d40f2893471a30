/**
 * The one way in which long work lets timers and requests run. SQLite answers without I/O, so awaiting a query is not
 * enough: a loop of queries would keep the event loop to itself.
 */

import { setImmediate } from 'node:timers/promises';

export const MOST_YIELDS = 32;
const LONGEST_STRETCH = 10;

let resumedAt = 0;

/** Node accepts one connection in each round of its event loop, so work that took `busyFor` ms yields more rounds. */
export async function giveWay(busyFor = 0): Promise<void> {
  for (let round = 0; round <= Math.min(busyFor / 2, MOST_YIELDS - 1); round++) await setImmediate();
  resumedAt = performance.now();
}

/** For loops whose steps are too short to yield after each: `if (shouldGiveWay()) await giveWay()`. */
export function shouldGiveWay(): boolean {
  return performance.now() - resumedAt > LONGEST_STRETCH;
}
