/** Which cron slots run: moves a cursor over what is due, offering each slot or recording why not. */

import { SECOND } from '../../common/clock.js';
import { millisecondsOf } from '../../wire/schedule-policy.js';
import { roomForReplay } from './policy.js';
import type { SchedulePlan } from './schedule-plan.js';

/** How often a cursor that cannot move looks again. */
export const BLOCKED_RETRY = 250;
/** Over a longer outage, excluded days are not told apart from missed ones. */
const MOST_DAYS_TOLD_APART = 400;

export const TOO_LATE = 'later than the catch-up window';
const STILL_OWED = 'still owed when the schedule was changed';

/**
 * Offers all that is due, but at most `replayLimit` slots from an outage. A cursor that is still behind after that is
 * left to the backlog loop, at the catch-up rate. Answers with how many slots it took.
 */
export function advanceCursor(schedule: SchedulePlan, replayLimit: number): number {
  const { entry, now } = schedule;
  endTimedPause(schedule);
  schedule.rest();
  if (schedule.schedule.paused) return 0;
  dropStaleSlots(schedule);

  const limit = schedule.schedule.runCatchupScheduleInstances ? Math.min(replayLimit, roomForReplay(entry)) : 1;
  let taken = 0;
  while (entry.cursor !== undefined && schedule.dueTimeOf(entry.cursor) <= now) {
    if (taken >= limit && isOutage(schedule)) {
      fallBehind(schedule, paceOf(schedule, taken));
      return taken;
    }
    takeSlot(schedule, entry.cursor);
    taken++;
  }
  schedule.rest();
  return taken;
}

export function fallBehind(schedule: SchedulePlan, wait: number): void {
  schedule.entry.dueTime = undefined;
  schedule.wakeAt('backlogTime', schedule.now + wait);
}

/** The wait that keeps `taken` starts within the catch-up rate. */
export function paceOf({ plan }: SchedulePlan, taken: number): number {
  return taken === 0 ? BLOCKED_RETRY : Math.ceil((taken * SECOND) / plan.rules.catchUpRate);
}

/** What has waited long is looked at less often. */
export function lookAgainAfter(waited: number, shortest: number, longest: number): number {
  return Math.round(Math.min(Math.max(waited / 20, shortest), longest));
}

export function catchUpWindowOf({ schedule: { policy } }: SchedulePlan): number {
  return policy?.catchUpWindow === undefined ? Number.POSITIVE_INFINITY : millisecondsOf(policy.catchUpWindow);
}

/**
 * Accounts for every slot that is due, before an edit that stops the cursor or takes it away. A slot that has just
 * come due still runs. A backlog that catch-up would have replayed is skipped for `reason`. A slot that waits for its
 * jitter is left at the cursor.
 */
export function closeBacklog(schedule: SchedulePlan, reason: 'missed' | 'paused', mayStart: boolean): void {
  const { entry, now } = schedule;
  if (mayStart) dropStaleSlots(schedule);
  if (!mayStart || isOutage(schedule)) {
    const latest = latestDueAt(schedule, now);
    if (reason === 'paused' && schedule.schedule.runCatchupScheduleInstances) recordPausedSlots(schedule, latest);
    else recordMissedSlots(schedule, latest, STILL_OWED);
  }
  while (entry.cursor !== undefined && schedule.dueTimeOf(entry.cursor) <= now) takeSlot(schedule, entry.cursor);
}

/** Before a change of cron: a slot that waits for its jitter runs without it, since the new cron will not have it. */
export function closeJitteredSlot(schedule: SchedulePlan, mayStart: boolean): void {
  const { entry, now } = schedule;
  entry.notes.heldSlot = undefined;
  if (schedule.schedule.paused) recordPausedSlots(schedule, now);
  else if (!mayStart) recordMissedSlots(schedule, now, STILL_OWED);
  else if (entry.cursor !== undefined && entry.cursor <= now) takeSlot(schedule, entry.cursor);
}

