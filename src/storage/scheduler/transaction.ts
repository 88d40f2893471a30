/** What the scheduler does to schedules under their row locks. */

import { sql } from 'kysely';
import { stringifyJson } from '../../common/json.js';
import type { Lane, Rows, ScheduleTransaction, UnreadableRow } from '../../scheduler/due-queue.js';
import { type Entry, keyOf, type Lease, type ScheduleKey } from '../../scheduler/model.js';
import type { Plan } from '../../scheduler/plan/plan.js';
import { remembersRuns } from '../../scheduler/plan/policy.js';
import type { Calendar } from '../../wire/schedule-policy.js';
import { applyPlan, runRow } from './apply-plan.js';
import { changeRecords } from './change-records.js';
import { inOrg, ofSchedules } from './conditions.js';
import { SqlScheduleReader } from './reader.js';
import { NO_CURSOR, readRows } from './schedule-rows.js';

const MOST_RUNS_RECALLED = 1000;

export class SqlScheduleTransaction extends SqlScheduleReader implements ScheduleTransaction {
  readonly changes = changeRecords(this.sql);

  async lockDue(lane: Lane, now: number, limit: number): Promise<Rows> {
    return readRows(await this.sql.locking(this.selectDue(lane, now, limit), 'skip').execute());
  }

  async lock(keys: readonly ScheduleKey[], whenLocked: 'wait' | 'skip'): Promise<Rows> {
    return readRows(await this.sql.locking(this.selectByKey(keys), whenLocked).execute());
  }

  takeEditingTurn(orgId: string): Promise<void> {
    return this.sql.serializeOn(`schedules of ${orgId}`);
  }

  async retrying(entries: readonly Entry[]): Promise<Map<string, number>> {
    const retries = this.sql.query
      .selectFrom('workflow_schedule_execution')
      .select(['org_id as orgId', 'schedule_name as scheduleName', 'retry_since as since'])
      .where('retry_since', 'is not', null);
    // Nearly always there are none, and then a herd's names need not be sent.
    if (!(await retries.limit(sql.lit(1)).executeTakeFirst())) return new Map();
    const createdAt = new Map(entries.map((entry) => [keyOf(entry), entry.schedule.createTime]));
    const names = entries.map(({ scheduleName }) => scheduleName);
    const found = new Map<string, number>();
    for (const { since, ...key } of await retries.where(this.sql.oneOf('schedule_name', names)).execute()) {
      if (since !== null && since >= (createdAt.get(keyOf(key)) ?? Number.POSITIVE_INFINITY))
        found.set(keyOf(key), since);
    }
    return found;
  }

  apply(plan: Plan, lease: Lease | undefined): Promise<void> {
    return applyPlan(this.sql, this.dao, plan, lease);
  }

  async setAside(rows: readonly UnreadableRow[], retryAt: number): Promise<void> {
    for (const row of rows) {
      await this.sql.query
        .updateTable('workflow_schedule')
        .set({
          cursor_time: sql`coalesce(cursor_time, next_run_time, ${sql.lit(NO_CURSOR)})`,
          next_run_time: null,
          gate_time: sql`CASE WHEN gate_time IS NOT NULL THEN CAST(${retryAt} AS BIGINT) END`,
          backlog_time: retryAt,
          unreadable: row.problem,
        })
        .where(ofSchedules(this.sql, [row]))
        .execute();
    }
  }

  async resetRuns(entry: Entry): Promise<void> {
    const { orgId, scheduleName, schedule, notes } = entry;
    const runs = this.sql.query.deleteFrom('schedule_run').where(ofSchedules(this.sql, [entry]));
    if (!remembersRuns(entry)) return void (await runs.execute());
    if (!notes.hasDependents) await runs.where('watched', 'is', null).execute();

    const records = await this.sql.query
      .selectFrom('workflow_schedule_execution')
      .select(['execution_id as executionId', 'scheduled_time as slot', 'execution_time as startTime', 'origin'])
      .where(inOrg(orgId))
      .where('schedule_name', '=', scheduleName)
      .where(sql`execution_time + 0`, '>=', schedule.createTime)
      .orderBy('scheduled_time', 'desc')
      .limit(MOST_RUNS_RECALLED)
      .execute();
    const unknown = { orgId, scheduleName, workflowId: undefined, status: 'POLLED', watched: true } as const;
    const rows = records.map((record) => runRow({ ...unknown, ...record, origin: record.origin ?? 'cron' }));
    await this.sql.insertMany('schedule_run', rows, 'ignore');
  }

  async saveCalendar(orgId: string, calendar: Calendar): Promise<void> {
    const row = { org_id: orgId, name: calendar.name, json_data: stringifyJson(calendar) };
    await this.sql.insertMany('schedule_calendar', [row], { updateOn: ['org_id', 'name'] });
  }

  async deleteCalendar(orgId: string, name: string): Promise<void> {
    await this.sql.query.deleteFrom('schedule_calendar').where('org_id', '=', orgId).where('name', '=', name).execute();
  }
}
