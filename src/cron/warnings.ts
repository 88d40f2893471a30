/** What a valid cron will do that its author may not expect. */

import { choosesEveryDay, type DayItem } from './days.js';
import { describeDayItem, describeWeekdays, listed, monthName } from './describe.js';
import type { Cron } from './expression.js';
import { type DaylightSaving, isInRange, leaveSpan, matchInGap, matchInSpan } from './slots.js';
import type { Span } from './spans.js';
import { floorTo, monthLength, SECOND } from './time.js';
import type { Zone } from './zone.js';

/** Two years for a daily cron, and longer for a rarer one. */
const SPANS_SEARCHED = 200;

/** Whole sentences. Clock changes are looked for after `after`. */
export function cronWarnings(cron: Cron, zone: Zone, after: number, rule: DaylightSaving = 'wall-clock'): string[] {
  return [
    ...clockChanges(cron, zone, after, rule),
    ...cron.days.flatMap((item) => shortMonths(item, cron.months)),
    ...fifthWeekdays(cron),
    ...bothDayFields(cron),
    ...quartzWeekdays(cron),
  ];
}

function clockChanges(cron: Cron, zone: Zone, after: number, rule: DaylightSaving): string[] {
  if (cron.coversEveryHour) return [];
  let skipped: string | undefined;
  let doubled: string | undefined;
  let at: number | undefined = floorTo(after, SECOND) + SECOND;
  for (let searched = 0; searched < SPANS_SEARCHED && !(skipped && doubled); searched++) {
    if (at === undefined || !isInRange(at)) break;
    const span = zone.spanAt(at);
    if (span.from > after) skipped ??= skippedTime(cron, zone, span, rule);
    if (span.repeats) doubled ??= doubledTime(cron, zone, span, at, rule);
    at = leaveSpan(cron, span, 1);
  }
  return [skipped, doubled].filter((warning) => warning !== undefined);
}

function skippedTime(cron: Cron, zone: Zone, span: Span, rule: DaylightSaving): string | undefined {
  const local = matchInGap(cron, span);
  if (local === undefined) return undefined;
  const outcome =
    rule === 'once'
      ? `It runs once, just after the gap, at ${timeOf(span.from + span.offset)}.`
      : "That run is skipped; the daylight-saving rule 'once' would run it just after the gap.";
  return `${timeOf(local)} on ${dateOf(local)} does not exist in ${zone.id}, as the clocks go forward. ${outcome}`;
}

function doubledTime(cron: Cron, zone: Zone, span: Span, at: number, rule: DaylightSaving): string | undefined {
  const instant = matchInSpan(cron, span, at, 1);
  if (instant === undefined) return undefined;
  const local = instant + span.offset;
  const outcome =
    rule === 'once'
      ? 'It runs once, at the first of the two.'
      : "It runs twice; the daylight-saving rule 'once' would run only the first.";
  return `${timeOf(local)} on ${dateOf(local)} occurs twice in ${zone.id}, as the clocks go back. ${outcome}`;
}

const dateOf = (local: number): string => new Date(local).toISOString().slice(0, 10);
const timeOf = (local: number): string => new Date(local).toISOString().slice(11, 19).replace(/:00$/, '');

function shortMonths(item: DayItem, months: readonly number[]): string[] {
  const needed = lengthNeeded(item);
  const missed = months
    .filter((month) => monthLength(month, false) < needed)
    .map((month) => (monthLength(month, true) < needed ? monthName(month) : 'February (except in leap years)'));
  if (missed.length === 0) return [];
  return [
    `Short months lack ${describeDayItem(item)}: that run is skipped in ${listed(missed)}. L means the last day.`,
  ];
}

/** The shortest month in which the item chooses a day. */
function lengthNeeded(item: DayItem): number {
  if (item.kind === 'days') return Math.min(...item.days);
  if (item.kind === 'last-day') return item.daysBefore + 1;
  return item.kind === 'nearest-working-day' ? item.day : 1;
}

function fifthWeekdays({ weekdays }: Cron): string[] {
  const fifths = weekdays.filter((item) => item.kind === 'nth-weekday' && item.nth === 5);
  if (fifths.length === 0) return [];
  return [`Most months lack ${describeWeekdays(fifths)}, and that run is skipped in them. FRIL means the last Friday.`];
}

function bothDayFields({ days, weekdays }: Cron): string[] {
  if (choosesEveryDay(days) || choosesEveryDay(weekdays)) return [];
  return [
    'Both day fields are set, so it runs only when day of month and weekday both match. Unix cron runs when either does.',
  ];
}

/** Only for what looks like Quartz, which needs a `?`, has `#` and `L`, and has no weekday 0. */
function quartzWeekdays({ written, weekdays }: Cron): string[] {
  const looksLikeQuartz = written.days === '?' || weekdays.some((item) => item.kind !== 'weekdays');
  const numbered = /(^|[,-])[1-7]|\*\//.test(written.weekdays) && !/(^|,)0/.test(written.weekdays);
  if (!looksLikeQuartz || !numbered || choosesEveryDay(weekdays)) return [];
  return [
    `The weekday field '${written.weekdays}' means ${describeWeekdays(weekdays)}: 1 is Monday here, but Sunday in Quartz. Names such as MON mean the same in both.`,
  ];
}
