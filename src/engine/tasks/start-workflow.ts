/** START_WORKFLOW: starts a workflow that has no parent, and does not wait for it. */

import { Refusal } from '../../common/errors.js';
import { parseInput } from '../../wire/fields.js';
import { type StartWorkflowRequest, startWorkflowRequest } from '../../wire/start-request.js';
import type { TaskState, WorkflowState } from '../model/state.js';
import type { TaskKind } from './task-kind.js';

function requestOf(starter: WorkflowState, task: TaskState): StartWorkflowRequest {
  const request = parseInput(startWorkflowRequest, task.input.startWorkflow, 'startWorkflow');
  const hasDomains = Object.keys(request.taskToDomain).length > 0;
  return {
    ...request,
    // A test must not use up a key that a real start needs.
    idempotencyKey: starter.isTest ? undefined : request.idempotencyKey,
    correlationId: request.correlationId?.trim() ? request.correlationId : starter.correlationId,
    taskToDomain: hasDomains ? request.taskToDomain : (starter.taskToDomain ?? {}),
  };
}

export const startWorkflow: TaskKind = {
  delayable: true,
  begin(context, task) {
    const resume = (outcome: string | Refusal): void => {
      if (outcome instanceof Refusal) context.finish(task, 'FAILED', { reason: outcome.message });
      else context.finish(task, 'COMPLETED', { output: { workflowId: outcome } });
    };
    try {
      const request = requestOf(context.execution.workflow, task);
      context.effects.push({ kind: 'start', role: 'independent', request, task, resume });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      resume(error);
    }
  },
};
