/** Schedules as users see them: no org or revision, and a `nextRunTime` at which something will really start. */

import type { Schedule } from '../../wire/schedule.js';
import type { WorkflowSchedule } from '../model.js';
import { upcomingSlots } from '../plan/upcoming.js';
import { calendarsFor } from '../planner.js';
import type { Context } from './context.js';

/** The stored `nextRunTime` is the cursor, which may stand on an excluded day or inside a pause. */
export async function present({ catalog }: Context, schedules: readonly WorkflowSchedule[]): Promise<Schedule[]> {
  const calendars = await calendarsFor(catalog, schedules);
  return schedules.map((stored) => {
    const { orgId, revision: _, ...schedule } = stored;
    if (!schedule.paused && !schedule.policy?.excludeCalendars?.length) return schedule;
    const [nextRunTime] = upcomingSlots(
      { orgId, schedule: stored, cursor: stored.nextRunTime, counters: {} },
      calendars,
      0,
    );
    return { ...schedule, nextRunTime };
  });
}
