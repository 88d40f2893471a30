/** When schedules will run: saved ones, and ones that a user is still writing. */

import { describeCron } from '../../cron/index.js';
import type { Preview, TimingInput } from '../../wire/schedule.js';
import { asWarningFields } from '../../wire/warnings.js';
import type { Timing } from '../model.js';
import { dateInputsOf } from '../plan/date-inputs.js';
import { type StartTime, startTimes } from '../plan/start-times.js';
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

function slotsOf(timing: Timing, starts: readonly StartTime[]): Preview['slots'] {
  const { inputs, onExcluded = 'skip' } = timing.policy ?? {};
  if (!inputs && onExcluded === 'skip') return undefined;
  return starts.map(({ slot }, index) => ({
    scheduledTime: slot,
    inputs: inputs && dateInputsOf(timing, slot, starts[index - 1]?.slot),
  }));
}

export class Forecast {
  readonly checks: TimingChecks;

  constructor(private readonly context: Context) {
    this.checks = new TimingChecks(context, (timing, count, after) => this.nextStarts(timing, count, after));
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

    const starts = await this.nextStarts(timing, Math.min(count, timing.policy?.maxRuns ?? count), after);
    return {
      description: describeTiming(timing),
      times: starts.map(({ time }) => time),
      slots: slotsOf(timing, starts),
      ...asWarningFields(await this.checks.ofTiming(timing, after)),
    };
  }

  private async nextStarts(timing: Timing, count: number, after: number): Promise<StartTime[]> {
    const orgId = this.context.org.getOrgId();
    const excluded = (await calendarsFor(this.context.queue, [{ orgId, ...timing }])).of(orgId, timing);
    // A slot from before the save is not moved into the future.
    const timetable = new Timetable(timing, [{ from: 0, to: Math.min(after, this.context.clock.now()) }]);
    return [...take(startTimes(timetable, excluded, after), count)];
  }
}
