/** Conditions that many of the scheduler's statements share. */

import { type Expression, type SqlBool, sql } from 'kysely';
import type { ScheduleKey } from '../../scheduler/model.js';
import type { Sql } from '../database.js';

/** Spelled out, because a partial index does not serve a parameter. */
export const isPolled = sql<SqlBool>`state = 'POLLED'`;

/** Written so that no index serves it: SQLite would take the org for selective, and read all of its rows. */
export function inOrg(orgId: string): Expression<SqlBool> {
  return sql`org_id || '' = ${orgId}`;
}

/** The rows whose `column` has one of the items' values, in that item's org. */
export function among<Item extends { orgId: string }>(
  database: Sql,
  items: readonly Item[],
  column: string,
  pick: (item: Item) => string,
): Expression<SqlBool> {
  const byOrg = new Map<string, string[]>();
  for (const item of items) {
    const values = byOrg.get(item.orgId) ?? [];
    values.push(pick(item));
    byOrg.set(item.orgId, values);
  }
  const cases = [...byOrg].map(([orgId, values]) => sql`(org_id = ${orgId} AND ${database.oneOf(column, values)})`);
  return cases.length === 0 ? sql`1 = 0` : sql`(${sql.join(cases, sql` OR `)})`;
}

export function ofSchedules(database: Sql, keys: readonly ScheduleKey[]): Expression<SqlBool> {
  return among(database, keys, 'schedule_name', ({ scheduleName }) => scheduleName);
}

export function withIds(database: Sql, items: readonly { orgId: string; executionId: string }[]): Expression<SqlBool> {
  return among(database, items, 'execution_id', ({ executionId }) => executionId);
}
