/** The days on which a schedule's calendars keep it from running, in the schedule's zone. */

import { localDate, parseZone, startOfNextLocalDay } from '../../cron/index.js';
import type { Calendar } from '../../wire/schedule-policy.js';
import type { Timing } from '../model.js';
import type { Timetable } from './timetable.js';

/** A search for a slot that is not excluded gives up after this many excluded days in a row. */
const LONGEST_EXCLUSION = 5000;

/** Calendars by org and name. */
export class Calendars {
  private readonly excludes = new Map<string, (date: string) => boolean>();

  add(orgId: string, { name, dates, ranges }: Calendar): void {
    const days = new Set(dates);
    const excludes = (date: string): boolean =>
      days.has(date) || ranges.some(({ from, to }) => from <= date && date <= to);
    this.excludes.set(`${orgId}\n${name}`, excludes);
  }

  /** Undefined for a schedule that names none. */
  of(orgId: string, { policy, zoneId }: Timing): ExcludedDays | undefined {
    const names = policy?.excludeCalendars;
    if (!names?.length) return undefined;
    return new ExcludedDays(zoneId, (date) => names.find((name) => this.excludes.get(`${orgId}\n${name}`)?.(date)));
  }
}

export interface Day {
  /** The calendar that excludes it, if any. */
  calendar: string | undefined;
  /** Its last millisecond. */
  end: number;
}

export class ExcludedDays {
  private latest: (Day & { seen: number }) | undefined;

  constructor(
    private readonly zoneId: string,
    private readonly calendarOn: (date: string) => string | undefined,
  ) {}

  dayOf(time: number): Day {
    if (!this.latest || time < this.latest.seen || time > this.latest.end) {
      const zone = parseZone(this.zoneId);
      const calendar = this.calendarOn(localDate(zone, time));
      this.latest = { calendar, end: startOfNextLocalDay(zone, time) - 1, seen: time };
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
      slot = timetable.next(day.end);
    }
  }
}
