/** Conductor's routes for a task's result, its log, and the task itself. */

import { z } from 'zod';
import { NotFound } from '../../common/errors.js';
import type { TaskQueues } from '../../engine/task-queues.js';
import type { TaskUpdates } from '../../engine/task-updates.js';
import type { WorkflowQueries } from '../../engine/workflow-queries.js';
import { jsonObject, plainText } from '../../wire/fields.js';
import { id, reportedStatus, taskLog, taskResult, workerId } from '../../wire/task-requests.js';
import { task, workflow } from '../../wire/workflow.js';
import { emptyReply, type Routes, textReply } from '../api.js';

const tags = ['Tasks'];
const params = z.object({ taskId: id });

const byReference = {
  tags,
  params: z.object({ workflowId: id, ref: plainText(1000), status: reportedStatus }),
  querystring: z.object({ workerid: workerId.optional() }),
  body: jsonObject.nullish(),
};

/** JavaScript's client quotes the line as JSON; the others send it as it is. */
function unquoted(body: string): string {
  try {
    return body.startsWith('"') ? String(JSON.parse(body)) : body;
  } catch {
    return body;
  }
}

export function taskUpdateRoutes(updates: TaskUpdates, queues: TaskQueues, queries: WorkflowQueries): Routes {
  return (api) => {
    api.post(
      '/api/tasks',
      {
        schema: {
          operationId: 'updateTask',
          summary: 'Update a task, and return its id',
          tags,
          body: taskResult,
          response: { 200: textReply },
        },
      },
      async ({ body }, reply) => {
        await updates.update(body);
        return reply.type('text/plain').send(body.taskId);
      },
    );
    api.post(
      '/api/tasks/update-v2',
      {
        schema: {
          operationId: 'updateTaskAndPoll',
          summary: 'Update a task. If that ends it, also poll the next task of its type and domain',
          tags,
          body: taskResult,
          response: { 200: task, 204: emptyReply },
        },
      },
      async ({ body }, reply) => {
        const from = await updates.update(body);
        const [next] = from ? await queues.poll({ ...from, workerId: body.workerId, count: 1, timeout: 0 }) : [];
        return next ?? reply.code(204).send(undefined);
      },
    );
    api.post(
      '/api/tasks/:workflowId/:ref/:status',
      {
        schema: {
          operationId: 'updateTaskByReference',
          summary:
            "Report on a workflow's open task, merging the body into its output; answers with its id, or nothing",
          ...byReference,
          response: { 200: textReply },
        },
      },
      async ({ params, query, body }, reply) => {
        const taskId = await updates.updateByReference({ ...params, output: body ?? {}, workerId: query.workerid });
        return reply.type('text/plain').send(taskId ?? '');
      },
    );
    api.post(
      '/api/tasks/:workflowId/:ref/:status/sync',
      {
        schema: {
          operationId: 'updateTaskByReferenceAndGetWorkflow',
          summary: "Report on a workflow's open task, and get the workflow",
          ...byReference,
          response: { 200: workflow },
        },
      },
      async ({ params, query, body }) => {
        const taskId = await updates.updateByReference({ ...params, output: body ?? {}, workerId: query.workerid });
        if (!taskId) throw new NotFound(`Workflow ${params.workflowId} has no open task ${params.ref}`);
        return queries.get(params.workflowId, true);
      },
    );
  };
}

export function taskRoutes(updates: TaskUpdates): Routes {
  return (api) => {
    api.get(
      '/api/tasks/:taskId',
      { schema: { operationId: 'getTask', summary: 'A task', tags, params, response: { 200: task } } },
      ({ params }) => updates.get(params.taskId),
    );
    api.post(
      '/api/tasks/:taskId/log',
      {
        config: { textBody: true },
        schema: {
          operationId: 'addTaskLog',
          summary: "Add a line to a task's log",
          tags,
          params,
          body: z.string().default(''),
          response: { 200: emptyReply },
        },
      },
      ({ params, body }) => updates.addLog(params.taskId, unquoted(body)),
    );
    api.get(
      '/api/tasks/:taskId/log',
      {
        schema: {
          operationId: 'getTaskLogs',
          summary: "A task's log, oldest line first",
          tags,
          params,
          response: { 200: z.array(taskLog), 204: emptyReply },
        },
      },
      async ({ params }, reply) => {
        const lines = await updates.logs(params.taskId);
        return lines.length > 0 ? lines : reply.code(204).send(undefined);
      },
    );
  };
}
