/** Wall-clock time in a schedule's zone, by the server's zone rules. A zone may be spelled as only Java spells it. */

import { Temporal } from 'temporal-polyfill';
import { serverOffset } from './zone-table.js';

export const VIEWER_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

const LARGEST_OFFSET = 18 * 3_600_000;
const JAVA_OFFSET = /^(?:UTC|GMT|UT)?([+-])(\d{1,2}):?(\d{2})?(?::?00)?$/i;

function standardZone(zoneId: string): string {
  if (/^(Z|UT)$/i.test(zoneId)) return 'UTC';
  const [, sign, hours, minutes = '00'] = JAVA_OFFSET.exec(zoneId) ?? [];
  return hours === undefined ? zoneId : `${sign}${hours.padStart(2, '0')}:${minutes}`;
}

function isKnownZone(zoneId: string): boolean {
  if (serverOffset(zoneId, Date.now()) !== undefined) return true;
  try {
    Temporal.Now.zonedDateTimeISO(standardZone(zoneId));
    return true;
  } catch {
    return false;
  }
}

/** The zone itself, or UTC where neither the server nor this browser knows it. Times are labelled with what this answers. */
export function shownZone(zoneId: string | undefined): string {
  return zoneId !== undefined && isKnownZone(zoneId) ? zoneId : 'UTC';
}

/** For reading its fields only: the result may carry a fixed offset in place of the zone. */
export function inZone(time: number, zoneId: string): Temporal.ZonedDateTime {
  const instant = Temporal.Instant.fromEpochMilliseconds(Math.floor(time));
  const offset = serverOffset(zoneId, time);
  if (offset === undefined) return instant.toZonedDateTimeISO(standardZone(shownZone(zoneId)));
  return instant.toZonedDateTimeISO(
    `${offset < 0 ? '-' : '+'}${new Date(Math.abs(offset)).toISOString().slice(11, 16)}`,
  );
}

/** As a `datetime-local` field holds it. */
export function toWallClock(time: number, zoneId: string): string {
  const zoned = inZone(time, zoneId);
  return zoned.toPlainDateTime().toString({ smallestUnit: zoned.second === 0 ? 'minute' : 'second' });
}

/** Takes a date, or a date and a time. Undefined while the text is neither. */
export function fromWallClock(text: string, zoneId: string): number | undefined {
  try {
    const wallClock = Temporal.PlainDateTime.from(text);
    const local = wallClock.toZonedDateTime('UTC').epochMilliseconds;
    const [before, after] = [
      serverOffset(zoneId, local - LARGEST_OFFSET),
      serverOffset(zoneId, local + LARGEST_OFFSET),
    ];
    if (before === undefined || after === undefined)
      return wallClock.toZonedDateTime(standardZone(zoneId)).epochMilliseconds;
    // As Temporal does: the first of a repeated time, and a skipped time moves forward.
    return local - ([before, after].find((offset) => serverOffset(zoneId, local - offset) === offset) ?? before);
  } catch {
    return undefined;
  }
}

export function dateIn(time: number, zoneId: string): string {
  return inZone(time, zoneId).toPlainDate().toString();
}
