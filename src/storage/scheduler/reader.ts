/** The reads that plans are made from, on the pool or inside a transaction. */

import { type Expression, type SelectQueryBuilder, type SqlBool, sql } from 'kysely';
import type { Lane, ObservedRun, Rows, ScheduleReader } from '../../scheduler/due-queue.js';
import type { BackfillJob, ScheduleKey, WaitingSlot } from '../../scheduler/model.js';
import type { SchedulerDAO } from '../../scheduler/scheduler-dao.js';
import { MAX_BULK_SIZE } from '../../wire/replies.js';
import type { Calendar } from '../../wire/schedule-policy.js';
import type { Row, Sql } from '../database.js';
import { readMetadata } from '../metadata.js';
import type { Tables } from '../tables/index.js';
import { ofSchedules } from './conditions.js';
import { SqlSchedulerDAO } from './dao.js';
import { readBackfill, readCalendar } from './policy-rows.js';
import { readRows, type ScheduleRow } from './schedule-rows.js';

export const FIRING_PAUSED = 'firing-paused';
export const TIME_COLUMNS = { punctual: 'next_run_time', backlog: 'backlog_time', gate: 'gate_time' } as const;

/** One more than an edit can name, so that a referrer outside the edit is always among them. */
const MOST_REFERRERS = MAX_BULK_SIZE + 1;

type RunRow = Row<'schedule_run'> & { state: string | null; recorded_id: string | null };
type ScheduleSelect = SelectQueryBuilder<Tables, 'workflow_schedule', ScheduleRow>;

export class SqlScheduleReader implements ScheduleReader {
  readonly dao: SchedulerDAO;

  constructor(protected readonly sql: Sql) {
    this.dao = new SqlSchedulerDAO(sql);
  }

  async entries(keys: readonly ScheduleKey[]): Promise<Rows> {
    return readRows(await this.selectByKey(keys).execute());
  }

  async calendars(orgId: string, names: readonly string[]): Promise<Calendar[]> {
    const calendars = this.sql.query.selectFrom('schedule_calendar').selectAll().where('org_id', '=', orgId);
    return (await calendars.where(this.sql.oneOf('name', names)).execute()).map(readCalendar);
  }

  async waitingSlots(keys: readonly ScheduleKey[]): Promise<WaitingSlot[]> {
    const slots = this.sql.query.selectFrom('schedule_waiting_slot').selectAll();
    return (await slots.where(ofSchedules(this.sql, keys)).execute()).map((row) => ({
      orgId: row.org_id,
      scheduleName: row.schedule_name,
      executionId: row.execution_id,
      time: row.slot,
      origin: row.origin,
      backfillId: row.backfill_id ?? undefined,
      since: row.since,
      waitsFor: row.waits_for ?? undefined,
    }));
  }

  watchedRuns(keys: readonly ScheduleKey[]): Promise<ObservedRun[]> {
    return this.runs(keys, sql`watched IS NOT NULL`, 'run_watched_idx');
  }

  runsAt(key: ScheduleKey, slots: readonly number[]): Promise<ObservedRun[]> {
    return this.runs([key], this.sql.oneOf('slot', slots), 'run_slot_idx');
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

  async isFiringPaused(): Promise<boolean> {
    return (await readMetadata(this.sql, FIRING_PAUSED)) === 'true';
  }

  /** In one order, so that those who lock them cannot deadlock. */
  protected selectByKey(keys: readonly ScheduleKey[]): ScheduleSelect {
    const schedules = this.sql.query.selectFrom('workflow_schedule').selectAll();
    return schedules.where(ofSchedules(this.sql, keys)).orderBy('org_id').orderBy('schedule_name');
  }

  protected selectDue(lane: Lane, now: number, limit: number): ScheduleSelect {
    const time = TIME_COLUMNS[lane];
    return this.sql.query.selectFrom('workflow_schedule').selectAll().where(time, '<=', now).orderBy(time).limit(limit);
  }

  /** Left to itself, SQLite reads all the runs that a schedule keeps for its dependents. */
  private async runs(
    keys: readonly ScheduleKey[],
    condition: Expression<SqlBool>,
    index: string,
  ): Promise<ObservedRun[]> {
    if (keys.length === 0) return [];
    const hint = this.sql.dialect === 'sqlite' ? sql`INDEXED BY ${sql.id(index)}` : sql``;
    const itsRecord = sql`FROM workflow_schedule_execution record
      WHERE record.org_id = run.org_id AND record.execution_id = run.execution_id`;
    const { rows } = await sql<RunRow>`
      SELECT *, (SELECT state ${itsRecord}) AS state, (SELECT record.workflow_id ${itsRecord}) AS recorded_id
      FROM schedule_run run ${hint} WHERE ${ofSchedules(this.sql, keys)} AND ${condition}`.execute(this.sql.query);
    return rows.map((row) => ({
      orgId: row.org_id,
      scheduleName: row.schedule_name,
      executionId: row.execution_id,
      slot: row.slot,
      origin: row.origin,
      startTime: row.start_time,
      workflowId: row.workflow_id ?? row.recorded_id ?? undefined,
      status: row.status === 'POLLED' && row.state === null ? 'DELETED' : row.status,
      watched: row.watched !== null,
      startFailed: row.status === 'POLLED' && row.state === 'FAILED',
    }));
  }
}
