/** History rows to the table and back. */

import type { HistoryRow } from '../../../scheduler/history/row.js';
import type { Row } from '../../database.js';

export type StoredRow = Row<'schedule_history'>;
type Fixed = 'schedule_name' | 'incarnation' | 'slot' | 'created_time' | 'origin' | 'backfill_id' | 'overlap';

export const ROW_KEY = ['execution_id', 'org_id'] as const;

export const flagColumn = (flag: boolean | undefined): number | null => (flag === undefined ? null : Number(flag));

/** The key, and the columns that can change. */
export function changingColumns(row: HistoryRow): Omit<StoredRow, Fixed> {
  return {
    execution_id: row.executionId,
    org_id: row.orgId,
    state: row.state,
    workflow_name: row.workflowName ?? null,
    workflow_id: row.workflowId ?? null,
    zone_id: row.zoneId ?? null,
    start_time: row.startTime ?? null,
    end_time: row.endTime ?? null,
    skip_reason: row.skipReason ?? null,
    last_slot: row.lastSlot ?? null,
    slot_count: row.slotCount ?? null,
    concurrency_group: row.concurrencyGroup ?? null,
    uncounted: flagColumn(row.uncounted),
    over_timeout: flagColumn(row.overTimeout),
    revived_time: row.revivedTime ?? null,
    check_time: row.checkTime ?? null,
    failed_task: row.failedTask ?? null,
    reason: row.reason ?? null,
  };
}

export function allColumns(row: HistoryRow): StoredRow {
  return Object.assign(changingColumns(row), {
    schedule_name: row.scheduleName,
    incarnation: row.incarnation,
    slot: row.slot,
    created_time: row.createdTime,
    origin: row.origin,
    backfill_id: row.backfillId ?? null,
    overlap: row.overlap ?? null,
  });
}

export function readHistoryRow(row: StoredRow): HistoryRow {
  return {
    orgId: row.org_id,
    scheduleName: row.schedule_name,
    incarnation: row.incarnation,
    executionId: row.execution_id,
    slot: row.slot,
    origin: row.origin,
    state: row.state,
    createdTime: row.created_time,
    workflowName: row.workflow_name ?? undefined,
    zoneId: row.zone_id ?? undefined,
    backfillId: row.backfill_id ?? undefined,
    workflowId: row.workflow_id ?? undefined,
    startTime: row.start_time ?? undefined,
    endTime: row.end_time ?? undefined,
    reason: row.reason ?? undefined,
    failedTask: row.failed_task ?? undefined,
    skipReason: row.skip_reason ?? undefined,
    lastSlot: row.last_slot ?? undefined,
    slotCount: row.slot_count ?? undefined,
    overlap: row.overlap ?? undefined,
    concurrencyGroup: row.concurrency_group ?? undefined,
    uncounted: row.uncounted === null ? undefined : row.uncounted === 1,
    overTimeout: row.over_timeout === 1 || undefined,
    revivedTime: row.revived_time ?? undefined,
    checkTime: row.check_time ?? undefined,
  };
}
