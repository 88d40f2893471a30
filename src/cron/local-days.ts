/** The dates of a zone's own calendar. */

import { DAY, floorTo } from './time.js';
import type { Zone } from './zone.js';

/** As YYYY-MM-DD. */
export function localDate(zone: Zone, instant: number): string {
  return new Date(instant + zone.spanAt(instant).offset).toISOString().slice(0, -'T00:00:00.000Z'.length);
}

/** The first instant after this one that has a later local date: midnight, or the end of a gap that swallows it. */
export function startOfNextLocalDay(zone: Zone, instant: number): number {
  let span = zone.spanAt(instant);
  const midnight = floorTo(instant + span.offset, DAY) + DAY;
  while (midnight - span.offset >= span.until) span = zone.spanAt(span.until);
  return Math.max(span.from, midnight - span.offset);
}
