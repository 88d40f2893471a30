/** Conductor's routes that pause, resume, end and revive workflows, one at a time or many. */

import { z } from 'zod';
import type { WorkflowControl } from '../../engine/workflow-control.js';
import type { WorkflowQueries } from '../../engine/workflow-queries.js';
import { flag, plainText } from '../../wire/fields.js';
import { type BulkReply, bulkOf, bulkReply, inBulk } from '../../wire/replies.js';
import { id } from '../../wire/task-requests.js';
import { rerunRequest, skipRequest } from '../../wire/workflow-requests.js';
import { emptyReply, type Routes, textReply } from '../api.js';

const PATH = '/api/workflow/:workflowId';
const tags = ['Workflows'];
const params = z.object({ workflowId: id });
const done = { 200: emptyReply };

const termination = z.object({
  reason: z.string().max(10_000).optional(),
  triggerFailureWorkflow: flag.default(false).describe("Also start the definition's failureWorkflow"),
});
const retrying = z.object({ resumeSubworkflowTasks: flag.default(false) });
const restarting = z.object({ useLatestDefinitions: flag.default(false) });

export function workflowControlRoutes(control: WorkflowControl): Routes {
  return (api) => {
    api.put(
      `${PATH}/pause`,
      {
        schema: {
          operationId: 'pauseWorkflow',
          summary: 'Pause a workflow: it schedules no further tasks until it is resumed',
          tags,
          params,
          response: done,
        },
      },
      ({ params }) => control.pause(params.workflowId),
    );
    api.put(
      `${PATH}/resume`,
      { schema: { operationId: 'resumeWorkflow', summary: 'Resume a paused workflow', tags, params, response: done } },
      ({ params }) => control.resume(params.workflowId),
    );
    api.put(
      `${PATH}/skiptask/:ref`,
      {
        schema: {
          operationId: 'skipTask',
          summary: 'Skip a task that has not been scheduled yet',
          tags,
          params: params.extend({ ref: plainText(1000) }),
          body: skipRequest.nullish(),
          response: done,
        },
      },
      ({ params, body }) => control.skip(params.workflowId, params.ref, body ?? { taskInput: {}, taskOutput: {} }),
    );
    api.put(
      '/api/workflow/decide/:workflowId',
      {
        schema: {
          operationId: 'decideWorkflow',
          summary: 'Evaluate a workflow now. The engine also does so after every change',
          tags,
          params,
          response: done,
        },
      },
      ({ params }) => control.decide(params.workflowId),
    );
    api.delete(
      PATH,
      {
        schema: {
          operationId: 'terminateWorkflow',
          summary: 'Terminate a workflow and its sub-workflows',
          tags,
          params,
          querystring: termination,
          response: done,
        },
      },
      ({ params, query }) => control.terminate(params.workflowId, query.reason, query.triggerFailureWorkflow),
    );
  };
}

export function workflowRetryRoutes(control: WorkflowControl): Routes {
  return (api) => {
    api.post(
      `${PATH}/retry`,
      {
        schema: {
          operationId: 'retryWorkflow',
          summary: 'Give each failed or cancelled task one more attempt',
          tags,
          params,
          querystring: retrying,
          response: { 204: emptyReply },
        },
      },
      async ({ params, query }, reply) => {
        await control.retry(params.workflowId, query.resumeSubworkflowTasks);
        return reply.code(204).send(undefined);
      },
    );
    api.post(
      `${PATH}/restart`,
      {
        schema: {
          operationId: 'restartWorkflow',
          summary: 'Discard the tasks of an ended workflow, and run it again',
          tags,
          params,
          querystring: restarting,
          response: { 204: emptyReply },
        },
      },
      async ({ params, query }, reply) => {
        await control.restart(params.workflowId, query.useLatestDefinitions);
        return reply.code(204).send(undefined);
      },
    );
    api.post(
      `${PATH}/rerun`,
      {
        schema: {
          operationId: 'rerunWorkflow',
          summary: 'Run an ended workflow again, from the start or from a task',
          tags,
          params,
          body: rerunRequest.nullish(),
          response: { 200: textReply },
        },
      },
      async ({ params, body }, reply) => {
        await control.rerun(params.workflowId, body ?? {});
        return reply.type('text/plain').send(params.workflowId);
      },
    );
  };
}

type BulkAction = (ids: readonly string[], act: (id: string) => Promise<void>) => Promise<BulkReply>;

/** As many as fit in memory are begun together, so that they share commits. */
function inBatches(queries: WorkflowQueries): BulkAction {
  return async (ids, act) => {
    const acts = new Map<string, Promise<void>>();
    for (const batch of await queries.batches([...new Set(ids)], true)) {
      for (const each of batch) acts.set(each, act(each));
      await Promise.allSettled(batch.map((each) => acts.get(each)));
    }
    return inBulk(ids, async (each) => acts.get(each));
  };
}

export function workflowBulkRoutes(control: WorkflowControl, queries: WorkflowQueries): Routes {
  const together = inBatches(queries);
  const bulk = { tags, body: bulkOf(id), response: { 200: bulkReply } };
  return (api) => {
    api.put(
      '/api/workflow/bulk/pause',
      { schema: { operationId: 'pauseWorkflows', summary: 'Pause many workflows', ...bulk } },
      ({ body }) => together(body, (each) => control.pause(each)),
    );
    api.put(
      '/api/workflow/bulk/resume',
      { schema: { operationId: 'resumeWorkflows', summary: 'Resume many workflows', ...bulk } },
      ({ body }) => together(body, (each) => control.resume(each)),
    );
    api.post(
      '/api/workflow/bulk/retry',
      { schema: { operationId: 'retryWorkflows', summary: 'Retry many workflows', querystring: retrying, ...bulk } },
      ({ body, query }) => together(body, (each) => control.retry(each, query.resumeSubworkflowTasks)),
    );
    api.post(
      '/api/workflow/bulk/restart',
      {
        schema: {
          operationId: 'restartWorkflows',
          summary: 'Restart many workflows',
          querystring: restarting,
          ...bulk,
        },
      },
      ({ body, query }) => together(body, (each) => control.restart(each, query.useLatestDefinitions)),
    );
    api.post(
      '/api/workflow/bulk/terminate',
      {
        schema: {
          operationId: 'terminateWorkflows',
          summary: 'Terminate many workflows',
          querystring: termination,
          ...bulk,
        },
      },
      ({ body, query }) =>
        together(body, (each) => control.terminate(each, query.reason, query.triggerFailureWorkflow)),
    );
  };
}
