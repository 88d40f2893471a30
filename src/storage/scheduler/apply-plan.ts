/** Writes a plan with one statement for each kind of change. */

import { stringifyJson } from '../../common/json.js';
import type { Entry, Lease, Run, WaitingSlot } from '../../scheduler/model.js';
import type { Plan } from '../../scheduler/plan/plan.js';
import type { SchedulerDAO } from '../../scheduler/scheduler-dao.js';
import type { Row, Sql } from '../database.js';
import { ofSchedules, withIds } from './conditions.js';
import { claimRow, skipRow } from './record-rows.js';
import { definitionColumns, placeColumns } from './schedule-rows.js';

const SCHEDULE_KEY = ['org_id', 'schedule_name'] as const;
const SLOT_KEY = { updateOn: [...SCHEDULE_KEY, 'execution_id'] } as const;

export async function applyPlan(tx: Sql, dao: SchedulerDAO, plan: Plan, lease: Lease | undefined): Promise<void> {
  await writeSchedules(tx, dao, plan);
  await tx.insertMany(
    'workflow_schedule_execution',
    plan.claims.map((claim) => claimRow(claim, lease)),
    'ignore',
  );
  await tx.insertMany('schedule_skip', [...plan.skips.values()].map(skipRow), SLOT_KEY);
  await tx.insertMany('schedule_waiting_slot', [...plan.waiting].map(waitingRow), SLOT_KEY);
  await deleteSlots(tx, 'schedule_waiting_slot', plan.leftTheGate);
  await tx.insertMany('schedule_run', plan.runs.map(runRow), SLOT_KEY);
  await deleteSlots(tx, 'schedule_run', plan.forgottenRuns);
  await tx.insertMany(
    'schedule_backfill',
    [...plan.backfills.values()].map((job) => ({
      org_id: job.orgId,
      schedule_name: job.scheduleName,
      id: job.id,
      running: Number(job.state === 'RUNNING'),
      updated_time: plan.now,
      json_data: stringifyJson(job),
    })),
    { updateOn: [...SCHEDULE_KEY, 'id'] },
  );
  for (const { orgId, scheduleName } of plan.deleted) await dao.deleteWorkflowSchedule(orgId, scheduleName);
}

async function writeSchedules(tx: Sql, dao: SchedulerDAO, plan: Plan): Promise<void> {
  const created = [...plan.created];
  const existed = (entry: Entry): boolean => !plan.created.has(entry);
  const wholeRow = (entry: Entry): Row<'workflow_schedule'> => ({
    ...definitionColumns(entry.schedule),
    ...placeColumns(entry),
    incarnation: entry.incarnation,
  });
  // A created schedule replaces a row that could not be read.
  await tx.insertMany('workflow_schedule', created.map(wholeRow), { updateOn: SCHEDULE_KEY });
  const redefined = [...plan.redefined].filter(existed);
  for (const { schedule } of redefined) await dao.updateSchedule(schedule);
  await tx.updateMany('workflow_schedule', SCHEDULE_KEY, [...plan.moved].filter(existed).map(placeColumns));

  const saved = [...created, ...redefined];
  if (saved.length === 0) return;
  await tx.query.deleteFrom('schedule_reference').where(ofSchedules(tx, saved)).execute();
  await tx.insertMany('schedule_reference', saved.flatMap(referenceRows), 'ignore');
}

async function deleteSlots(
  tx: Sql,
  table: 'schedule_waiting_slot' | 'schedule_run',
  slots: readonly (WaitingSlot | Run)[],
): Promise<void> {
  // Each name is paired with each id when the key is searched, so a statement takes only a few.
  for (let from = 0; from < slots.length; from += 25) {
    const some = slots.slice(from, from + 25);
    await tx.query.deleteFrom(table).where(ofSchedules(tx, some)).where(withIds(tx, some)).execute();
  }
}

function referenceRows({ orgId, scheduleName, schedule: { policy } }: Entry): Row<'schedule_reference'>[] {
  const key = { org_id: orgId, schedule_name: scheduleName };
  return [
    ...(policy?.excludeCalendars ?? []).map((target) => ({ ...key, kind: 'calendar' as const, target })),
    ...(policy?.dependsOn ?? []).map(({ schedule }) => ({ ...key, kind: 'schedule' as const, target: schedule })),
  ];
}

function waitingRow(slot: WaitingSlot): Row<'schedule_waiting_slot'> {
  return {
    org_id: slot.orgId,
    schedule_name: slot.scheduleName,
    execution_id: slot.executionId,
    slot: slot.time,
    origin: slot.origin,
    backfill_id: slot.backfillId ?? null,
    since: slot.since,
    waits_for: slot.waitsFor ?? null,
  };
}

export function runRow(run: Run): Row<'schedule_run'> {
  return {
    org_id: run.orgId,
    schedule_name: run.scheduleName,
    execution_id: run.executionId,
    slot: run.slot,
    origin: run.origin,
    start_time: run.startTime,
    workflow_id: run.workflowId ?? null,
    status: run.status,
    watched: run.watched ? 1 : null,
  };
}
