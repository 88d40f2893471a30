/**
 * What becomes of a schedule that is ahead of the clock. A clock that is corrected and one that is wrongly set back look
 * the same, so the cursor goes back only into spans in which no slot has run.
 */

import { DAY, HOUR, MINUTE, SECOND } from '../../common/clock.js';
import type { HistoryRow } from '../history/row.js';
import type { Span, StoredSchedule } from '../model.js';
import { Draft } from './draft.js';
import { without } from './missed-spans.js';
import type { Plan, PlanContext } from './plan.js';
import { runsLeft } from './policy.js';
import { recordId } from './record-id.js';

/** A smaller step back mends itself as quickly as it could be dealt with. */
export const CLOCK_TOLERANCE = 10 * SECOND;

/** The latest time that the schedule has already lived through. */
const reachedBy = ({ lastSlot, schedule, past }: StoredSchedule): number =>
  Math.max(lastSlot ?? 0, past.retimedAt ?? (lastSlot === undefined ? schedule.createTime : 0));

/** When it starts again, if it is waiting for the clock to catch up. */
export function silentUntil(entry: StoredSchedule, now: number): number | undefined {
  const { phase, cursor } = entry;
  if (reachedBy(entry) <= now + CLOCK_TOLERANCE || phase.kind === 'paused') return undefined;
  return phase.kind === 'on-time' ? phase.dueTime : cursor;
}

const reopenable = ({ past }: StoredSchedule, now: number): Span[] => without(past.missed ?? [], { from: 0, to: now });

export function needsClockCorrection(entry: StoredSchedule, now: number): boolean {
  if (reachedBy(entry) <= now + CLOCK_TOLERANCE) return false;
  return reopenable(entry, now).length > 0 || entry.past.notedAhead !== reachedBy(entry);
}

export function spanInWords(span: number): string {
  const units = [
    ['days', DAY],
    ['hours', HOUR],
    ['minutes', MINUTE],
  ] as const;
  const [name, size] = units.find(([, length]) => span >= 2 * length) ?? ['seconds', SECOND];
  return `${Math.round(span / size)} ${name}`;
}

/** `skips` are the schedule's rows of skipped cron slots that reach past the present. */
export function planClockCorrection(entry: StoredSchedule, context: PlanContext, skips: readonly HistoryRow[]): Plan {
  const draft = new Draft(entry, context);
  const { now, entry: after } = draft;
  const reopened = reopenable(entry, now);
  if (reopened[0]) {
    for (const row of skips) withdraw(draft, row, reopened);
    rewind(draft, reopened[0], reopened);
  }
  after.past.notedAhead = reachedBy(after);
  if (after.backlogTime !== undefined) draft.wakeAt('backlogTime', now);
  if (after.admissionTime !== undefined) draft.wakeAt('admissionTime', now);
  if ((after.counters.failuresSince ?? 0) > now) after.counters.failuresSince = now;
  draft.rest();

  const resumes = silentUntil(after, now);
  if (reopened[0] || resumes) addNote(draft, reachedBy(entry), reopened.length > 0, resumes);
  return draft.plan;
}

function rewind(draft: Draft, first: Span, reopened: readonly Span[]): void {
  const { entry, now } = draft;
  const { past, lastSlot = 0 } = entry;
  past.passedAhead = [...(past.passedAhead ?? []), ...reopened.reduce(without, [{ from: first.from, to: lastSlot }])];
  past.missed = without(past.missed ?? [], { from: now + 1, to: Infinity });
  past.advanced = past.advanced?.filter((slot) => !reopened.some(({ from, to }) => from <= slot && slot <= to));
  past.lastSkips = undefined;
  past.movedUntil = undefined;
  if ((past.retimedAt ?? 0) > now) past.retimedAt = now;
  entry.lastSlot = Math.min(lastSlot, first.from - 1);
  draft.refreshTiming();
  entry.cursor = runsLeft(entry) > 0 ? draft.timetable.next(Math.max(now, entry.lastSlot)) : undefined;
}

/** The slots that are still to come are no longer skipped. */
function withdraw(draft: Draft, row: HistoryRow, reopened: readonly Span[]): void {
  const first = reopened.find(({ from, to }) => row.slot <= to && from <= (row.lastSlot ?? row.slot));
  if (!first) return;
  const lastSlot = draft.timetable.previous(first.from - 1) ?? -1;
  if (lastSlot < row.slot) {
    draft.remove(row);
  } else {
    const slotCount = draft.countSlots(draft.timetable, { from: row.slot, to: lastSlot });
    draft.write({ ...row, lastSlot, slotCount, endTime: draft.now }, 'skipped');
  }
}

/** A row that skips no slot, and only explains. */
function addNote(draft: Draft, reached: number, wentBack: boolean, resumes: number | undefined): void {
  const { now, entry } = draft;
  const reason = [
    `the clock went back by at least ${spanInWords(reached - now)}`,
    wentBack && 'slots that were missed while it was ahead now run at their time, and those that ran do not run again',
    resumes &&
      `no slot runs twice, so the schedule is silent for ${spanInWords(resumes - now)}, until ${new Date(resumes).toISOString()}`,
  ];
  const row = draft.rowFor({ executionId: recordId(entry, now, 'clock'), slot: now, origin: 'cron' });
  const note = {
    skipReason: 'missed',
    reason: reason.filter(Boolean).join('; '),
    lastSlot: now,
    slotCount: 0,
  } as const;
  draft.write({ ...row, ...note, state: 'skipped', endTime: now, concurrencyGroup: undefined }, undefined);
}
