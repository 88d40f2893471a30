/** The days on which a schedule's calendars keep it from running, in the schedule's zone. */

import { DAY } from '../../common/clock.js';
import { localDate, parseZone, startOfNextLocalDay, type Zone } from '../../cron/index.js';
import { fromLocal, toLocal } from '../../cron/local-days.js';
import { type Calendar, WEEKDAYS } from '../../wire/schedule-policy.js';
import type { Timing } from '../model.js';
import type { Timetable } from './timetable.js';

/** A search for a slot that is not excluded gives up after this many excluded dates or ranges in a row. */
export const LONGEST_EXCLUSION = 5000;
/** The most days by which a slot is moved. */
const LONGEST_MOVE = 366;
const DIRECTIONS = { skip: 0, next: 1, previous: -1 } as const;

export const excludedBy = (calendar: string): string => `excluded by the calendar '${calendar}'`;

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
    return new ExcludedDays(parseZone(zoneId), DIRECTIONS[policy?.onExcluded ?? 'skip'], (date) => {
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
  private readonly known = new Map<number, boolean>();

  constructor(
    private readonly zone: Zone,
    /** Which way a slot on an excluded day moves; 0 when it is skipped. */
    readonly direction: -1 | 0 | 1,
    private readonly exclusionOn: (date: string) => Omit<Day, 'end'> | undefined,
  ) {}

  dayOf(time: number): Day {
    if (!this.latest || time < this.latest.seen || time > this.latest.end) {
      const { zone } = this;
      const { calendar, daysToCome = 0 } = this.exclusionOn(localDate(zone, time)) ?? {};
      this.latest = { calendar, daysToCome, end: startOfNextLocalDay(zone, time) - 1, seen: time };
    }
    return this.latest;
  }

  /** Undefined for a slot that is not moved: its day is allowed, or it is skipped. */
  movedTime(slot: number): number | undefined {
    if (this.direction === 0) return undefined;
    const day = this.dayNumber(slot);
    const target = this.allowedDay(day);
    return target === undefined || target === day ? undefined : this.sameTimeOn(target, slot);
  }

  /** Local days since 1 January 1970. The methods below count days in this way. */
  dayNumber(time: number): number {
    return Math.floor(toLocal(this.zone, time) / DAY);
  }

  startOf(day: number): number {
    return fromLocal(this.zone, day * DAY);
  }

  sameTimeOn(day: number, time: number): number {
    return fromLocal(this.zone, toLocal(this.zone, time) + (day - this.dayNumber(time)) * DAY);
  }

  /** The day itself, or the nearest allowed one in the direction of the move. */
  allowedDay(day: number): number | undefined {
    for (let moved = 0; moved <= LONGEST_MOVE; moved++) {
      if (!this.isExcluded(day + moved * this.direction)) return day + moved * this.direction;
    }
    return undefined;
  }

  /** The earliest day whose slots can start on `day` or later. */
  firstDayMovedTo(day: number): number {
    let first = day;
    while (this.direction === 1 && day - first < LONGEST_MOVE && this.isExcluded(first - 1)) first--;
    return first;
  }

  private isExcluded(day: number): boolean {
    const excluded =
      this.known.get(day) ?? this.exclusionOn(new Date(day * DAY).toISOString().slice(0, 10)) !== undefined;
    this.known.set(day, excluded);
    return excluded;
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
