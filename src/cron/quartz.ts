/** Seven fields: a Quartz expression with its year, and with the meaning that Quartz gives it. */

import { CronError, quoted } from './cron-error.js';
import { Cron } from './expression.js';
import {
  DAYS,
  type Field,
  HOURS,
  MINUTES,
  MONTHS,
  parseItem,
  parseValue,
  parseValues,
  refuse,
  SECONDS,
  WEEKDAYS,
  YEARS,
} from './fields.js';

const NAMES = ['SUN', 'MON', 'TUE', 'WED', 'THU', 'FRI', 'SAT'];
const QUARTZ_WEEKDAYS: Field = { ...WEEKDAYS, least: 1, most: 7, names: NAMES, takes: 'SUN-SAT, FRIL or FRI#2' };

export function parseQuartz(written: readonly string[]): Cron {
  const [seconds = '', minutes = '', hours = '', days = '', months = '', weekdays = '', years = ''] = written.map(
    (field) => field.toUpperCase(),
  );
  if ([days, weekdays].every((field) => field !== '*' && field !== '?')) {
    throw new CronError("seven fields are a Quartz expression, which sets only one day field; put '?' in the other");
  }
  if (/(^|[,-])\d/.test(weekdays)) {
    const named = written.with(5, quartzWeekdayNames(weekdays)).join(' ');
    refuse(
      WEEKDAYS,
      `numbers are ambiguous: 1 is Sunday in Quartz, but Monday in Spring and Unix. With Quartz's meaning, write '${named}'`,
    );
  }
  const fields = [
    forSpring(SECONDS, seconds),
    forSpring(MINUTES, minutes),
    forSpring(HOURS, hours),
    forSpring(DAYS, days),
    forSpring(MONTHS, months),
    quartzWeekdayNames(refuseNamedSteps(WEEKDAYS, weekdays)),
  ];
  const chosenYears = years === '*' || years === '?' ? undefined : parseValues(YEARS, years);
  return new Cron(fields, { dialect: 'quartz', written, years: chosenYears });
}

/** A weekday field as Quartz reads it, rewritten with names so that it means the same in every dialect. */
export function quartzWeekdayNames(weekdays: string): string {
  const nameOf = (text: string): string => NAMES[parseValue(QUARTZ_WEEKDAYS, text) - 1] ?? '';
  const items = weekdays.toUpperCase().split(',');
  const named = items.map((item) => {
    if (item === 'L') return 'SAT';
    if (item === '*' || item === '?' || item === '') return item;
    const [, weekday, suffix] = /^(\w+?)(L|#.*)$/.exec(item) ?? [];
    if (weekday !== undefined) return nameOf(weekday) + suffix;
    const values = valuesOf(QUARTZ_WEEKDAYS, item);
    const names = values.map((value) => NAMES[value - 1]);
    const isPlainRange = /^\w+-\w+$/.test(item) && values.length > 1 && !values.slice(1).includes(1);
    return isPlainRange ? `${names[0]}-${names.at(-1)}` : names.join(',');
  });
  return named.join(',');
}

/** Spells out what Spring lacks: ranges that wrap, and a step with no start. */
function forSpring(field: Field, text: string): string {
  const items = refuseNamedSteps(field, text).split(',');
  return items
    .map((item) => (wrapsIn(field, item) ? valuesOf(field, item).join(',') : item.replace(/^\//, '*/')))
    .join(',');
}

function refuseNamedSteps(field: Field, text: string): string {
  if (!field.names || !/[A-Z]\//.test(text)) return text;
  return refuse(field, `Quartz ignores a step after a name, as in ${quoted(text)}; list the values that you want`);
}

function wrapsIn(field: Field, item: string): { first: number; last: number; step: number } | undefined {
  const [, from, to, step = '1'] = /^(\w+)-(\w+)(?:\/(0*[1-9]\d*))?$/.exec(item) ?? [];
  if (from === undefined || to === undefined || from === 'L') return undefined;
  const [first, last] = [parseValue(field, from), parseValue(field, to)];
  return first > last ? { first, last, step: Number(step) } : undefined;
}

function valuesOf(field: Field, item: string): number[] {
  const range = wrapsIn(field, item);
  if (!range) return parseItem(field, item.replace(/^\//, '*/'));
  const size = field.most - field.least + 1;
  const values: number[] = [];
  for (let value = range.first; value <= range.last + size; value += range.step) {
    values.push(value > field.most ? value - size : value);
  }
  return values;
}
