/** Resolves `${…}` expressions against an execution. */

import { isEmptyObject, type JsonObject } from '../../common/json.js';
import { secretReference } from '../../wire/secrets.js';
import { resolveParameters } from '../expressions/index.js';
import type { Execution } from '../model/execution.js';
import { taskIdOf } from '../model/ids.js';
import { referenceOf, type TaskState } from '../model/state.js';
import { definitionNameOf, sendsSecrets, shownTypeOf } from '../model/task-types.js';
import { trackSecrets } from '../secrets/references.js';

function workflowFields({ workflow, compiled }: Execution): JsonObject {
  const { parentId, parentSeq } = workflow;
  return {
    input: workflow.input,
    output: workflow.output ?? {},
    variables: workflow.variables ?? compiled.definition.variables,
    status: workflow.status,
    workflowId: workflow.id,
    parentWorkflowId: parentId ?? null,
    parentWorkflowTaskId: parentId && parentSeq ? taskIdOf(parentId, parentSeq) : null,
    workflowType: workflow.name,
    version: workflow.version,
    correlationId: workflow.correlationId ?? null,
    reasonForIncompletion: workflow.reason ?? null,
    schemaVersion: compiled.definition.schemaVersion,
  };
}

function taskFields({ workflow }: Execution, task: TaskState): JsonObject {
  return {
    input: task.input,
    output: task.output,
    status: task.status,
    taskId: taskIdOf(workflow.id, task.seq),
    taskType: shownTypeOf(task),
    taskDefName: definitionNameOf(task),
    referenceTaskName: referenceOf(task),
    retryCount: task.retryCount ?? 0,
    pollCount: task.pollCount ?? 0,
    iteration: task.currentIteration ?? task.iteration ?? 0,
    scheduledTime: task.scheduledTime,
    startTime: task.startTime ?? 0,
    endTime: task.endTime ?? 0,
    callbackAfterSeconds: task.callbackAfter ?? 0,
    reasonForIncompletion: task.reason ?? null,
    workerId: task.workerId ?? null,
    workflowInstanceId: workflow.id,
    correlationId: workflow.correlationId ?? null,
  };
}

/** `seq` identifies the task for `${CPEWF_TASK_ID}`. Throws an ExpressionError past a limit. */
export function resolve(
  execution: Execution,
  template: JsonObject,
  seq?: number,
  secret = secretReference,
): JsonObject {
  if (isEmptyObject(template)) return {};
  let readsRunningLoop = false;
  const resolved = resolveParameters(template, {
    taskId: seq === undefined ? undefined : taskIdOf(execution.workflow.id, seq),
    secret,
    names: () => ['workflow', ...execution.references()],
    lookUp(name) {
      const task = execution.latest(name);
      if (!task) return name === 'workflow' ? workflowFields(execution) : undefined;
      readsRunningLoop ||= execution.watchers.has(task);
      return taskFields(execution, task);
    },
  });
  // A running loop's output is the one value that changes in place.
  return readsRunningLoop ? structuredClone(resolved) : resolved;
}

/** The task's parameters, with its definition's template filling in whatever is absent or null. */
export function resolveInput(execution: Execution, task: TaskState, secret = secretReference): JsonObject {
  const { inputParameters, taskDefinition } = task.step.task;
  const input = resolve(execution, inputParameters, task.seq, secret);
  if (!taskDefinition) return input;
  for (const [key, value] of Object.entries(resolve(execution, taskDefinition.inputTemplate, task.seq, secret))) {
    if (!Object.hasOwn(input, key) || input[key] === null) input[key] = value;
  }
  return input;
}

/** As `resolveInput`, for a task that is being scheduled. It records the task's references to secrets. */
export function resolveFirstInput(execution: Execution, task: TaskState): JsonObject {
  if (!sendsSecrets(task.step.task.type)) return resolveInput(execution, task);
  return trackSecrets(execution, task, (secret) => resolveInput(execution, task, secret));
}
