/** The slots at which a schedule will start, as far as can be known beforehand. */

import type { StoredSchedule } from '../model.js';
import { type Calendars, openSlots } from './excluded-days.js';
import { runsLeft } from './policy.js';
import { Timetable } from './timetable.js';

/** Later than `after`, with bounds, calendars, the daylight-saving rule, a pause and `maxRuns` applied. */
export function* upcomingSlots(
  entry: Pick<StoredSchedule, 'orgId' | 'schedule' | 'cursor' | 'counters'>,
  calendars: Calendars,
  after: number,
): Generator<number> {
  const { schedule, cursor } = entry;
  if (cursor === undefined || (schedule.paused && schedule.pausedUntil === undefined)) return;
  const from = Math.max(after, cursor - 1, schedule.paused ? (schedule.pausedUntil ?? 0) - 1 : 0);
  yield* take(openSlots(new Timetable(schedule), calendars.of(entry.orgId, schedule), from), runsLeft(entry));
}

export function* take<Item>(items: Iterable<Item>, count: number): Generator<Item> {
  let left = count;
  if (left <= 0) return;
  for (const item of items) {
    yield item;
    if (--left <= 0) return;
  }
}
