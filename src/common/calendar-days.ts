/** Converts between a calendar's fields and a plain list of named days. The web page uses it too. */

import type { NamedDays } from './icalendar.js';

export interface CalendarDays {
  dates: string[];
  /** The names of some of `dates`. */
  names?: Record<string, string>;
  ranges: NamedDays[];
}

export function listDays({ dates, names, ranges }: CalendarDays): NamedDays[] {
  return [...dates.map((date) => ({ from: date, to: date, name: names?.[date] })), ...ranges];
}

/** In order of date, and without repeats. Of two names for the same days, the later one stays. */
export function calendarDays(days: readonly NamedDays[]): CalendarDays {
  const distinct = new Map<string, NamedDays>();
  for (const { from, to, name } of days) {
    const named = name ?? distinct.get(from + to)?.name;
    distinct.set(from + to, named ? { from, to, name: named } : { from, to });
  }
  const sorted = [...distinct].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, each]) => each);
  const single = sorted.filter(({ from, to }) => from === to);
  const names = single.flatMap(({ from, name }) => (name ? [[from, name]] : []));
  return {
    dates: single.map(({ from }) => from),
    names: names.length > 0 ? Object.fromEntries(names) : undefined,
    ranges: sorted.filter(({ from, to }) => from !== to),
  };
}
