/** A calendar as text that can be typed or pasted: a date, or a range of two dates, on each line. */

import { Temporal } from 'temporal-polyfill';
import type { Calendar } from '../../api/types.js';

export type Dates = Pick<Calendar, 'dates' | 'ranges'>;

const ENTRY = /^(\d{4}-\d\d-\d\d)(?:\s*(?:to|\.\.|[-–/])\s*(\d{4}-\d\d-\d\d))?$/i;

function isRealDate(text: string): boolean {
  try {
    Temporal.PlainDate.from(text);
    return true;
  } catch {
    return false;
  }
}

export function linesOf({ dates, ranges }: Dates): string {
  return [...dates, ...ranges.map(({ from, to }) => `${from} to ${to}`)].sort().join('\n');
}

/** Commas part entries too. `problem` speaks of the first entry that is neither a date nor a range. */
export function parseLines(text: string): Dates & { problem?: string } {
  const parsed: Dates & { problem?: string } = { dates: [], ranges: [] };
  const entries = new Set(text.split(/[\n,;]/).map((entry) => entry.trim()));
  for (const entry of [...entries].filter(Boolean)) {
    const [, from, to] = ENTRY.exec(entry) ?? [];
    if (!from || !isRealDate(from) || (to && !isRealDate(to)))
      parsed.problem ??= `“${entry}” is not a real date, written as 2027-01-31`;
    else if (!to) parsed.dates.push(from);
    else if (to < from) parsed.problem ??= `“${entry}” ends before it begins`;
    else parsed.ranges.push({ from, to });
  }
  return parsed;
}
