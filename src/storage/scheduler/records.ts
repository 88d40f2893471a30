/** Searching and pruning records, in SQL. */

import { type Expression, type RawBuilder, type SelectQueryBuilder, type SqlBool, sql } from 'kysely';
import { firstBatchOf } from '../../common/batches.js';
import type { WorkflowScheduleExecution } from '../../scheduler/model.js';
import type { RecordCondition, RecordField, RecordSearch, Records } from '../../scheduler/record-store.js';
import type { Page } from '../../wire/replies.js';
import type { StartWorkflowRequest } from '../../wire/start-request.js';
import type { Database } from '../database.js';
import type { Tables } from '../tables/index.js';
import { inOrg, withIds } from './conditions.js';
import { keysTable, stateAmong } from './history/fragments.js';
import { type RecordRow, readRecord, readRequest } from './record-rows.js';

const RECORDS = 'workflow_schedule_execution';
const DELETED_AT_ONCE = 3000;
const REQUEST_BYTES = sql`coalesce(octet_length(request_json), 0)`;

const COLUMNS = {
  executionId: 'execution_id',
  scheduleName: 'schedule_name',
  workflowName: 'workflow_name',
  workflowId: 'workflow_id',
  state: 'state',
  scheduledTime: 'scheduled_time',
  executionTime: 'execution_time',
} as const satisfies Record<RecordField, keyof RecordRow>;

export class SqlRecords implements Records {
  constructor(private readonly database: Database) {}

  async search(orgId: string, search: RecordSearch, signal?: AbortSignal): Promise<Page<WorkflowScheduleExecution>> {
    const { conditions, freeText, order, start, size } = search;
    const byName = conditions.some(({ field, operator }) => field === 'scheduleName' && ['=', 'IN'].includes(operator));
    let found = this.database.reader(signal).query.selectFrom(RECORDS);
    for (const condition of conditions) found = found.where(this.matches(condition));
    if (freeText !== undefined) {
      found = found.where(sql<SqlBool>`${freeText} IN (schedule_name, workflow_name, execution_id, workflow_id)`);
    }
    const ofOrg = (byOtherIndex: boolean): typeof found =>
      found.where(byOtherIndex ? inOrg(orgId) : sql<SqlBool>`org_id = ${orgId}`);
    const { total } = await ofOrg(byName).select(sql<number>`count(*)`.as('total')).executeTakeFirstOrThrow();
    let page = ofOrg(byName || order[0]?.field === 'executionTime')
      .select([...Object.values(COLUMNS), 'org_id', 'reason', 'zone_id', 'origin'])
      .select(sql<null>`NULL`.as('request_json'))
      .limit(size)
      .offset(start);
    for (const { field, descending } of order) {
      // An id begins with its slot's time, and has an index.
      const column = field === 'scheduledTime' && !byName ? 'execution_id' : COLUMNS[field];
      page = page.orderBy(column, (by) => (descending ? by.desc() : by.asc()));
    }
    return { totalHits: total, results: (await page.orderBy('execution_id').execute()).map(readRecord) };
  }

  async requestSizes(orgId: string, executionIds: readonly string[]): Promise<Map<string, number>> {
    const bytes = sql<number | null>`octet_length(request_json)`.as('bytes');
    const rows = await this.withIds(orgId, executionIds).select(bytes).execute();
    return new Map(rows.map((row) => [row.execution_id, row.bytes ?? 0]));
  }

  async requests(
    orgId: string,
    executionIds: readonly string[],
  ): Promise<Map<string, StartWorkflowRequest | undefined>> {
    const rows = await this.withIds(orgId, executionIds).select('request_json').execute();
    return new Map(rows.map((row) => [row.execution_id, readRequest(row)]));
  }

  private withIds(
    orgId: string,
    ids: readonly string[],
  ): SelectQueryBuilder<Tables, typeof RECORDS, { execution_id: string }> {
    const reader = this.database.reader();
    const records = reader.query.selectFrom(RECORDS).select('execution_id').where('org_id', '=', orgId);
    return records.where(reader.oneOf('execution_id', ids));
  }

