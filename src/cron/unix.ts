/** Five fields: a crontab line, with the meaning that Unix gives it. */

import { Cron } from './expression.js';

export function parseUnix(written: readonly string[]): Cron {
  const [minutes = '', hours = '', days = '', months = '', weekdays = ''] = written;
  // Unix decides by the first character alone, so `*/2` beside a weekday needs both to match.
  const eitherDay = [days, weekdays].every((field) => !/^[*?]/.test(field));
  const fields = ['0', minutes, hours, days.toUpperCase(), months, fromSunday(weekdays)];
  return new Cron(fields, { dialect: 'unix', written: ['0', ...written], eitherDay });
}

/** A step from `*` or `SUN` counts from Sunday in Unix, where Spring counts from Monday or stops at Sunday. */
const fromSunday = (weekdays: string): string =>
  weekdays.replace(/(?<=^|,)(\*|SUN)\//gi, '0/').replace(/(?<=^|,)(0|SUN)-SUN\b/gi, '0-0');
