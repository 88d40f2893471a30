/** The requests that rerun, test or wait for a workflow, and the replies that are theirs alone. */

import { z } from 'zod';
import { dictionaryOf, listOf } from './collections.js';
import { integer, jsonObject, MAX_NAME_LENGTH, plainText, withoutNulls } from './fields.js';
import { workflowStatus } from './start-request.js';
import { id, reportedStatus } from './task-requests.js';
import { task, taskStatus } from './workflow.js';

export const rerunRequest = withoutNulls(
  z.object({
    reRunFromTaskId: id.optional(),
    taskInput: jsonObject.optional(),
    workflowInput: jsonObject.optional(),
    correlationId: plainText(MAX_NAME_LENGTH).optional(),
  }),
).meta({ id: 'RerunWorkflowRequest' });
export type RerunRequest = z.output<typeof rerunRequest>;

export const skipRequest = withoutNulls(
  z.object({ taskInput: jsonObject.default({}), taskOutput: jsonObject.default({}) }),
).meta({ id: 'SkipTaskRequest' });
export type SkipRequest = z.output<typeof skipRequest>;

const milliseconds = integer(0, 1e12).default(0);
const taskMock = withoutNulls(
  z.object({
    status: reportedStatus.default('COMPLETED'),
    output: jsonObject.default({}),
    executionTime: milliseconds,
    queueWaitTime: milliseconds,
  }),
);
export type TaskMock = z.output<typeof taskMock>;

export interface Mocks {
  taskRefToMockOutput: Record<string, TaskMock[]>;
  subWorkflowTestRequest: Record<string, Mocks>;
}

export const mocks: z.ZodType<Mocks> = withoutNulls(
  z.object({
    taskRefToMockOutput: dictionaryOf(z.string(), listOf(taskMock).max(10_000)).default({}),
    subWorkflowTestRequest: dictionaryOf(
      z.string(),
      z.lazy(() => mocks),
    ).default({}),
  }),
).meta({ id: 'WorkflowMocks' });

export const returnStrategy = z.enum(['TARGET_WORKFLOW', 'BLOCKING_WORKFLOW', 'BLOCKING_TASK', 'BLOCKING_TASK_INPUT']);
export type ReturnStrategy = z.output<typeof returnStrategy>;

/** A workflow or a task, as `responseType` says. */
export const executionReply = z
  .object({
    responseType: returnStrategy,
    requestId: z.string(),
    targetWorkflowId: z.string(),
    targetWorkflowStatus: workflowStatus,
    signalTimeout: z.boolean(),
    workflowId: z.string(),
    correlationId: z.string().optional(),
    status: workflowStatus.or(taskStatus),
    input: jsonObject,
    output: jsonObject,
    priority: z.int(),
    createdBy: z.string().optional(),
    createTime: z.int(),
    updateTime: z.int(),
    reasonForIncompletion: z.string().optional(),
    variables: jsonObject.optional(),
    tasks: z.array(task).optional(),
    taskId: z.string().optional(),
    taskType: z.string().optional(),
    taskDefName: z.string().optional(),
    referenceTaskName: z.string().optional(),
    retryCount: z.int().optional(),
    workflowType: z.string().optional(),
  })
  .meta({ id: 'SignalResponse' });
export type ExecutionReply = z.output<typeof executionReply>;

export const statusReply = z
  .object({
    workflowId: z.string(),
    correlationId: z.string().optional(),
    status: workflowStatus,
    output: jsonObject.optional(),
    variables: jsonObject.optional(),
  })
  .meta({ id: 'WorkflowStatus' });
