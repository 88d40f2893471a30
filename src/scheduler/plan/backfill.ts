/** A backfill has a cursor of its own, which moves over past slots at the catch-up rate. */

import type { BackfillJob } from '../model.js';
import { excludedBy } from './due-slots.js';
import { roomForReplay } from './policy.js';
import type { SchedulePlan } from './schedule-plan.js';
import { planSkip } from './skips.js';
import { Timetable } from './timetable.js';

/** Answers with how many slots it took. */
export function advanceBackfill(schedule: SchedulePlan, job: BackfillJob, replayLimit: number): number {
  const timetable = new Timetable(job.timing);
  const limit = Math.min(replayLimit, roomForReplay(schedule.entry));
  let taken = 0;
  for (; job.cursor !== undefined && taken < limit; taken++) {
    const slot = schedule.slotAt(job.cursor, 'backfill', job.id);
    const day = schedule.excluded?.dayOf(slot.time);
    let last = slot.time;
    if (day?.calendar === undefined) {
      schedule.offer(slot);
    } else {
      last = timetable.previous(Math.min(day.end, job.to)) ?? last;
      const count = schedule.plan.countSlots(timetable, { from: slot.time, to: last });
      planSkip(schedule, slot, { lastSlot: last, count, reason: 'calendar', detail: excludedBy(day.calendar) });
    }
    const next = timetable.next(last);
    job.cursor = next !== undefined && next <= job.to ? next : undefined;
  }
  completeIfDone(job);
  return taken;
}

export function completeIfDone(job: BackfillJob): void {
  if (job.state === 'RUNNING' && job.cursor === undefined && job.waiting === 0) job.state = 'COMPLETED';
}
