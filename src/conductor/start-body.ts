/** A slot's start as it is sent to Conductor. */

import type { SlotStart } from '../scheduler/workflow-starter.js';
import type { StartWorkflowRequest } from '../wire/start-request.js';

export type StartBody = StartWorkflowRequest & { correlationId: string };

/** Adds what a look-up needs, and an idempotency key for the servers that honour one. Version 0 means the latest. */
export function startBody({ executionId, request }: SlotStart): StartBody {
  return {
    ...request,
    version: request.version || undefined,
    correlationId: request.correlationId || executionId,
    input: { ...request.input, _executionId: executionId },
    ...(request.idempotencyKey ? {} : { idempotencyKey: executionId, idempotencyStrategy: 'RETURN_EXISTING' }),
  };
}

/** The name under which the workflow will be listed: an inline definition's own wins. */
export function workflowNameOf({ name, workflowDef }: StartWorkflowRequest): string {
  return typeof workflowDef?.name === 'string' ? workflowDef.name : name;
}
