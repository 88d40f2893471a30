/** Schedules to rows and back. A row that cannot be read is named as such, and never stops the others. */

import { LRUCache } from 'lru-cache';
import { messageOf } from '../../common/errors.js';
import { isJsonObject, parseJson, stringifyJson } from '../../common/json.js';
import type { Rows } from '../../scheduler/due-queue.js';
import type { Phase, StoredSchedule, WorkflowSchedule } from '../../scheduler/model.js';
import { cronsOf } from '../../scheduler/plan/timetable.js';
import { parseInput } from '../../wire/fields.js';
import { policy } from '../../wire/schedule-policy.js';
import type { Row } from '../database.js';
import { readState } from './schedule-state.js';
import { type SummaryColumns, summaryColumns } from './summary-columns.js';

export type ScheduleRow = Pick<Row<'workflow_schedule'>, (typeof STATE_COLUMNS)[number] | 'json_data'>;
type Definition = Pick<
  Row<'workflow_schedule'>,
  'org_id' | 'schedule_name' | 'workflow_name' | 'json_data' | 'paused' | 'folded_name'
>;
type State = Omit<ScheduleRow, Exclude<keyof Definition, 'org_id' | 'schedule_name'> | 'incarnation'>;

/** All that a schedule is read from, but its JSON. */
export const STATE_COLUMNS = [
  'org_id',
  'schedule_name',
  'workflow_name',
  'next_run_time',
  'cursor_time',
  'last_slot',
  'backlog_time',
  'gate_time',
  'incarnation',
  'notes_json',
  'unreadable',
] as const;

export const NO_CURSOR = -1;

/** By their JSON. Many schedules share a policy, and checking it costs more than reading the rest of the row. */
const checkedPolicies = new LRUCache<string, true>({
  max: 1000,
  memoMethod(json) {
    parseInput(policy, parseJson(json), 'policy');
    return true;
  },
});

export function isAscii(text: string): boolean {
  return /^\p{ASCII}*$/u.test(text);
}

export function definitionColumns({
  orgId,
  nextRunTime: _,
  ...schedule
}: WorkflowSchedule): Definition & SummaryColumns {
  const json = stringifyJson(schedule);
  return {
    org_id: orgId,
    schedule_name: schedule.name,
    workflow_name: schedule.startWorkflowRequest.name,
    json_data: json,
    ...summaryColumns(schedule, json),
    paused: schedule.paused ? 1 : null,
    folded_name: isAscii(schedule.name) ? null : schedule.name.toLowerCase(),
  };
}

export function stateColumns(entry: StoredSchedule): State {
  const { phase, counters, past } = entry;
  const dueTime = phase.kind === 'on-time' ? phase.dueTime : phase.kind === 'paused' ? phase.resumeTime : undefined;
  const state = JSON.stringify(
    Object.assign({ heldSlot: phase.kind === 'paused' ? phase.heldSlot : undefined }, counters, past),
  );
  return {
    org_id: entry.orgId,
    schedule_name: entry.scheduleName,
    next_run_time: dueTime ?? null,
    cursor_time: entry.cursor === dueTime ? null : (entry.cursor ?? NO_CURSOR),
    last_slot: entry.lastSlot ?? null,
    backlog_time: entry.backlogTime ?? null,
    gate_time: entry.admissionTime ?? null,
    notes_json: state === '{}' ? null : state,
    unreadable: null,
  };
}

export function cursorOf(row: Pick<ScheduleRow, 'cursor_time' | 'next_run_time'>): number | undefined {
  const cursor = row.cursor_time ?? row.next_run_time ?? NO_CURSOR;
  return cursor === NO_CURSOR ? undefined : cursor;
}

export function readRows(rows: readonly ScheduleRow[]): Rows {
  const read: Rows = { entries: [], unreadable: [] };
  for (const row of rows) {
    try {
      read.entries.push(readEntry(row));
    } catch (error) {
      const key = { orgId: row.org_id, scheduleName: row.schedule_name, incarnation: row.incarnation ?? undefined };
      read.unreadable.push({ ...key, problem: problemOf(error), known: row.unreadable !== null });
    }
  }
  return read;
}

