/** Resolves `${…}` against a run. */

import { isEmptyObject, type JsonObject } from '../../common/json.js';
import { resolveParameters } from '../expressions/index.js';
import { taskIdOf } from '../model/ids.js';
import type { Run } from '../model/run.js';
import { referenceOf, type TaskState } from '../model/state.js';
import { definitionNameOf, shownTypeOf } from '../model/task-types.js';

function workflowFacts({ workflow, blueprint }: Run): JsonObject {
  const { parentId, parentSeq } = workflow;
  return {
    input: workflow.input,
    output: workflow.output ?? {},
    variables: workflow.variables ?? blueprint.definition.variables,
    status: workflow.status,
    workflowId: workflow.id,
    parentWorkflowId: parentId ?? null,
    parentWorkflowTaskId: parentId && parentSeq ? taskIdOf(parentId, parentSeq) : null,
    workflowType: workflow.name,
    version: workflow.version,
    correlationId: workflow.correlationId ?? null,
    reasonForIncompletion: workflow.reason ?? null,
    schemaVersion: blueprint.definition.schemaVersion,
  };
}

function taskFacts({ workflow }: Run, task: TaskState): JsonObject {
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
    iteration: task.pass ?? task.iteration ?? 0,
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

/** For the task of that seq, if any. Throws an ExpressionError past a limit. */
export function resolve(run: Run, template: JsonObject, seq?: number): JsonObject {
  if (isEmptyObject(template)) return {};
  let readsRunningLoop = false;
  const resolved = resolveParameters(template, {
    taskId: seq === undefined ? undefined : taskIdOf(run.workflow.id, seq),
    names: () => ['workflow', ...run.references()],
    lookUp(name) {
      const task = run.latest(name);
      if (!task) return name === 'workflow' ? workflowFacts(run) : undefined;
      readsRunningLoop ||= run.watchers.has(task);
      return taskFacts(run, task);
    },
  });
  // A running loop's output is the one value that changes in place.
  return readsRunningLoop ? structuredClone(resolved) : resolved;
}

/** The task's parameters, with its definition's template filling in whatever is absent or null. */
export function resolveInput(run: Run, task: TaskState): JsonObject {
  const { inputParameters, taskDefinition } = task.step.task;
  const input = resolve(run, inputParameters, task.seq);
  if (!taskDefinition) return input;
  for (const [key, value] of Object.entries(resolve(run, taskDefinition.inputTemplate, task.seq))) {
    if (!Object.hasOwn(input, key) || input[key] === null) input[key] = value;
  }
  return input;
}
