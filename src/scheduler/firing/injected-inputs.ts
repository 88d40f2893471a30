/** The request that a slot really sends. The stored one is never changed. */

import type { Claim } from '../model.js';
import type { SlotStart } from '../workflow-starter.js';

/** Copies with Object.assign: on Node 20, adding keys to a spread is slow enough to be a tenth of a herd. */
export function startOf(claim: Claim): SlotStart {
  const { orgId, executionId, scheduledTime, executionTime, sentAt } = claim;
  const request = Object.assign({}, claim.request);
  request.input = Object.assign({}, request.input, {
    scheduledTime,
    executionTime,
    _startedByScheduler: claim.scheduleName,
    _scheduledTime: scheduledTime,
    _executedTime: executionTime,
    _executionId: executionId,
    _schedulerCron: `${claim.cron} ${claim.zoneId}`,
  });
  // People use FAIL_ON_RUNNING against overlap, which needs the same key for every slot.
  if (request.idempotencyKey && request.idempotencyStrategy !== 'FAIL_ON_RUNNING') {
    request.idempotencyKey += `:${executionId}`;
  }
  return { orgId, executionId, sentAt, request };
}
