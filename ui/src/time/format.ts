/** Times, durations and counts in words. Clocks have 24 hours, as crons do. */

import { serverNow } from '../api/connection.js';
import { inZone, VIEWER_ZONE } from './zones.js';

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
const YEAR = 365 * DAY;

const WEEKDAYS = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'];
const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];

/** Whether the clocks go back, so that an instant an hour or so away reads the same. */
function isRepeated(time: number, zoneId: string): boolean {
  const offsetAt = (instant: number): number => inZone(instant, zoneId).offsetNanoseconds / 1e6;
  const [before, after] = [offsetAt(time - 3 * HOUR), offsetAt(time + 3 * HOUR)];
  const step = before - after;
  return step > 0 && (offsetAt(time) === before ? offsetAt(time + step) === after : offsetAt(time - step) === before);
}

/** `02:00`, or `02:00:30` where there are seconds. A time that occurs twice gets its offset: `02:30 UTC+02:00`. */
export function formatClock(time: number, zoneId = VIEWER_ZONE): string {
  const zoned = inZone(time, zoneId);
  const clock = zoned.toPlainTime().toString({ smallestUnit: zoned.second === 0 ? 'minute' : 'second' });
  return isRepeated(time, zoneId) ? `${clock} UTC${zoned.offset}` : clock;
}

/** `25 Dec`, with the year unless it is this one. */
export function formatDay(time: number, zoneId = VIEWER_ZONE): string {
  const { day, month, year } = inZone(time, zoneId);
  return `${day} ${MONTHS[month - 1]}${year === new Date(serverNow()).getFullYear() ? '' : ` ${year}`}`;
}

/** `Fri 25 Dec, 02:00` */
export function formatTime(time: number, zoneId = VIEWER_ZONE): string {
  return `${WEEKDAYS[inZone(time, zoneId).dayOfWeek - 1]} ${formatDay(time, zoneId)}, ${formatClock(time, zoneId)}`;
}

/** The two largest units: `3d 4h`, `12m 5s`, `9s`. */
export function formatSpan(ms: number): string {
  const parts = [
    `${Math.floor(ms / YEAR)}y`,
    `${Math.floor((ms % YEAR) / DAY)}d`,
    `${Math.floor((ms % DAY) / HOUR)}h`,
    `${Math.floor((ms % HOUR) / MINUTE)}m`,
    `${Math.floor((ms % MINUTE) / SECOND)}s`,
  ];
  const isSome = (part: string): boolean => !part.startsWith('0');
  const first = parts.findIndex(isSome);
  if (first < 0) return '0s';
  return parts
    .slice(first, first + 2)
    .filter(isSome)
    .join(' ');
}

/** As `formatSpan`, but finer below a minute: `17 ms`, `1.4 s`. */
export function formatDuration(ms: number): string {
  if (ms < SECOND) return `${Math.round(ms)} ms`;
  return ms < MINUTE ? `${Number((ms / SECOND).toFixed(1))} s` : formatSpan(ms);
}

export function formatNumber(count: number): string {
  return count.toLocaleString('en');
}

export function countOf(count: number, noun: string, plural = `${noun}s`): string {
  return `${formatNumber(count)} ${count === 1 ? noun : plural}`;
}
