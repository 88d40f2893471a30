/** The request that starts a workflow, and the states that a workflow can be in. */

import { z } from 'zod';
import { isJsonObject } from '../common/json.js';
import { dictionaryOf } from './collections.js';
import { integer, jsonObject, MAX_NAME_LENGTH, name, plainText, taskName, withoutNulls } from './fields.js';

export const FINAL_STATUSES = ['COMPLETED', 'FAILED', 'TERMINATED', 'TIMED_OUT'] as const;
export const workflowStatus = z.enum(['RUNNING', 'PAUSED', ...FINAL_STATUSES]);
export type WorkflowStatus = z.output<typeof workflowStatus>;
export type FinalStatus = (typeof FINAL_STATUSES)[number];

export function isFinal(status: string): status is FinalStatus {
  return FINAL_STATUSES.some((final) => final === status);
}

export const startWorkflowFields = {
  name,
  version: integer(0, 2 ** 31 - 1).optional(),
  correlationId: plainText(MAX_NAME_LENGTH).optional(),
  input: jsonObject.default({}),
  taskToDomain: dictionaryOf(taskName, plainText(1000)).default({}),
  priority: integer(0, 99).default(0),
  /** Checked by the engine that runs it: an attached server knows more task types than the built-in one. */
  workflowDef: jsonObject.optional(),
  idempotencyKey: plainText(500).optional(),
  idempotencyStrategy: z.enum(['FAIL', 'RETURN_EXISTING', 'FAIL_ON_RUNNING']).optional(),
  externalInputPayloadStoragePath: plainText(1000).optional(),
  createdBy: plainText(MAX_NAME_LENGTH).optional(),
};

/** Go's SDK sends an empty name with an inline definition. */
function withInlineName(request: unknown): unknown {
  if (!isJsonObject(request) || request.name || !isJsonObject(request.workflowDef)) return request;
  return { ...request, name: request.workflowDef.name };
}

export const startWorkflowRequest = z
  .preprocess(withInlineName, withoutNulls(z.object(startWorkflowFields)))
  .meta({ id: 'StartWorkflowRequest' });
export type StartWorkflowRequest = z.output<typeof startWorkflowRequest>;
