/** Which cron slots run: moves a cursor over what is due, offering each slot or recording why not. */

import { SECOND } from '../../common/clock.js';
import type { StoredSchedule } from '../model.js';
import { Draft } from './draft.js';
import { hasLaterStart, settleMovedSlots } from './moved-slots.js';
import { passExcludedDay, recordMissedSlots, recordPausedSlots } from './passed-slots.js';
import type { Plan, PlanContext } from './plan.js';
import { catchUpWindowOf, DOWN_OR_BEHIND, roomForReplay, STILL_OWED, TOO_LATE } from './policy.js';
import { offer } from './waiting.js';

/** How often a cursor that cannot move looks again. */
export const BLOCKED_RETRY = 250;

/**
 * What is known of a schedule's earlier slots. While a start is `retrying`, it claims nothing more and waits in the
 * backlog. `idle` means that nothing could overlap with its next slot, which therefore needs no admission check.
 */
export type Activity = 'retrying' | 'idle' | 'unknown';

export function planDueSlots(entry: StoredSchedule, context: PlanContext, activity: Activity): Plan {
  const draft = new Draft(entry, context);
  draft.isIdle = activity === 'idle';
  if (activity === 'retrying') fallBehind(draft, BLOCKED_RETRY);
  else advanceCursor(draft, 1);
  return draft.plan;
}

/**
 * Offers all that is due, but at most `replayLimit` slots from an outage. A cursor that is still behind after that is
 * left to the backlog loop, at the catch-up rate. Returns how many slots it took.
 */
export function advanceCursor(draft: Draft, replayLimit: number): number {
  const { entry, now } = draft;
  endTimedPause(draft);
  draft.rest();
  if (draft.schedule.paused) return 0;
  dropStaleSlots(draft);

  const limit = draft.schedule.runCatchupScheduleInstances ? Math.min(replayLimit, roomForReplay(entry)) : 1;
  let taken = 0;
  while (entry.cursor !== undefined && draft.dueTimeOf(entry.cursor) <= now) {
    if (taken >= limit && isOutage(draft)) {
      fallBehind(draft, paceOf(draft, taken));
      return taken;
    }
    takeSlot(draft, entry.cursor);
    taken++;
  }
  settleMovedSlots(draft, now);
  draft.rest();
  return taken;
}

function fallBehind(draft: Draft, wait: number): void {
  draft.entry.phase = { kind: 'behind' };
  draft.wakeAt('backlogTime', draft.now + wait);
}

/** The wait that keeps `taken` starts within the catch-up rate. */
export function paceOf({ context }: Draft, taken: number): number {
  return taken === 0 ? BLOCKED_RETRY : Math.ceil((taken * SECOND) / context.rules.catchUpRate);
}

/** What has waited long is looked at less often. */
export function lookAgainAfter(waited: number, shortest: number, longest: number): number {
  return Math.round(Math.min(Math.max(waited / 20, shortest), longest));
}

/**
 * Accounts for every slot that is due, before an edit that stops the cursor or takes it away. A slot that has just
 * come due still runs. A backlog that catch-up would have replayed is skipped for `reason`. A slot that waits for its
 * jitter is left at the cursor.
 */
export function closeBacklog(draft: Draft, reason: 'missed' | 'paused', mayStart: boolean): void {
  const { entry, now } = draft;
  if (mayStart) dropStaleSlots(draft);
  if (!mayStart || isOutage(draft)) {
    const latest = latestDueAt(draft, now);
    if (reason === 'paused' && draft.schedule.runCatchupScheduleInstances) recordPausedSlots(draft, latest);
    else recordMissedSlots(draft, latest, STILL_OWED);
  }
  while (entry.cursor !== undefined && draft.dueTimeOf(entry.cursor) <= now) takeSlot(draft, entry.cursor);
  if (mayStart) settleMovedSlots(draft, now);
}

/** Before a change of cron: a slot that waits for its jitter runs without it, since the new cron will not have it. */
export function closeJitteredSlot(draft: Draft, mayStart: boolean): void {
  const { entry, now } = draft;
  draft.heldSlot = undefined;
  if (draft.schedule.paused) recordPausedSlots(draft, now);
  else if (!mayStart) recordMissedSlots(draft, now, STILL_OWED);
  else if (entry.cursor !== undefined && entry.cursor <= now) takeSlot(draft, entry.cursor);
}

/** A slot at the very end of the pause runs. */
export function endTimedPause(draft: Draft): void {
  const { paused, pausedUntil } = draft.schedule;
  if (!paused || pausedUntil === undefined || pausedUntil > draft.now) return;
  recordPausedSlots(draft, pausedUntil - 1);
  liftPause(draft);
}

export function liftPause(draft: Draft): void {
  draft.redefine({ paused: false, pausedReason: undefined, pausedUntil: undefined });
  const { counters } = draft.entry;
  draft.heldSlot = undefined;
  counters.failuresInARow = undefined;
  if (draft.schedule.policy?.pauseAfterFailures !== undefined) counters.failuresSince = draft.now;
  if (counters.waiting) draft.wakeAt('admissionTime', draft.now);
}

function isOutage(draft: Draft): boolean {
  const { cursor } = draft.entry;
  return cursor !== undefined && draft.now - draft.dueTimeOf(cursor) > draft.context.rules.outageThreshold;
}

function dropStaleSlots(draft: Draft): void {
  if (!draft.schedule.runCatchupScheduleInstances && isOutage(draft)) {
    const latest = latestDueAt(draft, draft.now);
    const isReplaced = draft.excluded?.direction && hasLaterStart(draft, latest) && !draft.excluded.movedTime(latest);
    recordMissedSlots(draft, isReplaced ? latest : latest - 1, DOWN_OR_BEHIND);
  }
  const { cursor } = draft.entry;
  const window = catchUpWindowOf(draft);
  if (cursor !== undefined && draft.now - draft.dueTimeOf(cursor) > window) {
    recordMissedSlots(draft, latestDueAt(draft, draft.now - window - 1), TOO_LATE);
  }
}

/** -1 when no slot was due by then. */
function latestDueAt(draft: Draft, time: number): number {
  const slot = draft.timetable.previous(time) ?? -1;
  return slot < 0 || draft.dueTimeOf(slot) <= time ? slot : (draft.timetable.previous(slot - 1) ?? -1);
}

function takeSlot(draft: Draft, slot: number): void {
  settleMovedSlots(draft, Math.min(draft.now, draft.dueTimeOf(slot)));
  if (draft.entry.cursor !== slot) return;
  const day = draft.excluded?.dayOf(slot);
  if (day?.calendar === undefined) {
    offer(draft, draft.slotAt(slot, 'cron'));
    draft.moveCursorPast(slot);
  } else {
    passExcludedDay(draft, Math.min(day.end, draft.now), day.calendar, false);
  }
}
