/** What the scheduler really started, read from the engine's workflows and never from the scheduler's own history. */

import { until } from './program.mjs';
import { countRows, withSql } from './sql.mjs';

/** A subquery with one row for each run of `workflow`: `schedule`, `slot` and `start_time`. */
export const runsOf = (sql, workflow) => `(
  SELECT ${sql.field('input', '_startedByScheduler')} AS schedule, start_time,
    CAST(${sql.field('input', 'scheduledTime')} AS BIGINT) AS slot
  FROM workflow WHERE name = '${workflow}') AS runs`;

/**
 * Compares the runs of `workflow` with what `schedules` schedules owe for every second from `from` to `to`.
 * Answers `{slots, lost, doubled, early}`. A second or early run counts wherever its slot lies.
 */
export function auditSlots(url, { workflow, schedules, from, to = from }) {
  return withSql(url, async (sql) => {
    const [{ started, doubled, early }] = await sql.rows(`
      SELECT count(*) FILTER (WHERE slot BETWEEN ${from} AND ${to}) AS started,
        count(*) FILTER (WHERE n > 1) AS doubled, count(*) FILTER (WHERE first < slot) AS early
      FROM (SELECT slot, count(*) AS n, min(start_time) AS first
        FROM ${runsOf(sql, workflow)} GROUP BY schedule, slot) AS slots`);
    const slots = schedules * ((to - from) / 1000 + 1);
    return { slots, lost: slots - started, doubled, early };
  });
}

/** What an audit shows when each slot started once. */
export const FAULTLESS = { lost: 0, doubled: 0, early: 0 };

export function assertFaultless(audit) {
  if (audit.lost || audit.doubled || audit.early) throw new Error(`Not started once each: ${JSON.stringify(audit)}`);
}

/**
 * The audit, once it can no longer change: nothing is lost, and no claim is open that could start a slot again.
 * When slots are still missing after `timeoutMs`, it answers with them counted as lost.
 */
export async function finalAudit(url, owed, timeoutMs = 45_000) {
  const deadline = Date.now() + timeoutMs;
  const open = `workflow_schedule_execution WHERE state = 'POLLED' AND scheduled_time <= ${owed.to ?? owed.from}`;
  const isWhole = async () => Date.now() > deadline || (await auditSlots(url, owed)).lost <= 0;
  await until('every slot to start', isWhole, { timeoutMs: Number.POSITIVE_INFINITY, everyMs: 500 });
  await until('every claim to be settled', async () => (await countRows(url, open)) === 0, { timeoutMs, everyMs: 100 });
  return auditSlots(url, owed);
}
