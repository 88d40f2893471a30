/** Keeps the history in step with records that a program saves or removes through `SchedulerDAO`. It raises no alert. */

import { rowOfRecord } from '../../../scheduler/history/outcomes.js';
import type { ScheduleKey, WorkflowScheduleExecution } from '../../../scheduler/model.js';
import type { Sql } from '../../database.js';
import { ofSchedules } from '../conditions.js';
import { readSchedule } from '../schedule-rows.js';
import { lastIncarnation } from './decision-reads.js';
import { stateAmong } from './fragments.js';
import { listLastFailures } from './problems.js';
import { allColumns, ROW_KEY, readHistoryRow } from './rows.js';

/** For a name that has never had a schedule. */
const NO_SCHEDULE = 'none';

async function liveIncarnation(tx: Sql, key: ScheduleKey): Promise<string | undefined> {
  const schedules = tx.query.selectFrom('workflow_schedule').selectAll();
  const row = await schedules.where(ofSchedules(tx, [key])).executeTakeFirst();
  return row && (row.incarnation ?? String(readSchedule(row).createTime));
}

export async function noteSavedRecord(tx: Sql, record: WorkflowScheduleExecution): Promise<void> {
  const { orgId, scheduleName, executionId } = record;
  const own = tx.query.selectFrom('schedule_history').selectAll().where('execution_id', '=', executionId);
  const stored = await tx.locking(own.where('org_id', '=', orgId), 'wait').executeTakeFirst();
  const old = stored && readHistoryRow(stored);
  if (record.state === 'EXECUTED' && old?.workflowId && old.workflowId === record.workflowId) return;

  const live = await liveIncarnation(tx, record);
  const incarnation = old?.incarnation ?? live ?? (await lastIncarnation(tx, record)) ?? NO_SCHEDULE;
  const row = { ...old, ...rowOfRecord(record), incarnation };
  await tx.insertMany('schedule_history', [allColumns(row)], { updateOn: ROW_KEY });
  if (live !== undefined) await listLastFailures(tx, [{ orgId, scheduleName, incarnation: live }]);
}

/** The outcome of a run that the scheduler started outlives its record. An unconfirmed start has nothing left to settle it. */
export async function noteRemovedRecord(
  tx: Sql,
  record: ScheduleKey & { executionId: string; isSchedulersOwn: boolean },
): Promise<void> {
  const { orgId, scheduleName, executionId, isSchedulersOwn } = record;
  const own = tx.query.deleteFrom('schedule_history').where('execution_id', '=', executionId);
  await (isSchedulersOwn ? own.where(stateAmong(['starting'])) : own).where('org_id', '=', orgId).execute();
  const incarnation = await liveIncarnation(tx, record);
  if (incarnation !== undefined) await listLastFailures(tx, [{ orgId, scheduleName, incarnation }]);
}
