/** Reads the built-in engine's workflows as members of families, without loading more of their inputs than it must. */

import { sql } from 'kysely';
import { pacedBatchesOf } from '../../common/batches.js';
import type { Member } from '../../retention/history.js';
import { originIn, SCHEDULE_KEY, type ScheduleOrigin } from '../../retention/schedule-origin.js';
import type { Sql } from '../database.js';

/** A scheduled run's input of up to this size comes with its row. */
const SMALL_INPUT = 2000;

const mentionsSchedule = sql`input LIKE ${`%"${SCHEDULE_KEY}"%`}`;

function originInText(input: string): ScheduleOrigin {
  try {
    return originIn(JSON.parse(input));
  } catch {
    return { inputUnreadable: true };
  }
}

export async function readMembers(from: Sql, column: 'id' | 'parent_id', ids: readonly string[]): Promise<Member[]> {
  const workflows = from.query.selectFrom('workflow');
  const isSmall = sql`octet_length(input) <= ${sql.lit(SMALL_INPUT)}`;
  const rows = await workflows
    .select(['id', 'name', 'status', 'start_time', 'end_time', 'parent_id', 'revision', 'correlation_id'])
    .select(sql<number>`octet_length(input)`.as('size'))
    .select(sql<string | null>`CASE WHEN ${isSmall} AND ${mentionsSchedule} THEN input END`.as('input'))
    .where(from.oneOf(column, ids))
    .execute();
  const origins = new Map(rows.flatMap(({ id, input }) => (input === null ? [] : [[id, originInText(input)]])));
  const large = rows.filter(({ size }) => size > SMALL_INPUT);
  for await (const batch of pacedBatchesOf(large, { bytesOf: ({ size }) => size })) {
    const ofBatch = from.oneOf(
      'id',
      batch.map(({ id }) => id),
    );
    const inputs = workflows.select(['id', 'input']).where(ofBatch).where(sql<boolean>`${mentionsSchedule}`);
    for (const { id, input } of await inputs.execute()) origins.set(id, originInText(input));
  }
  return rows.map((row) => ({
    workflowId: row.id,
    workflowName: row.name,
    status: row.status,
    startTime: row.start_time,
    endTime: row.end_time ?? 0,
    parentId: row.parent_id ?? undefined,
    revision: row.revision,
    correlationId: row.correlation_id ?? undefined,
    ...origins.get(row.id),
  }));
}
