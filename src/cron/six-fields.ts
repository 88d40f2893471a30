/** Rewrites an expression in Spring's six fields, which is all that Conductor's own scheduler reads. */

import { clockChanges } from './clock-changes.js';
import { choosesEveryDay } from './days.js';
import { Cron, parseCron } from './expression.js';
import { parseExpression } from './forms.js';
import type { Interval } from './intervals.js';
import { fromLocal } from './local-days.js';
import { DAY, HOUR, MINUTE, SECOND, WEEK, WEEKDAY_NAMES } from './time.js';
import type { Zone } from './zone.js';

const YEARS_COMPARED = 10;

/** Undefined when no six fields give exactly the same slots from `now` on. Throws `CronError`. */
export function toSixFields(text: string, zone: Zone, now: number): string | undefined {
  const expression = parseExpression(text);
  if (!('form' in expression)) return expression.variant ? fromFields(expression) : text;
  return expression.form === 'every' ? fromInterval(expression, zone, now) : undefined;
}

function fromFields(cron: Cron): string | undefined {
  const { variant, days, weekdays } = cron;
  const fields = Cron.fieldsOf(cron);
  if (variant?.years) return undefined;
  if (variant?.eitherDay) {
    return choosesEveryDay(days) || choosesEveryDay(weekdays) ? fields.with(3, '*').with(5, '*').join(' ') : undefined;
  }
  const isQuartzOnly = days.some(
    (item) =>
      (item.kind === 'last-working-day' && item.daysBefore) ||
      (item.kind === 'nearest-working-day' && item.staysInMonth && item.day >= 28),
  );
  // Conductor's Spring reads `7-7` as every day.
  return isQuartzOnly ? undefined : fields.join(' ').replace(/(?<=[ ,])7-7(?=[^ ]*$)/g, '0-0');
}

function fromInterval({ period, from, keepsLocalTime }: Interval, zone: Zone, now: number): string | undefined {
  const first = from === undefined ? 0 : fromLocal(zone, from);
  if (first > now) return undefined;
  if (from !== undefined && keepsLocalTime) {
    const line = repeating(period, from);
    return line && clockChanges(parseCron(line), zone, now).length === 0 ? line : undefined;
  }
  const offsets = new Set<number>();
  for (let at = now; at < now + YEARS_COMPARED * 366 * DAY; at = zone.spanAt(at).until) {
    offsets.add(zone.spanAt(at).offset);
  }
  const lines = new Set([...offsets].map((offset) => repeating(period, first + offset)));
  return lines.size === 1 ? [...lines][0] : undefined;
}

/** The cron that matches the local time `local` and every `period` from it, if there is one. */
export function repeating(period: number, local: number): string | undefined {
  const date = new Date(local);
  const time = [date.getUTCSeconds(), date.getUTCMinutes(), date.getUTCHours()];
  if (period === DAY) return `${time.join(' ')} * * *`;
  if (period === WEEK) return `${time.join(' ')} * * ${WEEKDAY_NAMES[date.getUTCDay()]?.slice(0, 3).toUpperCase()}`;
  const steps = [period / SECOND, period / MINUTE, period / HOUR];
  const index = steps.findLastIndex(Number.isInteger);
  const step = steps[index] ?? 0;
  if ((index === 2 ? 24 : 60) % step !== 0) return undefined;
  const stepped = step === 1 ? '*' : `${(time[index] ?? 0) % step || '*'}/${step}`;
  return [...time.slice(0, index), stepped, ...Array(5 - index).fill('*')].join(' ');
}
