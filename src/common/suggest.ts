/** "Did you mean": the nearest of the right spellings. */

import { distance } from 'fastest-levenshtein';

const LONGEST_COMPARED = 200;

/** Ignores letter case. Undefined only when there are no candidates. */
export function nearest(wrong: string, candidates: Iterable<string>): string | undefined {
  const lowered = wrong.slice(0, LONGEST_COMPARED).toLowerCase();
  let best: string | undefined;
  let least = Number.POSITIVE_INFINITY;
  for (const candidate of candidates) {
    const apart = distance(lowered, candidate.toLowerCase());
    if (apart < least) [best, least] = [candidate, apart];
  }
  return best;
}
