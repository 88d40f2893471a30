/** The two day fields: their items, and the days of a month that they choose. */

import { quoted } from './cron-error.js';
import { DAYS, type Field, parseItem, parseValue, refuse, splitItems, WEEKDAYS } from './fields.js';

export type DayItem =
  | { readonly kind: 'days'; readonly days: readonly number[] }
  | { readonly kind: 'last-day'; readonly daysBefore: number }
  | { readonly kind: 'last-working-day'; readonly daysBefore?: number }
  | { readonly kind: 'nearest-working-day'; readonly day: number; readonly staysInMonth?: boolean };

/** Sunday is 0. */
export type WeekdayItem =
  | { readonly kind: 'weekdays'; readonly weekdays: readonly number[] }
  | { readonly kind: 'last-weekday'; readonly weekday: number }
  | { readonly kind: 'nth-weekday'; readonly weekday: number; readonly nth: number };

/** All that the day fields need to know of a month. */
export interface MonthShape {
  readonly length: number;
  readonly firstWeekday: number;
}

const SUNDAY = 0;
const SATURDAY = 6;

const itemsOf = (field: Field, text: string): string[] => [...new Set(splitItems(field, text === '?' ? '*' : text))];

export const parseDays = (text: string, isQuartz = false): DayItem[] =>
  itemsOf(DAYS, text).map(isQuartz ? parseQuartzDayItem : parseDayItem);

export const parseWeekdays = (text: string): WeekdayItem[] => itemsOf(WEEKDAYS, text).map(parseWeekdayItem);

function parseDayItem(item: string): DayItem {
  if (item === 'L') return { kind: 'last-day', daysBefore: 0 };
  if (item === 'LW') return { kind: 'last-working-day' };
  if (/^L-0*[1-9]\d*$/.test(item)) return { kind: 'last-day', daysBefore: Number(item.slice(2)) };
  if (/^\d+W$/.test(item)) return { kind: 'nearest-working-day', day: parseValue(DAYS, item.slice(0, -1)) };
  if (/[LW]/i.test(item)) {
    refuse(DAYS, `${quoted(item)} is not allowed; L and W are upper case and are used as in L, L-3, LW and 15W`);
  }
  return { kind: 'days', days: parseItem(DAYS, item) };
}

/** Quartz also has `L-3W`, and its `31W` never leaves the month. */
function parseQuartzDayItem(text: string): DayItem {
  const [, daysBefore] = /^L-(\d+)W$/.exec(text) ?? [];
  if (daysBefore !== undefined) return { kind: 'last-working-day', daysBefore: Number(daysBefore) };
  const item = parseDayItem(text === 'L-0' ? 'L' : text);
  return item.kind === 'nearest-working-day' ? { ...item, staysInMonth: true } : item;
}

function parseWeekdayItem(item: string): WeekdayItem {
  const [, last] = /^(\w+)L$/i.exec(item) ?? [];
  if (last !== undefined) return { kind: 'last-weekday', weekday: parseValue(WEEKDAYS, last) % 7 };
  const [, weekday, nth] = /^(\w+)#(0*[1-9]\d*)$/.exec(item) ?? [];
  if (weekday !== undefined) {
    return { kind: 'nth-weekday', weekday: parseValue(WEEKDAYS, weekday) % 7, nth: Number(nth) };
  }
  if (item.includes('#')) refuse(WEEKDAYS, `${quoted(item)} must join one weekday to a number from 1, as in FRI#2`);
  return { kind: 'weekdays', weekdays: parseItem(WEEKDAYS, item).map((value) => value % 7) };
}

/** The days of such a month that both fields choose, or that either does, ascending. */
export function chosenDays(
  days: readonly DayItem[],
  weekdays: readonly WeekdayItem[],
  month: MonthShape,
  either = false,
): number[] {
  const chosen: number[] = [];
  for (let day = 1; day <= month.length; day++) {
    const chooses = (item: DayItem | WeekdayItem): boolean => choosesDay(item, day, month);
    const [byDay, byWeekday] = [days.some(chooses), weekdays.some(chooses)];
    if (either ? byDay || byWeekday : byDay && byWeekday) chosen.push(day);
  }
  return chosen;
}

function choosesDay(item: DayItem | WeekdayItem, day: number, month: MonthShape): boolean {
  switch (item.kind) {
    case 'days':
      return item.days.includes(day);
    case 'last-day':
      return day === month.length - item.daysBefore;
    case 'last-working-day':
      return day === nearestWorkingDay(month.length - (item.daysBefore ?? 0), month, true);
    case 'nearest-working-day':
      return day === nearestWorkingDay(item.day, month, item.staysInMonth);
    case 'weekdays':
      return item.weekdays.includes(weekdayOf(day, month));
    case 'last-weekday':
      return weekdayOf(day, month) === item.weekday && day + 7 > month.length;
    case 'nth-weekday':
      return weekdayOf(day, month) === item.weekday && Math.ceil(day / 7) === item.nth;
  }
}

const weekdayOf = (day: number, month: MonthShape): number => (month.firstWeekday + day - 1) % 7;

/** Unless it must stay, a Sunday that ends the month moves out of it, and the month is skipped, as in Spring. */
function nearestWorkingDay(day: number, month: MonthShape, staysInMonth = false): number | undefined {
  if (day < 1 || day > month.length) return undefined;
  const weekday = weekdayOf(day, month);
  if (weekday === SATURDAY) return day === 1 ? 3 : day - 1;
  if (weekday !== SUNDAY) return day;
  return staysInMonth && day === month.length ? day - 2 : day + 1;
}

/** Whether the plain items alone name every day, so that the field restricts nothing. */
export function choosesEveryDay(items: readonly (DayItem | WeekdayItem)[]): boolean {
  return plainDays(items).length === 31 || plainWeekdays(items).length === 7;
}

export const plainDays = (items: readonly (DayItem | WeekdayItem)[]): number[] =>
  ascending(items.flatMap((item) => (item.kind === 'days' ? item.days : [])));

export const plainWeekdays = (items: readonly (DayItem | WeekdayItem)[]): number[] =>
  ascending(items.flatMap((item) => (item.kind === 'weekdays' ? item.weekdays : [])));

const ascending = (values: number[]): number[] => [...new Set(values)].sort((a, b) => a - b);
