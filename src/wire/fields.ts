/** Field types that many requests share, tolerant of how Conductor's clients spell them. */

import { z } from 'zod';
import { InvalidInput } from '../common/errors.js';
import { isJsonObject } from '../common/json.js';
import { suggestion } from '../common/suggest.js';
import { MAX_PROBLEMS_SHOWN } from './collections.js';

export const MAX_NAME_LENGTH = 255;

/** Text that both stores keep unchanged in a column of its own. */
export function plainText(maxLength: number): z.ZodString {
  return z
    .string()
    .max(maxLength, `must be at most ${maxLength} characters`)
    .refine((text) => !text.includes('\0'), 'must not contain NUL')
    .refine((text) => text.isWellFormed(), 'must not contain a lone surrogate');
}

export const name = plainText(MAX_NAME_LENGTH)
  .refine((text) => text.trim() !== '', 'must not be blank')
  .refine((text) => !/\p{Cc}/u.test(text), 'must not contain control characters');

/** Conductor runs tasks whose names contain line breaks and tabs. */
export const taskName = plainText(MAX_NAME_LENGTH)
  .refine((text) => text.trim() !== '', 'must not be blank')
  .refine((text) => !/(?![\t\n\r])\p{Cc}/u.test(text), 'must not contain control characters');

export const jsonObject = z.record(z.string(), z.unknown());

/** Takes `true` and `false` as text too, in any letter case. */
export const flag = z.preprocess(
  (value) => (typeof value === 'string' && /^(true|false)$/i.test(value) ? value.toLowerCase() === 'true' : value),
  z.boolean('must be true or false'),
);

/** Takes a numeric string too. */
export function integer(min: number, max: number): z.ZodType<number> {
  const range = `must be a whole number from ${min} to ${max}`;
  return z.preprocess(
    (value) => (typeof value === 'string' && /^-?\d+$/.test(value) ? Number(value) : value),
    z.int(range).min(min, range).max(max, range),
  );
}

/** The end of the year 9999. */
export const LATEST_INSTANT = 253_402_300_799_999;
/** Early in 1973. A smaller number is taken for seconds given by mistake. */
const EARLIEST_INSTANT = 100_000_000_000;

const isoInstant = z.iso.datetime({ offset: true }).or(z.iso.datetime({ offset: true, precision: -1 }));

/** Epoch milliseconds, as a number or as text, or ISO 8601 with an offset. 0 passes, and means "unset". */
export const instant = z
  .union([z.number(), z.string()], 'must be epoch milliseconds, or ISO 8601 with an offset')
  .transform((given, context) => {
    const isIso = isoInstant.safeParse(given).success;
    const time = isIso ? Date.parse(String(given)) : /^\d+$/.test(String(given)) ? Number(given) : Number.NaN;
    const refuse = (message: string): never => {
      context.addIssue({ code: 'custom', message });
      return z.NEVER;
    };
    if (Number.isNaN(time))
      return refuse('must be epoch milliseconds, or ISO 8601 with an offset (2027-01-01T00:00:00Z)');
    if (time > LATEST_INSTANT) return refuse('lies after the year 9999; times are epoch milliseconds');
    if (time < 0) return refuse('lies before 1970');
    if (!isIso && time !== 0 && time < EARLIEST_INSTANT) {
      return refuse(`${time} looks like seconds; times are epoch milliseconds, so send ${time * 1000}`);
    }
    return time;
  });

/** Typed clients send null for what is unset, so a null field of the object counts as absent. */
export function withoutNulls<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>> {
  return z.preprocess(
    (value) =>
      isJsonObject(value) && Object.keys(value).some((key) => value[key] === null)
        ? Object.fromEntries(Object.entries(value).filter(([, field]) => field !== null))
        : value,
    schema,
  );
}

function unknownKeysMessage(unknown: readonly string[], known: readonly string[]): string {
  return unknown
    .slice(0, 5)
    .map((key) => `unknown key "${key}"; ${suggestion(key, known)}`)
    .join('; ');
}

/** Undefined leaves zod's own wording. */
function reword(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'unrecognized_keys' && issue.inst instanceof z.ZodObject) {
    return unknownKeysMessage(issue.keys, Object.keys(issue.inst.shape));
  }
  if (issue.code === 'invalid_key') return `the key ${issue.issues[0]?.message}`;
  return issue.code === 'invalid_type' && issue.input === undefined ? 'is required' : undefined;
}

/** Parses, or throws an InvalidInput that names each field under `root`. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, value: unknown, root = ''): z.output<Schema> {
  // Our own wording slows down the parsing of valid values too, so only a value with mistakes is parsed with it.
  const plain = schema.safeParse(value);
  const result = plain.success ? plain : schema.safeParse(value, { error: reword });
  if (result.success) return result.data;
  throw new InvalidInput(
    result.error.issues.slice(0, MAX_PROBLEMS_SHOWN).map(({ path, message }) => ({
      path: [root, ...path.map(String)].filter((step) => step !== '').join('.'),
      message,
    })),
  );
}

/** An object that refuses an unknown key. */
export function closed<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> {
  return withoutNulls(
    z.strictObject(shape, {
      error: (issue) =>
        issue.code === 'unrecognized_keys' ? unknownKeysMessage(issue.keys, Object.keys(shape)) : undefined,
    }),
  );
}
