/** Workflows and tasks in the API's shape. A view does not change when the execution continues. */

import type { Task, Workflow } from '../../wire/workflow.js';
import type { Execution } from './execution.js';
import { taskIdOf } from './ids.js';
import { isOpen, referenceOf, type TaskState } from './state.js';
import { definitionNameOf, shownTypeOf } from './task-types.js';

export function taskView({ workflow }: Execution, task: TaskState): Task {
  const { taskDefinition } = task.step.task;
  const { scheduledTime, startTime = 0, retryCount = 0, startDelay = 0 } = task;
  return {
    taskId: taskIdOf(workflow.id, task.seq),
    taskType: shownTypeOf(task),
    taskDefName: definitionNameOf(task),
    referenceTaskName: referenceOf(task),
    status: task.status,
    inputData: task.input,
    outputData: task.currentIteration && isOpen(task) ? structuredClone(task.output) : task.output,
    reasonForIncompletion: task.reason,
    seq: task.seq,
    retryCount,
    retried: task.retried ?? false,
    retriedTaskId: retryCount > 0 && task.after ? taskIdOf(workflow.id, task.after) : undefined,
    executed: task.executed ?? false,
    pollCount: task.pollCount ?? 0,
    workerId: task.workerId,
    domain: task.domain,
    scheduledTime,
    startTime,
    updateTime: task.updateTime ?? scheduledTime,
    endTime: task.endTime ?? 0,
    queueWaitTime: Math.max(0, startTime - scheduledTime - startDelay * 1000),
    startDelayInSeconds: startDelay,
    callbackAfterSeconds: task.callbackAfter ?? 0,
    callbackFromWorker: true,
    responseTimeoutSeconds: taskDefinition?.responseTimeoutSeconds ?? 0,
    rateLimitPerFrequency: taskDefinition?.rateLimitPerFrequency ?? 0,
    rateLimitFrequencyInSeconds: taskDefinition?.rateLimitFrequencyInSeconds ?? 1,
    iteration: task.currentIteration ?? task.iteration ?? 0,
    loopOverTask: Boolean(task.currentIteration ?? task.iteration),
    subWorkflowId: task.childId,
    workflowInstanceId: workflow.id,
    workflowType: workflow.name,
    workflowPriority: workflow.priority ?? 0,
    correlationId: workflow.correlationId,
    workflowTask: task.step.task,
    taskDefinition,
  };
}

/** Includes whichever tasks are loaded. */
export function workflowView(execution: Execution): Workflow {
  const { workflow } = execution;
  const { id, parentId, parentSeq, failedSeq } = workflow;
  return {
    workflowId: id,
    workflowName: workflow.name,
    workflowVersion: workflow.version,
    status: workflow.status,
    input: workflow.input,
    output: workflow.output ?? {},
    variables: workflow.variables ?? execution.compiled.definition.variables,
    tasks: Array.from(execution.tasks.values(), (task) => taskView(execution, task)),
    reasonForIncompletion: workflow.reason,
    failedReferenceTaskNames: workflow.failedRefs ?? [],
    failedTaskNames: workflow.failedNames ?? [],
    failedTaskId: failedSeq ? taskIdOf(id, failedSeq) : undefined,
    correlationId: workflow.correlationId,
    idempotencyKey: workflow.idempotencyKey,
    parentWorkflowId: parentId,
    parentWorkflowTaskId: parentId && parentSeq ? taskIdOf(parentId, parentSeq) : undefined,
    priority: workflow.priority ?? 0,
    taskToDomain: workflow.taskToDomain ?? {},
    createdBy: workflow.createdBy,
    createTime: workflow.startTime,
    startTime: workflow.startTime,
    updateTime: workflow.updateTime,
    endTime: workflow.endTime ?? 0,
    lastRetriedTime: workflow.revivedTime ?? 0,
    workflowDefinition: execution.compiled.definition,
  };
}
