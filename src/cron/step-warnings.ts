/** Warnings for a cron that runs more often than it seems to: a step that does not fit its field, or a stray `*`. */

import type { CronWarning } from './cron-warning.js';
import { describePeriod } from './describe.js';
import { Cron, rewrite } from './expression.js';
import { DAYS, HOURS, MINUTES, MONTHS, SECONDS } from './fields.js';
import { toLocal } from './local-days.js';
import { repeating } from './six-fields.js';
import { nextSlot } from './slots.js';
import { DAY, HOUR, localText, MINUTE, SECOND } from './time.js';
import type { Zone } from './zone.js';

/** In the order of the fields. `size` is how many of the unit make one `cycle`. */
const STEPPED = [
  { field: SECONDS, unit: 'second', length: SECOND, size: 60, cycle: 'minute' },
  { field: MINUTES, unit: 'minute', length: MINUTE, size: 60, cycle: 'hour' },
  { field: HOURS, unit: 'hour', length: HOUR, size: 24, cycle: 'day' },
  { field: DAYS, unit: 'day', length: DAY, size: 31, cycle: 'month' },
  { field: MONTHS, unit: 'month', length: undefined, size: 12, cycle: 'year' },
] as const;

/** A shorter step in the day of month is only a day or two off, and is usually meant as "about every n days". */
const SHORTEST_DAY_STEP = 7;

export function unevenSteps(cron: Cron, zone: Zone, after: number): CronWarning[] {
  return STEPPED.flatMap(({ field, unit, length, size, cycle }, index) => {
    const text = Cron.fieldsOf(cron)[index] ?? '';
    const [, start, digits] = /^(\*|\d+|\d+-\d+)\/(\d+)$/.exec(text) ?? [];
    const step = Number(digits);
    const coversField = ['*', `${field.least}`, `${field.least}-${field.most}`].includes(start ?? '');
    const isUneven = field === DAYS ? step >= SHORTEST_DAY_STEP : size % step !== 0;
    if (!(step > size || (coversField && isUneven))) return [];

    const lastGap = field === DAYS ? 'shorter' : `only ${size % step} ${unit}${size % step === 1 ? '' : 's'}`;
    const real =
      step >= size
        ? `it matches once every ${cycle}, not every ${digits} ${unit}s`
        : `the gap after the last match of each ${cycle} is ${lastGap}, not ${digits} ${unit}s`;
    const fixed = length && asInterval(cron, index, step * length, zone, after);
    const advice = fixed ? ` To run ${describePeriod(step * length)}, use '${fixed}'.` : '';
    const message = `'${text}' in the ${field.name} field starts counting again every ${cycle}, so ${real}.${advice}`;
    return [{ message, ...(fixed ? { fix: { cronExpression: fixed } } : {}) }];
  });
}

/** Undefined when the other fields say something that an interval cannot. */
function asInterval(cron: Cron, index: number, period: number, zone: Zone, after: number): string | undefined {
  const smaller = [cron.seconds, cron.minutes, cron.hours].slice(0, index);
  const largerAreOpen = Cron.fieldsOf(cron)
    .slice(index + 1)
    .every((field) => field === '*' || field === '?');
  const slot = nextSlot(cron, zone, after);
  const isSimple = smaller.every((values) => values.length === 1) && largerAreOpen && !cron.variant?.years;
  if (!isSimple || slot === undefined || period > 3660 * DAY) return undefined;
  const local = toLocal(zone, slot);
  const [count, unit] =
    period % DAY === 0 ? [period / DAY, 'd'] : [period / (STEPPED[index]?.length ?? 1), 'smh'[index]];
  const offset = local % (STEPPED[index]?.length ?? 1);
  const from = index < 2 && offset === 0 ? '' : ` from ${localText(local)}`;
  return (period <= DAY ? repeating(period, offset) : undefined) ?? `@every ${count}${unit}${from}`;
}

/** A `*` below a field with single values fires all through each of them. A range of minutes or hours is taken as meant. */
export function bursts(cron: Cron): CronWarning[] {
  const time = [cron.seconds, cron.minutes, cron.hours];
  const first = cron.seconds.length === 1 ? 1 : 0;
  const limited = time.findIndex((values, index) => index >= first && values.length < (STEPPED[index]?.size ?? 0));
  const values = time[limited];
  if (!values || limited === first || values.some((value) => values.includes(value + 1))) return [];

  const stars = STEPPED.slice(first, limited);
  const fixed = rewrite(cron, Object.fromEntries(stars.map((_, index) => [first + index, '0'])));
  const names = stars.map(({ field }) => field.name).join(' and ');
  const [unit, count] = [stars[0]?.unit, (60 ** stars.length).toLocaleString('en')];
  const message = `'*' in the ${names} field${stars.length > 1 ? 's' : ''} means every ${unit}, so it runs ${count} times in a row. To run once each time, use '${fixed}'.`;
  return [{ message, fix: { cronExpression: fixed } }];
}
