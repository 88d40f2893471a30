/** When a WAIT task ends, from its `duration` or `until`. */

import { DAY, HOUR, MINUTE, SECOND } from '../common/clock.js';
import { type FieldProblem, InvalidInput } from '../common/errors.js';
import type { JsonObject } from '../common/json.js';
import { CronError, parseZone } from '../cron/index.js';
import { LATEST_INSTANT } from '../wire/fields.js';

const UNITS = [
  ['days?|d', DAY],
  ['hours?|hrs?|h', HOUR],
  ['minutes?|mins?|m', MINUTE],
  ['seconds?|secs?|s', SECOND],
] as const;
const DURATION = new RegExp(`^(?=\\d)${UNITS.map(([names]) => `(?:(\\d{1,11}) ?(?:${names}) ?)?`).join('')}$`, 'i');
const UNTIL = /^(\d{4})-(\d\d?)-(\d\d?)(?: (\d\d?):(\d\d)(?: (\S{1,50}))?)?$/;

/** As Java reads them, each is a fixed offset, whatever the season. */
const ABBREVIATIONS = new Map(
  Object.entries({
    '-10:00': 'HST',
    '-09:00': 'AKST',
    '-08:00': 'PST AKDT',
    '-07:00': 'PDT MST',
    '-06:00': 'MDT CST',
    '-05:00': 'CDT EST',
    '-04:00': 'EDT',
    '-03:00': 'BRT',
    '+00:00': 'UTC GMT WET',
    '+01:00': 'CET BST WEST',
    '+02:00': 'CEST EET SAST',
    '+03:00': 'EEST MSK',
    '+05:30': 'IST',
    '+08:00': 'SGT HKT AWST',
    '+09:00': 'JST KST',
    '+10:00': 'AEST',
    '+11:00': 'AEDT',
    '+12:00': 'NZST',
    '+13:00': 'NZDT',
  }).flatMap(([offset, names]) => names.split(' ').map((name) => [name, offset] as const)),
);

const refusal = (key: string, message: string): InvalidInput => InvalidInput.at(`inputParameters.${key}`, message);
const tidy = (value: unknown): string => (typeof value === 'string' ? value.trim().replace(/\s+/g, ' ') : '');
const isGiven = (value: unknown): boolean => (typeof value === 'string' ? value.trim() !== '' : value != null);

function readDuration(value: unknown): number {
  const amounts = DURATION.exec(tidy(value));
  if (!amounts)
    throw refusal('duration', 'must be whole days, hours, minutes and seconds in that order, as in "1h 30m"');
  return UNITS.reduce((total, [, unit], index) => total + Number(amounts[index + 1] ?? 0) * unit, 0);
}

/** A time that occurs twice is its first occurrence, and one that the clocks skip lies as far after the gap. */
function instantOf(local: number, zoneName: string): number {
  try {
    const { spanAt } = parseZone(ABBREVIATIONS.get(zoneName.toUpperCase()) ?? zoneName);
    const [before, after] = [local - spanAt(local - DAY).offset, local - spanAt(local + DAY).offset];
    return [before, after].find((instant) => instant + spanAt(instant).offset === local) ?? before;
  } catch (error) {
    throw error instanceof CronError ? refusal('until', error.message) : error;
  }
}

function readUntil(value: unknown): number {
  const [, year, month = '', day = '', hour = '0', minute = '00', zone = 'UTC'] = UNTIL.exec(tidy(value)) ?? [];
  const iso = `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}T${hour.padStart(2, '0')}:${minute}:00.000Z`;
  const local = new Date(iso);
  if (local.toJSON() !== iso) {
    throw refusal('until', 'must be a date, and optionally a time and a zone, as in "2027-03-01 09:30 UTC"');
  }
  return instantOf(local.getTime(), zone);
}

/** Undefined when the task waits for an update instead. Throws an InvalidInput that names the parameter. */
export function waitEnd({ duration, until }: JsonObject, now: number): number | undefined {
  if (isGiven(duration) && isGiven(until)) throw refusal('until', 'cannot be combined with duration');
  if (isGiven(duration)) return Math.min(now + readDuration(duration), LATEST_INSTANT);
  return isGiven(until) ? readUntil(until) : undefined;
}

export const waitsUntil = ({ until }: JsonObject): boolean => isGiven(until);

/** What is wrong with a WAIT task's parameters before their expressions are resolved. */
export function waitProblems({ duration, until }: JsonObject): FieldProblem[] {
  const known = (value: unknown, standIn: string): unknown => (tidy(value).includes('${') ? standIn : value);
  try {
    waitEnd({ duration: known(duration, '1s'), until: known(until, '2000-01-01') }, 0);
    return [];
  } catch (error) {
    if (!(error instanceof InvalidInput)) throw error;
    return [...error.problems];
  }
}
