/** What a valid expression will do that its author may not expect, and how to correct it. */

import { clockChanges } from './clock-changes.js';
import { CronError } from './cron-error.js';
import type { CronWarning } from './cron-warning.js';
import { choosesEveryDay, type DayItem } from './days.js';
import { describeDayItem, describeWeekdays, listed, monthName } from './describe.js';
import { Cron, rewrite } from './expression.js';
import type { Expression } from './forms.js';
import { fromLocal, toLocal } from './local-days.js';
import { quartzWeekdayNames } from './quartz.js';
import type { DaylightSaving } from './slots.js';
import { bursts, unevenSteps } from './step-warnings.js';
import { localText, monthLength } from './time.js';
import type { Zone } from './zone.js';

const DAY_FIELD = 3;
const WEEKDAY_FIELD = 5;

/** Clock changes are looked for after `after`. */
export function checkCron(
  cron: Expression,
  zone: Zone,
  after: number,
  rule: DaylightSaving = 'wall-clock',
): CronWarning[] {
  if ('form' in cron) return missingStart(cron.form === 'at' ? cron.local : cron.from, zone, after);
  return [
    ...(rule === 'once' ? [] : daylightSaving(cron, zone, after)),
    ...unevenSteps(cron, zone, after),
    ...bursts(cron),
    ...cron.days.flatMap((item) => shortMonths(item, cron)),
    ...fifthWeekdays(cron),
    ...bothDayFields(cron),
    ...quartzWeekdays(cron),
  ];
}

/** The messages of `checkCron`. */
export function cronWarnings(
  cron: Expression,
  zone: Zone,
  after: number,
  rule: DaylightSaving = 'wall-clock',
): string[] {
  return checkCron(cron, zone, after, rule).map(({ message }) => message);
}

function withLine(problem: string, purpose: string, line: string | undefined): CronWarning[] {
  if (line === undefined) return [{ message: problem }];
  return [{ message: `${problem} ${purpose}, use '${line}'.`, fix: { cronExpression: line } }];
}

const dayAndTime = (local: number): string => localText(local).split('T').reverse().join(' on ');

function daylightSaving(cron: Cron, zone: Zone, after: number): CronWarning[] {
  return clockChanges(cron, zone, after).map(({ kind, local }) => {
    const [problem, outcome] =
      kind === 'skipped'
        ? [`does not exist in ${zone.id}, as the clocks go forward. That run is skipped`, 'just after the gap']
        : [`occurs twice in ${zone.id}, as the clocks go back. It runs twice`, 'only the first time'];
    const message = `${dayAndTime(local)} ${problem}. To run it ${outcome}, set policy.daylightSaving to 'once'.`;
    return { message, fix: { daylightSaving: 'once' } };
  });
}

function missingStart(local: number | undefined, zone: Zone, after: number): CronWarning[] {
  if (local === undefined) return [];
  const slot = fromLocal(zone, local);
  if (slot <= after || toLocal(zone, slot) === local) return [];
  const real = dayAndTime(toLocal(zone, slot));
  return [
    { message: `${dayAndTime(local)} does not exist in ${zone.id}, as the clocks go forward. It runs at ${real}.` },
  ];
}

function shortMonths(item: DayItem, cron: Cron): CronWarning[] {
  const needed = lengthNeeded(item);
  const missed = cron.months
    .filter((month) => monthLength(month, false) < needed)
    .map((month) => (monthLength(month, true) < needed ? monthName(month) : 'February (except in leap years)'));
  if (missed.length === 0) return [];
  const items = Cron.fieldsOf(cron)[DAY_FIELD]?.split(',') ?? [];
  const last = items.map((text) => text.replace(new RegExp(`^${needed}(?=W?$)`), 'L'));
  const line = `${last}` === `${items}` ? undefined : rewrite(cron, { [DAY_FIELD]: [...new Set(last)].join(',') });
  const problem = `Short months lack ${describeDayItem(item)}: that run is skipped in ${listed(missed)}.`;
  return withLine(problem, 'To run at the end of every month', line);
}

/** The shortest month in which the item chooses a day. */
function lengthNeeded(item: DayItem): number {
  if (item.kind === 'days') return Math.min(...item.days);
  return item.kind === 'nearest-working-day' ? item.day : (item.daysBefore ?? 0) + 1;
}

function fifthWeekdays(cron: Cron): CronWarning[] {
  const fifths = cron.weekdays.filter((item) => item.kind === 'nth-weekday' && item.nth === 5);
  if (fifths.length === 0) return [];
  const line = rewrite(cron, { [WEEKDAY_FIELD]: Cron.fieldsOf(cron)[WEEKDAY_FIELD]?.replace(/#0*5\b/g, 'L') });
  const problem = `Most months lack ${describeWeekdays(fifths)}, and that run is skipped in them.`;
  return withLine(problem, 'To run on the last one of every month', line);
}

function bothDayFields(cron: Cron): CronWarning[] {
  const { days, weekdays, variant } = cron;
  const fields = Cron.fieldsOf(cron);
  if (variant?.eitherDay || choosesEveryDay(days) || choosesEveryDay(weekdays)) return [];
  const problem = 'Both day fields are set, so it runs only when the day of month and the weekday both match.';
  if (variant) return [{ message: `${problem} Unix does this when one of them begins with '*'.` }];
  const isCrontab = fields[0] === '0' && !/\*|SUN\//i.test(`${fields[DAY_FIELD]} ${fields[WEEKDAY_FIELD]}`);
  return withLine(
    problem,
    'To run when either matches, as Unix does',
    isCrontab ? fields.slice(1).join(' ') : undefined,
  );
}

/** Only for a line that looks like Quartz, which needs a `?`, has `#` and `L`, and has no weekday 0. */
function quartzWeekdays(cron: Cron): CronWarning[] {
  const { written, weekdays, variant } = cron;
  const looksLikeQuartz = written.days === '?' || (!variant && weekdays.some((item) => item.kind !== 'weekdays'));
  const numbered = /(^|[,-])[1-7]|\*\//.test(written.weekdays) && !/(^|,)0/.test(written.weekdays);
  if (variant?.dialect === 'quartz' || !looksLikeQuartz || !numbered || choosesEveryDay(weekdays)) return [];
  const problem = `The weekday field '${written.weekdays}' means ${describeWeekdays(weekdays)}: 1 is Monday here, but Sunday in Quartz. Names mean the same in both.`;
  try {
    const line = rewrite(cron, { [WEEKDAY_FIELD]: quartzWeekdayNames(written.weekdays) });
    return withLine(problem, "For Quartz's meaning", line);
  } catch (error) {
    // Quartz would refuse this field, so the line did not come from there.
    if (error instanceof CronError) return [];
    throw error;
  }
}
