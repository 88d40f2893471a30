/** Times, counts and crons, as people read them. */

import { MINUTE } from '../../common/clock.js';
import { CronError, describeCron, parseExpression, parseZone } from '../../cron/index.js';

/** A server may hold a cron or zone that this dialect refuses, and must still be shown. */
export function unlessUnreadable<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof CronError) return undefined;
    throw error;
  }
}

export const cronInWords = (text: string): string =>
  unlessUnreadable(() => describeCron(parseExpression(text))) ?? 'not valid';

/** ISO 8601 by the zone's clock, to the second, in the form that the commands' options take. */
export function timeIn(zoneId: string, instant: number): string {
  const minutes = Math.trunc((unlessUnreadable(() => parseZone(zoneId).spanAt(instant).offset) ?? 0) / MINUTE);
  const local = new Date(instant + minutes * MINUTE).toISOString().slice(0, -'.000Z'.length);
  const size = new Date(Math.abs(minutes) * MINUTE).toISOString().slice(11, 16);
  return minutes === 0 ? `${local}Z` : `${local}${minutes < 0 ? '-' : '+'}${size}`;
}

/** The API leaves out a time that is unset, or gives it as 0. */
export const timeIfSet = (instant: number | undefined, zoneId = 'UTC'): string | undefined =>
  instant ? timeIn(zoneId, instant) : undefined;

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;
