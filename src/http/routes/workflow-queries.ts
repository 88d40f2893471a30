/** Conductor's routes that find and show workflows. */

import { z } from 'zod';
import type { WorkflowQueries } from '../../engine/workflow-queries.js';
import { definitionVersion } from '../../wire/definitions.js';
import { flag, instant, integer, MAX_NAME_LENGTH, name, plainText } from '../../wire/fields.js';
import { bulkOf, bulkReply, pageOf } from '../../wire/replies.js';
import { id } from '../../wire/task-requests.js';
import { task, taskStatus, workflow, workflowSummary } from '../../wire/workflow.js';
import { statusReply } from '../../wire/workflow-requests.js';
import type { Routes } from '../api.js';
import { callerGone } from '../caller-gone.js';

const MAX_PAGE_SIZE = 5000;
const MAX_PAGE_START = 1_000_000;

const tags = ['Workflows'];
const params = z.object({ workflowId: id });
const correlationId = plainText(MAX_NAME_LENGTH);
/** Repeated, or separated by commas. */
const taskStatuses = z.preprocess((given) => String(given).toUpperCase().split(','), z.array(taskStatus));
const correlating = z.object({ includeClosed: flag.default(false), includeTasks: flag.default(false) });

export function workflowReadRoutes(queries: WorkflowQueries): Routes {
  return (api) => {
    api.get(
      '/api/workflow/:workflowId',
      {
        schema: {
          operationId: 'getWorkflow',
          summary: 'A workflow, with its tasks',
          tags,
          params,
          querystring: z.object({ includeTasks: flag.default(true) }),
          response: { 200: workflow },
        },
      },
      ({ params, query }) => queries.get(params.workflowId, query.includeTasks),
    );
    api.get(
      '/api/workflow/:workflowId/tasks',
      {
        schema: {
          operationId: 'getWorkflowTasks',
          summary: "A page of a workflow's tasks, in the order of scheduling",
          tags,
          params,
          querystring: z.object({
            start: integer(0, MAX_PAGE_START).default(0),
            count: integer(0, 2 ** 31 - 1).default(15),
            status: taskStatuses.default([]),
          }),
          response: { 200: pageOf(task) },
        },
      },
      ({ params, query }) => queries.tasks(params.workflowId, query.status, query.start, query.count),
    );
    api.post(
      '/api/workflow/bulk/search',
      {
        schema: {
          operationId: 'getWorkflows',
          summary: 'Many workflows, by their ids',
          tags,
          querystring: z.object({ includeTasks: flag.default(true) }),
          body: bulkOf(id),
          response: { 200: bulkReply.extend({ bulkSuccessfulResults: z.array(workflow) }) },
        },
      },
      async ({ body, query }) => {
        const missing = new Set(body);
        const found = await queries.getMany([...missing], query.includeTasks);
        for (const { workflowId } of found) missing.delete(workflowId);
        const errors = [...missing].map((each) => [each, `No such workflow: ${each}`]);
        return { bulkSuccessfulResults: found, bulkErrorResults: Object.fromEntries(errors) };
      },
    );
    api.get(
      '/api/workflow/:workflowId/status',
      {
        schema: {
          operationId: 'getWorkflowStatus',
          summary: "A workflow's status, and on request its output and variables",
          tags,
          params,
          querystring: z.object({ includeOutput: flag.default(false), includeVariables: flag.default(false) }),
          response: { 200: statusReply },
        },
      },
      async ({ params, query }) => {
        const { workflowId, correlationId, status, output, variables } = await queries.get(params.workflowId, false);
        return {
          workflowId,
          correlationId,
          status,
          ...(query.includeOutput && { output }),
          ...(query.includeVariables && { variables }),
        };
      },
    );
  };
}

export function workflowSearchRoutes(queries: WorkflowQueries): Routes {
  return (api) => {
    api.get(
      '/api/workflow/search',
      {
        schema: {
          operationId: 'searchWorkflows',
          summary: 'Search workflows; newest first unless sorted otherwise',
          tags,
          querystring: z.object({
            query: z.string().optional(),
            freeText: plainText(1000).optional(),
            sort: z.string().optional(),
            start: integer(0, MAX_PAGE_START).default(0),
            size: integer(0, MAX_PAGE_SIZE).default(100),
            payloads: flag.default(true).describe('With false, input and output are left empty, which is faster'),
          }),
          response: { 200: pageOf(workflowSummary) },
        },
      },
      ({ query }, reply) => queries.search(query, query.payloads, callerGone(reply)),
    );
    api.get(
      '/api/workflow/running/:name',
      {
        schema: {
          operationId: 'listRunningWorkflows',
          summary: 'The ids of the unfinished workflows of a name',
          tags,
          params: z.object({ name }),
          querystring: z.object({
            version: definitionVersion.optional(),
            startTime: instant.optional(),
            endTime: instant.optional(),
          }),
          response: { 200: z.array(z.string()) },
        },
      },
      ({ params, query }) => queries.running(params.name, query.version, query.startTime, query.endTime || undefined),
    );
    api.get(
      '/api/workflow/:name/correlated/:correlationId',
      {
        schema: {
          operationId: 'getCorrelatedWorkflows',
          summary: 'The workflows of a name that have a correlation id; by default the unfinished ones',
          tags,
          params: z.object({ name, correlationId }),
          querystring: correlating,
          response: { 200: z.array(workflow) },
        },
      },
      ({ params, query }) =>
        queries.correlated(params.name, [params.correlationId], query.includeClosed, query.includeTasks),
    );
    api.post(
      '/api/workflow/:name/correlated',
      {
        schema: {
          operationId: 'getManyCorrelatedWorkflows',
          summary: 'The workflows of a name, by correlation id',
          tags,
          params: z.object({ name }),
          querystring: correlating,
          body: bulkOf(correlationId),
          response: { 200: z.record(z.string(), z.array(workflow)) },
        },
      },
      async ({ params, query, body }) => {
        const found = await queries.correlated(params.name, body, query.includeClosed, query.includeTasks);
        return Object.fromEntries(
          body.map((each) => [each, found.filter((one) => (one.correlationId ?? '') === each)]),
        );
      },
    );
  };
}
