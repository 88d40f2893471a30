/** Records to rows and back. */

import { isJsonObject, parseJson, stringifyJson } from '../../common/json.js';
import type { Claim, Lease, WorkflowScheduleExecution } from '../../scheduler/model.js';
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
    incarnation: claim.incarnation,
    cron: claim.cron,
    origin: claim.origin,
    lease_holder: lease?.holder ?? null,
    lease_until: lease?.until ?? null,
  };
}

export function readRecord(
  row: Omit<RecordRow, 'cron' | 'incarnation' | 'lease_holder' | 'lease_until' | 'sent_time' | 'retry_since'>,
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
