/** What Conductor's scheduler lacks: a schedule's `policy`, and the calendars that it can name. */

import { z } from 'zod';
import { DAY, SECOND } from '../common/clock.js';
import { DURATION_EXAMPLES, parseDuration } from '../common/duration.js';
import { dictionaryOf, listOf } from './collections.js';
import { dateInputs } from './date-inputs.js';
import { closed, integer, name, plainText } from './fields.js';
import { revisionFields } from './ownership.js';

export const MAX_JITTER = DAY;
const MAX_CONCURRENCY = 10_000;
const MAX_POLICY_REFERENCES = 50;
const MAX_CALENDAR_ENTRIES = 10_000;

/** Kept as it was written. A number is milliseconds. */
const duration = z
  .union([z.number(), z.string()], `must be a duration such as ${DURATION_EXAMPLES}`)
  .refine((given) => parseDuration(String(given)) !== undefined, {
    error: `must be a duration such as ${DURATION_EXAMPLES}`,
    abort: true,
  })
  .refine((given) => millisecondsOf(given) >= SECOND, 'must be at least 1s; a bare number is milliseconds');

export function millisecondsOf(given: number | string): number {
  return parseDuration(String(given)) ?? 0;
}

export const OVERLAP_RULES = ['allow', 'skip', 'buffer-one', 'buffer-all', 'terminate-previous'] as const;
export type OverlapRule = (typeof OVERLAP_RULES)[number];

export const ON_EXCLUDED = ['skip', 'next', 'previous'] as const;

export const policy = closed({
  overlap: z.enum(OVERLAP_RULES).optional(),
  catchUpWindow: duration.optional(),
  daylightSaving: z.enum(['wall-clock', 'once']).optional(),
  jitterMaxMs: integer(0, MAX_JITTER).optional(),
  excludeCalendars: listOf(name).max(MAX_POLICY_REFERENCES).optional(),
  onExcluded: z
    .enum(ON_EXCLUDED)
    .optional()
    .describe('Skips a slot on an excluded day, or moves it to the next or previous allowed day.'),
  inputs: dateInputs.optional().describe('Dates to add to the input of each run, by name.'),
  pauseAfterFailures: integer(1, 1_000_000).optional(),
  succeedWithin: duration.optional(),
  alertChannels: listOf(name).max(MAX_POLICY_REFERENCES).optional(),
  maxRuns: integer(1, 2 ** 31 - 1).optional(),
  timeout: duration.optional().describe('Terminates a run that lasts longer. Its outcome is timed-out.'),
  concurrency: closed({ group: name, limit: integer(1, MAX_CONCURRENCY) })
    .optional()
    .describe("At most `limit` runs of the group's schedules go at once. Other slots wait, oldest first."),
  dependsOn: listOf(closed({ schedule: name, timeout: duration.optional() }))
    .max(MAX_POLICY_REFERENCES)
    .optional(),
}).meta({ id: 'Policy' });
export type Policy = z.output<typeof policy>;

const date = z.iso.date('must be a real date, written as 2027-01-31');
const dayName = plainText(200);
const namedDate = closed({ date, name: dayName.optional() });
const dateRange = closed({ from: date, to: date, name: dayName.optional() }).refine(({ from, to }) => from <= to, {
  path: ['to'],
  error: 'lies before "from"',
});

/** Sunday is first, as in `Date`. */
export const WEEKDAYS = ['SUN', 'MON', 'TUE', 'WED', 'THU', 'FRI', 'SAT'] as const;
const weekday = z.preprocess(
  (given) =>
    typeof given === 'string'
      ? given
          .trim()
          .toUpperCase()
          .replace(/(?<=^...)(S|NES|RS|UR)?DAY$/, '')
      : given,
  z.enum(WEEKDAYS, `must be one of ${WEEKDAYS.join(', ')}`),
);

export const calendarInput = closed({
  /** These three are ignored, so that what was read can be sent back. */
  name: z.string().optional(),
  ...revisionFields,
  description: plainText(10_000).optional(),
  weekdays: listOf(weekday)
    .max(WEEKDAYS.length)
    .refine((given) => new Set(given).size < WEEKDAYS.length, 'must leave at least one weekday allowed')
    .optional(),
  dates: listOf(z.union([date, namedDate], 'must be a real date, written as 2027-01-31, or {date, name}'))
    .max(MAX_CALENDAR_ENTRIES)
    .default([]),
  names: dictionaryOf(z.string(), dayName).optional().describe('The names of some of `dates`, by date.'),
  ranges: listOf(dateRange).max(MAX_CALENDAR_ENTRIES).default([]),
}).superRefine(({ dates, names = {} }, context) => {
  const listed = new Set(dates.map((each) => (typeof each === 'string' ? each : each.date)));
  const stray = Object.keys(names).find((key) => !listed.has(key));
  if (stray !== undefined)
    context.addIssue({ code: 'custom', path: ['names', stray], message: 'is not in dates; add it there too' });
});
export type CalendarInput = z.output<typeof calendarInput>;

/** The form that is stored and shown: plain `dates` with their `names` apart, and no empty optional field. */
export function normalizeCalendar(input: CalendarInput): Omit<CalendarInput, 'dates'> & { dates: string[] } {
  const { weekdays, names: givenNames, ...rest } = input;
  const named = input.dates.flatMap((each) => (typeof each === 'string' ? [] : [[each.date, each.name]]));
  const names = [...Object.entries(givenNames ?? {}), ...named].filter(([, text]) => text);
  return {
    ...rest,
    ...(weekdays?.length ? { weekdays: [...new Set(weekdays)] } : {}),
    dates: input.dates.map((each) => (typeof each === 'string' ? each : each.date)),
    ...(names.length > 0 ? { names: Object.fromEntries(names) } : {}),
  };
}

export const calendar = z
  .object({
    name: z.string(),
    description: z.string().optional(),
    weekdays: z.array(z.enum(WEEKDAYS)).optional(),
    dates: z.array(z.string()),
    names: z.record(z.string(), z.string()).optional().describe('The names of some of `dates`, by date.'),
    ranges: z.array(z.object({ from: z.string(), to: z.string(), name: z.string().optional() })),
    ...revisionFields,
    unreadable: z.string().optional().describe('Why the stored row cannot be read. Save over it.'),
  })
  .meta({ id: 'Calendar' });
export type Calendar = z.output<typeof calendar>;
