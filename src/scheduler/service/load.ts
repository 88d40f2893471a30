/** Starts per minute over all schedules, so that a herd can be seen before it comes. */

import { DAY, MINUTE } from '../../common/clock.js';
import { InvalidInput } from '../../common/errors.js';
import { giveWay, shouldGiveWay } from '../../common/give-way.js';
import type { UpcomingLoad } from '../../wire/schedule-history.js';
import type { Entry } from '../model.js';
import type { Calendars } from '../plan/excluded-days.js';
import { jitterOffset } from '../plan/jitter.js';
import { runsLeft } from '../plan/policy.js';
import { upcomingSlots } from '../plan/upcoming.js';
import { calendarsFor } from '../planner.js';
import type { Context } from './context.js';

const LONGEST_SPAN = 7 * DAY;
const PAGE_SIZE = 1000;
const NAMES_SHOWN = 5;
/** A schedule with more slots than this is counted without its jitter, which then moves little. */
const MOST_SLOTS_JITTERED = 200;

/** Schedules that start in the same minutes. */
interface Group {
  entry: Entry;
  calendars: Calendars;
  size: number;
  names: string[];
  /** Their jitter, where it is a minute or more. */
  offsets: { name: string; offset: number }[];
}

export class Load {
  private lastInLine: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly context: Context,
    private readonly jitterMaxMs: number,
  ) {}

  /** Requests take turns, since each reads every schedule. */
  async upcoming(from = this.context.clock.now(), to = from + DAY): Promise<UpcomingLoad> {
    if (to < from || to - from > LONGEST_SPAN) throw InvalidInput.at('to', 'must lie within 7 days after "from"');
    const orgId = this.context.org.getOrgId();
    const load = this.lastInLine.then(async () => countStarts(await this.groups(orgId), from, to));
    this.lastInLine = load.catch(() => {});
    return load;
  }

  private async groups(orgId: string): Promise<Group[]> {
    const { catalog, queue } = this.context;
    const groups = new Map<string, Group>();
    for (let after: string | undefined = ''; after !== undefined; await giveWay()) {
      const { entries, last } = await catalog.entriesAfter(orgId, after, PAGE_SIZE);
      const calendars = await calendarsFor(
        queue,
        entries.map(({ schedule }) => schedule),
      );
      for (const entry of entries) {
        const { scheduleName: name, schedule } = entry;
        const group = groups.get(slotsKey(entry)) ?? { entry, calendars, size: 0, names: [], offsets: [] };
        groups.set(slotsKey(entry), group);
        const offset = jitterOffset(name, schedule.policy?.jitterMaxMs ?? this.jitterMaxMs);
        if (offset >= MINUTE) group.offsets.push({ name, offset });
        else if (++group.size <= NAMES_SHOWN) group.names.push(name);
      }
      after = last;
    }
    return [...groups.values()];
  }
}

function slotsKey(entry: Entry): string {
  const { cronExpression, zoneId, cronSchedules, scheduleStartTime, scheduleEndTime, paused, pausedUntil, policy } =
    entry.schedule;
  const limits = [scheduleStartTime, scheduleEndTime, paused, pausedUntil, entry.cursor === undefined, runsLeft(entry)];
  return JSON.stringify([
    cronExpression,
    zoneId,
    cronSchedules,
    policy?.daylightSaving,
    policy?.excludeCalendars,
    limits,
  ]);
}

async function countStarts(groups: readonly Group[], from: number, to: number): Promise<UpcomingLoad> {
  const minutes = new Map<number, UpcomingLoad['minutes'][number]>();
  const add = (at: number, starts: number, names: readonly string[]): void => {
    if (starts === 0 || at > to) return;
    const time = at - (at % MINUTE);
    const minute = minutes.get(time) ?? { time, starts: 0, schedules: [] };
    minutes.set(time, minute);
    minute.starts += starts;
    for (const name of names) {
      if (minute.schedules.length < NAMES_SHOWN && !minute.schedules.includes(name)) minute.schedules.push(name);
    }
  };

  for (const { entry, calendars, size, names, offsets } of groups) {
    const slots: number[] = [];
    let next = Number.POSITIVE_INFINITY;
    for (const slot of upcomingSlots(entry, calendars, from)) {
      if (shouldGiveWay()) await giveWay();
      if (slot > to) {
        next = slot;
        break;
      }
      slots.push(slot);
    }
    const isSparse = slots.length <= MOST_SLOTS_JITTERED;
    const unmoved = isSparse ? names : [...names, ...offsets.slice(0, NAMES_SHOWN).map(({ name }) => name)];
    for (const [index, slot] of slots.entries()) {
      if (shouldGiveWay()) await giveWay();
      add(slot, isSparse ? size : size + offsets.length, unmoved);
      const gap = (slots[index + 1] ?? next) - slot;
      if (isSparse) for (const { name, offset } of offsets) add(slot + (offset % gap), 1, [name]);
    }
  }
  const inOrder = [...minutes.values()].sort((a, b) => a.time - b.time);
  return { from, to, total: inOrder.reduce((sum, { starts }) => sum + starts, 0), minutes: inOrder };
}