export function recordPausedSlots(schedule: SchedulePlan, until: number): void {
  const { cursor, notes } = schedule.entry;
  if (cursor !== undefined && cursor === notes.heldSlot && schedule.dueTimeOf(cursor) > until) return;
  notes.heldSlot = undefined;
  skipThrough(schedule, until, 'paused', schedule.schedule.pausedReason || 'the schedule was paused');
}

export function recordMissedSlots(schedule: SchedulePlan, until: number, detail: string): void {
  const { entry, excluded } = schedule;
  for (
    let days = 0;
    excluded && entry.cursor !== undefined && entry.cursor <= until && days < MOST_DAYS_TOLD_APART;
    days++
  ) {
    const { calendar, end } = excluded.dayOf(entry.cursor);
    if (calendar === undefined) skipThrough(schedule, Math.min(end, until), 'missed', detail);
    else skipThrough(schedule, Math.min(end, until), 'calendar', excludedBy(calendar));
  }
  skipThrough(schedule, until, 'missed', detail);
}

export function excludedBy(calendar: string): string {
  return `excluded by the calendar '${calendar}'`;
}

/** A slot at the very end of the pause runs. */
export function endTimedPause(schedule: SchedulePlan): void {
  const { paused, pausedUntil } = schedule.schedule;
  if (!paused || pausedUntil === undefined || pausedUntil > schedule.now) return;
  recordPausedSlots(schedule, pausedUntil - 1);
  liftPause(schedule);
}

export function liftPause(schedule: SchedulePlan): void {
  schedule.redefine({ paused: false, pausedReason: undefined, pausedUntil: undefined });
  const { notes } = schedule.entry;
  notes.heldSlot = undefined;
  notes.failuresInARow = undefined;
  if (schedule.schedule.policy?.pauseAfterFailures !== undefined) notes.failuresSince = schedule.now;
  if (notes.waiting) schedule.wakeAt('gateTime', schedule.now);
}

function isOutage(schedule: SchedulePlan): boolean {
  const { cursor } = schedule.entry;
  return cursor !== undefined && schedule.now - schedule.dueTimeOf(cursor) > schedule.plan.rules.outageThreshold;
}

function dropStaleSlots(schedule: SchedulePlan): void {
  if (!schedule.schedule.runCatchupScheduleInstances && isOutage(schedule)) {
    recordMissedSlots(
      schedule,
      latestDueAt(schedule, schedule.now) - 1,
      'the scheduler was down or behind, and catch-up is off',
    );
  }
  const { cursor } = schedule.entry;
  const window = catchUpWindowOf(schedule);
  if (cursor !== undefined && schedule.now - schedule.dueTimeOf(cursor) > window) {
    recordMissedSlots(schedule, latestDueAt(schedule, schedule.now - window - 1), TOO_LATE);
  }
}

/** -1 when no slot was due by then. */
function latestDueAt(schedule: SchedulePlan, time: number): number {
  const slot = schedule.timetable.previous(time) ?? -1;
  return slot < 0 || schedule.dueTimeOf(slot) <= time ? slot : (schedule.timetable.previous(slot - 1) ?? -1);
}

function takeSlot(schedule: SchedulePlan, slot: number): void {
  const day = schedule.excluded?.dayOf(slot);
  if (day?.calendar === undefined) {
    schedule.offer(schedule.slotAt(slot, 'cron'));
    schedule.moveCursorPast(slot);
  } else {
    skipThrough(schedule, Math.min(day.end, schedule.now), 'calendar', excludedBy(day.calendar));
  }
}

function skipThrough(
  schedule: SchedulePlan,
  until: number,
  reason: 'missed' | 'paused' | 'calendar',
  detail: string,
): void {
  const { cursor } = schedule.entry;
  if (cursor === undefined || cursor > until) return;
  const last = Math.max(cursor, schedule.timetable.previous(until) ?? cursor);
  schedule.skipCronSlots({ from: cursor, to: last }, reason, detail);
  schedule.moveCursorPast(last);
}
