/** From the timing that a user sends to the one that is stored. */

import { InvalidInput } from '../../common/errors.js';
import { hasSlots } from '../../cron/index.js';
import type { TimingInput } from '../../wire/schedule.js';
import type { Timing } from '../model.js';
import { Timetable } from '../plan/timetable.js';

/** Fills in zones, drops what means "unset", and refuses a cron that never fires. */
export function timingOf(input: TimingInput, defaultZone: string, now: number): Timing {
  const zoneId = input.zoneId || defaultZone;
  const timing: Timing = {
    cronExpression: input.cronExpression || undefined,
    zoneId,
    cronSchedules: input.cronSchedules.map((cron) => ({ ...cron, zoneId: cron.zoneId || zoneId })),
    scheduleStartTime: input.scheduleStartTime || undefined,
    scheduleEndTime: input.scheduleEndTime || undefined,
    policy: input.policy && Object.keys(input.policy).length > 0 ? input.policy : undefined,
  };
  const { crons, rule } = new Timetable(timing);
  crons.forEach(({ cron, zone }, index) => {
    if (hasSlots(cron, zone, now, rule)) return;
    const path = timing.cronSchedules.length > 0 ? `cronSchedules.${index}.cronExpression` : 'cronExpression';
    throw InvalidInput.at(path, `never fires: no date and time in ${zone.id} matches it`);
  });
  return timing;
}
