/** A calendar as text that can be typed or pasted: a date or a range on each line, and after it an optional name. */

import { Temporal } from 'temporal-polyfill';
import type { NamedDays } from '../../../../src/common/icalendar.js';

const DATE = String.raw`\d{4}-\d\d-\d\d`;
const ENTRY = new RegExp(String.raw`^(${DATE})(?:\s*(?:to|\.\.|[-–/])\s*(${DATE}))?(?:[\s,;:]+(?:[-–]\s)?(.*))?$`, 'i');
/** A comma starts a new entry only before a date, so that a name may hold one. */
const SEPARATOR = new RegExp(String.raw`[\r\n]|[,;](?=\s*${DATE})`);

function isRealDate(text: string): boolean {
  try {
    Temporal.PlainDate.from(text);
    return true;
  } catch {
    return false;
  }
}

export function linesOf(days: readonly NamedDays[]): string {
  const lines = days.map(({ from, to, name }) => `${from === to ? from : `${from} to ${to}`}${name ? ` ${name}` : ''}`);
  return [...new Set(lines)].sort().join('\n');
}

/** `problem` describes the first entry that cannot be read. */
export function parseLines(text: string): { days: NamedDays[]; problem?: string } {
  const days: NamedDays[] = [];
  let problem: string | undefined;
  for (const entry of text
    .split(SEPARATOR)
    .map((each) => each.trim())
    .filter(Boolean)) {
    const [, from, to = from, rest = ''] = ENTRY.exec(entry) ?? [];
    const name = rest
      .replace(/\s+/g, ' ')
      .trim()
      .replace(/^"(.*)"$/, '$1');
    if (!from || !to || !isRealDate(from) || !isRealDate(to))
      problem ??= `“${entry}” is not a real date, written as 2027-01-31`;
    else if (to < from) problem ??= `“${entry}” ends before it begins`;
    else if (/^(to( \d.*)?$|(until |through )?\d{4}-\d)/i.test(name))
      problem ??= `“${entry}” is not a range, written as 2027-12-24 to 2027-12-26`;
    else days.push({ from, to, name: name || undefined });
  }
  return { days, problem };
}
