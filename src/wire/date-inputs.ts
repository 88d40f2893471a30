/** `policy.inputs`: dates that are computed for each run and added to its input. */

import { z } from 'zod';
import { dictionaryOf } from './collections.js';
import { closed, name } from './fields.js';

const MAX_DATE_INPUTS = 50;

/** The scheduler sets these itself. */
const RESERVED =
  /^(scheduledTime|executionTime|_startedByScheduler|_scheduledTime|_executedTime|_executionId|_schedulerCron)$/;

const UNITS = { y: 'years', mo: 'months', w: 'weeks', d: 'days', h: 'hours', m: 'minutes', s: 'seconds' } as const;
const STEP = /([+-]?) ?(\d{1,6}) ?(y|mo|w|d|h|m|s) ?/g;

export type DateSteps = Partial<Record<(typeof UNITS)[keyof typeof UNITS], number>>[];

/** `-1mo`, `+2h` or `+1mo-1d`. A step without a sign has the one before it. Undefined when the text is none of these. */
export function parseDateSteps(text: string): DateSteps | undefined {
  // `1M` is a month in Java and a minute in Spring, so it is refused.
  const tidied = text.trim().replace(/mo|[ywdhs]/gi, (unit) => unit.toLowerCase());
  if (tidied === '' || tidied.replace(STEP, '') !== '') return undefined;
  let sign = '+';
  return [...tidied.matchAll(STEP)].map(([, given, count, short]) => {
    sign = given || sign;
    const unit = Object.entries(UNITS).find(([key]) => key === short)?.[1] ?? 'days';
    return { [unit]: Number(sign + count) };
  });
}

export const NAMED_FORMATS = ['iso', 'epoch-ms', 'epoch-s'];
const PATTERN_LETTERS =
  'yyyy yy MMMM MMM MM M dd d EEEE EEE E HH H hh h mm m ss s SSS a ZZZ ZZ q kkkk WW W ooo o'.split(' ');

/** The date library copies unknown letters, and gives others a surprising meaning, so only the listed ones pass. */
function problemInFormat(format: string): string | undefined {
  if (NAMED_FORMATS.includes(format)) return undefined;
  const unquoted = format.replace(/'[^']*'/g, ' ');
  if (unquoted.includes("'")) return 'has a quote that is not closed';
  const tokens: string[] = unquoted.match(/([a-z])\1*/gi) ?? [];
  const wrong = tokens.find((token) => !PATTERN_LETTERS.includes(token));
  if (tokens.includes('mm') && tokens.includes('dd') && !tokens.some((token) => /^[Mh]|^H/.test(token))) {
    return "has 'mm', which is the minutes; the month is MM, as in yyyy-MM-dd";
  }
  if (tokens.length > 0 && wrong === undefined) return undefined;
  const cause = wrong === undefined ? '' : `'${wrong}' is not a pattern letter (put plain text in single quotes); it `;
  return `${cause}must be ${NAMED_FORMATS.join(', ')}, or a pattern such as yyyy-MM-dd'T'HH:mm:ssZZ`;
}

const dateInput = closed({
  from: z.enum(['slot', 'previous-slot', 'last-success']),
  add: z
    .string()
    .max(50)
    .refine(
      (text) => parseDateSteps(text) !== undefined,
      'must be a step such as -1d or +2h; the units are y, mo, w, d, h, m (minutes) and s',
    )
    .optional(),
  startOf: z
    .enum(['minute', 'hour', 'day', 'week', 'month', 'quarter', 'year'])
    .optional()
    .describe('Applied after `add`.'),
  format: z
    .string()
    .max(100)
    .superRefine((format, context) => {
      const message = problemInFormat(format);
      if (message) context.addIssue({ code: 'custom', message });
    })
    .optional()
    .describe('iso (default), epoch-ms, epoch-s, or a pattern such as yyyy-MM-dd.'),
});
export type DateInput = z.output<typeof dateInput>;

export const dateInputs = dictionaryOf(
  name.refine((key) => !RESERVED.test(key), 'is an input that the scheduler sets itself; choose another name'),
  dateInput,
).refine((inputs) => Object.keys(inputs).length <= MAX_DATE_INPUTS, `must have at most ${MAX_DATE_INPUTS} entries`);
