/** Reads Spring's six fields, and explains the mistakes that people bring from other dialects. */

import { LRUCache } from 'lru-cache';
import { CronError, quoted } from './cron-error.js';
import { chosenDays, type DayItem, type MonthShape, parseDays, parseWeekdays, type WeekdayItem } from './days.js';
import { HOURS, MINUTES, MONTHS, parseValues, SECONDS } from './fields.js';

const LONGEST_EXPRESSION = 1000;
const LAYOUT = 'six fields (second minute hour day-of-month month weekday)';

export const MACROS = new Map([
  ['@yearly', '0 0 0 1 1 *'],
  ['@annually', '0 0 0 1 1 *'],
  ['@monthly', '0 0 0 1 * *'],
  ['@weekly', '0 0 0 * * 0'],
  ['@daily', '0 0 0 * * *'],
  ['@midnight', '0 0 0 * * *'],
  ['@hourly', '0 0 * * * *'],
]);

/** What a crontab or Quartz line says beyond Spring's six fields. */
export interface Variant {
  readonly dialect: 'unix' | 'quartz';
  /** The fields as they were written, with the seconds first even in a crontab line. */
  readonly written: readonly string[];
  /** A day that either day field chooses is enough. */
  readonly eitherDay?: boolean;
  /** Absent for every year. */
  readonly years?: readonly number[];
}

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
  readonly #fields: readonly string[];
  readonly #daysByShape = new Map<number, readonly number[]>();

  /** `fields` are six, with Spring's meaning. */
  constructor(
    fields: readonly string[],
    readonly variant?: Variant,
  ) {
    const [seconds = '', minutes = '', hours = '', days = '', months = '', weekdays = ''] = fields;
    this.seconds = parseValues(SECONDS, seconds);
    this.minutes = parseValues(MINUTES, minutes);
    this.hours = parseValues(HOURS, hours);
    this.days = parseDays(days, variant?.dialect === 'quartz');
    this.months = parseValues(MONTHS, months);
    this.weekdays = parseWeekdays(weekdays);
    this.written = { days, weekdays };
    this.#fields = fields;
  }

  /** The six fields that it was made from. Static, so that they stay out of the exported type. */
  static fieldsOf(cron: Cron): readonly string[] {
    return cron.#fields;
  }

  /** Daylight saving does not disturb such a cron: it only has an hour more or less in which to fire. */
  get coversEveryHour(): boolean {
    return this.hours.length === 24;
  }

  daysIn(month: MonthShape): readonly number[] {
    const key = month.length * 7 + month.firstWeekday;
    const days = this.#daysByShape.get(key) ?? chosenDays(this.days, this.weekdays, month, this.variant?.eitherDay);
    this.#daysByShape.set(key, days);
    return days;
  }
}

/** The line in its own dialect, with some fields replaced. The seconds are field 0. */
export function rewrite(cron: Cron, replacements: Readonly<Record<number, string | undefined>>): string {
  const fields = (cron.variant?.written ?? Cron.fieldsOf(cron)).map((field, index) => replacements[index] ?? field);
  return fields.slice(cron.variant?.dialect === 'unix' ? 1 : 0).join(' ');
}

const parsed = new LRUCache<string, Cron>({ maxSize: 500_000, sizeCalculation: (_, text) => text.length });

/** Spring's dialect alone. Cached, so it can be called for every slot. Throws `CronError`. */
export function parseCron(text: string): Cron {
  const known = parsed.get(text);
  if (known) return known;
  const cron = new Cron(sixFields(text));
  parsed.set(text, cron);
  return cron;
}

export function checkLength(text: string): void {
  if (text.length > LONGEST_EXPRESSION) {
    throw new CronError(`a cron expression has at most ${LONGEST_EXPRESSION} characters`);
  }
}

function sixFields(text: string): string[] {
  checkLength(text);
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
  if (fields.some((field) => /\s/.test(field))) return `${counted}; only a plain space separates six fields`;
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
