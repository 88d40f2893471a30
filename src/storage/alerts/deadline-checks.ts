/** Gathers what became of the slots whose deadlines are due. Its cost follows the batch, not the length of the history. */

import { sql } from 'kysely';
import { subjectKey } from '../../alerts/model.js';
import type { StoredCheck } from '../../alerts/stores.js';
import { MINUTE } from '../../common/clock.js';
import { groupByKey, type StoredSchedule } from '../../scheduler/model.js';
import type { Calendars } from '../../scheduler/plan/excluded-days.js';
import { startTimes } from '../../scheduler/plan/start-times.js';
import { Timetable } from '../../scheduler/plan/timetable.js';
import { take, upcomingSlots } from '../../scheduler/plan/upcoming.js';
import { calendarsFor } from '../../scheduler/planner.js';
import type { Row, Sql } from '../database.js';
import { ofSchedules } from '../scheduler/conditions.js';
import { readFiringPauses } from '../scheduler/firing-switch.js';
import {
  type Condition,
  historyBy,
  ofKey,
  readHistory,
  readUnsettled,
  withUnsettled,
} from '../scheduler/history/fragments.js';
import { readHistoryRow, type StoredRow } from '../scheduler/history/rows.js';
import { SqlScheduleReader } from '../scheduler/reader.js';
import { cursorOf } from '../scheduler/schedule-rows.js';
import { keyOfRow } from './alert-transaction.js';

/** Of each schedule, in one check. */
const MOST_ROWS = 10;

type Timing = Pick<StoredCheck, 'isPaused' | 'slotBefore' | 'slotAfter' | 'startOf' | 'unclaimedAfter'>;
type FoundRow = StoredRow & { read_until: number | null };

const ofDeadline = sql`h.org_id = d.org_id AND h.schedule_name = d.schedule_name AND h.incarnation = d.incarnation`;

/** The next rows after `checked_until`, and the row of skipped slots that may reach across it. */
async function historyOf(source: Sql, theirs: Condition): Promise<FoundRow[]> {
  const history = historyBy(source, 'schedule', 'h');
  const select = sql`SELECT h.*, d.read_until FROM bounds d CROSS JOIN ${history} WHERE ${ofDeadline}`;
  const { rows } = await sql<FoundRow>`
    WITH bounds AS MATERIALIZED (
      SELECT org_id, schedule_name, incarnation, checked_until,
        (SELECT slot FROM ${history} WHERE ${ofDeadline} AND slot <= d.checked_until AND origin = 'cron'
          ORDER BY slot DESC LIMIT 1) AS earlier_slot,
        (SELECT slot FROM ${history} WHERE ${ofDeadline} AND slot > d.checked_until
          ORDER BY slot LIMIT 1 OFFSET ${sql.lit(MOST_ROWS - 1)}) AS read_until
      FROM alert_deadline d WHERE ${theirs})
    ${select} AND h.slot = d.earlier_slot AND h.last_slot > d.checked_until
    UNION ALL
    ${select} AND h.slot > d.checked_until AND h.slot <= coalesce(d.read_until, ${sql.lit(Number.MAX_SAFE_INTEGER)})`.execute(
    source.query,
  );
  return rows;
}

function timingOf(entry: StoredSchedule, calendars: Calendars): Timing {
  const timetable = new Timetable(entry.schedule);
  const excluded = calendars.of(entry.orgId, entry.schedule);
  return {
    isPaused: entry.schedule.paused,
    slotBefore: (time) => timetable.previous(time),
    slotAfter: (time) => timetable.next(time),
    startOf: (slot) => excluded?.movedTime(slot) ?? slot,
    unclaimedAfter: (time) => upcomingSlots(entry, calendars, time),
  };
}

/** A schedule that cannot be read misses the slot at its cursor. It is looked at again, in case its row is repaired. */
function timingOfUnreadable(cursor: number | undefined, now: number): Timing {
  const slots = cursor === undefined ? [] : [cursor, now + MINUTE];
  return {
    isPaused: false,
    slotBefore: () => undefined,
    slotAfter: () => undefined,
    startOf: (slot) => slot,
    unclaimedAfter: (time) => slots.filter((slot) => slot > time),
  };
}

/** A slot that a calendar moves keeps its own time in the history, so its rows are looked up by the timetable. */
async function withMovedSlots(
  source: Sql,
  check: StoredCheck,
  entry: StoredSchedule | undefined,
  calendars: Calendars,
): Promise<StoredCheck> {
  const excluded = entry && calendars.of(entry.orgId, entry.schedule);
  if (!entry || !excluded?.direction) return check;
  const starts = [...take(startTimes(new Timetable(entry.schedule), excluded, check.checkedUntil), MOST_ROWS)];
  const moved = new Map(starts.filter(({ slot, time }) => slot !== time).map(({ slot, time }) => [time, slot]));
  const unread = [...moved.values()].filter((slot) => !check.rows.some((row) => row.slot === slot));
  const rows = sql<StoredRow>`SELECT * FROM ${historyBy(source, 'schedule')} WHERE ${ofKey(entry)} AND ${source.oneOf('slot', unread)}`;
  return {
    ...check,
    moved,
    rows: [...check.rows, ...(unread.length > 0 ? await readHistory(source, rows) : [])],
    readUntil: Math.min(check.readUntil, starts[MOST_ROWS - 1]?.time ?? Number.POSITIVE_INFINITY),
  };
}

/** A slot moves from the cursor to a POLLED record to the history. They are read in that order, so none slips through. */
export async function readChecks(
  source: Sql,
  due: readonly Row<'alert_deadline'>[],
  now: number,
): Promise<StoredCheck[]> {
  const keys = due.map((row) => ({ orgId: row.org_id, scheduleName: row.schedule_name }));
  const theirs = ofSchedules(source, keys);
  const reader = new SqlScheduleReader(source);
  const { entries, unreadable } = await reader.summaries(keys);
  const calendars = await calendarsFor(
    reader,
    entries.map(({ schedule }) => schedule),
  );
  const timings = new Map(entries.map((entry) => [subjectKey(entry), timingOf(entry, calendars)]));
  if (unreadable.length > 0) {
    const cursors = source.query
      .selectFrom('workflow_schedule')
      .select(['org_id', 'schedule_name', 'cursor_time', 'next_run_time']);
    for (const row of await cursors.where(ofSchedules(source, unreadable)).where('paused', 'is', null).execute()) {
      timings.set(keyOfRow(row), timingOfUnreadable(cursorOf(row), now));
    }
  }

  const unsettled = await readUnsettled(source, theirs);
  const found = await historyOf(source, theirs);
  const rows = groupByKey(withUnsettled(unsettled, found.map(readHistoryRow)));
  const readUntil = new Map(found.map((row) => [keyOfRow(row), row.read_until]));
  const firingPauses = await readFiringPauses(source);
  const checks = due.map((row) => ({
    ...(timings.get(keyOfRow(row)) ?? timingOfUnreadable(undefined, now)),
    orgId: row.org_id,
    scheduleName: row.schedule_name,
    within: row.within_ms,
    checkedUntil: row.checked_until,
    firingPauses,
    version: row.version,
    rows: rows.get(keyOfRow(row)) ?? [],
    readUntil: readUntil.get(keyOfRow(row)) ?? Number.POSITIVE_INFINITY,
  }));
  const readable = new Map(entries.map((entry) => [subjectKey(entry), entry]));
  const complete: StoredCheck[] = [];
  for (const check of checks)
    complete.push(await withMovedSlots(source, check, readable.get(subjectKey(check)), calendars));
  return complete;
}
