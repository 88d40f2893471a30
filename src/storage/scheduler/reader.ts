/** The reads that plans are made from, on the pool or inside a transaction. */

import { type SelectQueryBuilder, sql } from 'kysely';
import type { Rows, ScheduleReader, Work } from '../../scheduler/due-queue.js';
import type { HistoryKey, HistoryRow } from '../../scheduler/history/row.js';
import type { KnownSlots } from '../../scheduler/history/slot-status.js';
import type { BackfillJob, ScheduleKey, Span } from '../../scheduler/model.js';
import type { ClaimLimits } from '../../scheduler/record-store.js';
import type { SchedulerDAO } from '../../scheduler/scheduler-dao.js';
import { MAX_BULK_SIZE } from '../../wire/replies.js';
import type { Calendar } from '../../wire/schedule-policy.js';
import type { Sql } from '../database.js';
import type { Tables } from '../tables/index.js';
import { ofSchedules } from './conditions.js';
import { SqlSchedulerDAO } from './dao.js';
import { isFiringPaused } from './firing-switch.js';
import {
  cronSkipsAfter,
  knownSlots,
  lastSuccessBefore,
  openRows,
  revivableRuns,
  rowsAt,
} from './history/decision-reads.js';
import { readBackfill, readCalendar } from './policy-rows.js';
import { readRows, type ScheduleRow, STATE_COLUMNS } from './schedule-rows.js';
import { readSmallFirst } from './small-first.js';

export const TIME_COLUMNS = { punctual: 'next_run_time', backlog: 'backlog_time', admission: 'gate_time' } as const;

/** One more than an edit can name, so that a referrer outside the edit is always among them. */
const MOST_REFERRERS = MAX_BULK_SIZE + 1;

export class SqlScheduleReader implements ScheduleReader {
  readonly dao: SchedulerDAO;

  constructor(protected readonly sql: Sql) {
    this.dao = new SqlSchedulerDAO(sql);
  }

  async entries(keys: readonly ScheduleKey[]): Promise<Rows> {
    return readRows(await this.selectByKey(keys).execute());
  }

  async summaries(keys: readonly ScheduleKey[]): Promise<Rows> {
    const schedules = this.sql.query.selectFrom('workflow_schedule').where(ofSchedules(this.sql, keys));
    const summary = sql<string>`coalesce(summary_json, json_data)`.as('json_data');
    return readRows(await schedules.select(STATE_COLUMNS).select(summary).execute());
  }

  async calendars(orgId: string, names: readonly string[]): Promise<Calendar[]> {
    const calendars = this.sql.query.selectFrom('schedule_calendar').selectAll().where('org_id', '=', orgId);
    return (await calendars.where(this.sql.oneOf('name', names)).execute()).map(readCalendar);
  }

  openRows(keys: readonly HistoryKey[]): Promise<HistoryRow[]> {
    return openRows(this.sql, keys);
  }

  rowsAt(key: HistoryKey, slots: readonly number[]): Promise<HistoryRow[]> {
    return rowsAt(this.sql, key, slots);
  }

  revivableRuns(keys: readonly HistoryKey[]): Promise<HistoryRow[]> {
    return revivableRuns(this.sql, keys);
  }

  knownSlots(key: HistoryKey, span: Span): Promise<KnownSlots> {
    return knownSlots(this.sql, key, span);
  }

  lastSuccessBefore(key: HistoryKey, slot: number): Promise<number | undefined> {
    return lastSuccessBefore(this.sql, key, slot);
  }

  cronSkipsAfter(key: HistoryKey, time: number): Promise<HistoryRow[]> {
    return cronSkipsAfter(this.sql, key, time);
  }

  async runningBackfills(keys: readonly ScheduleKey[]): Promise<BackfillJob[]> {
    const backfills = this.sql.query.selectFrom('schedule_backfill').selectAll().where('running', '=', 1);
    const rows = await backfills.where(ofSchedules(this.sql, keys)).execute();
    return rows
      .map(readBackfill)
      .filter(({ state }) => state === 'RUNNING')
      .sort((a, b) => a.createTime - b.createTime);
  }

  async referrers(orgId: string, kind: 'calendar' | 'schedule', target: string): Promise<string[]> {
    const references = this.sql.query.selectFrom('schedule_reference').select('schedule_name').limit(MOST_REFERRERS);
    const rows = await references
      .where('org_id', '=', orgId)
      .where('kind', '=', kind)
      .where('target', '=', target)
      .execute();
    return rows.map((row) => row.schedule_name).sort();
  }

  isFiringPaused(): Promise<boolean> {
    return isFiringPaused(this.sql);
  }

  /** In one order, so that those who lock them cannot deadlock. */
  protected selectByKey(keys: readonly ScheduleKey[]): SelectQueryBuilder<Tables, 'workflow_schedule', ScheduleRow> {
    const schedules = this.sql.query.selectFrom('workflow_schedule').select([...STATE_COLUMNS, 'json_data']);
    return schedules.where(ofSchedules(this.sql, keys)).orderBy('org_id').orderBy('schedule_name');
  }

  protected async readDue(work: Work, now: number, limits: ClaimLimits, mode: 'lock' | 'peek'): Promise<Rows> {
    const time = TIME_COLUMNS[work];
    const due = this.sql.query.selectFrom('workflow_schedule').where(time, '<=', now);
    const run = <Output>(select: SelectQueryBuilder<Tables, 'workflow_schedule', Output>) =>
      (mode === 'lock' ? this.sql.locking(select, 'skip') : select).execute();
    const rows = await readSmallFirst<ScheduleRow, ScheduleKey>(limits, {
      column: 'json_data',
      read: (condition, limit) =>
        run(
          due
            .select([...STATE_COLUMNS, 'json_data'])
            .where(condition)
            .orderBy(time)
            .limit(limit),
        ),
      measure: (condition, bytes, limit) =>
        due
          .select(['org_id as orgId', 'schedule_name as scheduleName', bytes.as('bytes')])
          .where(condition)
          .orderBy(bytes)
          .limit(limit)
          .execute(),
      among: (keys) => ofSchedules(this.sql, keys),
    });
    return readRows(rows);
  }
}
