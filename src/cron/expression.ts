/** Reads a whole expression, and explains the mistakes that people bring from other dialects. */

import { LRUCache } from 'lru-cache';
import { CronError, quoted } from './cron-error.js';
import { chosenDays, type DayItem, type MonthShape, parseDays, parseWeekdays, type WeekdayItem } from './days.js';
import { HOURS, MINUTES, MONTHS, parseValues, SECONDS } from './fields.js';

const LONGEST_EXPRESSION = 1000;
const LAYOUT = 'six fields (second minute hour day-of-month month weekday)';

const MACROS = new Map([
  ['@yearly', '0 0 0 1 1 *'],
  ['@annually', '0 0 0 1 1 *'],
  ['@monthly', '0 0 0 1 * *'],
  ['@weekly', '0 0 0 * * 0'],
  ['@daily', '0 0 0 * * *'],
  ['@midnight', '0 0 0 * * *'],
  ['@hourly', '0 0 * * * *'],
]);

/** A parsed expression. Its lists of numbers are ascending and never empty. */
export class Cron {
  readonly seconds: readonly number[];
  readonly minutes: readonly number[];
  readonly hours: readonly number[];
  readonly days: readonly DayItem[];
  readonly months: readonly number[];
  readonly weekdays: readonly WeekdayItem[];
  /** The day fields as they were written. */
  readonly written: { readonly days: string; readonly weekdays: string };
  readonly #daysByShape = new Map<number, readonly number[]>();

  constructor(fields: readonly string[]) {
    const [seconds = '', minutes = '', hours = '', days = '', months = '', weekdays = ''] = fields;
    this.seconds = parseValues(SECONDS, seconds);
    this.minutes = parseValues(MINUTES, minutes);
    this.hours = parseValues(HOURS, hours);
    this.days = parseDays(days);
    this.months = parseValues(MONTHS, months);
    this.weekdays = parseWeekdays(weekdays);
    this.written = { days, weekdays };
  }

  /** Daylight saving does not disturb such a cron: it only has an hour more or less in which to fire. */
  get coversEveryHour(): boolean {
    return this.hours.length === 24;
  }

  daysIn(month: MonthShape): readonly number[] {
    const key = month.length * 7 + month.firstWeekday;
    const days = this.#daysByShape.get(key) ?? chosenDays(this.days, this.weekdays, month);
    this.#daysByShape.set(key, days);
    return days;
  }
}

const parsed = new LRUCache<string, Cron>({ maxSize: 500_000, sizeCalculation: (_, text) => text.length });

/** Cached, so it can be called for every slot. Throws `CronError`. */
export function parseCron(text: string): Cron {
  const known = parsed.get(text);
  if (known) return known;
  const cron = new Cron(sixFields(text));
  parsed.set(text, cron);
  return cron;
}

function sixFields(text: string): string[] {
  if (text.length > LONGEST_EXPRESSION) {
    throw new CronError(`a cron expression has at most ${LONGEST_EXPRESSION} characters`);
  }
  const fields = text
    .split(' ')
    .map((field) => field.replace(/^[\t\r\n]+|[\t\r\n]+$/g, ''))
    .filter((field) => field !== '');
  if (fields[0]?.startsWith('@')) return expandMacro(fields.join(' '));
  if (fields.length !== 6) throw new CronError(explainLayout(fields));
  return fields;
}

function expandMacro(text: string): string[] {
  const expression = MACROS.get(text.toLowerCase());
  if (expression) return expression.split(' ');
  throw new CronError(`${quoted(text)} is not a macro; these are: ${[...MACROS.keys()].join(', ')}`);
}

function explainLayout(fields: readonly string[]): string {
  const counted = `a cron expression has ${LAYOUT}, but this has ${fields.length}`;
  if (fields.some((field) => /\s/.test(field))) return `${counted}; only a plain space separates fields`;
  if (fields.some((field) => /^,|,$/.test(field))) return `${counted}; a list takes no spaces`;
  if (/^(CRON_)?TZ=/.test(fields[0] ?? '')) return `${counted}; the zone is given apart from the expression`;
  if (fields.length === 5) return `${counted}; ${explainUnixCron(fields)}`;
  if (fields.length === 7 && /^[\d*?][\d,/-]*$/.test(fields[6] ?? '')) {
    return `${counted}; Quartz's seventh field, the year, is not supported: drop it, and limit the years with start and end times`;
  }
  return counted;
}

function explainUnixCron(fields: readonly string[]): string {
  const [minutes = '', hours = '', days = '', months = '', weekdays = ''] = fields;
  if ([days, weekdays].every((field) => field !== '*' && field !== '?')) {
    return 'with both day fields set there is no six-field equivalent, because Unix fires when either matches and this dialect only when both do: use one cron for each';
  }
  // A stepped `*` counts from Sunday in Unix, and from Monday here.
  const equivalent = ['0', minutes, hours, days, months, weekdays.replaceAll('*/', '0/')];
  try {
    new Cron(equivalent);
    return `its six-field equivalent is '${equivalent.join(' ')}'`;
  } catch (error) {
    if (!(error instanceof CronError)) throw error;
    return `put the seconds first, and note that ${error.message}`;
  }
}
