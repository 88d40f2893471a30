/** The days on which a schedule's calendars keep it from running, in the schedule's zone. */

import { DAY } from '../../common/clock.js';
import { localDate, parseZone, startOfNextLocalDay } from '../../cron/index.js';
import { type Calendar, WEEKDAYS } from '../../wire/schedule-policy.js';
import type { Timing } from '../model.js';
import type { Timetable } from './timetable.js';

/** A search for a slot that is not excluded gives up after this many excluded dates or ranges in a row. */
const LONGEST_EXCLUSION = 5000;

/** The last date of the stretch that excludes `date`, if one does. */
type ExcludedThrough = (date: string) => string | undefined;

function lookUpIn({ dates, ranges, weekdays }: Calendar): ExcludedThrough {
  const days = new Set(dates);
  const apart: Calendar['ranges'] = [];
  for (const { from, to } of ranges.toSorted((a, b) => Number(a.from > b.from) - Number(a.from < b.from))) {
    const last = apart.at(-1);
    if (!last || last.to < from) apart.push({ from, to });
    else if (last.to < to) last.to = to;
  }
  return (date) => {
    for (let low = 0, high = apart.length; low < high; ) {
      const middle = (low + high) >> 1;
      const range = apart[middle];
      if (!range || date < range.from) high = middle;
      else if (date > range.to) low = middle + 1;
      else return range.to;
    }
    return days.has(date) || weekdays?.some((name) => name === WEEKDAYS[new Date(date).getUTCDay()]) ? date : undefined;
  };
}

/** Calendars by org and name. */
export class Calendars {
  private readonly lookUps = new Map<string, ExcludedThrough>();
  private readonly damaged = new Set<string>();

  /** One that cannot be read excludes every day, since any might be a holiday. */
  add(orgId: string, calendar: Calendar): void {
    const key = `${orgId}\n${calendar.name}`;
    if (calendar.unreadable !== undefined) this.damaged.add(key);
    this.lookUps.set(key, this.damaged.has(key) ? () => '9999-12-31' : lookUpIn(calendar));
  }

  /** The first that the schedule names and that cannot be read. */
  damagedFor(orgId: string, { policy }: Timing): string | undefined {
    return policy?.excludeCalendars?.find((name) => this.damaged.has(`${orgId}\n${name}`));
  }

  /** Undefined for a schedule that names none. */
  of(orgId: string, { policy, zoneId }: Timing): ExcludedDays | undefined {
    const names = policy?.excludeCalendars;
    if (!names?.length) return undefined;
    return new ExcludedDays(zoneId, (date) => {
      for (const calendar of names) {
        const through = this.lookUps.get(`${orgId}\n${calendar}`)?.(date);
        if (through) return { calendar, daysToCome: (Date.parse(through) - Date.parse(date)) / DAY };
      }
      return undefined;
    });
  }
}

export interface Day {
  /** The calendar that excludes it, if any. */
  calendar: string | undefined;
  /** Its last millisecond. */
  end: number;
  /** How many of the days that follow are known to be excluded too. */
  daysToCome: number;
}

export class ExcludedDays {
  private latest: (Day & { seen: number }) | undefined;

  constructor(
    private readonly zoneId: string,
    private readonly exclusionOn: (date: string) => Omit<Day, 'end'> | undefined,
  ) {}

  dayOf(time: number): Day {
    if (!this.latest || time < this.latest.seen || time > this.latest.end) {
      const zone = parseZone(this.zoneId);
      const { calendar, daysToCome = 0 } = this.exclusionOn(localDate(zone, time)) ?? {};
      this.latest = { calendar, daysToCome, end: startOfNextLocalDay(zone, time) - 1, seen: time };
    }
    return this.latest;
  }
}

/** The slots after `after` that no calendar excludes. */
export function* openSlots(timetable: Timetable, excluded: ExcludedDays | undefined, after: number): Generator<number> {
  let excludedInARow = 0;
  let slot = timetable.next(after);
  while (slot !== undefined && excludedInARow < LONGEST_EXCLUSION) {
    const day = excluded?.dayOf(slot);
    if (day?.calendar === undefined) {
      excludedInARow = 0;
      yield slot;
      slot = timetable.next(slot);
    } else {
      excludedInARow++;
      // Local days are not all 24 hours long, so the last two of a range are stepped over one by one.
      slot = timetable.next(day.end + Math.max(0, day.daysToCome - 2) * DAY);
    }
  }
}