/** An unreadable row gives a stand-in, so that it can be seen and then saved over or deleted. */
export function readSchedule(row: ScheduleRow): WorkflowSchedule {
  try {
    const { schedule, cursor } = readEntry(row);
    return { ...schedule, nextRunTime: schedule.paused && schedule.pausedUntil === undefined ? undefined : cursor };
  } catch (error) {
    const startWorkflowRequest = { name: row.workflow_name, input: {}, taskToDomain: {}, priority: 0 };
    const problem = problemOf(error);
    const pause = { paused: true, pausedReason: `It cannot be read: ${problem}` };
    return { ...withDefaults(row, { startWorkflowRequest }), ...pause, cronExpression: '', unreadable: problem };
  }
}

export function problemOf(error: unknown): string {
  return messageOf(error)
    .slice(0, 300)
    .toWellFormed()
    .replace(/\p{Cc}/gu, ' ');
}

function readEntry(row: ScheduleRow): StoredSchedule {
  const stored = parseJson(row.json_data);
  if (!isJsonObject(stored)) throw new Error('it is not a JSON object');
  const schedule = withDefaults(row, stored);
  checkFireable(schedule);
  const { counters, past, heldSlot } = readState(row.notes_json);
  const cursor = cursorOf(row);
  return {
    orgId: row.org_id,
    scheduleName: row.schedule_name,
    incarnation: row.incarnation ?? String(schedule.createTime),
    schedule,
    bytes: row.json_data.length,
    cursor,
    phase: phaseOf(schedule, row.next_run_time ?? undefined, cursor, heldSlot),
    lastSlot: row.last_slot ?? undefined,
    backlogTime: row.backlog_time ?? undefined,
    admissionTime: row.gate_time ?? undefined,
    counters,
    past,
    wasSetAside: row.unreadable !== null,
  };
}

function phaseOf({ paused }: WorkflowSchedule, dueTime?: number, cursor?: number, heldSlot?: number): Phase {
  if (paused) return { kind: 'paused', resumeTime: dueTime, heldSlot };
  if (dueTime !== undefined) return { kind: 'on-time', dueTime };
  return { kind: cursor === undefined ? 'ended' : 'behind' };
}

/** Another program that shares the table may have left optional fields out, or written null for them. */
function withDefaults(row: ScheduleRow, stored: Record<string, unknown>): WorkflowSchedule {
  for (const field in stored) if (stored[field] === null) stored[field] = undefined;
  stored.orgId = row.org_id;
  stored.name = row.schedule_name;
  stored.zoneId ??= 'UTC';
  stored.cronSchedules ??= [];
  stored.runCatchupScheduleInstances ??= false;
  stored.paused ??= false;
  stored.createTime ??= 0;
  stored.updatedTime ??= 0;
  stored.createdBy ??= '';
  stored.updatedBy ??= '';
  return stored as WorkflowSchedule;
}

/** Checks what firing relies on. The whole wire schema would cost more than the rest of a claim. */
function checkFireable(schedule: WorkflowSchedule): void {
  const request = schedule.startWorkflowRequest;
  if (!isJsonObject(request) || typeof request.name !== 'string' || request.name.includes('\0'))
    throw new Error('it names no workflow');
  request.input ??= {};
  request.taskToDomain ??= {};
  request.priority ??= 0;
  if (!isJsonObject(request.input)) throw new Error('its input is not an object');
  const times = [schedule.scheduleStartTime, schedule.scheduleEndTime, schedule.pausedUntil];
  if (!times.every((time) => Number.isSafeInteger(time ?? 0))) throw new Error('a time in it is not a whole number');
  if (schedule.policy !== undefined) checkedPolicies.memo(stringifyJson(schedule.policy));
  cronsOf(schedule);
}
