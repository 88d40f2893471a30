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
  if (excluded?.direction) {
    for (let start = nextStart(timetable, excluded, after); start; start = nextStart(timetable, excluded, start.time)) {
      yield start;
    }
  } else {
    for (const slot of openSlots(timetable, excluded, after)) yield { slot, time: slot };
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
  if (!excluded || time === undefined || timetable.next(time - 1) === time) return false;
  return nextStart(timetable, excluded, time - 1)?.slot === slot;
}

/** The first start later than `after`. It goes day by day, and stops at the first day whose slots start on a later day. */
function nextStart(timetable: Timetable, excluded: ExcludedDays, after: number): StartTime | undefined {
  const today = excluded.dayNumber(after);
  let best: StartTime | undefined;
  let first = timetable.next(excluded.startOf(excluded.firstDayMovedTo(today)) - 1);
  for (let days = 0; first !== undefined && days < LONGEST_EXCLUSION; days++) {
    const day = excluded.dayNumber(first);
    const target = excluded.allowedDay(day);
    if (best && (target ?? Infinity) > excluded.dayNumber(best.time)) break;
    const start = target !== undefined && target >= today && firstStartOf(timetable, excluded, first, after);
    // Days come in order, so with `next` a later day is the nearer one.
    if (start && (!best || start.time < best.time || (start.time === best.time && excluded.direction === 1))) {
      best = start;
    }
    first = timetable.next(excluded.startOf(day + 1) - 1);
  }
  return best;
}

/** Among the slots on the day of `first`, the first that starts later than `after`. */
function firstStartOf(
  timetable: Timetable,
  excluded: ExcludedDays,
  first: number,
  after: number,
): StartTime | undefined {
  const day = excluded.dayNumber(first);
  const today = excluded.dayNumber(after);
  let slot: number | undefined = first;
  if (excluded.allowedDay(day) === today) {
    slot = timetable.next(day === today ? after : Math.max(first, excluded.sameTimeOn(day, after)) - 1);
  }
  for (; slot !== undefined && excluded.dayNumber(slot) === day; slot = timetable.next(slot)) {
    const time = excluded.movedTime(slot) ?? slot;
    if (time > after) return { slot, time };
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
