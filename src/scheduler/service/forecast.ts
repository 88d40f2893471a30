/** When schedules will run: saved ones, and ones that a user is still writing. */

import { cronWarnings, describeCron } from '../../cron/index.js';
import type { Preview, TimingInput } from '../../wire/schedule.js';
import type { Timing } from '../model.js';
import { openSlots } from '../plan/excluded-days.js';
import { cronsOf, Timetable } from '../plan/timetable.js';
import { take, upcomingSlots } from '../plan/upcoming.js';
import { calendarsFor } from '../planner.js';
import { type Context, readEntry } from './context.js';
import { unknownCalendar } from './references.js';
import { timingOf } from './timing.js';

export function describeTiming(timing: Timing): string {
  return cronsOf(timing)
    .map(({ cron, zoneId }) => describeCron(cron) + (zoneId === timing.zoneId ? '' : ` (${zoneId})`))
    .join('; ');
}

export class Forecast {
  constructor(private readonly context: Context) {}

  async nextExecutionTimes(name: string, count: number): Promise<number[]> {
    const { queue, clock } = this.context;
    const entry = await readEntry(this.context, name);
    return [...take(upcomingSlots(entry, await calendarsFor(queue, [entry.schedule]), clock.now()), count)];
  }

  async preview(input: TimingInput, count: number, after = this.context.clock.now()): Promise<Preview> {
    const { queue, org, defaultZone } = this.context;
    const orgId = org.getOrgId();
    const timing = timingOf(input, defaultZone, Math.min(after, this.context.clock.now()));
    const refusal = await unknownCalendar(queue, orgId, timing.policy);
    if (refusal) throw refusal;

    const timetable = new Timetable(timing);
    const excluded = (await calendarsFor(queue, [{ orgId, ...timing }])).of(orgId, timing);
    const times = [...take(openSlots(timetable, excluded, after), Math.min(count, timing.policy?.maxRuns ?? count))];
    const from = Math.max(after, (timing.scheduleStartTime ?? 0) - 1);
    const warnings = new Set(
      timetable.crons.flatMap(({ cron, zone }) => cronWarnings(cron, zone, from, timetable.rule)),
    );
    if (
      timing.cronExpression &&
      timetable.crons.every(({ cronExpression }) => cronExpression !== timing.cronExpression)
    ) {
      warnings.add('cronExpression is not used, because cronSchedules replaces it.');
    }
    if (times.length === 0 && count > 0)
      warnings.add('It will not run: no later slot is inside its bounds and outside its calendars.');
    return { description: describeTiming(timing), times, warnings: [...warnings] };
  }
}
