/** Fills the run history from all that a database of format 1 holds. Later steps know more, and correct earlier ones. */

import { type RawBuilder, sql } from 'kysely';
import { z } from 'zod';
import { firstBatchOf } from '../../../common/batches.js';
import {
  STATES,
  stateOfFailedStart,
  UNCHECKED,
  WORKFLOW_GONE,
  withReport,
} from '../../../scheduler/history/outcomes.js';
import type { HistoryKey, HistoryRow } from '../../../scheduler/history/row.js';
import { keyOf } from '../../../scheduler/model.js';
import { DEFAULT_ORG_ID } from '../../../scheduler/org.js';
import { recordId } from '../../../scheduler/plan/record-id.js';
import type { SkipReason, SlotOrigin } from '../../../wire/slots.js';
import { workflowStatus } from '../../../wire/start-request.js';
import type { Row, Sql } from '../../database.js';
import { readReports } from '../../engine/reports.js';
import { listLastFailures } from '../../scheduler/history/problems.js';
import { allColumns, changingColumns, ROW_KEY, readHistoryRow } from '../../scheduler/history/rows.js';

const ROWS_AT_ONCE = 2000;
const SLOT_KEY = ['org_id', 'schedule_name', 'execution_id'];
/** For the rows of schedules that have been deleted. */
const DELETED = 'format-1';

type Next = Promise<string | undefined>;
type OldRow = { org_id: string; schedule_name: string; execution_id: string; origin: SlotOrigin | null };
type Owner = HistoryKey & z.output<typeof storedSchedule> & { workflowName: string };

const storedSchedule = z.object({
  createTime: z.number().catch(0),
  zoneId: z.string().catch('UTC'),
  updatedTime: z.number().catch(0),
  pausedReason: z.string().catch(''),
  policy: z.object({ pauseAfterFailures: z.number().optional() }).catch({}),
});
const injectedInputs = z.object({
  _startedByScheduler: z
    .string()
    .max(255)
    .regex(/^[^\p{Cc}\p{Cs}]+$/u),
  _executionId: z.string(),
  _scheduledTime: z.int(),
  _executedTime: z.int(),
});

function parsedOrEmpty(json: string): unknown {
  try {
    return JSON.parse(json) ?? {};
  } catch {
    return {};
  }
}

/** The next rows in the order of `key`, and the cursor after them. */
async function nextRows<Found extends object>(
  tx: Sql,
  select: RawBuilder<unknown>,
  key: readonly string[],
  cursor: string | undefined,
): Promise<{ rows: Found[]; next: string | undefined }> {
  const columns = sql.join(key.map((column) => sql.id(column)));
  const after = cursor === undefined ? key.map(() => '') : z.array(z.string()).parse(JSON.parse(cursor));
  const { rows } = await sql<Found>`${select} WHERE (${columns}) > (${sql.join(after)})
    ORDER BY ${columns} LIMIT ${ROWS_AT_ONCE}`.execute(tx.query);
  const last = rows.at(-1);
  return { rows, next: last && JSON.stringify(key.map((column) => Reflect.get(last, column))) };
}

/** The schedules with these names, in any org. */
async function ownersOf(tx: Sql, names: readonly string[]): Promise<Owner[]> {
  if (names.length === 0) return [];
  // The orgs are found one by one through the key, so that the table is not read whole for each batch.
  const { rows } = await sql<Row<'workflow_schedule'>>`
    WITH RECURSIVE orgs (org) AS (SELECT min(org_id) FROM workflow_schedule
      UNION ALL SELECT (SELECT min(org_id) FROM workflow_schedule WHERE org_id > org) FROM orgs WHERE org IS NOT NULL)
    SELECT org_id, schedule_name, workflow_name, incarnation, coalesce(summary_json, json_data) AS json_data
    FROM workflow_schedule WHERE org_id IN (SELECT org FROM orgs) AND ${tx.oneOf('schedule_name', [...new Set(names)])}`.execute(
    tx.query,
  );
  return rows.map((row) => {
    const stored = storedSchedule.safeParse(parsedOrEmpty(row.json_data)).data ?? storedSchedule.parse({});
    const key = { orgId: row.org_id, scheduleName: row.schedule_name };
    return {
      ...key,
      ...stored,
      incarnation: row.incarnation ?? String(stored.createTime),
      workflowName: row.workflow_name,
    };
  });
}

/** A row that is older than its schedule belongs to a deleted one of the same name. */
async function rowsFor<Old extends OldRow>(
  tx: Sql,
  olds: readonly Old[],
  convert: (old: Old, owner?: Owner) => Pick<HistoryRow, 'slot' | 'state' | 'createdTime'> & Partial<HistoryRow>,
): Promise<HistoryRow[]> {
  const names = olds.map((old) => old.schedule_name);
  const owners = new Map((await ownersOf(tx, names)).map((owner) => [keyOf(owner), owner]));
  return olds.map((old) => {
    const key = { orgId: old.org_id, scheduleName: old.schedule_name };
    const found = owners.get(keyOf(key));
    const own = convert(old, found);
    const owner = found && found.createTime <= own.createdTime ? found : undefined;
    const { incarnation = DELETED, workflowName, zoneId } = owner ?? {};
    return {
      ...key,
      incarnation,
      workflowName,
      zoneId,
      executionId: old.execution_id,
      origin: old.origin ?? 'cron',
      ...own,
    };
  });
}

