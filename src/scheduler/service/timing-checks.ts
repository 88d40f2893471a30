/** The warnings about when schedules run, for previews and for saves. */

import { InvalidInput } from '../../common/errors.js';
import { giveWay, shouldGiveWay } from '../../common/give-way.js';
import { isJsonObject } from '../../common/json.js';
import { name } from '../../wire/fields.js';
import { type TimingInput, timingInput } from '../../wire/schedule.js';
import type { Warning } from '../../wire/warnings.js';
import type { Timing } from '../model.js';
import type { StartTime } from '../plan/start-times.js';
import { timingWarnings } from '../plan/timing-warnings.js';
import type { Context } from './context.js';
import { timingOf } from './timing.js';

/** The first start times of a timing after an instant. */
type NextTimes = (timing: Timing, count: number, after: number) => Promise<StartTime[]>;

export class TimingChecks {
  constructor(
    private readonly context: Context,
    private readonly nextTimes: NextTimes,
  ) {}

  async ofTiming(timing: Timing, after: number): Promise<Warning[]> {
    const warnings = timingWarnings(timing, after);
    if ((await this.nextTimes(timing, 1, after)).length > 0) return warnings;
    const field = (timing.scheduleEndTime ?? Number.POSITIVE_INFINITY) <= after ? 'scheduleEndTime' : 'cronExpression';
    const message = 'It will not run: it has no future slot that is inside its bounds and outside its calendars.';
    return [...warnings, { field, message }];
  }

  /** For schedules as they were sent. As in a save, one without a `policy` keeps the stored policy. */
  async ofSchedules(schedules: readonly unknown[]): Promise<Warning[][]> {
    const { catalog, org } = this.context;
    const keepingPolicy = schedules.map((given) =>
      isJsonObject(given) && !given.policy ? name.safeParse(given.name).data : undefined,
    );
    const names = keepingPolicy.filter((each) => each !== undefined);
    const stored = names.length > 0 ? (await catalog.summaries(org.getOrgId(), names)).entries : [];
    const policies = new Map(stored.map(({ schedule }) => [schedule.name, schedule.policy]));
    const cache = new Map<string, Warning[]>();
    const results: Warning[][] = [];
    for (const [index, given] of schedules.entries()) {
      const input = timingInput.safeParse(given).data;
      if (input) input.policy ??= policies.get(keepingPolicy[index] ?? '');
      const key = JSON.stringify(input ?? null);
      const warnings = cache.get(key) ?? (input ? await this.ofInput(input) : []);
      cache.set(key, warnings);
      results.push(warnings);
      if (shouldGiveWay()) await giveWay();
    }
    return results;
  }

  private async ofInput(input: TimingInput): Promise<Warning[]> {
    const now = this.context.clock.now();
    try {
      return await this.ofTiming(timingOf(input, this.context.defaultZone, now), now);
    } catch (error) {
      if (error instanceof InvalidInput) return [];
      throw error;
    }
  }
}
