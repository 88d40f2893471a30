/** Workflows and tasks as Conductor's API shows them. A time that has not come yet is 0. */

import { z } from 'zod';
import { jsonObject } from './fields.js';
import { workflowStatus } from './start-request.js';

export const taskStatus = z.enum([
  'SCHEDULED',
  'IN_PROGRESS',
  'COMPLETED',
  'COMPLETED_WITH_ERRORS',
  'SKIPPED',
  'FAILED',
  'FAILED_WITH_TERMINAL_ERROR',
  'TIMED_OUT',
  'CANCELED',
]);
export type TaskStatus = z.output<typeof taskStatus>;

export const task = z
  .object({
    taskId: z.string(),
    taskType: z.string(),
    taskDefName: z.string(),
    referenceTaskName: z.string(),
    status: taskStatus,
    inputData: jsonObject,
    outputData: jsonObject,
    reasonForIncompletion: z.string().optional(),
    seq: z.int(),
    retryCount: z.int(),
    retried: z.boolean(),
    retriedTaskId: z.string().optional(),
    executed: z.boolean(),
    pollCount: z.int(),
    workerId: z.string().optional(),
    domain: z.string().optional(),
    scheduledTime: z.int(),
    startTime: z.int(),
    updateTime: z.int(),
    endTime: z.int(),
    queueWaitTime: z.int(),
    startDelayInSeconds: z.int(),
    callbackAfterSeconds: z.int(),
    callbackFromWorker: z.boolean(),
    responseTimeoutSeconds: z.int(),
    rateLimitPerFrequency: z.int(),
    rateLimitFrequencyInSeconds: z.int(),
    iteration: z.int(),
    loopOverTask: z.boolean(),
    subWorkflowId: z.string().optional(),
    workflowInstanceId: z.string(),
    workflowType: z.string(),
    workflowPriority: z.int(),
    correlationId: z.string().optional(),
    workflowTask: jsonObject,
    taskDefinition: jsonObject.optional(),
  })
  .meta({ id: 'Task' });
export type Task = z.output<typeof task>;

export const workflow = z
  .object({
    workflowId: z.string(),
    workflowName: z.string(),
    workflowVersion: z.int(),
    status: workflowStatus,
    input: jsonObject,
    output: jsonObject,
    variables: jsonObject,
    tasks: z.array(task),
    reasonForIncompletion: z.string().optional(),
    failedReferenceTaskNames: z.array(z.string()),
    failedTaskNames: z.array(z.string()),
    failedTaskId: z.string().optional(),
    correlationId: z.string().optional(),
    idempotencyKey: z.string().optional(),
    parentWorkflowId: z.string().optional(),
    parentWorkflowTaskId: z.string().optional(),
    priority: z.int(),
    taskToDomain: z.record(z.string(), z.string()),
    createdBy: z.string().optional(),
    createTime: z.int(),
    startTime: z.int(),
    updateTime: z.int(),
    endTime: z.int(),
    lastRetriedTime: z.int(),
    workflowDefinition: jsonObject,
  })
  .meta({ id: 'Workflow' });
export type Workflow = z.output<typeof workflow>;

/** A hit of the workflow search. Its times are ISO 8601, and `input` and `output` are Java's map text. */
export const workflowSummary = z
  .object({
    workflowId: z.string(),
    workflowType: z.string(),
    version: z.int(),
    status: workflowStatus,
    correlationId: z.string().optional(),
    parentWorkflowId: z.string(),
    startTime: z.string(),
    updateTime: z.string(),
    endTime: z.string().optional(),
    executionTime: z.int(),
    input: z.string(),
    output: z.string(),
    reasonForIncompletion: z.string().optional(),
    failedReferenceTaskNames: z.string(),
    failedTaskNames: z.array(z.string()),
    priority: z.int(),
  })
  .meta({ id: 'WorkflowSummary' });
export type WorkflowSummary = z.output<typeof workflowSummary>;
