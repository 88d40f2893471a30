/**
 * Concurrency groups in SQL. A group's state is its rows in the history: those that are going take its places, and
 * those that wait for it, or have not been checked yet, form its queue.
 */

import { sql } from 'kysely';
import type { GroupKey } from '../../../scheduler/due-queue.js';
import type { ScheduleKey } from '../../../scheduler/model.js';
import type { Sql } from '../../database.js';
import { historyBy, indexedBy } from './fragments.js';

export interface GroupState {
  /** Places that no run takes. Where the group's schedules give different limits, the lowest holds. */
  free: number;
  lastStart: number | undefined;
  /** The oldest slots of the queue: as many as there is room for, and at least one. */
  next: (ScheduleKey & { executionId: string })[];
}

export async function readGroup(database: Sql, { orgId, group }: GroupKey): Promise<GroupState> {
  const members = sql`${historyBy(database, 'group')} WHERE org_id = ${orgId} AND concurrency_group = ${group}`;
  const { rows } = await sql<{ going: number; last_start: number | null; most: number | null }>`
    SELECT count(*) AS going, max(start_time) AS last_start,
      (SELECT min(run_limit) FROM schedule_reference ${indexedBy(database, 'reference_target_idx')}
        WHERE org_id = ${orgId} AND kind = 'group' AND target = ${group}) AS most
    FROM ${members} AND state IN ('starting', 'running')`.execute(database.query);
  const { going = 0, last_start, most } = rows[0] ?? {};
  const free = Math.max(0, (most ?? 1) - going);
  // A backfill or rerun queues from when it was asked for, so that its old slots do not overtake everything.
  const next = await sql<GroupState['next'][number]>`
    SELECT org_id AS "orgId", schedule_name AS "scheduleName", execution_id AS "executionId"
    FROM ${members} AND state = 'waiting' AND coalesce(skip_reason, 'concurrency') = 'concurrency'
    ORDER BY CASE WHEN origin = 'cron' THEN slot ELSE created_time END, slot, schedule_name, execution_id
    LIMIT ${Math.max(1, free)}`.execute(database.query);
  return { free, lastStart: last_start ?? undefined, next: next.rows };
}
