/** SUB_WORKFLOW: starts a child, and ends as the child does. */

import { Refusal } from '../../common/errors.js';
import { isJsonObject, type JsonObject } from '../../common/json.js';
import { parseInput } from '../../wire/fields.js';
import { type FinalStatus, type StartWorkflowRequest, startWorkflowRequest } from '../../wire/start-request.js';
import type { TaskStatus } from '../../wire/workflow.js';
import { resolve } from '../decider/inputs.js';
import type { TaskContext } from '../decider/task-context.js';
import type { Execution } from '../model/execution.js';
import type { TaskState, WorkflowState } from '../model/state.js';
import { isFromSavedDefinition } from '../secrets/references.js';
import type { TaskKind } from './task-kind.js';

const STATUS_OF_TASK: Record<FinalStatus, TaskStatus> = {
  COMPLETED: 'COMPLETED',
  FAILED: 'FAILED',
  TERMINATED: 'CANCELED',
  TIMED_OUT: 'TIMED_OUT',
};

function inputFrom({ execution, environment }: TaskContext, task: TaskState, parameters: JsonObject): JsonObject {
  const { subWorkflowParam } = task.step.task;
  if (!subWorkflowParam) return parameters;
  const { name, version, taskToDomain, priority, idempotencyKey, workflowDefinition } = subWorkflowParam;
  // A definition written out in place keeps its expressions for the child to resolve.
  const pointer = typeof workflowDefinition === 'string' ? workflowDefinition : undefined;
  const resolved = resolve(execution, { name, taskToDomain, priority, idempotencyKey, pointer }, task.seq);
  const registered = workflowDefinition ? undefined : environment.catalog.workflow(String(resolved.name));
  return {
    subWorkflowName: resolved.name ?? null,
    subWorkflowVersion: workflowDefinition ? null : (version ?? registered?.version ?? null),
    subWorkflowTaskToDomain: resolved.taskToDomain ?? null,
    subWorkflowDefinition: (pointer ? resolved.pointer : workflowDefinition) ?? null,
    priority: resolved.priority ?? null,
    idempotencyKey: resolved.idempotencyKey ?? null,
    idempotencyStrategy: subWorkflowParam.idempotencyStrategy ?? null,
    workflowInput: parameters,
  };
}

function requestOf({ workflow }: Execution, { input }: TaskState): StartWorkflowRequest {
  const workflowDef = input.subWorkflowDefinition;
  const request = {
    name: isJsonObject(workflowDef) ? workflowDef.name : input.subWorkflowName,
    version: input.subWorkflowVersion,
    workflowDef,
    input: input.workflowInput ?? input,
    correlationId: workflow.correlationId,
    taskToDomain: input.subWorkflowTaskToDomain ?? workflow.taskToDomain,
    priority: input.priority,
  };
  return parseInput(startWorkflowRequest, request, 'subWorkflowParam');
}

/** False for a definition that came from an expression, a dynamic fork or a DYNAMIC task's input. */
function isWrittenInSavedDefinition(execution: Execution, { step, definition, chosen }: TaskState): boolean {
  const isInPlace = isJsonObject(step.task.subWorkflowParam?.workflowDefinition);
  return isInPlace && !definition && !chosen && isFromSavedDefinition(execution);
}

export function endAsChildDid(context: TaskContext, task: TaskState, child: WorkflowState, status: FinalStatus): void {
  const reason = status === 'COMPLETED' ? undefined : `Sub workflow ${child.id} is ${status}: ${child.reason ?? ''}`;
  context.finish(task, STATUS_OF_TASK[status], { output: { subWorkflowId: child.id, ...child.output }, reason });
}

export const subWorkflow: TaskKind = {
  delayable: true,
  inputFrom,
  begin(context, task) {
    context.effects.push({
      kind: 'start',
      role: 'sub-workflow',
      hasSavedDefinition: isWrittenInSavedDefinition(context.execution, task) || undefined,
      request: requestOf(context.execution, task),
      task,
      resume(outcome) {
        if (outcome instanceof Refusal) context.finish(task, 'FAILED', { reason: outcome.message });
        else context.progress(task, { childId: outcome, output: { subWorkflowId: outcome } });
      },
    });
  },
};
