/**
 * A cron in English. cronstrue words a long run of times, from fields rewritten in their plainest form. The date is worded
 * here, because cronstrue reads the day fields as Unix does.
 */

import cronstrue from 'cronstrue';
import { choosesEveryDay, type DayItem, plainDays, plainWeekdays, type WeekdayItem } from './days.js';
import type { Cron } from './expression.js';
import { MONTH_NAMES, WEEKDAY_NAMES } from './time.js';

const ORDINALS = ['first', 'second', 'third', 'fourth', 'fifth'];
const LONGEST_LIST = 6;

export function describeCron(cron: Cron): string {
  const months = cron.months.length < 12 ? `only in ${listed(inRuns(cron.months, monthName))}` : undefined;
  const date = [describeDayFields(cron), months].filter((part) => part !== undefined);
  const time = describeTime(cron);
  if (date.length === 0 && /^At \d\d:/.test(time)) return `${time}, every day`;
  return [time, ...date].join(', ');
}

function describeTime({ seconds, minutes, hours }: Cron): string {
  if (hours.length * minutes.length * seconds.length <= LONGEST_LIST) {
    const times = hours.flatMap((hour) => minutes.flatMap((minute) => seconds.map((second) => [hour, minute, second])));
    const shown = seconds.at(-1) === 0 ? 2 : 3;
    return `At ${listed(times.map((time) => time.slice(0, shown).map(twoDigits).join(':')))}`;
  }
  const time = [plainField(seconds, 60), plainField(minutes, 60), plainField(hours, 24)].join(' ');
  const words = cronstrue.toString(`${time} * * *`, { use24HourTimeFormat: true });
  return words.replace(/on the hour, between (\d\d:00) and \1/, 'during the minute from $1');
}

const twoDigits = (value: number): string => String(value).padStart(2, '0');

/** A step is kept only where it is true all round the clock, or is bounded and spares a long list. */
function plainField(values: readonly number[], size: number): string {
  if (values.length === size) return '*';
  const [first = 0, second = 0] = values;
  const step = second - first;
  if (step > 1 && values.every((value, index) => value === first + index * step)) {
    if (first === 0 && values.length * step === size) return `*/${step}`;
    if (values.length > LONGEST_LIST) return `${first}-${values.at(-1)}/${step}`;
  }
  const runs = inRuns(values, String, '-');
  return runs.length === 1 || values.length > LONGEST_LIST ? runs.join(',') : values.join(',');
}

function describeDayFields({ days, weekdays }: Cron): string | undefined {
  const onDays = choosesEveryDay(days) ? undefined : `on ${listed(dayPhrases(days))} of the month`;
  if (choosesEveryDay(weekdays)) return onDays;
  if (onDays) return `${onDays}, but only if that is ${listed(weekdayPhrases(weekdays), 'or')}`;
  return `only on ${describeWeekdays(weekdays)}`;
}

export const describeWeekdays = (items: readonly WeekdayItem[]): string => listed(weekdayPhrases(items));

function dayPhrases(items: readonly DayItem[]): string[] {
  const days = plainDays(items);
  const plain = days.length === 0 ? [] : [describeDayItem({ kind: 'days', days })];
  return [...plain, ...items.filter((item) => item.kind !== 'days').map(describeDayItem)];
}

export function describeDayItem(item: DayItem): string {
  switch (item.kind) {
    case 'days':
      return `${item.days.length === 1 ? 'day' : 'days'} ${listed(inRuns(item.days, String))}`;
    case 'last-day':
      if (item.daysBefore === 0) return 'the last day';
      return `the day ${item.daysBefore === 1 ? '' : `${item.daysBefore} days `}before the last day`;
    case 'last-working-day':
      return 'the last weekday';
    case 'nearest-working-day':
      return `the weekday nearest day ${item.day}`;
  }
}

function weekdayPhrases(items: readonly WeekdayItem[]): string[] {
  const fromMonday = plainWeekdays(items)
    .map((weekday) => weekday || 7)
    .sort((a, b) => a - b);
  const counted = items.flatMap((item) => {
    if (item.kind === 'weekdays') return [];
    const which = item.kind === 'last-weekday' ? 'last' : (ORDINALS[item.nth - 1] ?? `#${item.nth}`);
    return [`the ${which} ${weekdayName(item.weekday)} of the month`];
  });
  return [...inRuns(fromMonday, weekdayName), ...counted];
}

export const monthName = (month: number): string => MONTH_NAMES[month - 1] ?? '';
const weekdayName = (weekday: number): string => WEEKDAY_NAMES[weekday % 7] ?? '';

/** Names ascending values, drawing three or more in a row together. */
function inRuns(values: readonly number[], name: (value: number) => string, through = ' through '): string[] {
  const firsts = values.filter((value) => !values.includes(value - 1));
  const lasts = values.filter((value) => !values.includes(value + 1));
  return firsts.flatMap((first, index) => {
    const last = lasts[index] ?? first;
    if (last - first >= 2) return [`${name(first)}${through}${name(last)}`];
    return first === last ? [name(first)] : [name(first), name(last)];
  });
}

export function listed(phrases: readonly string[], conjunction = 'and'): string {
  if (phrases.length < 2) return phrases.join('');
  return `${phrases.slice(0, -1).join(', ')} ${conjunction} ${phrases.at(-1)}`;
}
