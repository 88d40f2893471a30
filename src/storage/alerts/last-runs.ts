/** Each schedule's last success and last outcome, for the metrics. */

import { sql } from 'kysely';
import type { Sql } from '../database.js';
import { historyBy, NEWEST_FIRST, stateAmong } from '../scheduler/history/fragments.js';

const FINISHED = ['completed', 'failed', 'timed-out', 'terminated', 'not-started', 'unknown'];

export interface LastRuns {
  orgId: string;
  scheduleName: string;
  lastSuccessTime: number | null;
  lastOutcome: string | null;
}

/** The first `limit` schedules by name, and how many more there are. */
export async function readLastRuns(reader: Sql, limit: number): Promise<{ schedules: LastRuns[]; omitted: number }> {
  const newest = (column: string, states: readonly string[]) => sql`(
    SELECT ${sql.ref(column)} FROM ${historyBy(reader, 'schedule', 'h')}
    WHERE h.org_id = s.org_id AND h.schedule_name = s.schedule_name AND h.incarnation = s.incarnation
      AND ${stateAmong(states)}
    ORDER BY ${NEWEST_FIRST} LIMIT 1)`;
  const { rows } = await sql<LastRuns>`
    SELECT org_id AS "orgId", schedule_name AS "scheduleName",
      ${newest('end_time', ['completed'])} AS "lastSuccessTime", ${newest('state', FINISHED)} AS "lastOutcome"
    FROM workflow_schedule s ORDER BY org_id, schedule_name LIMIT ${limit}`.execute(reader.query);
  const count = reader.query.selectFrom('workflow_schedule').select(sql<number>`count(*)`.as('total'));
  const total = rows.length < limit ? rows.length : (await count.executeTakeFirstOrThrow()).total;
  return { schedules: rows, omitted: total - rows.length };
}
