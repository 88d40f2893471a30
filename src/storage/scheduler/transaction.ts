/** What the scheduler does to schedules under their row locks. */

import { sql } from 'kysely';
import { stringifyJson } from '../../common/json.js';
import type {
  GroupKey,
  RememberedRequest,
  Rows,
  ScheduleTransaction,
  UnreadableRow,
  Work,
} from '../../scheduler/due-queue.js';
import { keyOf, type Lease, type ScheduleKey, type StoredSchedule } from '../../scheduler/model.js';
import type { Plan } from '../../scheduler/plan/plan.js';
import type { ClaimLimits } from '../../scheduler/record-store.js';
import type { Calendar } from '../../wire/schedule-policy.js';
import type { Sql } from '../database.js';
import { applyPlans } from './apply-plan.js';
import { changeRecords } from './change-records.js';
import { ofSchedules } from './conditions.js';
import { holdFiringSwitch } from './firing-switch.js';
import { isOpen, stateAmong } from './history/fragments.js';
import { readGroup } from './history/groups.js';
import type { HistoryWriter } from './history/writer.js';
import { SqlScheduleReader } from './reader.js';
import { NO_CURSOR, readRows } from './schedule-rows.js';

export class SqlScheduleTransaction extends SqlScheduleReader implements ScheduleTransaction {
  readonly changes = changeRecords(this.sql);

  constructor(
    tx: Sql,
    private readonly writer: HistoryWriter,
  ) {
    super(tx);
  }

  holdFiringSwitch(): Promise<boolean> {
    return holdFiringSwitch(this.sql);
  }

  lockDue(work: Work, now: number, limits: ClaimLimits): Promise<Rows> {
    return this.readDue(work, now, limits, 'lock');
  }

  async lockGroups(groups: readonly GroupKey[]): Promise<Set<string>> {
    const admitted = new Set<string>();
    // In one order, so that two transactions cannot deadlock.
    for (const [name, group] of groups
      .map((one) => [`${one.orgId}\n${one.group}`, one] as const)
      .sort(([a], [b]) => Number(a > b) - Number(a < b))) {
      await this.sql.serializeOn(`concurrency group ${name}`);
      const { free, next } = await readGroup(this.sql, group);
      for (const { executionId } of next.slice(0, free)) admitted.add(executionId);
    }
    return admitted;
  }

  async lock(keys: readonly ScheduleKey[], whenLocked: 'wait' | 'skip'): Promise<Rows> {
    return readRows(await this.sql.locking(this.selectByKey(keys), whenLocked).execute());
  }

  lockForEditing(orgId: string): Promise<void> {
    return this.sql.serializeOn(`schedules of ${orgId}`);
  }

  async retrying(entries: readonly StoredSchedule[]): Promise<Map<string, number>> {
    const retries = this.sql.query
      .selectFrom('workflow_schedule_execution')
      .select(['org_id as orgId', 'schedule_name as scheduleName', 'retry_since as since'])
      .where('retry_since', 'is not', null);
    // Nearly always there are none, and then a herd's names need not be sent. The order makes it use the index.
    if (!(await retries.orderBy('schedule_name').limit(sql.lit(1)).executeTakeFirst())) return new Map();
    const createdAt = new Map(entries.map((entry) => [keyOf(entry), entry.schedule.createTime]));
    const names = entries.map(({ scheduleName }) => scheduleName);
    const found = new Map<string, number>();
    for (const { since, ...key } of await retries.where(this.sql.oneOf('schedule_name', names)).execute()) {
      if (since !== null && since >= (createdAt.get(keyOf(key)) ?? Number.POSITIVE_INFINITY))
        found.set(keyOf(key), since);
    }
    return found;
  }

  async idle(entries: readonly StoredSchedule[]): Promise<Set<string>> {
    if (this.writer.source === 'polled') return new Set();
    const busy = new Set((await this.openRows(entries)).map(keyOf));
    return new Set(entries.map(keyOf).filter((key) => !busy.has(key)));
  }

  apply(plans: readonly Plan[], now: number, lease: Lease | undefined): Promise<void> {
    return applyPlans(plans, { tx: this.sql, dao: this.dao, writer: this.writer, now, lease });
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
      // Its waiting slots must not hold up the rest of their concurrency group.
      await this.waitingRows(row).set({ concurrency_group: null }).execute();
    }
  }

  async deleteUnreadable(key: ScheduleKey, now: number): Promise<void> {
    const skipped = { state: 'skipped', skip_reason: 'cancelled', slot_count: 1, end_time: now } as const;
    await this.waitingRows(key)
      .set({ ...skipped, last_slot: sql`slot`, reason: 'the schedule was deleted while it waited' })
      .execute();
    await this.dao.deleteWorkflowSchedule(key.orgId, key.scheduleName);
  }

  async recallRequest(key: ScheduleKey, idempotencyKey: string): Promise<RememberedRequest | undefined> {
    const requests = this.sql.query
      .selectFrom('schedule_request')
      .selectAll()
      .where(ofSchedules(this.sql, [key]));
    const row = await requests.where('request_key', '=', idempotencyKey).executeTakeFirst();
    return row && { fingerprint: row.fingerprint, ids: row.result_ids.split('\n') };
  }

  async rememberRequest(
    key: ScheduleKey,
    idempotencyKey: string,
    request: RememberedRequest,
    now: number,
  ): Promise<void> {
    const row = { org_id: key.orgId, schedule_name: key.scheduleName, request_key: idempotencyKey, created_time: now };
    await this.sql.insertMany('schedule_request', [
      { ...row, fingerprint: request.fingerprint, result_ids: request.ids.join('\n') },
    ]);
  }

  async saveCalendar(orgId: string, calendar: Calendar): Promise<void> {
    const row = { org_id: orgId, name: calendar.name, json_data: stringifyJson(calendar) };
    await this.sql.insertMany('schedule_calendar', [row], { updateOn: ['org_id', 'name'] });
  }

  async deleteCalendar(orgId: string, name: string): Promise<void> {
    await this.sql.query.deleteFrom('schedule_calendar').where('org_id', '=', orgId).where('name', '=', name).execute();
  }

  private waitingRows(key: ScheduleKey) {
    const rows = this.sql.query.updateTable('schedule_history').where(ofSchedules(this.sql, [key]));
    return rows.where(isOpen).where(stateAmong(['waiting']));
  }
}
