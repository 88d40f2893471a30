/** What creating, saving, pausing, resuming and deleting do to a cursor. None loses a slot or makes one in the past. */

import { randomUUID } from 'node:crypto';
import type { Entry, Timing, WaitingSlot, WorkflowSchedule } from '../model.js';
import {
  closeBacklog,
  closeJitteredSlot,
  endTimedPause,
  liftPause,
  recordMissedSlots,
  recordPausedSlots,
} from './due-slots.js';
import type { Plan } from './plan.js';
import { runsLeft } from './policy.js';
import { SchedulePlan } from './schedule-plan.js';
import { cronsOf } from './timetable.js';

/** What a pause gives replaces what was there; the rest stays. */
export interface Pause {
  reason?: string;
  until?: number;
}

/** Edits one schedule. `mayStart` is false while all firing is paused. */
export class Edit {
  private schedule: SchedulePlan;

  constructor(
    plan: Plan,
    readonly entry: Entry,
    private readonly mayStart: boolean,
  ) {
    this.schedule = new SchedulePlan(plan, entry);
    endTimedPause(this.schedule);
    if (entry.schedule.paused) recordPausedSlots(this.schedule, plan.now);
  }

  static create(plan: Plan, schedule: WorkflowSchedule): Edit {
    const entry: Entry = {
      orgId: schedule.orgId,
      scheduleName: schedule.name,
      schedule,
      incarnation: randomUUID().slice(0, 8),
      cursor: undefined,
      lastSlot: undefined,
      dueTime: undefined,
      backlogTime: undefined,
      gateTime: undefined,
      notes: {},
    };
    plan.created.add(entry);
    const edit = new Edit(plan, entry, false);
    edit.startAfresh();
    edit.schedule.rest();
    return edit;
  }

  /** Takes everything from `saved` but the pause and who created it. */
  replace(saved: WorkflowSchedule): void {
    const { entry } = this;
    const old = entry.schedule;
    const retimed = rhythmOf(old) !== rhythmOf(saved);
    const rebounded =
      old.scheduleStartTime !== saved.scheduleStartTime || old.scheduleEndTime !== saved.scheduleEndTime;
    if (retimed) {
      closeBacklog(this.schedule, 'missed', this.mayStart);
      closeJitteredSlot(this.schedule, this.mayStart);
    } else if (rebounded) this.trimBacklogTo(saved);

    const { paused, pausedReason, pausedUntil, createTime, createdBy } = old;
    entry.schedule = { ...saved, paused, pausedReason, pausedUntil, createTime, createdBy };
    if (saved.policy?.maxRuns === undefined) entry.notes.starts = undefined;
    if (saved.policy?.pauseAfterFailures === undefined) entry.notes.failuresInARow = undefined;
    this.schedule = new SchedulePlan(this.schedule.plan, entry);
    this.schedule.redefine({});

    const { now, timetable } = this.schedule;
    if (entry.cursor === undefined || runsLeft(entry) <= 0 || ((retimed || rebounded) && entry.cursor > now)) {
      this.startAfresh();
    } else if (rebounded) {
      entry.cursor = timetable.next(entry.cursor - 1);
    }
    if (retimed || rebounded) entry.notes.retimedAt = now;
    if (entry.notes.waiting) this.schedule.wakeAt('gateTime', now);
    this.schedule.rest();
  }

  pause({ reason, until }: Pause): void {
    const { paused, pausedReason, pausedUntil } = this.entry.schedule;
    this.schedule.redefine({ paused: true, pausedReason: reason ?? pausedReason, pausedUntil: until ?? pausedUntil });
    if (!paused) {
      closeBacklog(this.schedule, 'paused', this.mayStart);
      const { cursor, notes } = this.entry;
      if (cursor !== undefined && cursor <= this.schedule.now) notes.heldSlot = cursor;
    }
    this.schedule.rest();
  }

  resume(): void {
    if (this.entry.schedule.paused) liftPause(this.schedule);
    this.schedule.rest();
  }

  delete(stored: readonly WaitingSlot[]): void {
    const { plan } = this.schedule;
    closeBacklog(this.schedule, 'missed', this.mayStart);
    closeJitteredSlot(this.schedule, false);
    const arriving = [...plan.waiting].filter(({ scheduleName }) => scheduleName === this.entry.scheduleName);
    for (const slot of [...stored, ...arriving].sort((a, b) => a.time - b.time)) {
      this.schedule.leaveGate(slot);
      this.schedule.skip(
        slot,
        slot.waitsFor ?? this.schedule.reasonToWait(),
        'the schedule was deleted while it waited',
      );
    }
    plan.deleted.add(this.entry);
  }

  /** The last slot counts too, because the clock can step back. */
  private startAfresh(): void {
    const { entry, schedule } = this;
    entry.notes.gaps = undefined;
    const after = Math.max(schedule.now, entry.lastSlot ?? 0);
    entry.cursor = runsLeft(entry) > 0 ? schedule.timetable.next(after) : undefined;
  }

  /** Owed slots outside the new bounds are missed, and time that was out of bounds stays without slots. */
  private trimBacklogTo({ scheduleStartTime = 0, scheduleEndTime }: Timing): void {
    const { entry, schedule } = this;
    const { now, timetable } = schedule;
    const outside = 'outside the new bounds';
    recordMissedSlots(schedule, Math.min(now, scheduleStartTime - 1), outside);
    if (entry.cursor === undefined || entry.cursor > now) return;

    const from = scheduleEndTime && timetable.next(Math.max(scheduleEndTime, entry.cursor - 1));
    if (from && from <= now) schedule.skipCronSlots({ from, to: timetable.previous(now) ?? from }, 'missed', outside);
    const end = Math.min(entry.schedule.scheduleEndTime ?? now, scheduleEndTime ?? now);
    if (end < now) entry.notes.gaps = [...(entry.notes.gaps ?? []), { from: end + 1, to: now }];
  }
}

/** Equal for two timings with the same slots, bounds aside. */
function rhythmOf(timing: Timing): string {
  const crons = cronsOf(timing).map(({ cronExpression, zoneId }) => {
    return `${cronExpression.trim().replace(/\s+/g, ' ').replaceAll('?', '*').toUpperCase()} ${zoneId}`;
  });
  return `${crons.sort()} ${timing.policy?.daylightSaving ?? 'wall-clock'}`;
}
