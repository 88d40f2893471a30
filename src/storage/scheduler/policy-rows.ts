/** Calendars and backfills from their rows. A damaged one gives a stand-in, and never stops the others. */

import { isJsonObject, parseJson } from '../../common/json.js';
import type { BackfillJob } from '../../scheduler/model.js';
import { cronsOf } from '../../scheduler/plan/timetable.js';
import type { Calendar } from '../../wire/schedule-policy.js';
import type { Row } from '../database.js';
import { problemOf } from './schedule-rows.js';

const isText = (value: unknown): boolean => typeof value === 'string';

export function readCalendar({ name, json_data }: Row<'schedule_calendar'>): Calendar {
  try {
    const calendar = parseJson(json_data) as Calendar;
    const { dates, ranges } = calendar;
    if (!dates.every(isText) || !ranges.every((range) => isJsonObject(range) && isText(range.from) && isText(range.to)))
      throw new Error('a date in it is not text');
    if (calendar.weekdays?.every(isText) === false) throw new Error('a weekday in it is not text');
    return { ...calendar, name };
  } catch (error) {
    return { name, dates: [], ranges: [], unreadable: problemOf(error) };
  }
}

/** One that cannot be read has lost its cursor, and counts as cancelled. */
export function readBackfill(row: Row<'schedule_backfill'>): BackfillJob {
  const key = { orgId: row.org_id, scheduleName: row.schedule_name, id: row.id };
  try {
    const job = parseJson(row.json_data) as BackfillJob;
    const { cursor = 0, to, started, skipped, waiting, timing } = job;
    if (![cursor, to, started, skipped, waiting].every(Number.isSafeInteger)) throw new Error('a number is missing');
    cronsOf(timing);
    return { ...job, ...key };
  } catch {
    const numbers = { from: 0, to: 0, slots: 0, started: 0, skipped: 0, waiting: 0, createTime: row.updated_time };
    return { ...key, ...numbers, state: 'CANCELLED', cursor: undefined, timing: { zoneId: 'UTC', cronSchedules: [] } };
  }
}
