/** The grammar that all fields share: lists of values, ranges and steps. */

import { CronError, quoted } from './cron-error.js';
import { MONTH_NAMES, WEEKDAY_NAMES } from './time.js';

export interface Field {
  readonly name: string;
  readonly least: number;
  readonly most: number;
  /** Names for the values from 1 up. */
  readonly names?: readonly string[];
  /** What the field takes, for messages. */
  readonly takes: string;
}

const abbreviated = (name: string): string => name.slice(0, 3).toUpperCase();

export const SECONDS: Field = { name: 'seconds', least: 0, most: 59, takes: '0-59' };
export const MINUTES: Field = { name: 'minutes', least: 0, most: 59, takes: '0-59' };
export const HOURS: Field = { name: 'hours', least: 0, most: 23, takes: '0-23' };
export const DAYS: Field = { name: 'day-of-month', least: 1, most: 31, takes: '1-31, L, L-n, LW or nW' };
export const MONTHS: Field = {
  name: 'month',
  least: 1,
  most: 12,
  names: MONTH_NAMES.map(abbreviated),
  takes: '1-12 or JAN-DEC',
};
export const WEEKDAYS: Field = {
  name: 'weekday',
  least: 0,
  most: 7,
  names: [...WEEKDAY_NAMES.slice(1), 'Sunday'].map(abbreviated),
  takes: '0-7 or MON-SUN, alone or as in FRIL or FRI#2',
};
export const YEARS: Field = { name: 'year', least: 1970, most: 2199, takes: '1970-2199' };

export function refuse(field: Field, cause: string): never {
  throw new CronError(`in the ${field.name} field, ${cause}`);
}

/** The values that a field names, ascending and distinct. */
export function parseValues(field: Field, text: string): number[] {
  const values = new Set(splitItems(field, text).flatMap((item) => parseItem(field, item)));
  return [...values].sort((a, b) => a - b);
}

export function splitItems(field: Field, text: string): string[] {
  if (text.includes('?')) refuse(field, "'?' can only be the whole of the day-of-month or weekday field");
  const items = text.split(',');
  if (items.includes('')) refuse(field, `the list ${quoted(text)} has an empty item`);
  return items;
}

/** One of `*`, `a` and `a-b`, each with or without `/step`. */
export function parseItem(field: Field, item: string): number[] {
  const [, range, step] = /^([^/]+)(?:\/(\d+))?$/.exec(item) ?? [];
  if (range === undefined) refuse(field, `${quoted(item)} is not a step such as */5 or 1-9/2`);
  const stride = Number(step ?? 1);
  if (stride < 1) refuse(field, `the step of ${quoted(item)} must be 1 or more`);
  const [first, last] = parseRange(field, range, step !== undefined);
  const values: number[] = [];
  for (let value = first; value <= last; value += stride) values.push(value);
  return values;
}

function parseRange(field: Field, range: string, stepped: boolean): [first: number, last: number] {
  if (range === '*') return [field === WEEKDAYS ? 1 : field.least, field.most];
  const [, from, to] = /^(\w+)-(\w+)$/.exec(range) ?? [];
  if (from === undefined || to === undefined) {
    const value = parseValue(field, range);
    return [value, stepped ? field.most : value];
  }
  const [first, last] = [parseValue(field, from), parseValue(field, to)];
  if (field === WEEKDAYS && first === 7 && last !== 7) return [0, last];
  if (first > last) refuse(field, `the range ${quoted(range)} runs backwards; ranges do not wrap, so list both parts`);
  return [first, last];
}

export function parseValue(field: Field, text: string): number {
  const named = field.names?.indexOf(text.toUpperCase()) ?? -1;
  if (named >= 0) return named + 1;
  const value = /^\d+$/.test(text) ? Number(text) : Number.NaN;
  if (value >= field.least && value <= field.most) return value;
  return refuse(field, `${quoted(text)} is not allowed; it takes ${field.takes}`);
}
