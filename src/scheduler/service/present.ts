/** Schedules as users see them: no org or revision, and a `nextRunTime` at which something will really start. */

import type { Schedule } from '../../wire/schedule.js';
import { keyOf, type ScheduleKey, type WorkflowSchedule } from '../model.js';
import { upcomingSlots } from '../plan/upcoming.js';
import { calendarsFor } from '../planner.js';
import type { Context } from './context.js';

const keyOfSchedule = ({ orgId, name }: WorkflowSchedule): ScheduleKey => ({ orgId, scheduleName: name });

/** The stored `nextRunTime` is the cursor, which may stand on an excluded day or inside a pause. */
export async function present(
  { catalog, queue }: Context,
  schedules: readonly WorkflowSchedule[],
): Promise<Schedule[]> {
  const calendars = await calendarsFor(catalog, schedules);
  const moving = schedules.filter(({ policy }) => (policy?.onExcluded ?? 'skip') !== 'skip').map(keyOfSchedule);
  const entries = new Map(
    (moving.length > 0 ? (await queue.summaries(moving)).entries : []).map((entry) => [keyOf(entry), entry]),
  );
  return schedules.map((stored) => {
    const { orgId, revision: _, ...schedule } = stored;
    if (!schedule.paused && !schedule.policy?.excludeCalendars?.length) return schedule;
    const [nextRunTime] = upcomingSlots(
      entries.get(keyOf(keyOfSchedule(stored))) ?? {
        orgId,
        schedule: stored,
        cursor: stored.nextRunTime,
        counters: {},
        past: {},
      },
      calendars,
      0,
    );
    return { ...schedule, nextRunTime };
  });
}
