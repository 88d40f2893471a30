/** A stable delay for each schedule, so that schedules which share a slot need not share a start. */

import { hash } from 'node:crypto';
import type { Timetable } from './timetable.js';

export function jitterOffset(scheduleName: string, maxMs: number): number {
  return maxMs === 0 ? 0 : Number.parseInt(hash('sha1', scheduleName).slice(0, 12), 16) % maxMs;
}

/** The slot plus the offset, which is folded into the gap to the next slot so that slots keep their order. */
export function jittered(slot: number, offset: number, timetable: Timetable): number {
  if (offset === 0) return slot;
  return slot + (offset % ((timetable.nextUnbounded(slot) ?? Number.POSITIVE_INFINITY) - slot));
}
