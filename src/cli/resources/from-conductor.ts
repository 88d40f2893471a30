/** The few settings that mean one thing in Conductor and another in Downbeat. */

import { cronsOf } from './crons.js';
import type { HeldSchedule } from './installation.js';

/** The schedule, changed only where it would otherwise begin to fire, and what its owner should know. */
export function fromConductor(held: HeldSchedule): { schedule: HeldSchedule; warnings: string[] } {
  const { runCatchupScheduleInstances: catchesUp, scheduleStartTime, scheduleEndTime } = held;
  const isStopped = scheduleEndTime === 0 && !catchesUp && !held.paused;
  const hasSundayRange = cronsOf(held).some(({ cronExpression }) => /[ ,](7|SUN)-(7|SUN)\S*\s*$/i.test(cronExpression));
  const warnings = [
    isStopped &&
      'its scheduleEndTime of 0 stops it in Conductor but means "no end" in Downbeat, so it is written as paused',
    catchesUp &&
      (scheduleStartTime || scheduleEndTime) &&
      'Conductor ignores its bounds in catch-up mode, and Downbeat keeps to them',
    hasSundayRange && 'a weekday range from Sunday to Sunday is every day in Conductor, and only Sunday in Downbeat',
  ];
  return {
    schedule: isStopped ? { ...held, paused: true, pausedReason: 'Its scheduleEndTime was 0 in Conductor' } : held,
    warnings: warnings
      .filter((warning) => typeof warning === 'string')
      .map((warning) => `schedule ${held.name}: ${warning}`),
  };
}
