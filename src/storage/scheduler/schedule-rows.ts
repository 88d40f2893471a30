/** Schedules to rows and back. A row that cannot be read is named as such, and never stops the others. */

import { messageOf } from '../../common/errors.js';
import { isJsonObject, parseJson, stringifyJson } from '../../common/json.js';
import type { Rows } from '../../scheduler/due-queue.js';
import type { Entry, Notes, WorkflowSchedule } from '../../scheduler/model.js';
import { cronsOf } from '../../scheduler/plan/timetable.js';
import { parseInput } from '../../wire/fields.js';
import { policy } from '../../wire/schedule-policy.js';
import type { Row } from '../database.js';
import { type SummaryColumns, summaryColumns } from './summary-columns.js';

export type ScheduleRow = Omit<Row<'workflow_schedule'>, keyof SummaryColumns>;
type Definition = Pick<
  ScheduleRow,
  'org_id' | 'schedule_name' | 'workflow_name' | 'json_data' | 'paused' | 'folded_name'
>;
type Place = Omit<ScheduleRow, Exclude<keyof Definition, 'org_id' | 'schedule_name'> | 'incarnation'>;

export const NO_CURSOR = -1;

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

export function placeColumns(entry: Entry): Place {
  const notes = JSON.stringify(entry.notes);
  return {
    org_id: entry.orgId,
    schedule_name: entry.scheduleName,
    next_run_time: entry.dueTime ?? null,
    cursor_time: entry.cursor === entry.dueTime ? null : (entry.cursor ?? NO_CURSOR),
    last_slot: entry.lastSlot ?? null,
    backlog_time: entry.backlogTime ?? null,
    gate_time: entry.gateTime ?? null,
    notes_json: notes === '{}' ? null : notes,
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
      const key = { orgId: row.org_id, scheduleName: row.schedule_name };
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

function readEntry(row: ScheduleRow): Entry {
  const stored = parseJson(row.json_data);
  const notes = row.notes_json === null ? {} : parseJson(row.notes_json);
  if (!isJsonObject(stored) || !isJsonObject(notes)) throw new Error('it is not a JSON object');
  const schedule = withDefaults(row, stored);
  checkFireable(schedule);
  if (row.notes_json !== null) checkNotes(notes);
  return {
    orgId: row.org_id,
    scheduleName: row.schedule_name,
    schedule,
    incarnation: row.incarnation ?? String(schedule.createTime),
    cursor: cursorOf(row),
    lastSlot: row.last_slot ?? undefined,
    dueTime: row.next_run_time ?? undefined,
    backlogTime: row.backlog_time ?? undefined,
    gateTime: row.gate_time ?? undefined,
    notes: notes as Notes,
    wasSetAside: row.unreadable !== null,
  };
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

function checkNotes({ gaps = [], waiting = 0, starts = 0, gateVisits = 0 }: Record<string, unknown>): void {
  const isSpan = (gap: unknown): boolean => isJsonObject(gap) && [gap.from, gap.to].every(Number.isSafeInteger);
  if (!Array.isArray(gaps) || !gaps.every(isSpan) || ![waiting, starts, gateVisits].every(Number.isSafeInteger))
    throw new Error('its notes are damaged');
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
  if (schedule.policy !== undefined) parseInput(policy, schedule.policy, 'policy');
  cronsOf(schedule);
}
