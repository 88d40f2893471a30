/** When schedules will run: saved ones, and ones that a user is still writing. */

import { describeCron } from '../../cron/index.js';
import type { Preview, TimingInput } from '../../wire/schedule.js';
import { asWarningFields } from '../../wire/warnings.js';
import type { Timing } from '../model.js';
import { openSlots } from '../plan/excluded-days.js';
import { cronsOf, Timetable } from '../plan/timetable.js';
import { take, upcomingSlots } from '../plan/upcoming.js';
import { calendarsFor } from '../planner.js';
import { type Context, readEntry } from './context.js';
import { unknownCalendar } from './references.js';
import { timingOf } from './timing.js';
import { TimingChecks } from './timing-checks.js';

export function describeTiming(timing: Timing): string {
  return cronsOf(timing)
    .map(({ cron, zoneId }) => describeCron(cron) + (zoneId === timing.zoneId ? '' : ` (${zoneId})`))
    .join('; ');
}

export class Forecast {
  readonly checks: TimingChecks;

  constructor(private readonly context: Context) {
    this.checks = new TimingChecks(context, (timing, count, after) => this.nextTimes(timing, count, after));
  }

  /** The starts that already count toward `maxRuns`. */
  async startsSoFar(name: string): Promise<number> {
    return (await readEntry(this.context, name)).counters.starts ?? 0;
  }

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

    const times = await this.nextTimes(timing, Math.min(count, timing.policy?.maxRuns ?? count), after);
    return {
      description: describeTiming(timing),
      times,
      ...asWarningFields(await this.checks.ofTiming(timing, after)),
    };
  }

  private async nextTimes(timing: Timing, count: number, after: number): Promise<number[]> {
    const orgId = this.context.org.getOrgId();
    const excluded = (await calendarsFor(this.context.queue, [{ orgId, ...timing }])).of(orgId, timing);
    return [...take(openSlots(new Timetable(timing), excluded, after), count)];
  }
}
