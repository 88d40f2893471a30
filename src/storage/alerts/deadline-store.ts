/** Keeps one row for each schedule that has a deadline, and reads what a check of it needs in a few statements a batch. */

import { sql } from 'kysely';
import type { DeadlineVerdict } from '../../alerts/deadlines.js';
import { type Problem, type Success, subjectKey } from '../../alerts/model.js';
import type { AlertTransaction, DeadlineStore, StoredCheck } from '../../alerts/stores.js';
import type { StoredSchedule } from '../../scheduler/model.js';
import { millisecondsOf } from '../../wire/schedule-policy.js';
import type { Database, Row, Sql } from '../database.js';
import { ofSchedules } from '../scheduler/conditions.js';
import { historyBy } from '../scheduler/history/fragments.js';
import { keyOfRow, SqlAlertTransaction } from './alert-transaction.js';
import { readChecks } from './deadline-checks.js';

const TOPIC = 'deadlines';
const KEY = ['org_id', 'schedule_name'] as const;

/** For the schedules that a transaction has saved, paused or resumed, and that have a deadline or had one. */
export async function updateDeadlines(tx: Sql, saved: readonly StoredSchedule[], now: number): Promise<void> {
  if (saved.length === 0) return;
  const theirs = tx.query.selectFrom('alert_deadline').selectAll().where(ofSchedules(tx, saved));
  const stored = new Map((await tx.locking(theirs, 'wait').execute()).map((row) => [keyOfRow(row), row]));
  const rows = saved.flatMap(({ orgId, scheduleName, incarnation, schedule }): Row<'alert_deadline'>[] => {
    const duration = schedule.policy?.succeedWithin;
    if (duration === undefined) return [];
    const within_ms = millisecondsOf(duration);
    const old = stored.get(subjectKey({ orgId, scheduleName }));
    // Slots from before the policy have no deadline, and a shorter one does not reach into the past.
    const earliest = !old || old.incarnation !== incarnation ? now : within_ms < old.within_ms ? now - within_ms : 0;
    const checked_until = Math.max(earliest, old?.checked_until ?? 0);
    const due_time = checked_until + 1 + within_ms;
    const version = (old?.version ?? 0) + 1;
    return [{ org_id: orgId, schedule_name: scheduleName, incarnation, within_ms, checked_until, due_time, version }];
  });
  await dropDeadlines(
    tx,
    saved.filter(({ schedule }) => schedule.policy?.succeedWithin === undefined),
  );
  await tx.insertMany('alert_deadline', rows, { updateOn: KEY });
  await tx.notify(TOPIC);
}

export async function dropDeadlines(tx: Sql, keys: readonly { orgId: string; scheduleName: string }[]): Promise<void> {
  if (keys.length > 0) await tx.query.deleteFrom('alert_deadline').where(ofSchedules(tx, keys)).execute();
}

/** The completed runs of the problems' slots. One that ended after the check had read it would otherwise close nothing. */
async function successesOf(tx: Sql, problems: readonly Problem[]): Promise<Success[]> {
  if (problems.length === 0) return [];
  const slots = problems.map(
    ({ orgId, scheduleName, slot }) => sql`(${orgId}, ${scheduleName}, CAST(${slot} AS BIGINT))`,
  );
  const { rows } = await sql<
    Pick<Row<'schedule_history'>, 'org_id' | 'schedule_name' | 'slot' | 'workflow_id' | 'origin'>
  >`
    WITH missed (org_id, schedule_name, slot) AS (VALUES ${sql.join(slots)})
    SELECT h.org_id, h.schedule_name, h.slot, h.workflow_id, h.origin
    FROM missed CROSS JOIN alert_deadline d CROSS JOIN ${historyBy(tx, 'schedule', 'h')}
    WHERE d.org_id = missed.org_id AND d.schedule_name = missed.schedule_name
      AND h.org_id = d.org_id AND h.schedule_name = d.schedule_name AND h.incarnation = d.incarnation
      AND h.slot = missed.slot AND h.state || '' = 'completed'`.execute(tx.query);
  return rows.map((row) => ({
    orgId: row.org_id,
    scheduleName: row.schedule_name,
    slot: row.slot,
    workflowId: row.workflow_id ?? undefined,
    isCron: row.origin === 'cron',
  }));
}

export class SqlDeadlineStore implements DeadlineStore {
  constructor(private readonly database: Database) {}

  async nextDueTime(): Promise<number | undefined> {
    const due = this.database.query.selectFrom('alert_deadline').select('due_time').where('due_time', 'is not', null);
    return (await due.orderBy('due_time').limit(1).executeTakeFirst())?.due_time ?? undefined;
  }

  async due(now: number, limit: number): Promise<StoredCheck[]> {
    const reader = this.database.reader();
    const due = reader.query.selectFrom('alert_deadline').selectAll().where('due_time', '<=', now);
    return readChecks(reader, await due.orderBy('due_time').limit(limit).execute(), now);
  }

  settle(
    verdicts: readonly (DeadlineVerdict & { check: StoredCheck })[],
    record: (tx: AlertTransaction, problems: Problem[], successes: Success[]) => Promise<void>,
  ): Promise<void> {
    return this.database.transaction(async (tx) => {
      const alerts = new SqlAlertTransaction(tx);
      // It waits for this lock before it holds any row, and passes over locked rows, so it cannot deadlock with a save.
      if (verdicts.some(({ problems }) => problems.length > 0)) await alerts.lock();
      const checks = verdicts.map(({ check }) => check);
      const theirs = tx.query
        .selectFrom('alert_deadline')
        .select([...KEY, 'version'])
        .where(ofSchedules(tx, checks));
      const versions = new Map((await tx.locking(theirs, 'skip').execute()).map((row) => [keyOfRow(row), row.version]));
      const current = verdicts.filter(({ check }) => versions.get(subjectKey(check)) === check.version);
      const rows = current.map(({ check, checkedUntil, dueTime }) => ({
        org_id: check.orgId,
        schedule_name: check.scheduleName,
        checked_until: checkedUntil,
        due_time: dueTime ?? null,
        version: check.version + 1,
      }));
      await tx.updateMany('alert_deadline', KEY, rows);
      const problems = current.flatMap((verdict) => verdict.problems);
      await record(alerts, problems, await successesOf(tx, problems));
    });
  }

  async rewind(now: number): Promise<void> {
    await this.database.query
      .updateTable('alert_deadline')
      .set({ checked_until: now, due_time: now, version: sql`version + 1` })
      .where('checked_until', '>', now)
      .execute();
  }

  onChange(listener: () => void): () => void {
    return this.database.listen(TOPIC, listener);
  }
}
