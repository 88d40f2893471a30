/** What workers send, and what they are told about queues. */

import { z } from 'zod';
import { listOf } from './collections.js';
import { flag, integer, jsonObject, MAX_NAME_LENGTH, plainText, withoutNulls } from './fields.js';

export const reportedStatus = z.enum(['IN_PROGRESS', 'COMPLETED', 'FAILED', 'FAILED_WITH_TERMINAL_ERROR']);
export type ReportedStatus = z.output<typeof reportedStatus>;

/** Of a workflow or a task. */
export const id = plainText(MAX_NAME_LENGTH);
export const workerId = plainText(1000);
export const domain = plainText(1000).refine((text) => !/\p{Cc}/u.test(text), 'must not contain control characters');

const givenLog = withoutNulls(z.object({ log: z.string().default(''), createdTime: z.number().optional() }));

export const taskResult = withoutNulls(
  z.object({
    workflowInstanceId: id.optional(),
    taskId: id,
    status: reportedStatus.optional(),
    outputData: jsonObject.default({}),
    reasonForIncompletion: z.string().optional(),
    workerId: workerId.optional(),
    callbackAfterSeconds: integer(0, 100_000_000_000).default(0),
    extendLease: flag.default(false),
    logs: listOf(givenLog).default([]),
    externalOutputPayloadStoragePath: z.literal('', 'the built-in engine has no external payload storage').optional(),
  }),
).meta({ id: 'TaskResult' });
export type TaskResult = z.output<typeof taskResult>;

export const taskLog = z
  .object({ log: z.string(), taskId: z.string(), createdTime: z.int() })
  .meta({ id: 'TaskExecLog' });
export type TaskLog = z.output<typeof taskLog>;

export const pollData = z
  .object({ queueName: z.string(), domain: z.string().optional(), workerId: z.string(), lastPollTime: z.int() })
  .meta({ id: 'PollData' });
export type PollData = z.output<typeof pollData>;
