/**
 * A cron in English. cronstrue words a long run of times, from fields rewritten in their plainest form. The date is worded
 * here, because cronstrue reads the day fields as Unix does.
 */

import cronstrue from 'cronstrue';
import { choosesEveryDay, type DayItem, plainDays, plainWeekdays, type WeekdayItem } from './days.js';
import type { Cron } from './expression.js';
import type { Expression } from './forms.js';
import { type Interval, UNITS } from './intervals.js';
import { DAY, HOUR, localText, MONTH_NAMES, WEEK, WEEKDAY_NAMES } from './time.js';

const ORDINALS = ['first', 'second', 'third', 'fourth', 'fifth'];
const LONGEST_LIST = 6;
const EVERY_HOUR = Array.from({ length: 24 }, (_, hour) => hour);

export function describeCron(cron: Expression): string {
  if ('form' in cron) return cron.form === 'at' ? `Once, on ${describeLocal(cron.local)}` : describeInterval(cron);
  const years = cron.variant?.years && `only in ${listed(inRuns(cron.variant.years, String))}`;
  const months = cron.months.length < 12 ? `only in ${listed(inRuns(cron.months, monthName))}` : undefined;
  const date = [describeDayFields(cron), months, years].filter((part) => part !== undefined);
  const time = describeTime(cron);
  if (date.length === 0 && /^At \d\d:/.test(time)) return `${time}, every day`;
  return [time, ...date].join(', ');
}

function describeInterval({ period, from, keepsLocalTime }: Interval): string {
  // "Every day from 09:00" would promise the local time, which `24h` does not keep through daylight saving.
  const isElapsedDays = from !== undefined && !keepsLocalTime && period % DAY === 0;
  const every = isElapsedDays ? `Every ${period / HOUR} hours` : describePeriod(period).replace('e', 'E');
  if (from !== undefined) return `${every}, from ${describeLocal(from)}`;
  if (period % WEEK === 0) return `${every}, on Thursday at 00:00 UTC`;
  if (period % DAY === 0) return `${every}, at 00:00 UTC`;
  return HOUR % period === 0
    ? every
    : `${every}, counted from 00:00 UTC${DAY % period === 0 ? '' : ' on 1 January 1970'}`;
}

/** In the largest unit that divides it: `every 90 minutes`, `every week`. */
export function describePeriod(period: number): string {
  const { name, size } = UNITS.find((unit) => period % unit.size === 0) ?? UNITS[4];
  return period === size ? `every ${name}` : `every ${period / size} ${name}s`;
}

function describeLocal(local: number): string {
  const date = new Date(local);
  const day = `${weekdayName(date.getUTCDay())} ${date.getUTCDate()} ${monthName(date.getUTCMonth() + 1)}`;
  return `${day} ${date.getUTCFullYear()} at ${localText(local).slice(11)}`;
}

function describeTime({ seconds, minutes, hours }: Pick<Cron, 'seconds' | 'minutes' | 'hours'>): string {
  if (hours.length * minutes.length * seconds.length <= LONGEST_LIST) {
    const times = hours.flatMap((hour) => minutes.flatMap((minute) => seconds.map((second) => [hour, minute, second])));
    const shown = seconds.at(-1) === 0 ? 2 : 3;
    return `At ${listed(times.map((time) => time.slice(0, shown).map(twoDigits).join(':')))}`;
  }
  // cronstrue words a list of hours as "at 14:00 and 18:00", although the minutes run all through them.
  if (minutes.length > 1 && hours.length < 24) {
    return `${describeTime({ seconds, minutes, hours: EVERY_HOUR })}, ${describeHours(hours)}`;
  }
  const time = [plainField(seconds, 60), plainField(minutes, 60), plainField(hours, 24)].join(' ');
  const words = cronstrue.toString(`${time} * * *`, { use24HourTimeFormat: true });
  return words.replace(/on the hour, between (\d\d:00) and \1/, 'during the minute from $1');
}

function describeHours(hours: readonly number[]): string {
  const firsts = hours.filter((hour) => !hours.includes(hour - 1)).map(twoDigits);
  const lasts = hours.filter((hour) => !hours.includes(hour + 1)).map(twoDigits);
  if (firsts.length > 3) return `during hours ${listed(inRuns(hours, String))}`;
  return listed(firsts.map((first, index) => `between ${first}:00 and ${lasts[index]}:59`));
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

function describeDayFields({ days, weekdays, variant }: Cron): string | undefined {
  if (variant?.eitherDay) {
    if (choosesEveryDay(days) || choosesEveryDay(weekdays)) return undefined;
    return `on ${listed(dayPhrases(days))} of the month, and also on ${describeWeekdays(weekdays)}`;
  }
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
      if (!item.daysBefore) return 'the last weekday';
      return `the weekday nearest ${describeDayItem({ kind: 'last-day', daysBefore: item.daysBefore })}`;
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
