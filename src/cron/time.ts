/**
 * Units and names of time. A "local" time, in this folder, is a wall-clock reading written as the epoch milliseconds
 * that it would be in UTC: an instant plus its zone's offset.
 */

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
export const WEEK = 7 * DAY;

export const EARLIEST = Date.parse('0001-01-01T00:00:00Z');
export const LATEST = Date.parse('9999-12-31T23:59:59Z');

/** Forward or backward in time. */
export type Direction = 1 | -1;

export const MONTH_NAMES =
  'January February March April May June July August September October November December'.split(' ');

/** Sunday is 0. */
export const WEEKDAY_NAMES = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');

/** January is 1. */
export function monthLength(month: number, leapYear: boolean): number {
  if (month === 2) return leapYear ? 29 : 28;
  return month === 4 || month === 6 || month === 9 || month === 11 ? 30 : 31;
}

export const isLeapYear = (year: number): boolean => year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);

export const floorTo = (time: number, unit: number): number => Math.floor(time / unit) * unit;

/** `2027-01-05T09:00`, with the seconds only where there are some. */
export const localText = (local: number): string => new Date(local).toISOString().replace(/(:00)?\.\d+Z$/, '');
