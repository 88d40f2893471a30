/** The request that a slot really sends. The stored one is never changed. */

import type { Claim } from '../model.js';
import type { SlotStart } from '../workflow-starter.js';

export function startOf(claim: Claim): SlotStart {
  const { orgId, executionId, scheduledTime, executionTime, request, sentAt } = claim;
  const input = {
    ...request.input,
    scheduledTime,
    executionTime,
    _startedByScheduler: claim.scheduleName,
    _scheduledTime: scheduledTime,
    _executedTime: executionTime,
    _executionId: executionId,
    _schedulerCron: `${claim.cron} ${claim.zoneId}`,
  };
  // People use FAIL_ON_RUNNING against overlap, which needs the same key for every slot.
  const isPerSlot = request.idempotencyKey && request.idempotencyStrategy !== 'FAIL_ON_RUNNING';
  const idempotencyKey = isPerSlot ? `${request.idempotencyKey}:${executionId}` : request.idempotencyKey;
  return { orgId, executionId, sentAt, request: { ...request, input, idempotencyKey } };
}
