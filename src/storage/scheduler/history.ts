/** Searching and pruning records and skips, in SQL. */

import { type Expression, type RawBuilder, type SelectQueryBuilder, type SqlBool, sql } from 'kysely';
import type { ScheduleKey, Skip, WorkflowScheduleExecution } from '../../scheduler/model.js';
import type { History, RecordCondition, RecordField, RecordSearch } from '../../scheduler/record-store.js';
import type { Page } from '../../wire/replies.js';
import type { StartWorkflowRequest } from '../../wire/start-request.js';
import type { Database, Row } from '../database.js';
import type { Tables } from '../tables/index.js';
import { inOrg, ofSchedules } from './conditions.js';
import { type RecordRow, readRecord, readRequest, readSkip } from './record-rows.js';

const RECORDS = 'workflow_schedule_execution';
const DELETED_AT_ONCE = 3000;

const COLUMNS = {
  executionId: 'execution_id',
  scheduleName: 'schedule_name',
  workflowName: 'workflow_name',
  workflowId: 'workflow_id',
  state: 'state',
  scheduledTime: 'scheduled_time',
  executionTime: 'execution_time',
} as const satisfies Record<RecordField, keyof RecordRow>;

/** The gate learns a run's workflow from its record, so the record stays until it has. */
const gateHasRead = sql`NOT EXISTS (SELECT 1 FROM schedule_run run WHERE run.org_id = record.org_id
  AND run.schedule_name = record.schedule_name AND run.execution_id = record.execution_id AND run.status = 'POLLED')`;

export class SqlHistory implements History {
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

  async latest(
    orgId: string,
    names: readonly string[],
    limit: number,
  ): Promise<{ records: WorkflowScheduleExecution[]; skips: Skip[] }> {
    if (names.length === 0) return { records: [], skips: [] };
    const { query } = this.database;
    const records = await sql<RecordRow>`SELECT * FROM (
      SELECT *, row_number() OVER (PARTITION BY schedule_name ORDER BY scheduled_time DESC, execution_id) AS place
      FROM workflow_schedule_execution WHERE ${inOrg(orgId)} AND ${this.database.oneOf('schedule_name', names)}
    ) ranked WHERE place <= ${limit}`.execute(query);
    // Skips are not cut by count, so only the end of each schedule's is read. An id begins with its slot's time.
    const ends = names.map(
      (name) => sql`SELECT * FROM (SELECT * FROM schedule_skip WHERE org_id = ${orgId} AND schedule_name = ${name}
        ORDER BY execution_id DESC LIMIT ${limit}) newest`,
    );
    const skips = await sql<Row<'schedule_skip'>>`${sql.join(ends, sql` UNION ALL `)}`.execute(query);
    return { records: records.rows.map(readRecord), skips: skips.rows.map(readSkip) };
  }

  async skip(key: ScheduleKey, executionId: string): Promise<Skip | undefined> {
    const skips = this.database.query
      .selectFrom('schedule_skip')
      .selectAll()
      .where(ofSchedules(this.database, [key]));
    const row = await skips.where('execution_id', '=', executionId).executeTakeFirst();
    return row && readSkip(row);
  }

  async pruneByCount(names: readonly string[], threshold: number, keep: number): Promise<boolean> {
    const long = await this.database.query
      .selectFrom(RECORDS)
      .select('schedule_name')
      .where(this.database.oneOf('schedule_name', names))
      .groupBy('schedule_name')
      .having(sql`count(*)`, '>', threshold)
      .execute();
    if (long.length === 0) return false;
    return this.deleteSome(
      RECORDS,
      sql`org_id, execution_id`,
      sql`(
      SELECT org_id, execution_id, schedule_name, count(*) OVER (PARTITION BY schedule_name, org_id) AS total,
        row_number() OVER (PARTITION BY schedule_name, org_id ORDER BY execution_time DESC, scheduled_time DESC) AS place
      FROM workflow_schedule_execution
      WHERE ${this.database.oneOf(
        'schedule_name',
        long.map((row) => row.schedule_name),
      )} AND state <> 'POLLED'
    ) record WHERE total > ${threshold} AND place > ${keep} AND ${gateHasRead} ORDER BY schedule_name, place DESC`,
    );
  }

  async pruneByAge(before: number): Promise<boolean> {
    const records = sql`workflow_schedule_execution record
      WHERE execution_time < ${before} AND state <> 'POLLED' AND ${gateHasRead}`;
    const skips = sql`schedule_skip WHERE recorded_time < ${before}`;
    const backfills = sql`schedule_backfill WHERE running = 0 AND updated_time < ${before}`;
    return (
      (await this.deleteSome(RECORDS, sql`org_id, execution_id`, records)) ||
      (await this.deleteSome('schedule_skip', sql`org_id, schedule_name, execution_id`, skips)) ||
      (await this.deleteSome('schedule_backfill', sql`org_id, schedule_name, id`, backfills))
    );
  }

  async pruneRuns(key: ScheduleKey, keep: number): Promise<void> {
    const { query } = this.database;
    const ofSchedule = ofSchedules(this.database, [key]);
    const times = query.selectFrom('schedule_run').select('start_time').where(ofSchedule).orderBy('start_time', 'desc');
    const old = query.deleteFrom('schedule_run').where(ofSchedule).where('watched', 'is', null);
    await old.where('start_time', '<', times.limit(1).offset(keep)).execute();
  }

  async namesAfter(name: string, limit: number): Promise<string[]> {
    const names = this.database.query.selectFrom(RECORDS).select('schedule_name').where('schedule_name', '>', name);
    return [...new Set((await names.orderBy('schedule_name').limit(limit).execute()).map((row) => row.schedule_name))];
  }

  private matches(condition: RecordCondition): Expression<SqlBool> {
    const column = COLUMNS[condition.field];
    if (condition.operator === 'IN') return this.database.oneOf(column, condition.values);
    return sql`${sql.ref(column)} ${sql.raw(condition.operator)} ${condition.value}`;
  }

  /** Says whether there may be more. Nodes take turns, since they would choose the same rows. */
  private deleteSome(table: string, key: RawBuilder<unknown>, from: RawBuilder<unknown>): Promise<boolean> {
    return this.database.transaction(async (tx) => {
      await tx.serializeOn('pruning');
      const { numAffectedRows } = await sql`DELETE FROM ${sql.table(table)}
        WHERE (${key}) IN (SELECT ${key} FROM ${from} LIMIT ${DELETED_AT_ONCE})`.execute(tx.query);
      return Number(numAffectedRows) === DELETED_AT_ONCE;
    });
  }
}
