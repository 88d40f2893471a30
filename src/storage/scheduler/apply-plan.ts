/** Writes the plans of one transaction, with one statement for each kind of change. */

import { stringifyJson } from '../../common/json.js';
import type { Lease, StoredSchedule } from '../../scheduler/model.js';
import type { Plan } from '../../scheduler/plan/plan.js';
import type { SchedulerDAO } from '../../scheduler/scheduler-dao.js';
import type { Row, Sql } from '../database.js';
import { ofSchedules } from './conditions.js';
import { noteProblemsOfPlans } from './history/problems.js';
import { flagColumn, ROW_KEY } from './history/rows.js';
import type { HistoryWriter } from './history/writer.js';
import { claimRow } from './record-rows.js';
import { definitionColumns, stateColumns } from './schedule-rows.js';

const SCHEDULE_KEY = ['org_id', 'schedule_name'] as const;

export interface Writing {
  tx: Sql;
  dao: SchedulerDAO;
  writer: HistoryWriter;
  now: number;
  lease: Lease | undefined;
}

export async function applyPlans(plans: readonly Plan[], { tx, dao, writer, now, lease }: Writing): Promise<void> {
  const all = <Item>(pick: (plan: Plan) => readonly Item[]): Item[] => {
    const items: Item[] = [];
    for (const plan of plans) for (const item of pick(plan)) items.push(item);
    return items;
  };
  await writeSchedules(tx, plans);
  const records = all(({ claims }) => claims).map((claim) => claimRow(claim, lease));
  await tx.insertMany('workflow_schedule_execution', records, 'ignore');

  const removed = all(({ removedRows }) => removedRows);
  if (removed.length > 0)
    await tx.query.deleteFrom('schedule_history').where(tx.oneOf('execution_id', removed)).execute();
  const marks = all((plan) => plan.marks).map((mark) => ({
    execution_id: mark.executionId,
    org_id: mark.orgId,
    uncounted: flagColumn(mark.uncounted),
    over_timeout: flagColumn(mark.overTimeout),
    concurrency_group: mark.concurrencyGroup ?? null,
  }));
  await tx.updateMany(
    'schedule_history',
    ROW_KEY,
    marks.sort((a, b) => a.execution_id.localeCompare(b.execution_id)),
  );
  await writer.write(
    tx,
    all(({ history }) => history),
  );
  await noteProblemsOfPlans(tx, plans, now);

  const backfills = all((plan) => plan.backfills).map((job) => ({
    org_id: job.orgId,
    schedule_name: job.scheduleName,
    id: job.id,
    running: Number(job.state === 'RUNNING'),
    updated_time: now,
    json_data: stringifyJson(job),
  }));
  await tx.insertMany('schedule_backfill', backfills, { updateOn: [...SCHEDULE_KEY, 'id'] });
  for (const { deleted, after } of plans)
    if (deleted) await dao.deleteWorkflowSchedule(after.orgId, after.scheduleName);
  await writer.plansWritten(tx, plans);
}

async function writeSchedules(tx: Sql, plans: readonly Plan[]): Promise<void> {
  const created = plans.filter(({ before }) => !before);
  const redefined = plans.filter((plan) => plan.before && plan.redefined);
  const others = plans.filter((plan) => plan.before && !plan.redefined);
  const wholeRow = ({ after }: Plan): Row<'workflow_schedule'> =>
    Object.assign(definitionColumns(after.schedule), stateColumns(after), { incarnation: after.incarnation });
  // A created schedule replaces a row that could not be read.
  await tx.insertMany('workflow_schedule', created.map(wholeRow), { updateOn: SCHEDULE_KEY });
  await tx.updateMany('workflow_schedule', SCHEDULE_KEY, redefined.map(wholeRow));
  await tx.updateMany(
    'workflow_schedule',
    SCHEDULE_KEY,
    others.map(({ after }) => stateColumns(after)),
  );

  const saved = [...created, ...redefined].map(({ after }) => after);
  if (saved.length === 0) return;
  await tx.query.deleteFrom('schedule_reference').where(ofSchedules(tx, saved)).execute();
  await tx.insertMany('schedule_reference', saved.flatMap(referenceRows), 'ignore');
}

function referenceRows({ orgId, scheduleName, schedule: { policy } }: StoredSchedule): Row<'schedule_reference'>[] {
  const row = (kind: Row<'schedule_reference'>['kind'], target: string, limit?: number): Row<'schedule_reference'> => {
    return { org_id: orgId, schedule_name: scheduleName, kind, target, run_limit: limit ?? null };
  };
  return [
    ...(policy?.excludeCalendars ?? []).map((calendar) => row('calendar', calendar)),
    ...(policy?.dependsOn ?? []).map(({ schedule }) => row('schedule', schedule)),
    ...(policy?.alertChannels ?? []).map((channel) => row('channel', channel)),
    ...(policy?.concurrency ? [row('group', policy.concurrency.group, policy.concurrency.limit)] : []),
  ];
}