async function insert(tx: Sql, rows: readonly HistoryRow[]): Promise<void> {
  await tx.insertMany('schedule_history', rows.map(allColumns), 'ignore');
}

/** Inserts the rows that are new, and then has `correct` change each, new or not. */
async function merge(tx: Sql, rows: readonly HistoryRow[], correct: (row: HistoryRow) => HistoryRow): Promise<void> {
  const ids = rows.map(({ executionId }) => executionId);
  const stored = await tx.query
    .selectFrom('schedule_history')
    .selectAll()
    .where(tx.oneOf('execution_id', ids))
    .execute();
  const known = new Set(stored.map((row) => row.execution_id));
  await insert(tx, rows.filter(({ executionId }) => !known.has(executionId)).map(correct));
  await tx.updateMany('schedule_history', ROW_KEY, stored.map(readHistoryRow).map(correct).map(changingColumns));
}

export async function copySkips(tx: Sql, cursor: string | undefined): Next {
  type Old = OldRow & { reason: SkipReason; detail: string; slot_count: number | null };
  type Times = Record<'first_slot' | 'last_slot' | 'recorded_time', number>;
  const { rows, next } = await nextRows<Old & Times>(tx, sql`SELECT * FROM schedule_skip`, SLOT_KEY, cursor);
  const skips = await rowsFor(tx, rows, (old) => ({
    ...{ state: 'skipped', slot: old.first_slot, lastSlot: old.last_slot, slotCount: old.slot_count ?? undefined },
    ...{ createdTime: old.recorded_time, endTime: old.recorded_time, skipReason: old.reason, reason: old.detail },
  }));
  await insert(tx, skips);
  return next;
}

export async function copyWaitingSlots(tx: Sql, cursor: string | undefined): Next {
  type Old = OldRow & { slot: number; since: number; backfill_id: string | null; waits_for: SkipReason | null };
  const { rows, next } = await nextRows<Old>(tx, sql`SELECT * FROM schedule_waiting_slot`, SLOT_KEY, cursor);
  const waiting = await rowsFor(tx, rows, (old, owner) => ({
    ...{ state: 'waiting', slot: old.slot, createdTime: old.since, incarnation: owner?.incarnation ?? DELETED },
    ...{ backfillId: old.backfill_id ?? undefined, skipReason: old.waits_for ?? undefined },
  }));
  await insert(tx, waiting);
  return next;
}

/** A run is `unknown` until a later step finds its workflow, or, attached, until the engine has been asked. */
export async function copyRecords(tx: Sql, cursor: string | undefined): Next {
  const select = sql`SELECT org_id, execution_id, schedule_name, workflow_id, scheduled_time, execution_time, state, reason,
    zone_id, workflow_name, origin FROM workflow_schedule_execution`;
  const { rows, next } = await nextRows<Row<'workflow_schedule_execution'>>(
    tx,
    select,
    ['org_id', 'execution_id'],
    cursor,
  );
  const isBuiltIn = (await tx.query.selectFrom('workflow').select('id').limit(1).executeTakeFirst()) !== undefined;
  const runs = await rowsFor(tx, rows, (old) => {
    const [time, reason] = [old.execution_time, old.reason ?? undefined];
    const names = { workflowName: old.workflow_name ?? undefined, zoneId: old.zone_id ?? undefined };
    const run = { ...names, slot: old.scheduled_time, createdTime: time, startTime: time, reason };
    if (old.state === 'POLLED') return { ...run, state: 'starting' };
    if (old.workflow_id === null) return { ...run, state: stateOfFailedStart(reason), endTime: time };
    const unchecked = isBuiltIn ? { reason: WORKFLOW_GONE } : UNCHECKED;
    return { ...run, state: 'unknown', workflowId: old.workflow_id, ...unchecked };
  });
  await insert(tx, runs);
  return next;
}

/** What overlap rules, dependencies and `pauseAfterFailures` remembered, even of runs whose records are gone. */
export async function copyRuns(tx: Sql, cursor: string | undefined): Next {
  type Old = OldRow & { slot: number; start_time: number; workflow_id: string | null; status: string };
  const { rows, next } = await nextRows<Old>(tx, sql`SELECT * FROM schedule_run`, SLOT_KEY, cursor);
  const counting = new Set<string>();
  const runs = await rowsFor(tx, rows, (old, owner) => {
    const isOpen = ['POLLED', 'RUNNING', 'PAUSED'].includes(old.status);
    if (isOpen && owner?.policy.pauseAfterFailures !== undefined) counting.add(old.execution_id);
    const state = old.status === 'NOT_STARTED' ? 'not-started' : 'unknown';
    const times = { slot: old.slot, createdTime: old.start_time, startTime: old.start_time };
    return { ...times, state, workflowId: old.workflow_id ?? undefined, incarnation: owner?.incarnation ?? DELETED };
  });
  const statuses = new Map(rows.map((old) => [old.execution_id, old.status === 'POLLED' ? 'RUNNING' : old.status]));
  await merge(tx, runs, (row) => {
    const uncounted = counting.has(row.executionId) || undefined;
    const status = workflowStatus.safeParse(statuses.get(row.executionId)).data;
    if (!status || row.workflowId === undefined) return { ...row, uncounted };
    // The status may be out of date, and when and why the run ended was not kept.
    return { ...row, state: STATES[status], uncounted, ...UNCHECKED };
  });
  return next;
}

