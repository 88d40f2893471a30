/** What creating, saving, pausing, resuming and deleting do to a cursor. None loses a slot or makes one in the past. */

import type { HistoryRow } from '../history/row.js';
import type { StoredSchedule, Timing, WorkflowSchedule } from '../model.js';
import { Draft } from './draft.js';
import { closeBacklog, closeJitteredSlot, endTimedPause, liftPause } from './due-slots.js';
import { recordMissedSlots, recordPausedSlots } from './passed-slots.js';
import type { Plan, PlanContext } from './plan.js';
import { followsRuns, runsLeft } from './policy.js';
import { skipCronSlots } from './skips.js';
import { cronsOf } from './timetable.js';
import { skipWaiting } from './waiting.js';

/** Pausing again updates `reason` or `until` if they are given. */
export interface Pause {
  reason?: string;
  until?: number;
  /** Also clears those that are not given. */
  replace?: boolean;
}

/** `waiting` is given when the schedule replaces an unreadable row, whose waiting slots and backfills it takes over. */
export function planCreate(
  schedule: WorkflowSchedule,
  context: PlanContext,
  { incarnation, pause, waiting }: { incarnation: string; pause: Pause | undefined; waiting?: number },
): Plan {
  const wakeTime = waiting === undefined ? undefined : context.now;
  const entry: StoredSchedule = {
    ...{ orgId: schedule.orgId, scheduleName: schedule.name, incarnation, schedule, bytes: 0 },
    ...{ cursor: undefined, phase: { kind: 'ended' }, lastSlot: undefined },
    ...{ backlogTime: wakeTime, admissionTime: wakeTime, counters: { waiting: waiting || undefined }, past: {} },
  };
  const draft = new Draft(entry, context);
  startAfresh(draft);
  setPause(draft, pause);
  return { ...draft.plan, before: undefined };
}

/** Takes everything from `saved` but the pause and who created it. Without `pause`, the schedule is resumed. */
export function planReplace(
  entry: StoredSchedule,
  context: PlanContext,
  saved: WorkflowSchedule,
  pause: (isPaused: boolean) => Pause | undefined,
): Plan {
  const draft = beginEdit(entry, context);
  replace(draft, saved);
  setPause(draft, pause(draft.schedule.paused));
  return draft.plan;
}

/** Without `pause`, the schedule is resumed. */
export function planPause(entry: StoredSchedule, context: PlanContext, pause: Pause | undefined, actor: string): Plan {
  const draft = beginEdit(entry, context);
  setPause(draft, pause);
  if (actor && draft.plan.redefined) draft.redefine({ updatedBy: actor });
  return draft.plan;
}

export function planDelete(entry: StoredSchedule, context: PlanContext, open: readonly HistoryRow[]): Plan {
  const draft = beginEdit(entry, context);
  closeBacklog(draft, 'missed', !context.firingPaused);
  closeJitteredSlot(draft, false);
  for (const slot of draft.entry.past.postponed ?? []) {
    skipCronSlots(draft, { from: slot, to: slot }, 'calendar', 'the schedule was deleted before its moved time');
  }
  const rows = [...open, ...draft.plan.history.map(({ row }) => row)];
  for (const row of rows.filter(({ state }) => state === 'waiting').sort((a, b) => a.slot - b.slot)) {
    skipWaiting(draft, row, { detail: 'the schedule was deleted while it waited' });
  }
  return { ...draft.plan, deleted: true };
}

/** Works out again when the schedule is next due, after a change of its calendars or of the zone data. */
export function planRest(entry: StoredSchedule, context: PlanContext): Plan {
  const draft = new Draft(entry, context);
  if (entry.phase.kind !== 'behind') draft.rest();
  return draft.plan;
}

/** The skips of a pause that has not ended. They are stored when it ends, and worked out for users until then. */
export function skipsOfPause(entry: StoredSchedule, context: PlanContext): HistoryRow[] {
  if (!entry.schedule.paused) return [];
  const draft = new Draft(entry, context);
  recordPausedSlots(draft, Math.min(context.now, (entry.schedule.pausedUntil ?? Infinity) - 1));
  return draft.plan.history.map(({ row }) => row);
}

function beginEdit(entry: StoredSchedule, context: PlanContext): Draft {
  const draft = new Draft(entry, context);
  endTimedPause(draft);
  if (draft.schedule.paused) recordPausedSlots(draft, context.now);
  return draft;
}

