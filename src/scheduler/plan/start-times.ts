/**
 * When slots start, once calendars and `policy.onExcluded` are applied. Of the slots that land on one instant, the one
 * whose own day is nearest runs: a slot that was not moved, or else the one that was moved least.
 */

import type { Past, StoredSchedule } from '../model.js';
import { type ExcludedDays, LONGEST_EXCLUSION, openSlots } from './excluded-days.js';
import type { Timetable } from './timetable.js';

export interface StartTime {
  slot: number;
  /** Differs from `slot` when the slot was moved to an allowed day. */
  time: number;
}

/** The starts later than `after`, in order of time. */
export function* startTimes(
  timetable: Timetable,
  excluded: ExcludedDays | undefined,
  after: number,
): Generator<StartTime> {
  const unmoved = openSlots(timetable, excluded, after);
  let from = after;
  for (;;) {
    const { value: slot } = unmoved.next();
    for (let moved = nextMovedStart(timetable, excluded, from, slot); moved; ) {
      yield moved;
      moved = nextMovedStart(timetable, excluded, moved.time, slot);
    }
    if (slot === undefined) return;
    yield { slot, time: slot };
    from = slot;
  }
}

/** The slots after `after` that run, in their own order, whether moved or not. */
export function* runningSlots(
  timetable: Timetable,
  excluded: ExcludedDays | undefined,
  after: number,
  until: number,
): Generator<number> {
  if (!excluded?.direction) return yield* openSlots(timetable, excluded, after);
  for (let slot = timetable.next(after); slot !== undefined && slot <= until; slot = timetable.next(slot)) {
    if (excluded.dayOf(slot).calendar === undefined || runsWhenMoved(timetable, excluded, slot)) yield slot;
  }
}

/** Whether a slot on an excluded day is moved and runs, rather than losing its new time to another slot. */
export function runsWhenMoved(timetable: Timetable, excluded: ExcludedDays | undefined, slot: number): boolean {
  const time = excluded?.movedTime(slot);
  if (time === undefined || timetable.next(time - 1) === time) return false;
  return nextMovedStart(timetable, excluded, time - 1, time + 1)?.slot === slot;
}

/** The first moved slot that starts strictly between `after` and `before`. It looks at one slot of each excluded day. */
function nextMovedStart(
  timetable: Timetable,
  excluded: ExcludedDays | undefined,
  after: number,
  before: number | undefined,
): StartTime | undefined {
  if (!excluded?.direction) return undefined;
  const today = excluded.dayNumber(after);
  let best: StartTime | undefined;
  let first = timetable.next(excluded.startOf(excluded.firstDayMovedTo(today)) - 1);
  for (let days = 0; first !== undefined && days < LONGEST_EXCLUSION; days++) {
    const day = excluded.dayNumber(first);
    const target = excluded.allowedDay(day);
    const limit = best?.time ?? before;
    if (target !== undefined && limit !== undefined && target > excluded.dayNumber(limit)) break;
    const start =
      target !== undefined && target !== day && target >= today && firstStartOf(timetable, excluded, first, after);
    // Days come in order, so with `next` a later day is the nearer one.
    const winsTie = best !== undefined && excluded.direction === 1;
    if (start && (limit === undefined || start.time < limit || (winsTie && start.time === limit))) best = start;
    first = timetable.next(excluded.startOf(day + 1) - 1);
  }
  return best;
}

/** Among the slots on the day of `first`, the first that is moved to a time later than `after`. */
function firstStartOf(
  timetable: Timetable,
  excluded: ExcludedDays,
  first: number,
  after: number,
): StartTime | undefined {
  const day = excluded.dayNumber(first);
  const landsToday = excluded.allowedDay(day) === excluded.dayNumber(after);
  let slot = landsToday ? timetable.next(excluded.sameTimeOn(day, after) - 1) : first;
  for (; slot !== undefined && excluded.dayNumber(slot) === day; slot = timetable.next(slot)) {
    const time = excluded.movedTime(slot);
    if (time !== undefined && time > after) return { slot, time };
  }
  return undefined;
}

/** The most slots that a schedule can have postponed, or started ahead of their own time. */
export const MOST_MOVED = 1000;

type Place = Pick<StoredSchedule, 'cursor' | 'lastSlot' | 'past'>;

/** The postponed slots, in order of their moved time. Of two with the same time, the later slot is first. */
export function postponedStarts({ postponed = [] }: Past, excluded: ExcludedDays | undefined): StartTime[] {
  const starts = postponed.map((slot) => ({ slot, time: excluded?.movedTime(slot) ?? slot }));
  return starts.sort((a, b) => a.time - b.time || b.slot - a.slot);
}

/** The moved slot that a schedule must deal with next, unless its cursor comes first. */
export function nextMoveOf(
  place: Place,
  timetable: Timetable,
  excluded: ExcludedDays | undefined,
): StartTime | undefined {
  const { cursor, lastSlot = 0, past } = place;
  const [postponed] = past.postponed ? postponedStarts(past, excluded) : [];
  if (excluded?.direction !== -1 || cursor === undefined || past.movedUntil === undefined) return postponed;
  if ((past.advanced?.length ?? 0) >= MOST_MOVED) return postponed;
  const [first] = startTimes(timetable, excluded, Math.max(past.movedUntil, lastSlot));
  const isEarly = first && first.time < first.slot && first.slot >= cursor;
  return isEarly && first.time < (postponed?.time ?? Infinity) ? first : postponed;
}
