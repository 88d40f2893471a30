/** The times at which a schedule will start, as far as can be known beforehand. */

import type { StoredSchedule } from '../model.js';
import type { Calendars } from './excluded-days.js';
import { gapsOf } from './missed-spans.js';
import { runsLeft } from './policy.js';
import { postponedStarts, startTimes } from './start-times.js';
import { Timetable } from './timetable.js';

type Place = Pick<StoredSchedule, 'orgId' | 'schedule' | 'cursor' | 'counters' | 'past'> & { lastSlot?: number };

/** Later than `after`, with bounds, calendars, moves, the daylight-saving rule, a pause and `maxRuns` applied. */
export function* upcomingSlots(entry: Place, calendars: Calendars, after: number): Generator<number> {
  const { paused, pausedUntil } = entry.schedule;
  if (paused && pausedUntil === undefined) return;
  yield* take(timesAfter(entry, calendars, Math.max(after, paused ? (pausedUntil ?? 0) - 1 : 0)), runsLeft(entry));
}

function* timesAfter(
  { orgId, schedule, cursor = Infinity, lastSlot = 0, past }: Place,
  calendars: Calendars,
  after: number,
): Generator<number> {
  const excluded = calendars.of(orgId, schedule);
  const postponed = [...new Set(postponedStarts(past, excluded).map(({ time }) => time))].filter(
    (time) => time > after,
  );
  const timetable = new Timetable(schedule, [...(gapsOf(past) ?? []), { from: 0, to: cursor - 1 }]);
  const from = Math.max(after, excluded?.direction === -1 ? Math.max(past.movedUntil ?? 0, lastSlot) : cursor - 1);
  for (const { time } of cursor === Infinity ? [] : startTimes(timetable, excluded, from)) {
    while (postponed[0] !== undefined && postponed[0] <= time)
      yield* postponed.splice(0, 1).filter((other) => other < time);
    yield time;
  }
  yield* postponed;
}

export function* take<Item>(items: Iterable<Item>, count: number): Generator<Item> {
  let left = count;
  if (left <= 0) return;
  for (const item of items) {
    yield item;
    if (--left <= 0) return;
  }
}
