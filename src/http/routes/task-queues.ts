/** Conductor's routes for polling, and for looking at queues. */

import { z } from 'zod';
import { MINUTE } from '../../common/clock.js';
import { MAX_CLAIMED_AT_ONCE } from '../../engine/running/claims.js';
import type { TaskQueues } from '../../engine/task-queues.js';
import { integer, taskName } from '../../wire/fields.js';
import { domain, pollData, workerId } from '../../wire/task-requests.js';
import { task } from '../../wire/workflow.js';
import { emptyReply, type Routes } from '../api.js';
import { callerGone } from '../caller-gone.js';

const LONGEST_POLL = MINUTE;
const JAVA_INT = 2 ** 31 - 1;

const tags = ['Tasks'];
const params = z.object({ taskType: taskName });
const poller = z.object({ workerid: workerId.optional(), domain: domain.optional() });
const sizes = z.record(z.string(), z.int());
const taskTypes = z.preprocess((given) => (typeof given === 'string' ? [given] : given), z.array(taskName).max(1000));

export function pollRoutes(queues: TaskQueues): Routes {
  return (api) => {
    api.get(
      '/api/tasks/poll/:taskType',
      {
        exposeHeadRoute: false,
        schema: {
          operationId: 'pollTask',
          summary: 'Poll one task, if there is any',
          tags,
          params,
          querystring: poller,
          response: { 200: task, 204: emptyReply },
        },
      },
      async ({ params, query }, reply) => {
        const [found] = await queues.poll({
          ...params,
          domain: query.domain,
          workerId: query.workerid,
          count: 1,
          timeout: 0,
        });
        return found ?? reply.code(204).send(undefined);
      },
    );
    api.get(
      '/api/tasks/poll/batch/:taskType',
      {
        exposeHeadRoute: false,
        schema: {
          operationId: 'pollTasks',
          summary:
            'Claim up to `count` tasks (1,000 at most), waiting up to `timeout` ms (a minute at most) for the first',
          tags,
          params,
          querystring: poller.extend({
            count: integer(0, JAVA_INT).default(1),
            timeout: integer(0, JAVA_INT).default(100),
          }),
          response: { 200: z.array(task) },
        },
      },
      ({ params, query }, reply) =>
        queues.poll({
          ...params,
          domain: query.domain,
          workerId: query.workerid,
          count: Math.min(query.count, MAX_CLAIMED_AT_ONCE),
          timeout: Math.min(query.timeout, LONGEST_POLL),
          signal: callerGone(reply),
        }),
    );
  };
}

export function queueRoutes(queues: TaskQueues): Routes {
  return (api) => {
    api.get(
      '/api/tasks/queue/sizes',
      {
        schema: {
          operationId: 'getQueueSizes',
          summary: 'How many tasks of each type can be polled now; without types, as /queue/all',
          tags,
          querystring: z.object({ taskType: taskTypes.optional() }),
          response: { 200: sizes },
        },
      },
      ({ query }) => queues.sizes(query.taskType),
    );
    api.get(
      '/api/tasks/queue/size',
      {
        schema: {
          operationId: 'getQueueSize',
          summary: 'How many tasks of one type and domain can be polled now',
          tags,
          querystring: z.object({ taskType: taskName, domain: domain.optional() }),
          response: { 200: z.int() },
        },
      },
      ({ query }) => queues.size(query.taskType, query.domain),
    );
    api.get(
      '/api/tasks/queue/all',
      {
        schema: {
          operationId: 'getAllQueueSizes',
          summary: 'Every queue that holds tasks, as `type` or `domain:type`',
          tags,
          response: { 200: sizes },
        },
      },
      () => queues.sizes(),
    );
    api.get(
      '/api/tasks/queue/all/verbose',
      {
        schema: {
          operationId: 'getAllQueueDetails',
          summary:
            'As /queue/all, by shard. There is one shard, `a`, and `uacked` is 0 because a poll acknowledges at once',
          tags,
          response: { 200: z.record(z.string(), z.object({ a: z.object({ size: z.int(), uacked: z.int() }) })) },
        },
      },
      async () =>
        Object.fromEntries(
          Object.entries(await queues.sizes()).map(([queue, size]) => [queue, { a: { size, uacked: 0 } }]),
        ),
    );
    api.get(
      '/api/tasks/queue/polldata',
      {
        schema: {
          operationId: 'getPollData',
          summary: 'The latest poll for a type, in each domain',
          tags,
          querystring: params,
          response: { 200: z.array(pollData) },
        },
      },
      ({ query }) => queues.pollData(query.taskType),
    );
    api.get(
      '/api/tasks/queue/polldata/all',
      {
        schema: {
          operationId: 'getAllPollData',
          summary: 'The latest poll of every queue',
          tags,
          response: { 200: z.array(pollData) },
        },
      },
      () => queues.pollData(),
    );
  };
}
