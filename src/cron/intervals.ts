/** `@every` and `@at`: the two forms that count time instead of matching fields. */

import { CronError, quoted } from './cron-error.js';
import { fromLocal, toLocal } from './local-days.js';
import { DAY, type Direction, HOUR, MINUTE, SECOND, WEEK } from './time.js';
import type { Zone } from './zone.js';

export interface Interval {
  readonly form: 'every';
  readonly period: number;
  /** The local time of the first slot. Without it, slots are counted from the Unix epoch. */
  readonly from: number | undefined;
  /** Days and weeks from a local time are counted on the wall clock; all else is elapsed time. */
  readonly keepsLocalTime: boolean;
}

export interface Once {
  readonly form: 'at';
  readonly local: number;
}

export const UNITS = [
  { name: 'week', size: WEEK, spelling: /^(w|weeks?)$/ },
  { name: 'day', size: DAY, spelling: /^(d|days?)$/ },
  { name: 'hour', size: HOUR, spelling: /^(h|hrs?|hours?)$/ },
  { name: 'minute', size: MINUTE, spelling: /^(m|mins?|minutes?)$/ },
  { name: 'second', size: SECOND, spelling: /^(s|secs?|seconds?)$/ },
] as const;

const LONGEST_PERIOD = 3660 * DAY;
const PART = /(\d+(?:\.\d+)?) ?([a-z]+) ?/g;
const LOCAL_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d)?)?(.*)$/i;
const EVERY_EXAMPLES = "as in '@every 90m' or '@every 2w from 2027-01-05T09:00'";

/** `text` is what follows `@every`, with single spaces. */
export function parseInterval(text: string): Interval {
  const [length = '', start, ...more] = text.split(/ ?\bfrom\b ?/i);
  const lowered = length.toLowerCase();
  if (lowered === '' || lowered.replace(PART, '') !== '' || more.length > 0) {
    const given = text === '' ? '' : `${quoted(text)} is not an interval; `;
    throw new CronError(`${given}@every takes a number and a unit (s, m, h, d or w), ${EVERY_EXAMPLES}`);
  }
  const parts = [...lowered.matchAll(PART)].map(([, count, unit = '']) => ({
    count: Number(count),
    size: sizeOf(unit),
  }));
  const period = Math.round(parts.reduce((sum, { count, size }) => sum + count * size, 0));
  if (period < SECOND || period % SECOND !== 0 || period > LONGEST_PERIOD) {
    throw new CronError(`the interval ${quoted(length)} must be a whole number of seconds, from 1s to 3660d`);
  }
  const from = start === undefined ? undefined : parseLocalTime(start, "'from'");
  const inDays = parts.every(({ size }) => size >= DAY) && period % DAY === 0;
  return { form: 'every', period, from, keepsLocalTime: from !== undefined && inDays };
}

function sizeOf(unit: string): number {
  const known = UNITS.find(({ spelling }) => spelling.test(unit));
  if (known) return known.size;
  if (/^(mo|y)/.test(unit)) {
    throw new CronError("@every cannot count months or years, whose lengths vary; use a cron such as '0 0 9 1 */3 *'");
  }
  throw new CronError(`${quoted(unit)} is not a unit; @every takes s, m, h, d or w, ${EVERY_EXAMPLES}`);
}

/** `text` is what follows `@at`, with single spaces. */
export const parseOnce = (text: string): Once => ({ form: 'at', local: parseLocalTime(text, '@at') });

function parseLocalTime(text: string, keyword: string): number {
  const [, date, time = '00:00', seconds = ':00', rest = ''] = LOCAL_TIME.exec(text) ?? [];
  if (/^(\.\d+)? ?(Z|UTC|[+-]\d[\d:]*)$/i.test(rest)) {
    throw new CronError(`${keyword} takes a local time in the schedule's zone; remove ${quoted(rest)} and set zoneId`);
  }
  const written = `${date}T${time}${seconds}.000Z`;
  const local = Date.parse(written);
  // Date.parse turns 30 February into a day of March.
  if (rest === '' && local >= 0 && new Date(local).toISOString() === written) return local;
  throw new CronError(
    `${keyword} takes a real date and time from 1970 on, such as 2027-01-05T09:00, not ${quoted(text)}`,
  );
}

/** The nearest slot at `at` or beyond. A local time that is skipped or repeated gives exactly one slot. */
export function seekCounted(form: Interval | Once, zone: Zone, at: number, direction: Direction): number | undefined {
  const reaches = (slot: number): boolean => (slot - at) * direction >= 0;
  if (form.form === 'at') return [fromLocal(zone, form.local)].find(reaches);

  const { period, from, keepsLocalTime } = form;
  if (from !== undefined && keepsLocalTime) {
    const near = Math.max(0, Math.floor((toLocal(zone, at) - from) / period));
    const counts = [near - direction, near, near + direction, near + 2 * direction].filter((count) => count >= 0);
    return counts.map((count) => fromLocal(zone, from + count * period)).find(reaches);
  }
  const first = from === undefined ? 0 : fromLocal(zone, from);
  const count = (direction === 1 ? Math.ceil : Math.floor)((at - first) / period);
  return [first + Math.max(0, count) * period].find(reaches);
}
