/** History rows in the two shapes that routes show: `ScheduledRun`, and the older `SlotRecord`. */

import type { ScheduledRun } from '../../wire/runs.js';
import type { SlotRecord } from '../../wire/schedule-history.js';
import { workflowStatusOf } from '../history/outcomes.js';
import { type HistoryRow, outcomeOf } from '../history/row.js';
import type { Context } from './context.js';

export function showRun(row: HistoryRow): ScheduledRun {
  const { executionId, scheduleName, origin, workflowName, workflowId, zoneId, reason, state } = row;
  const isSkip = state === 'skipped';
  const hasRun = workflowId !== undefined;
  return {
    executionId,
    scheduleName,
    scheduledTime: row.slot,
    origin,
    outcome: outcomeOf(row),
    workflowName,
    workflowId,
    zoneId,
    startTime: hasRun || state === 'not-started' || state === 'unknown' ? row.startTime : undefined,
    endTime: isSkip || state === 'unknown' ? undefined : row.endTime,
    reason,
    failedTask: row.failedTask,
    skipReason: row.skipReason,
    firstSlot: isSkip ? row.slot : undefined,
    lastSlot: row.lastSlot,
    count: row.slotCount,
    backfillId: row.backfillId,
  };
}

/** As `showRun`, with what other rows say of each: whether it was made up, and whether its schedule still exists. */
export async function showRuns({ history }: Context, rows: readonly HistoryRow[]): Promise<ScheduledRun[]> {
  if (!rows[0]) return [];
  const unsuccessful = rows.filter((row) => !['completed', 'running', 'waiting'].includes(outcomeOf(row)));
  const [madeUp, live] = await Promise.all([
    history.madeUp(unsuccessful),
    history.liveIncarnations(rows[0].orgId, [...new Set(rows.map(({ scheduleName }) => scheduleName))]),
  ]);
  const isLive = ({ scheduleName, incarnation }: HistoryRow): boolean =>
    live.has(scheduleName) && (incarnation === '' || (live.get(scheduleName) ?? incarnation) === incarnation);
  return rows.map((row) =>
    Object.assign(showRun(row), { madeUp: madeUp.get(row.executionId), scheduleDeleted: !isLive(row) || undefined }),
  );
}

export function showRecord(row: HistoryRow): SlotRecord {
  const { executionId, scheduleName, origin, slot, createdTime, skipReason } = row;
  const common = { executionId, scheduleName, origin, scheduledTime: slot, outcome: outcomeOf(row) };
  if (row.state === 'waiting') {
    return { ...common, state: 'WAITING', executionTime: createdTime, reason: skipReason, detail: row.reason };
  }
  if (row.state === 'skipped') {
    const slots = { firstSlot: slot, lastSlot: row.lastSlot, count: row.slotCount };
    const executionTime = row.endTime ?? createdTime;
    return { ...common, state: 'SKIPPED', executionTime, reason: skipReason, detail: row.reason, ...slots };
  }
  const { workflowName, workflowId, zoneId } = row;
  return {
    ...common,
    state: row.state === 'starting' ? 'POLLED' : workflowId === undefined ? 'FAILED' : 'EXECUTED',
    executionTime: row.startTime ?? createdTime,
    workflowName,
    workflowId,
    zoneId,
    reason: workflowId === undefined ? row.reason : undefined,
    workflowStatus: workflowStatusOf(row),
  };
}