/** A scheduled workflow has its record's id, and names its schedule and slot in its input. */
export async function copyWorkflows(tx: Sql, after = ''): Next {
  const rest = tx.query.selectFrom('workflow').where('id', '>', after);
  const sizes = await rest
    .select(['id', sql<number>`octet_length(input)`.as('bytes')])
    .orderBy('id')
    .limit(ROWS_AT_ONCE)
    .execute();
  const last = firstBatchOf(sizes, { bytesOf: ({ bytes }) => bytes }).at(-1)?.id;
  if (last === undefined) return undefined;
  const candidates = rest
    .where('id', '<=', last)
    .where('parent_id', 'is', null)
    .where('input', 'like', '%"_executionId"%');
  const workflows = (await candidates.select(['id', 'name', 'input']).execute()).flatMap(({ id, name, input }) => {
    const given = injectedInputs.safeParse(parsedOrEmpty(input)).data;
    return given?._executionId === id ? { id, name, ...given } : [];
  });
  const owners = new Map<string, Owner[]>();
  for (const owner of await ownersOf(
    tx,
    workflows.map((workflow) => workflow._startedByScheduler),
  )) {
    owners.set(owner.scheduleName, [...(owners.get(owner.scheduleName) ?? []), owner]);
  }
  const runs = workflows.map(
    ({ id, name, _startedByScheduler: scheduleName, _scheduledTime: slot, _executedTime: time }): HistoryRow => {
      const named = owners.get(scheduleName) ?? [];
      const byCron = named.find((owner) => recordId(owner, slot, 'cron') === id);
      const [only] = named.length === 1 ? named : [];
      const owner = byCron ?? (only && only.createTime <= time ? only : undefined);
      const origin = byCron || !owner ? 'cron' : slot === time ? 'manual' : 'backfill';
      return {
        ...{
          orgId: (byCron ?? only)?.orgId ?? DEFAULT_ORG_ID,
          scheduleName,
          incarnation: owner?.incarnation ?? DELETED,
        },
        ...{ executionId: id, workflowId: id, workflowName: name, zoneId: owner?.zoneId, origin },
        ...{ state: 'unknown', slot, createdTime: time, startTime: time },
      };
    },
  );
  const reports = await readReports(
    tx,
    workflows.map(({ id }) => id),
  );
  await merge(tx, runs, (row) => {
    if (row.workflowId === undefined) return row;
    const run = withReport({ ...row, state: 'unknown' }, reports.get(row.executionId), row.createdTime, 'pushed');
    return { ...run, revivedTime: undefined, checkTime: undefined };
  });
  return last;
}

/** Records were pruned oldest first, so a schedule's history is complete only from its oldest record on. */
export async function summarizeSchedules(tx: Sql, cursor: string | undefined): Next {
  type Old = Pick<Row<'workflow_schedule'>, 'org_id' | 'schedule_name' | 'paused'> & { complete_from: number | null };
  const select = sql`SELECT org_id, schedule_name, paused, coalesce((
      SELECT min(scheduled_time + 0) FROM workflow_schedule_execution record
      WHERE record.schedule_name = workflow_schedule.schedule_name AND record.org_id || '' = workflow_schedule.org_id
        AND coalesce(origin, 'cron') = 'cron'), last_slot + 1) AS complete_from FROM workflow_schedule`;
  const { rows, next } = await nextRows<Old>(tx, select, ['org_id', 'schedule_name'], cursor);
  const byKey = new Map(rows.map((row) => [keyOf({ orgId: row.org_id, scheduleName: row.schedule_name }), row]));
  const owners = (
    await ownersOf(
      tx,
      rows.map((row) => row.schedule_name),
    )
  ).filter((owner) => byKey.has(keyOf(owner)));
  await tx.insertMany(
    'schedule_history_start',
    rows.flatMap(({ org_id, schedule_name, complete_from }) =>
      complete_from === null ? [] : { org_id, schedule_name, complete_from },
    ),
  );
  const pausedThemselves = owners.filter(
    (owner) => byKey.get(keyOf(owner))?.paused && owner.pausedReason.endsWith('(pauseAfterFailures)'),
  );
  await tx.insertMany(
    'schedule_problem',
    pausedThemselves.map(({ orgId, scheduleName, updatedTime, pausedReason }) => ({
      ...{ org_id: orgId, schedule_name: scheduleName },
      ...{ problem: 'paused-itself' as const, since: updatedTime, reason: pausedReason },
    })),
  );
  await listLastFailures(tx, owners);
  return next;
}
