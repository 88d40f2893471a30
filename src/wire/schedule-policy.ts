/** What Conductor's scheduler lacks: a schedule's `policy`, and the calendars that it can name. */

import { z } from 'zod';
import { DAY, SECOND } from '../common/clock.js';
import { DURATION_EXAMPLES, parseDuration } from '../common/duration.js';
import { listOf } from './collections.js';
import { integer, name, plainText, unknownKeysMessage, withoutNulls } from './fields.js';
import { revisionFields } from './ownership.js';

export const MAX_JITTER = DAY;
export const MAX_POLICY_REFERENCES = 50;
export const MAX_CALENDAR_ENTRIES = 10_000;

/** An object that refuses an unknown key. */
function closed<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> {
  return withoutNulls(
    z.strictObject(shape, {
      error: (issue) =>
        issue.code === 'unrecognized_keys' ? unknownKeysMessage(issue.keys, Object.keys(shape)) : undefined,
    }),
  );
}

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

export const policy = closed({
  overlap: z.enum(OVERLAP_RULES).optional(),
  catchUpWindow: duration.optional(),
  daylightSaving: z.enum(['wall-clock', 'once']).optional(),
  jitterMaxMs: integer(0, MAX_JITTER).optional(),
  excludeCalendars: listOf(name).max(MAX_POLICY_REFERENCES).optional(),
  pauseAfterFailures: integer(1, 1_000_000).optional(),
  maxRuns: integer(1, 2 ** 31 - 1).optional(),
  dependsOn: listOf(closed({ schedule: name, timeout: duration.optional() }))
    .max(MAX_POLICY_REFERENCES)
    .optional(),
}).meta({ id: 'Policy' });
export type Policy = z.output<typeof policy>;

const date = z.iso.date('must be a real date, written as 2027-01-31');
const dateRange = closed({ from: date, to: date }).refine(({ from, to }) => from <= to, {
  path: ['to'],
  error: 'lies before "from"',
});

export const calendarInput = closed({
  /** These three are ignored, so that what was read can be sent back. */
  name: z.string().optional(),
  ...revisionFields,
  description: plainText(10_000).optional(),
  dates: listOf(date).max(MAX_CALENDAR_ENTRIES).default([]),
  ranges: listOf(dateRange).max(MAX_CALENDAR_ENTRIES).default([]),
});
export type CalendarInput = z.output<typeof calendarInput>;

export const calendar = z
  .object({
    name: z.string(),
    description: z.string().optional(),
    dates: z.array(z.string()),
    ranges: z.array(z.object({ from: z.string(), to: z.string() })),
    ...revisionFields,
    unreadable: z.string().optional().describe('Why the stored row cannot be read. Save over it.'),
  })
  .meta({ id: 'Calendar' });
export type Calendar = z.output<typeof calendar>;
