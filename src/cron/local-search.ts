/** Finds the wall-clock times that a cron matches, knowing nothing of zones. */

import type { Cron } from './expression.js';
import { DAY, type Direction, floorTo, HOUR, isLeapYear, MINUTE, monthLength, SECOND } from './time.js';

/** A date that can match at all comes round within 40 years: 29 February on a given weekday, across 2100. */
const MONTHS_SEARCHED = 41 * 12;

/** The nearest matching local time at `local`, a whole second, or beyond it. Undefined when no date matches. */
export function seekLocal(cron: Cron, local: number, direction: Direction): number | undefined {
  const midnight = floorTo(local, DAY);
  const time = seekTime(cron, local - midnight, direction);
  const date = seekDate(cron, time === undefined ? midnight + direction * DAY : midnight, direction);
  if (date === undefined) return undefined;
  if (date === midnight && time !== undefined) return date + time;
  return date + outermost(cron.hours, direction) * HOUR + outermostInHour(cron, direction);
}

/** The nearest matching time of day that is left on the same day. */
function seekTime(cron: Cron, time: number, direction: Direction): number | undefined {
  const hour = Math.floor(time / HOUR);
  const minute = Math.floor(time / MINUTE) % 60;
  if (cron.hours.includes(hour)) {
    const second = cron.minutes.includes(minute) ? seek(cron.seconds, (time / SECOND) % 60, direction) : undefined;
    if (second !== undefined) return hour * HOUR + minute * MINUTE + second * SECOND;
    const otherMinute = seek(cron.minutes, minute + direction, direction);
    if (otherMinute !== undefined) {
      return hour * HOUR + otherMinute * MINUTE + outermost(cron.seconds, direction) * SECOND;
    }
  }
  const otherHour = seek(cron.hours, hour + direction, direction);
  return otherHour === undefined ? undefined : otherHour * HOUR + outermostInHour(cron, direction);
}

/** The midnight of the nearest matching date, at `from` or beyond. */
function seekDate(cron: Cron, from: number, direction: Direction): number | undefined {
  const years = cron.variant?.years;
  let midnight = from;
  for (let searched = 0; years || searched < MONTHS_SEARCHED; searched++) {
    const date = new Date(midnight);
    const [month, day] = [date.getUTCMonth() + 1, date.getUTCDate()];
    const length = monthLength(month, isLeapYear(date.getUTCFullYear()));
    const year = date.getUTCFullYear();
    if (years && !years.includes(year)) {
      const other = seek(years, year, direction);
      if (other === undefined) return undefined;
      midnight = direction === 1 ? Date.UTC(other, 0, 1) : Date.UTC(other, 11, 31);
      continue;
    }
    if (cron.months.includes(month)) {
      const firstWeekday = (date.getUTCDay() - (day - 1) + 35) % 7;
      const found = seek(cron.daysIn({ length, firstWeekday }), day, direction);
      if (found !== undefined) return midnight + (found - day) * DAY;
    }
    midnight += (direction === 1 ? length - day + 1 : -day) * DAY;
  }
  return undefined;
}

function seek(values: readonly number[], from: number, direction: Direction): number | undefined {
  return direction === 1 ? values.find((value) => value >= from) : values.findLast((value) => value <= from);
}

/** The value met first on entering the field from outside. */
const outermost = (values: readonly number[], direction: Direction): number => values.at(direction === 1 ? 0 : -1) ?? 0;

const outermostInHour = (cron: Cron, direction: Direction): number =>
  outermost(cron.minutes, direction) * MINUTE + outermost(cron.seconds, direction) * SECOND;
