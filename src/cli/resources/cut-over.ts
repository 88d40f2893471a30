/**
 * Splits schedules at one instant, for a move: the old server keeps the slots before it, and the new one takes those
 * from it on. Slots are whole seconds and bounds are inclusive, so the old side ends one millisecond earlier.
 */

import { SECOND } from '../../common/clock.js';
import { cronsOf, hasSlotBetween } from './crons.js';
import type { StoredSchedule } from './server-state.js';

export const wholeSecondFrom = (instant: number): number => Math.ceil(instant / SECOND) * SECOND;

/** For a schedule that lies wholly on the other side: bounds that hold no slot. */
function withoutSlots(schedule: StoredSchedule, cutOver: number): StoredSchedule {
  return { ...schedule, scheduleStartTime: cutOver - 1, scheduleEndTime: cutOver - 1 };
}

/** For the new server. */
export function startingAt(schedule: StoredSchedule, cutOver: number): StoredSchedule {
  const { scheduleStartTime = 0, scheduleEndTime } = schedule;
  if (scheduleEndTime && scheduleEndTime < cutOver) return withoutSlots(schedule, cutOver);
  return { ...schedule, scheduleStartTime: Math.max(scheduleStartTime, cutOver) };
}

/** For an old Downbeat. */
export function endingBefore(schedule: StoredSchedule, cutOver: number): StoredSchedule {
  const { scheduleStartTime = 0, scheduleEndTime } = schedule;
  if (scheduleStartTime >= cutOver) return withoutSlots(schedule, cutOver);
  return { ...schedule, scheduleEndTime: Math.min(scheduleEndTime || cutOver, cutOver - 1) };
}

/**
 * For Conductor, which ignores both bounds in catch-up mode, and runs each cron's first slot after a future start
 * whatever the end. So catch-up goes off, and so does a cron whose first slot belongs to the new server.
 */
export function endingBeforeOnConductor(schedule: StoredSchedule, cutOver: number, now: number): StoredSchedule {
  const ended = { ...endingBefore(schedule, cutOver), runCatchupScheduleInstances: false };
  const { scheduleStartTime = 0 } = schedule;
  if (scheduleStartTime <= now) return ended;
  const begun = cronsOf(schedule).filter((cron) => hasSlotBetween(cron, scheduleStartTime, cutOver));
  if (begun.length === 0) return { ...ended, paused: true, pausedReason: schedule.pausedReason ?? 'Moved to Downbeat' };
  return schedule.cronSchedules.length > 0 ? { ...ended, cronSchedules: begun } : ended;
}
