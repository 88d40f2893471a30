/** How a start's settlement and an engine's report change a history row, and when to ask the engine again. */

import { DAY, HOUR, MINUTE, SECOND } from '../../common/clock.js';
import type { Outcome } from '../../wire/runs.js';
import type { WorkflowStatus } from '../../wire/start-request.js';
import type { ClaimSummary, WorkflowScheduleExecution } from '../model.js';
import type { Settlement } from '../record-store.js';
import type { WorkflowReport } from '../workflow-starter.js';
import type { HistoryRow, RunState } from './row.js';

const LONGEST_REASON = 2000;
export const WORKFLOW_GONE = 'The workflow was deleted before its end was seen';
/** For a run that was migrated or saved through the DAO. The engine's first answer about it raises no alert. */
export const UNCHECKED = { reason: 'The engine has not been asked about this run yet', checkTime: 0 };

export const isUnchecked = ({ reason }: HistoryRow): boolean => reason === UNCHECKED.reason;

export const STATES: Record<WorkflowStatus, Outcome> = {
  RUNNING: 'running',
  PAUSED: 'running',
  COMPLETED: 'completed',
  FAILED: 'failed',
  TIMED_OUT: 'timed-out',
  TERMINATED: 'terminated',
};
const STATUSES: Partial<Record<RunState, WorkflowStatus>> = {
  running: 'RUNNING',
  completed: 'COMPLETED',
  failed: 'FAILED',
  'timed-out': 'TIMED_OUT',
  terminated: 'TERMINATED',
};

/** The states from which a retry can revive a run. A restart can also revive a completed one. */
export const RETRIABLE: readonly RunState[] = ['failed', 'timed-out', 'terminated'];

/** `pushed` when the engine shares the database and writes outcomes itself. Otherwise it has to be `polled`. */
export type OutcomeSource = 'pushed' | 'polled';

export function storableText(text: string): string {
  return text.slice(0, LONGEST_REASON).toWellFormed().replaceAll('\0', '\uFFFD');
}

/** The status that the run's workflow last had, if it is known. */
export function workflowStatusOf({ state, overTimeout }: HistoryRow): WorkflowStatus | undefined {
  return state === 'timed-out' && overTimeout ? 'TERMINATED' : STATUSES[state];
}

/** A FAILED record says so in its reason when the start may have arrived. */
export function stateOfFailedStart(reason: string | undefined): RunState {
  return /outcome unknown/i.test(reason ?? '') ? 'unknown' : 'not-started';
}

/** The row that a POLLED record stands for. */
export function startingRowOf(claim: Omit<ClaimSummary, 'dueTime'>): HistoryRow {
  const { orgId, scheduleName, incarnation, executionId, origin, workflowName, zoneId, executionTime } = claim;
  return {
    orgId,
    scheduleName,
    incarnation,
    executionId,
    slot: claim.scheduledTime,
    origin,
    state: 'starting',
    createdTime: executionTime,
    workflowName,
    zoneId,
    startTime: executionTime,
    workflowId: undefined,
    endTime: undefined,
    reason: undefined,
    checkTime: undefined,
  };
}

/** The row for a record that the scheduler did not settle itself. */
export function rowOfRecord(record: WorkflowScheduleExecution): Omit<HistoryRow, 'incarnation'> {
  const { state, workflowId, reason, executionTime, origin = 'cron', zoneId = 'UTC' } = record;
  const workflowName = record.workflowName ?? record.startWorkflowRequest?.name;
  const row = { ...startingRowOf({ ...record, incarnation: '', origin, zoneId, workflowName }), reason };
  if (state === 'POLLED') return row;
  if (state === 'EXECUTED' && workflowId !== undefined) return { ...row, state: 'unknown', workflowId, ...UNCHECKED };
  return { ...row, state: state === 'FAILED' ? stateOfFailedStart(reason) : 'unknown', endTime: executionTime };
}

/** Returns `row` itself when the settlement comes too late to matter. `report` is given if the engine has one at hand. */
export function withSettlement(
  row: HistoryRow,
  settlement: Settlement,
  report: WorkflowReport | undefined,
  now: number,
): HistoryRow {
  const startTime = settlement.claim.executionTime;
  if (settlement.state === 'EXECUTED') {
    if (row.workflowId !== undefined) return row;
    const { workflowId } = settlement;
    const running = { ...row, state: 'running' as const, workflowId, startTime, endTime: undefined, reason: undefined };
    return report ? withReport(running, report, now, 'pushed') : { ...running, checkTime: now + SECOND / 2 };
  }
  if (row.state !== 'starting') return row;
  const { reason } = settlement;
  if (settlement.state === 'POLLED') return row.reason === reason ? row : { ...row, reason };
  return { ...row, state: stateOfFailedStart(reason), reason, startTime, endTime: now };
}

/** Without a report the workflow is gone, and a known outcome stays. Returns `row` itself when nothing has changed. */
export function withReport(
  row: HistoryRow,
  report: WorkflowReport | undefined,
  now: number,
  source: OutcomeSource,
): HistoryRow {
  const isFirstAnswer = isUnchecked(row);
  if (!report) {
    if (row.state === 'running' || (row.state === 'unknown' && isFirstAnswer)) {
      return { ...row, state: 'unknown', reason: WORKFLOW_GONE, endTime: now, checkTime: undefined };
    }
    if (isFirstAnswer) return { ...row, reason: undefined, checkTime: undefined };
    return row.checkTime === undefined ? row : { ...row, checkTime: undefined };
  }
  const state = report.status === 'TERMINATED' && row.overTimeout ? 'timed-out' : STATES[report.status];
  if (state === row.state && !isFirstAnswer) return row;

  const next: HistoryRow = { ...row, state, endTime: undefined, reason: undefined };
  if (row.failedTask !== undefined) next.failedTask = undefined;
  if (row.uncounted === false) next.uncounted = true;
  if (state === 'running' && isFirstAnswer) return { ...next, checkTime: now };
  if (state === 'running') return { ...next, revivedTime: now, overTimeout: undefined, checkTime: now };

  next.endTime = Math.max(report.endTime || now, row.startTime ?? 0);
  if (state !== 'completed') {
    next.reason = report.reason ? storableText(report.reason) : undefined;
    next.failedTask = report.failedTask ? storableText(report.failedTask) : undefined;
  }
  next.checkTime = nextCheckOf(next, now, source);
  return next;
}

/** Backs off with age. A run that did not complete is checked for a day, because a user may retry it. */
export function nextCheckOf(row: HistoryRow, now: number, source: OutcomeSource): number | undefined {
  const after = (wait: number, shortest: number, longest: number): number =>
    now + Math.round(Math.min(Math.max(wait, shortest), longest));
  if (isUnchecked(row)) return now + 5 * SECOND;
  // An engine finds the row to push to by the workflow's id.
  const isPushed = source === 'pushed' && row.workflowId === row.executionId;
  if (row.state === 'running') {
    const age = now - (row.revivedTime ?? row.startTime ?? now);
    // Such an engine can miss a row only while that row is being written.
    if (isPushed) return age < MINUTE ? after(age / 2, SECOND, MINUTE) : undefined;
    const isRecent = age < HOUR || row.concurrencyGroup !== undefined;
    return isRecent ? after(age / 4, SECOND, 5 * SECOND) : after(age / 200, 5 * SECOND, MINUTE);
  }
  const since = now - (row.endTime ?? 0);
  if (isPushed || !RETRIABLE.includes(row.state) || since > DAY) return undefined;
  return after(since / 60, 5 * SECOND, 15 * MINUTE);
}
