/** Keeps the list of schedules that need attention, in the transactions that change it. */

import { sql } from 'kysely';
import { MINUTE } from '../../../common/clock.js';
import { type HistoryChange, type HistoryKey, type HistoryRow, outcomeOf } from '../../../scheduler/history/row.js';
import { keyOf, type ScheduleKey } from '../../../scheduler/model.js';
import type { Plan } from '../../../scheduler/plan/plan.js';
import { LATEST_INSTANT } from '../../../wire/fields.js';
import { FAILURES, type Problem } from '../../../wire/runs.js';
import type { Row, Sql } from '../../database.js';
import { ofSchedules } from '../conditions.js';
import { newestOfEach, readHistory, stateAmong } from './fragments.js';

/** A run that is still going does not replace the last outcome. */
const ENDED = [...FAILURES, 'completed', 'terminated', 'unknown'];

const isFailure = (row: HistoryRow): boolean => FAILURES.includes(outcomeOf(row));

function problemRow(key: ScheduleKey, problem: Problem, since: number, executionId?: string): Row<'schedule_problem'> {
  const { orgId, scheduleName } = key;
  return {
    org_id: orgId,
    schedule_name: scheduleName,
    problem,
    since,
    execution_id: executionId ?? null,
    reason: null,
  };
}

/** In one order, so that two transactions cannot deadlock. */
async function list(tx: Sql, rows: Row<'schedule_problem'>[]): Promise<void> {
  rows.sort((a, b) => Number(a.schedule_name > b.schedule_name) - Number(a.schedule_name < b.schedule_name));
  await tx.insertMany('schedule_problem', rows, { updateOn: ['org_id', 'schedule_name', 'problem'] });
}

async function unlist(tx: Sql, keys: readonly ScheduleKey[], problem: Problem): Promise<void> {
  if (keys.length === 0) return;
  await tx.query.deleteFrom('schedule_problem').where(ofSchedules(tx, keys)).where('problem', '=', problem).execute();
}

export async function noteProblemsOfPlans(tx: Sql, all: readonly Plan[], now: number): Promise<void> {
  const plans = all.filter(({ deleted }) => !deleted);
  const keysOf = (test: (plan: Plan) => unknown): ScheduleKey[] => plans.filter(test).map(({ after }) => after);
  await unlist(
    tx,
    keysOf(({ before, after }) => before?.past.blocked && !after.past.blocked),
    'blocked',
  );
  await unlist(
    tx,
    keysOf(({ before, after }) => before?.schedule.paused && !after.schedule.paused),
    'paused-itself',
  );
  const rows: Row<'schedule_problem'>[] = [];
  for (const { after, blockedAt, pausedItself } of plans) {
    if (blockedAt) rows.push(problemRow(after, 'blocked', blockedAt.slot, blockedAt.executionId));
    if (pausedItself)
      rows.push({ ...problemRow(after, 'paused-itself', now), reason: after.schedule.pausedReason ?? '' });
  }
  await list(tx, rows);
}

/** When every run succeeds, as is usual, this is one look at a table that is nearly empty. */
export async function noteFailures(tx: Sql, changes: readonly HistoryChange[], now: number): Promise<void> {
  const rows = changes.flatMap(({ row, previous }) =>
    ENDED.includes(row.state) || ENDED.includes(previous ?? '') ? row : [],
  );
  if (rows.length === 0) return;
  const listed = await tx.query
    .selectFrom('schedule_problem')
    .select(['org_id as orgId', 'schedule_name as scheduleName'])
    .where(ofSchedules(tx, rows))
    .where(sql`problem || ''`, '=', 'failed')
    .execute();
  const wasFailing = new Set(listed.map(keyOf));
  const affected = rows.filter((row) => isFailure(row) || (wasFailing.size > 0 && wasFailing.has(keyOf(row))));
  if (affected.length === 0) return;

  const live = await tx.query
    .selectFrom('workflow_schedule')
    .select(['org_id as orgId', 'schedule_name as scheduleName', 'incarnation'])
    .where(ofSchedules(tx, affected))
    .execute();
  const theirs = new Map(affected.map((row) => [keyOf(row), row.incarnation]));
  await listLastFailures(
    tx,
    live.map((key) => ({ ...key, incarnation: key.incarnation ?? theirs.get(keyOf(key)) ?? '' })),
    now,
  );
}

/** Lists those of the schedules whose last run failed, and takes the others off the list. */
export async function listLastFailures(tx: Sql, keys: readonly HistoryKey[], now = LATEST_INSTANT): Promise<void> {
  if (keys.length === 0) return;
  // A run from a time when the clock was ahead would otherwise stay the last one, and hide every failure after it.
  const hasEnded = sql<boolean>`${stateAmong(ENDED)} AND created_time <= ${now + MINUTE}`;
  const failed = (await readHistory(tx, newestOfEach(tx, keys, hasEnded, 1))).filter(isFailure);
  const failing = new Set(failed.map(keyOf));
  await unlist(
    tx,
    keys.filter((key) => !failing.has(keyOf(key))),
    'failed',
  );
  await list(
    tx,
    failed.map((row) => problemRow(row, 'failed', row.endTime ?? row.slot, row.executionId)),
  );
}
