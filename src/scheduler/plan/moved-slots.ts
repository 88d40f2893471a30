/**
 * Starts the slots that `policy.onExcluded` moves. The cursor still passes slots in their own order. One that moves later
 * waits in `past.postponed`, and one that moves earlier goes into `past.advanced` so that the cursor passes over it.
 * Those two lists make each slot happen once, however the calendar is edited meanwhile.
 */

import type { SkipReason } from '../../wire/slots.js';
import type { Draft } from './draft.js';
import { excludedBy } from './excluded-days.js';
import { rememberMissed } from './missed-spans.js';
import { catchUpWindowOf, DOWN_OR_BEHIND, runsLeft, STILL_OWED, TOO_LATE } from './policy.js';
import { skipCronSlots } from './skips.js';
import { MOST_MOVED, runsWhenMoved, type StartTime, startTimes } from './start-times.js';
import { offer } from './waiting.js';

/** Starts or skips every moved slot that is due by `until`. `detail` says why, if nothing may start. */
export function settleMovedSlots(draft: Draft, until: number, detail = STILL_OWED): void {
  const { entry } = draft;
  const { past } = entry;
  for (let move = draft.nextMove(); move && draft.dueTimeOfStart(move.slot) <= until; move = draft.nextMove()) {
    const { slot, time } = move;
    const [reason, why = ''] = reasonToSkip(draft, move, detail) ?? [];
    if (reason) skipCronSlots(draft, { from: slot, to: slot }, reason, why);
    else offer(draft, draft.slotAt(slot, 'cron'));
    if (reason === 'missed' || reason === 'paused') rememberMissed(past, { from: slot, to: slot });

    if (past.postponed?.includes(slot)) past.postponed = past.postponed.filter((other) => other !== slot);
    else past.advanced = [...(past.advanced ?? []), slot];
    past.movedUntil = time;
    draft.refreshTiming();
    if (entry.cursor !== undefined)
      entry.cursor = runsLeft(entry) > 0 ? draft.timetable.next(entry.cursor - 1) : undefined;
  }
}

function reasonToSkip(draft: Draft, { slot, time }: StartTime, detail: string): [SkipReason, string] | undefined {
  const { schedule, entry, excluded, timetable, context, now } = draft;
  const calendar = excluded?.dayOf(slot).calendar;
  const lateness = now - draft.dueTimeOfStart(slot);
  const collides = time === entry.past.movedUntil || timetable.next(time - 1) === time;
  if (calendar !== undefined && (time === slot || collides)) return ['calendar', whyNotMoved(draft, slot, calendar)];
  if (schedule.paused) return ['paused', schedule.pausedReason || 'the schedule was paused'];
  if (slot > (schedule.scheduleEndTime ?? Infinity)) return ['missed', 'outside the new bounds'];
  if (runsLeft(entry) <= 0) return ['calendar', 'maxRuns was reached before its moved time'];
  if (context.firingPaused) return ['missed', detail];
  if (lateness > catchUpWindowOf(draft)) return ['missed', TOO_LATE];
  const isDropped = !schedule.runCatchupScheduleInstances && lateness > context.rules.outageThreshold;
  return isDropped && hasLaterStart(draft, time) ? ['missed', DOWN_OR_BEHIND] : undefined;
}

/** Whether another start, later than `time`, is due too. */
export function hasLaterStart(draft: Draft, time: number): boolean {
  const [later] = startTimes(draft.timetable, draft.excluded, time);
  return later !== undefined && draft.dueTimeOfStart(later.slot) <= draft.now;
}

/** With `next`, takes the cursor's slot into `past.postponed` if it is to run later. */
export function postpone(draft: Draft, slot: number): boolean {
  const { excluded, timetable } = draft;
  const { past } = draft.entry;
  if (excluded?.direction !== 1 || (past.postponed?.length ?? 0) >= MOST_MOVED) return false;
  if (!runsWhenMoved(timetable, excluded, slot)) return false;
  past.postponed = [...(past.postponed ?? []), slot];
  draft.moveCursorPast(slot);
  return true;
}

/** For a slot on a day that `calendar` excludes, which does not run. */
export function whyNotMoved({ excluded, entry, timetable }: Draft, slot: number, calendar: string): string {
  const cause = excludedBy(calendar);
  if (!excluded?.direction) return cause;
  const time = excluded.movedTime(slot);
  if (time === undefined) return `${cause}, and no day within a year is allowed`;
  const waiting = excluded.direction === 1 ? entry.past.postponed : entry.past.advanced;
  if ((waiting?.length ?? 0) >= MOST_MOVED) return `${cause}, and ${MOST_MOVED} slots were already moved`;
  const wasPast =
    excluded.direction === -1 && time !== entry.past.movedUntil && runsWhenMoved(timetable, excluded, slot);
  return `${cause}, and ${wasPast ? 'its moved time had already passed' : 'another slot has the time that it would move to'}`;
}
