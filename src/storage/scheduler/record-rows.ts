/** Records and skips to rows and back. */

import { isJsonObject, parseJson, stringifyJson } from '../../common/json.js';
import type { Claim, Lease, Skip, WorkflowScheduleExecution } from '../../scheduler/model.js';
import type { StartWorkflowRequest } from '../../wire/start-request.js';
import type { Row } from '../database.js';

export type RecordRow = Row<'workflow_schedule_execution'>;
export type NewRecordRow = Omit<RecordRow, 'workflow_id' | 'reason' | 'sent_time' | 'retry_since'>;

export function claimRow(claim: Claim, lease: Lease | undefined): NewRecordRow {
  return {
    org_id: claim.orgId,
    execution_id: claim.executionId,
    schedule_name: claim.scheduleName,
    scheduled_time: claim.scheduledTime,
    execution_time: claim.executionTime,
    state: 'POLLED',
    zone_id: claim.zoneId,
    workflow_name: claim.request.name,
    request_json: stringifyJson(claim.request),
    cron: claim.cron,
    origin: claim.origin,
    lease_holder: lease?.holder ?? null,
    lease_until: lease?.until ?? null,
  };
}

export function readRecord(
  row: Omit<RecordRow, 'cron' | 'lease_holder' | 'lease_until' | 'sent_time' | 'retry_since'>,
): WorkflowScheduleExecution {
  return {
    orgId: row.org_id,
    executionId: row.execution_id,
    scheduleName: row.schedule_name,
    scheduledTime: row.scheduled_time,
    executionTime: row.execution_time,
    state: row.state,
    workflowName: row.workflow_name ?? undefined,
    workflowId: row.workflow_id ?? undefined,
    reason: row.reason ?? undefined,
    zoneId: row.zone_id ?? undefined,
    startWorkflowRequest: readRequest(row),
    origin: row.origin ?? undefined,
  };
}

/** Undefined when the record has none, or it is damaged. */
export function readRequest({ request_json }: Pick<RecordRow, 'request_json'>): StartWorkflowRequest | undefined {
  try {
    const request = parseJson(request_json ?? 'null');
    return isJsonObject(request) && typeof request.name === 'string' ? (request as StartWorkflowRequest) : undefined;
  } catch {
    return undefined;
  }
}

export function skipRow(skip: Skip): Row<'schedule_skip'> {
  return {
    org_id: skip.orgId,
    schedule_name: skip.scheduleName,
    execution_id: skip.executionId,
    origin: skip.origin,
    reason: skip.reason,
    detail: skip.detail,
    first_slot: skip.firstSlot,
    last_slot: skip.lastSlot,
    slot_count: skip.count ?? null,
    recorded_time: skip.recordedTime,
  };
}

export function readSkip(row: Row<'schedule_skip'>): Skip {
  return {
    orgId: row.org_id,
    scheduleName: row.schedule_name,
    executionId: row.execution_id,
    origin: row.origin,
    reason: row.reason,
    detail: row.detail,
    firstSlot: row.first_slot,
    lastSlot: row.last_slot,
    count: row.slot_count ?? undefined,
    recordedTime: row.recorded_time,
  };
}
