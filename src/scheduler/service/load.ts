/** Starts per minute over all schedules, so that a herd can be seen before it comes. */

import pLimit from 'p-limit';
import { DAY, MINUTE } from '../../common/clock.js';
import { Cancelled, InvalidInput } from '../../common/errors.js';
import { giveWay, shouldGiveWay } from '../../common/give-way.js';
import { batchesToRead } from '../../common/lists.js';
import type { Page } from '../../wire/replies.js';
import type { ScheduleLoad, UpcomingLoad } from '../../wire/schedule-history.js';
import type { TimingGroup } from '../catalog.js';
import type { Span } from '../model.js';
import { calendarsFor } from '../planner.js';
import type { Context } from './context.js';
import { type Starts, startsOf } from './group-starts.js';

const LONGEST_SPAN = 7 * DAY;
const NAMES_SHOWN = 5;

type Minute = UpcomingLoad['minutes'][number];

export class Load {
  /** Requests run one at a time, since each reads every schedule. */
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly context: Context,
    private readonly jitterMaxMs: number,
  ) {}

  /** Counts the starts after `from`, up to and including `to`. */
  async upcoming(from = this.context.clock.now(), to = from + DAY, signal?: AbortSignal): Promise<UpcomingLoad> {
    if (to < from || to - from > LONGEST_SPAN) throw InvalidInput.at('to', 'must be within 7 days after "from"');
    const minutes = new Map<number, Minute>();
    await this.forEachStart({ from: from + 1, to }, signal, ({ minute: time, names }) => {
      const minute = minutes.get(time) ?? { time, starts: 0, schedules: [] };
      minutes.set(time, minute);
      minute.starts += names.length;
      for (const name of names) {
        if (minute.schedules.length === NAMES_SHOWN) break;
        if (!minute.schedules.includes(name)) minute.schedules.push(name);
      }
    });
    const inOrder = [...minutes.values()].sort((a, b) => a.time - b.time);
    return { from, to, total: inOrder.reduce((sum, { starts }) => sum + starts, 0), minutes: inOrder };
  }

  /** The schedules that start in the minute that contains `time`, in order of name. */
  async schedulesAt(time: number, start: number, size: number, signal?: AbortSignal): Promise<Page<ScheduleLoad>> {
    const from = time - (time % MINUTE);
    const found = new Map<string, ScheduleLoad>();
    await this.forEachStart({ from, to: from + MINUTE - 1 }, signal, ({ names }, jitterMaxMs) => {
      for (const name of names) found.set(name, { name, starts: (found.get(name)?.starts ?? 0) + 1, jitterMaxMs });
    });
    const names = [...found.keys()].sort().slice(start, start + size);
    return { totalHits: found.size, results: names.flatMap((name) => found.get(name) ?? []) };
  }

  private forEachStart(
    span: Span,
    signal: AbortSignal | undefined,
    count: (starts: Starts, jitterMaxMs: number) => void,
  ): Promise<void> {
    const { org, catalog } = this.context;
    const orgId = org.getOrgId();
    return this.inTurn(async () => {
      for await (const groups of this.groups(orgId, span.to, signal)) {
        const schedules = groups.map(({ entry }) => entry.schedule);
        const calendars = await calendarsFor(catalog, schedules);
        for (const group of groups) {
          const jitterMaxMs = group.entry.schedule.policy?.jitterMaxMs ?? this.jitterMaxMs;
          for (const starts of startsOf(group, calendars, jitterMaxMs, span)) {
            count(starts, jitterMaxMs);
            if (!shouldGiveWay()) continue;
            await giveWay();
            if (signal?.aborted) throw new Cancelled();
          }
          if (shouldGiveWay()) await giveWay();
        }
      }
    });
  }

  /** The next page is read while the caller counts this one. */
  private async *groups(orgId: string, until: number, signal?: AbortSignal): AsyncIterable<TimingGroup[]> {
    const { catalog } = this.context;
    for (let reading = catalog.timingsAfter(orgId, '', until, signal); ; ) {
      const { groups, ungrouped, last } = await reading;
      if (last !== undefined) reading = catalog.timingsAfter(orgId, last, until, signal);
      // A caller that stops early never awaits it.
      reading.catch(() => {});
      yield groups;
      for await (const names of batchesToRead(ungrouped, String, (some) => catalog.sizes(orgId, some, 'summary'))) {
        if (signal?.aborted) throw new Cancelled();
        const { entries } = await catalog.summaries(orgId, names);
        yield entries.map((entry) => ({ entry, names: [entry.scheduleName] }));
      }
      if (last === undefined) return;
    }
  }
}
