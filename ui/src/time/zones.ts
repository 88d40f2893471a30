/** Wall-clock time in a schedule's zone, which may be spelled as only Java spells it. */

import { Temporal } from 'temporal-polyfill';

export const VIEWER_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

const JAVA_OFFSET = /^(?:UTC|GMT|UT)?([+-])(\d{1,2}):?(\d{2})?(?::?00)?$/i;

function standardZone(zoneId: string): string {
  if (/^(Z|UT)$/i.test(zoneId)) return 'UTC';
  const [, sign, hours, minutes = '00'] = JAVA_OFFSET.exec(zoneId) ?? [];
  return hours === undefined ? zoneId : `${sign}${hours.padStart(2, '0')}:${minutes}`;
}

function isKnownZone(zoneId: string): boolean {
  try {
    Temporal.Now.zonedDateTimeISO(standardZone(zoneId));
    return true;
  } catch {
    return false;
  }
}

/** The zone itself, or UTC where this browser does not know it. Times are labelled with what this answers. */
export function shownZone(zoneId: string | undefined): string {
  return zoneId !== undefined && isKnownZone(zoneId) ? zoneId : 'UTC';
}

export function inZone(time: number, zoneId: string): Temporal.ZonedDateTime {
  return Temporal.Instant.fromEpochMilliseconds(Math.floor(time)).toZonedDateTimeISO(standardZone(zoneId));
}

/** As a `datetime-local` field holds it. */
export function toWallClock(time: number, zoneId: string): string {
  const zoned = inZone(time, zoneId);
  return zoned.toPlainDateTime().toString({ smallestUnit: zoned.second === 0 ? 'minute' : 'second' });
}

/** Takes a date, or a date and a time. Undefined while the text is neither. */
export function fromWallClock(text: string, zoneId: string): number | undefined {
  try {
    return Temporal.PlainDateTime.from(text).toZonedDateTime(standardZone(zoneId)).epochMilliseconds;
  } catch {
    return undefined;
  }
}

export function dateIn(time: number, zoneId: string): string {
  return inZone(time, zoneId).toPlainDate().toString();
}
