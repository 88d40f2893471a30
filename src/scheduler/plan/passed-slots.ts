/** Moves a cursor over slots that do not start at their time, and records why. */

import type { SkipReason } from '../../wire/slots.js';
import type { Draft } from './draft.js';
import { rememberMissed } from './missed-spans.js';
import { postpone, settleMovedSlots, whyNotMoved } from './moved-slots.js';
import { skipCronSlots } from './skips.js';

/** Over a longer outage, excluded days are not told apart from missed ones. */
const MOST_DAYS_TOLD_APART = 400;
/** After this many slots in a row lose their moved time to others, the rest of the day is taken to lose too. */
const MOST_COLLISIONS = 200;

export function recordMissedSlots(draft: Draft, until: number, detail: string): void {
  passOver(draft, until, 'missed', detail);
}

export function recordPausedSlots(draft: Draft, until: number): void {
  const { cursor } = draft.entry;
  if (cursor !== undefined && cursor === draft.heldSlot && draft.dueTimeOf(cursor) > until) return;
  draft.heldSlot = undefined;
  passOver(draft, until, 'paused', draft.schedule.pausedReason || 'the schedule was paused');
}

/** A slot that a calendar moves is judged by its moved time instead. */
function passOver(draft: Draft, until: number, reason: 'missed' | 'paused', detail: string): void {
  const { entry, excluded } = draft;
  const daysApart = excluded && (reason === 'missed' || excluded.direction !== 0) ? MOST_DAYS_TOLD_APART : 0;
  for (let days = 0; excluded && days < daysApart; days++) {
    settleMovedSlots(draft, Math.min(until, entry.cursor ?? until), detail);
    if (entry.cursor === undefined || entry.cursor > until) break;
    const { calendar, end } = excluded.dayOf(entry.cursor);
    if (calendar === undefined) skipThrough(draft, Math.min(end, until), reason, detail, true);
    else passExcludedDay(draft, Math.min(end, until), calendar, true);
  }
  skipThrough(draft, until, reason, detail, true);
  settleMovedSlots(draft, until, detail);
}

/** Postpones or skips the slots up to `until`, which is on the cursor's own day. */
export function passExcludedDay(draft: Draft, until: number, calendar: string, isMissed: boolean): void {
  const { entry } = draft;
  let collisions = draft.excluded?.direction === 1 ? 0 : MOST_COLLISIONS;
  for (let slot = entry.cursor; slot !== undefined && slot <= until; slot = entry.cursor) {
    if (postpone(draft, slot)) collisions = 0;
    else
      skipThrough(
        draft,
        collisions++ < MOST_COLLISIONS ? slot : until,
        'calendar',
        whyNotMoved(draft, slot, calendar),
        isMissed,
      );
  }
}

/** `isMissed` lets a corrected clock come back to these slots. */
function skipThrough(draft: Draft, until: number, reason: SkipReason, detail: string, isMissed: boolean): void {
  const { cursor, lastSlot, past } = draft.entry;
  if (cursor === undefined || cursor > until) return;
  const last = Math.max(cursor, draft.timetable.previous(until) ?? cursor);
  skipCronSlots(draft, { from: cursor, to: last }, reason, detail);
  const from = Math.min(cursor, Math.max(lastSlot ?? 0, past.retimedAt ?? draft.schedule.createTime) + 1);
  if (isMissed) rememberMissed(past, { from, to: last });
  draft.moveCursorPast(last);
}