  async counts(names: readonly string[], most: number): Promise<Map<string, number>> {
    const reader = this.database.reader();
    const keys = names.map((scheduleName) => ({ orgId: '', scheduleName, incarnation: '' }));
    const { rows } = await sql<{ name: string; records: number }>`SELECT name, (SELECT count(*) FROM (
        SELECT 1 FROM workflow_schedule_execution WHERE schedule_name = wanted.name LIMIT ${Math.ceil(most)}
      ) counted) AS records FROM ${keysTable(reader, keys)}`.execute(reader.query);
    return new Map(rows.map(({ name, records }) => [name, records]));
  }

  pruneByCount(names: readonly string[], threshold: number, keep: number): Promise<boolean> {
    return this.deleteRecords(sql`(
      SELECT org_id, execution_id, ${REQUEST_BYTES} AS bytes, count(*) OVER (PARTITION BY schedule_name, org_id) AS total,
        row_number() OVER (PARTITION BY schedule_name, org_id ORDER BY execution_time DESC, scheduled_time DESC) AS place
      FROM workflow_schedule_execution WHERE ${this.database.oneOf('schedule_name', names)} AND state <> 'POLLED'
    ) record WHERE total > ${threshold} AND place > ${keep} ORDER BY place DESC`);
  }

  async pruneByAge(recordsBefore: number, keysBefore: number): Promise<boolean> {
    const records = sql`(SELECT org_id, execution_id, ${REQUEST_BYTES} AS bytes FROM workflow_schedule_execution
      WHERE execution_time < ${recordsBefore} AND state <> 'POLLED') record`;
    return (
      (await this.deleteRecords(records)) ||
      (await this.deleteSome('schedule_backfill', 'id', sql`running = 0 AND updated_time < ${recordsBefore}`)) ||
      (await this.deleteSome('schedule_request', 'request_key', sql`created_time < ${keysBefore}`))
    );
  }

  async namesAfter(name: string, limit: number): Promise<string[]> {
    const names = this.database.query.selectFrom(RECORDS).select('schedule_name').where('schedule_name', '>', name);
    return [...new Set((await names.orderBy('schedule_name').limit(limit).execute()).map((row) => row.schedule_name))];
  }

  private matches(condition: RecordCondition): Expression<SqlBool> {
    if (condition.field === 'status') {
      const ofRun = sql`EXISTS (SELECT 1 FROM schedule_history run WHERE run.execution_id = ${sql.table(RECORDS)}.execution_id
        AND run.org_id = ${sql.table(RECORDS)}.org_id AND ${stateAmong(condition.outcomes)})`;
      const either = sql<SqlBool>`(${stateAmong(condition.states)} OR ${ofRun})`;
      return condition.operator === 'IN' ? either : sql`NOT ${either}`;
    }
    const column = COLUMNS[condition.field];
    if (condition.operator === 'IN') return this.database.oneOf(column, condition.values);
    return sql`${sql.ref(column)} ${sql.raw(condition.operator)} ${condition.value}`;
  }

  /** Chooses on a reader, so that only the delete itself can delay a slot. Returns whether there may be more. */
  private async deleteRecords(from: RawBuilder<unknown>): Promise<boolean> {
    const { rows } = await sql<{ orgId: string; executionId: string; bytes: number }>`
      SELECT org_id AS "orgId", execution_id AS "executionId", bytes FROM ${from} LIMIT ${DELETED_AT_ONCE}`.execute(
      this.database.reader().query,
    );
    const going = firstBatchOf(rows, { bytesOf: ({ bytes }) => bytes });
    if (going.length === 0) return false;
    await this.database.transaction(async (tx) => {
      // Nodes take turns, since they would choose the same rows.
      await tx.serializeOn('pruning');
      await tx.query.deleteFrom(RECORDS).where(withIds(tx, going)).where('state', '<>', 'POLLED').execute();
    });
    return going.length < rows.length || rows.length === DELETED_AT_ONCE;
  }

  /** Returns whether there may be more. */
  private deleteSome(table: string, id: string, condition: RawBuilder<unknown>): Promise<boolean> {
    const key = sql`org_id, schedule_name, ${sql.id(id)}`;
    return this.database.transaction(async (tx) => {
      await tx.serializeOn('pruning');
      const { numAffectedRows } = await sql`DELETE FROM ${sql.table(table)} WHERE (${key}) IN (
        SELECT ${key} FROM ${sql.table(table)} WHERE ${condition} LIMIT ${DELETED_AT_ONCE})`.execute(tx.query);
      return Number(numAffectedRows) === DELETED_AT_ONCE;
    });
  }
}
