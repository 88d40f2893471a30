/** The SQL that reads of the history share. Each read names its index, so that its cost follows what it returns. */

import { type Expression, type RawBuilder, type SqlBool, sql } from 'kysely';
import { startingRowOf } from '../../../scheduler/history/outcomes.js';
import type { HistoryKey, HistoryRow } from '../../../scheduler/history/row.js';
import type { SlotOrigin } from '../../../wire/slots.js';
import type { Sql } from '../../database.js';
import { readHistoryRow, type StoredRow } from './rows.js';

export type Condition = Expression<SqlBool>;
type Index = 'schedule' | 'state' | 'workflow' | 'open' | 'group' | 'range' | 'check';

export const NEWEST_FIRST = sql`slot DESC, created_time DESC, execution_id DESC`;
/** Spelled as in the index `history_open_idx`, which serves nothing else. */
export const isOpen: Condition = sql`(state IN ('waiting', 'starting', 'running') OR uncounted = 1)`;

export function allOf(conditions: readonly (Condition | undefined | false)[]): Condition {
  const given = conditions.filter((condition) => condition !== undefined && condition !== false);
  return given.length === 0 ? sql`1 = 1` : sql`${sql.join(given, sql` AND `)}`;
}

/** SQLite has no statistics here, and would often choose another index. */
export function indexedBy({ dialect }: Sql, index: string): RawBuilder<unknown> {
  return dialect === 'sqlite' ? sql`INDEXED BY ${sql.id(index)}` : sql``;
}

export function historyBy(database: Sql, index: Index, alias = 'history'): RawBuilder<unknown> {
  return sql`schedule_history ${sql.id(alias)} ${indexedBy(database, `history_${index}_idx`)}`;
}

export function ofKey({ orgId, scheduleName, incarnation }: HistoryKey): Condition {
  return sql`org_id = ${orgId} AND schedule_name = ${scheduleName} AND incarnation = ${incarnation}`;
}

/** Written so that no index serves it: for one schedule's rows, the schedule's index is always the better one. */
export function stateAmong(states: readonly string[]): Condition {
  return states.length === 0 ? sql`1 = 0` : sql`state || '' IN (${sql.join(states)})`;
}

/** The keys as a table named `wanted`, with the columns `org`, `name` and `inc`. */
export function keysTable({ dialect }: Sql, keys: readonly HistoryKey[]): RawBuilder<unknown> {
  const json = JSON.stringify(keys.map(({ orgId, scheduleName, incarnation }) => [orgId, scheduleName, incarnation]));
  const items = dialect === 'sqlite' ? sql`json_each(${json})` : sql`json_array_elements(CAST(${json} AS json))`;
  return sql`(SELECT value ->> 0 AS org, value ->> 1 AS name, value ->> 2 AS inc FROM ${items}) wanted`;
}

export const ofWantedKey: Condition = sql`org_id = wanted.org AND schedule_name = wanted.name AND incarnation = wanted.inc`;

/** A query for the newest `limit` rows of each key that meet the condition. */
export function newestOfEach(
  database: Sql,
  keys: readonly HistoryKey[],
  condition: Condition,
  limit: number,
): RawBuilder<StoredRow> {
  const newest = sql`FROM ${historyBy(database, 'schedule')} WHERE ${ofWantedKey} AND ${condition}
    ORDER BY ${NEWEST_FIRST} LIMIT ${limit}`;
  return database.dialect === 'postgres'
    ? sql`SELECT found.* FROM ${keysTable(database, keys)} CROSS JOIN LATERAL (SELECT * ${newest}) found`
    : sql`SELECT found.* FROM ${keysTable(database, keys)} CROSS JOIN schedule_history found
        WHERE found.execution_id IN (SELECT execution_id ${newest}) AND +found.org_id = wanted.org`;
}

export async function readHistory(database: Sql, query: RawBuilder<StoredRow>): Promise<HistoryRow[]> {
  return (await query.execute(database.query)).rows.map(readHistoryRow);
}

type Polled = Pick<StoredRow, 'org_id' | 'execution_id' | 'schedule_name' | 'slot' | 'created_time'> &
  Record<'incarnation' | 'workflow_name' | 'zone_id', string | null> & { origin: SlotOrigin | null };

/**
 * The POLLED records that have no history row yet, newest first. `condition` may use the history's column names.
 * Settling moves a slot from these to the history, so reading them first finds it in at least one place.
 */
export async function readUnsettled(database: Sql, condition: Condition, limit?: number): Promise<HistoryRow[]> {
  const { rows } = await sql<Polled>`SELECT * FROM (
      SELECT org_id, execution_id, schedule_name, scheduled_time AS slot, execution_time AS created_time, origin,
        workflow_name, zone_id, incarnation
      FROM workflow_schedule_execution ${indexedBy(database, 'execution_lease_idx')} WHERE state = 'POLLED'
    ) record WHERE ${condition} AND NOT EXISTS (
      SELECT 1 FROM schedule_history settled
      WHERE settled.execution_id = record.execution_id AND settled.org_id = record.org_id)
    ${limit === undefined ? sql`` : sql`ORDER BY ${NEWEST_FIRST} LIMIT ${limit}`}`.execute(database.query);
  return rows.map((row) =>
    startingRowOf({
      orgId: row.org_id,
      scheduleName: row.schedule_name,
      incarnation: row.incarnation ?? '',
      executionId: row.execution_id,
      origin: row.origin ?? 'cron',
      scheduledTime: row.slot,
      executionTime: row.created_time,
      zoneId: row.zone_id ?? 'UTC',
      workflowName: row.workflow_name ?? undefined,
    }),
  );
}

/** Each slot once, as the history has it if it is in both. */
export function withUnsettled(unsettled: readonly HistoryRow[], rows: readonly HistoryRow[]): HistoryRow[] {
  const settled = new Set(rows.map(({ executionId }) => executionId));
  return [...rows, ...unsettled.filter(({ executionId }) => !settled.has(executionId))];
}
