/** Converts between instants and a zone's own dates and times. */

import { LARGEST_SHIFT } from './spans.js';
import { DAY, floorTo } from './time.js';
import type { Zone } from './zone.js';

/** The wall-clock reading, as the epoch milliseconds that it would be in UTC. */
export const toLocal = (zone: Zone, instant: number): number => instant + zone.spanAt(instant).offset;

/** The first instant at which the wall clock has reached `local`: for a skipped time, the end of the gap. */
export function fromLocal(zone: Zone, local: number): number {
  let span = zone.spanAt(local - LARGEST_SHIFT);
  while (local - span.offset >= span.until) span = zone.spanAt(span.until);
  return Math.max(span.from, local - span.offset);
}

/** As YYYY-MM-DD. */
export function localDate(zone: Zone, instant: number): string {
  return new Date(toLocal(zone, instant)).toISOString().slice(0, -'T00:00:00.000Z'.length);
}

/** The first instant after this one that has a later local date: midnight, or the end of a gap that swallows it. */
export function startOfNextLocalDay(zone: Zone, instant: number): number {
  let span = zone.spanAt(instant);
  const midnight = floorTo(instant + span.offset, DAY) + DAY;
  while (midnight - span.offset >= span.until) span = zone.spanAt(span.until);
  return Math.max(span.from, midnight - span.offset);
}