function replace(draft: Draft, saved: WorkflowSchedule): void {
  const { entry, now } = draft;
  const { counters } = entry;
  const old = entry.schedule;
  const mayStart = !draft.context.firingPaused;
  const retimed = slotsKeyOf(old) !== slotsKeyOf(saved);
  const rebounded = old.scheduleStartTime !== saved.scheduleStartTime || old.scheduleEndTime !== saved.scheduleEndTime;
  if (retimed) {
    closeBacklog(draft, 'missed', mayStart);
    closeJitteredSlot(draft, mayStart);
  } else if (rebounded) trimBacklogTo(draft, saved);

  const { paused, pausedReason, pausedUntil, createTime, createdBy } = old;
  draft.replaceSchedule({ ...saved, paused, pausedReason, pausedUntil, createTime, createdBy });
  if (saved.policy?.maxRuns === undefined) counters.starts = undefined;
  if (saved.policy?.pauseAfterFailures === undefined) counters.failuresInARow = undefined;

  if (retimed || rebounded || old.policy?.onExcluded !== saved.policy?.onExcluded) entry.past.movedUntil = undefined;

  // A cursor that was set while the clock was ahead is set again.
  const isReset = retimed || rebounded || Math.max(createTime, entry.past.retimedAt ?? 0) > now;
  if (entry.cursor === undefined || runsLeft(entry) <= 0 || (isReset && entry.cursor > now)) {
    startAfresh(draft);
  } else if (rebounded) {
    entry.cursor = draft.timetable.next(entry.cursor - 1);
  }
  if (isReset) entry.past.retimedAt = now;
  if (counters.waiting || followsRuns(old.policy) || followsRuns(saved.policy)) draft.wakeAt('admissionTime', now);
}

function setPause(draft: Draft, pause: Pause | undefined): void {
  const { entry, now } = draft;
  const { paused, pausedReason, pausedUntil } = draft.schedule;
  if (pause) {
    const kept = pause.replace ? {} : { reason: pausedReason, until: pausedUntil };
    draft.redefine({ paused: true, pausedReason: pause.reason ?? kept.reason, pausedUntil: pause.until ?? kept.until });
    if (!paused) {
      closeBacklog(draft, 'paused', !draft.context.firingPaused);
      draft.rest();
      if (entry.cursor !== undefined && entry.cursor <= now) draft.heldSlot = entry.cursor;
      if (entry.counters.waiting) draft.wakeAt('admissionTime', now);
    }
  } else if (paused) {
    liftPause(draft);
  }
  draft.rest();
}

/** The last slot counts too, because the clock can step back. */
function startAfresh(draft: Draft): void {
  const { entry } = draft;
  entry.past.gaps = undefined;
  const after = Math.max(draft.now, entry.lastSlot ?? 0);
  entry.cursor = runsLeft(entry) > 0 ? draft.timetable.next(after) : undefined;
}

/** Owed slots outside the new bounds are missed, and time that was out of bounds stays without slots. */
function trimBacklogTo(draft: Draft, { scheduleStartTime = 0, scheduleEndTime }: Timing): void {
  const { entry, now, timetable } = draft;
  const outside = 'outside the new bounds';
  recordMissedSlots(draft, Math.min(now, scheduleStartTime - 1), outside);
  if (entry.cursor === undefined || entry.cursor > now) return;

  const from = scheduleEndTime && timetable.next(Math.max(scheduleEndTime, entry.cursor - 1));
  if (from && from <= now) skipCronSlots(draft, { from, to: timetable.previous(now) ?? from }, 'missed', outside);
  const end = Math.min(entry.schedule.scheduleEndTime ?? now, scheduleEndTime ?? now);
  if (end < now) entry.past.gaps = [...(entry.past.gaps ?? []), { from: end + 1, to: now }];
}

/** Equal for two timings with the same slots, bounds aside. */
function slotsKeyOf(timing: Timing): string {
  const crons = cronsOf(timing).map(({ cronExpression, zoneId }) => {
    return `${cronExpression.trim().replace(/\s+/g, ' ').replaceAll('?', '*').toUpperCase()} ${zoneId}`;
  });
  return `${crons.sort()} ${timing.policy?.daylightSaving ?? 'wall-clock'}`;
}
