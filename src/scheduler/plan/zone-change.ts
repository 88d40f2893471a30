/**
 * Keeps a cursor on the same local time when the time zone data changes. A schedule stores the offsets under which its
 * cursor was computed, so any node can tell that its own data gives another instant, even during a rolling upgrade.
 */

import { HOUR, MINUTE } from '../../common/clock.js';
import { nextSlot } from '../../cron/index.js';
import type { Past, StoredSchedule } from '../model.js';
import type { Timetable, ZonedCron } from './timetable.js';

/** No change of rules moves a slot further, so a slot this long after the last one is not that one again. */
const LARGEST_MOVE = 3 * HOUR;

/** Whether the zone's offset ever changes. Any `instant` gives the same answer, but a recent one is found faster. */
function hasRules({ zone }: ZonedCron, instant: number): boolean {
  const { from, until } = zone.spanAt(instant);
  return Number.isFinite(from) || Number.isFinite(until);
}

/** Undefined when every zone is a fixed offset. */
export function offsetsAt({ crons }: Timetable, cursor: number | undefined): Past['offsets'] {
  if (cursor === undefined || !crons.some((zoned) => hasRules(zoned, cursor))) return undefined;
  return { cursor, minutes: crons.map(({ zone }) => zone.spanAt(cursor).offset / MINUTE) };
}

const formats = new Map<string, Intl.DateTimeFormat>();

/** Format 1 stored no offsets, and took its rules from Node. */
function offsetInNode({ zone }: ZonedCron, instant: number): number | undefined {
  try {
    const format =
      formats.get(zone.id) ?? new Intl.DateTimeFormat('en-US', { timeZone: zone.id, timeZoneName: 'longOffset' });
    formats.set(zone.id, format);
    const [, sign = '+', hours = 0, minutes = 0] = /GMT(.)(\d+):(\d+)/.exec(format.format(instant)) ?? [];
    return Number(sign + (Number(hours) * 60 + Number(minutes)));
  } catch {
    return undefined;
  }
}

/** Where the cursor belongs under this node's data. It is `cursor` itself unless the rules differ at that time. */
export function realignedCursor(
  timetable: Timetable,
  { cursor, lastSlot = 0, past }: StoredSchedule,
  now: number,
): number | undefined {
  if (cursor === undefined) return cursor;
  const offsets = past.offsets?.cursor === cursor ? past.offsets.minutes : undefined;
  const shifts = timetable.crons.map((zoned, index) => {
    const { cron, zone } = zoned;
    const countsElapsedTime = 'form' in cron ? cron.form === 'every' && !cron.keepsLocalTime : cron.coversEveryHour;
    const old =
      countsElapsedTime || !hasRules(zoned, cursor) ? undefined : (offsets?.[index] ?? offsetInNode(zoned, cursor));
    return old === undefined ? 0 : old * MINUTE - zone.spanAt(cursor).offset;
  });
  if (shifts.every((shift) => shift === 0)) return cursor;
  // Without stored offsets, a cursor that is a slot may have been computed with this node's data.
  if (!offsets && timetable.next(cursor - 1) === cursor) return cursor;

  const slots = timetable.crons.map(({ cron, zone }, index) =>
    nextSlot(cron, zone, cursor + (shifts[index] ?? 0) - 1, timetable.rule),
  );
  // The new rules may also have a slot before the cursor, where the old ones had a gap.
  const earliest = Math.min(
    ...[...slots, timetable.next(Math.max(now, lastSlot + LARGEST_MOVE))].filter((slot) => slot !== undefined),
  );
  // A slot that now falls on one that has run would share its id, so it keeps its old time this once.
  return earliest <= lastSlot ? cursor : timetable.next(Math.min(earliest, Number.MAX_SAFE_INTEGER) - 1);
}
