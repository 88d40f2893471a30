/** The few settings that mean one thing in Conductor and another in Downbeat. */

import { cronsOf } from './crons.js';
import type { StoredSchedule } from './server-state.js';

/** The schedule, changed only where it would otherwise begin to fire, and what its owner should know. */
export function fromConductor(stored: StoredSchedule): { schedule: StoredSchedule; warnings: string[] } {
  const { runCatchupScheduleInstances: catchesUp, scheduleStartTime, scheduleEndTime } = stored;
  const isStopped = scheduleEndTime === 0 && !catchesUp && !stored.paused;
  const hasSundayRange = cronsOf(stored).some(({ cronExpression }) =>
    /[ ,](7|SUN)-(7|SUN)\S*\s*$/i.test(cronExpression),
  );
  const warnings = [
    isStopped &&
      'its scheduleEndTime of 0 stops it in Conductor but means "no end" in Downbeat, so it is written as paused',
    catchesUp &&
      (scheduleStartTime || scheduleEndTime) &&
      'Conductor ignores its bounds in catch-up mode, and Downbeat keeps to them',
    hasSundayRange && 'a weekday range from Sunday to Sunday is every day in Conductor, and only Sunday in Downbeat',
  ];
  return {
    schedule: isStopped ? { ...stored, paused: true, pausedReason: 'Its scheduleEndTime was 0 in Conductor' } : stored,
    warnings: warnings
      .filter((warning) => typeof warning === 'string')
      .map((warning) => `schedule ${stored.name}: ${warning}`),
  };
}
