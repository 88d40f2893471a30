/** Keeps pruning to a fifth of the time, however much there is to prune. */

import { SECOND } from '../../common/clock.js';

/** The sleep after a step that began at `began`, by `performance.now()`. */
export function restAfter(began: number): number {
  return Math.min(Math.max(Math.ceil(4 * (performance.now() - began)), 20), SECOND);
}
