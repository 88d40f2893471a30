/** Many calls, a few at a time. */

import pLimit from 'p-limit';

/** Answers `work(0)` to `work(count - 1)`, with at most `width` under way. */
export function eachOf(count, width, work) {
  const limit = pLimit(width);
  return Promise.all(Array.from({ length: count }, (_, index) => limit(work, index)));
}
