/** Conductor's routes that start a workflow. */

import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { MINUTE, SECOND } from '../../common/clock.js';
import type { SynchronousStarts } from '../../engine/synchronous-starts.js';
import type { TestRuns } from '../../engine/test-runs.js';
import type { WorkflowControl } from '../../engine/workflow-control.js';
import { definitionVersion } from '../../wire/definitions.js';
import { integer, jsonObject, MAX_NAME_LENGTH, name, parseInput, plainText } from '../../wire/fields.js';
import { type StartWorkflowRequest, startWorkflowRequest } from '../../wire/start-request.js';
import { workflow } from '../../wire/workflow.js';
import { executionReply, mocks, returnStrategy } from '../../wire/workflow-requests.js';
import { type Routes, textReply } from '../api.js';
import { callerGone } from '../caller-gone.js';

const DEFAULT_WAIT = 10 * SECOND;
const LONGEST_WAIT = 10 * MINUTE;

const tags = ['Workflows'];

const by = (actor: string, request: StartWorkflowRequest): StartWorkflowRequest =>
  actor ? { ...request, createdBy: actor } : request;

export function workflowStartRoutes(control: WorkflowControl): Routes {
  return (api) => {
    api.post(
      '/api/workflow',
      {
        schema: {
          operationId: 'startWorkflow',
          summary: 'Start a workflow; answers with its id',
          tags,
          body: startWorkflowRequest,
          response: { 200: textReply },
        },
      },
      async ({ body, actor }, reply) => {
        const id = await control.start(by(actor, body));
        return reply.type('text/plain').send(id);
      },
    );
    api.post(
      '/api/workflow/:name',
      {
        schema: {
          operationId: 'startWorkflowByName',
          summary: 'Start a workflow with the body as its input; answers with its id',
          tags,
          params: z.object({ name }),
          querystring: z.object({
            version: definitionVersion.optional(),
            correlationId: plainText(MAX_NAME_LENGTH).optional(),
            priority: integer(0, 99).default(0),
          }),
          body: jsonObject.nullish(),
          response: { 200: textReply },
        },
      },
      async ({ params, query, body, actor }, reply) => {
        const id = await control.start(by(actor, { ...params, ...query, input: body ?? {}, taskToDomain: {} }));
        return reply.type('text/plain').send(id);
      },
    );
  };
}

export function synchronousStartRoutes(
  control: WorkflowControl,
  starts: SynchronousStarts,
  testRuns: TestRuns,
): Routes {
  return (api) => {
    api.post(
      '/api/workflow/execute/:name/:version',
      {
        schema: {
          operationId: 'executeWorkflow',
          summary: 'Start a workflow, and wait until it ends, stops at an untimed WAIT or finishes a named task',
          tags,
          params: z.object({ name, version: definitionVersion }),
          querystring: z.object({
            requestId: z.string().optional(),
            waitUntilTaskRef: z.string().default(''),
            waitForSeconds: integer(0, 2 ** 31 - 1).default(0),
            returnStrategy: returnStrategy.default('TARGET_WORKFLOW'),
          }),
          body: jsonObject.nullish().describe('A StartWorkflowRequest; its name and version are those of the path'),
          response: { 200: executionReply },
        },
      },
      async ({ params, query, body, actor }, reply) => {
        const request = parseInput(startWorkflowRequest, {
          ...body,
          name: params.name,
          version: params.version || undefined,
        });
        return starts.watch(await control.start(by(actor, request)), {
          requestId: query.requestId ?? randomUUID(),
          untilRefs: query.waitUntilTaskRef.split(',').map((ref) => ref.trim()),
          returnStrategy: query.returnStrategy,
          timeout: Math.min(query.waitForSeconds * SECOND || DEFAULT_WAIT, LONGEST_WAIT),
          signal: callerGone(reply),
        });
      },
    );
    api.post(
      '/api/workflow/test',
      {
        schema: {
          operationId: 'testWorkflow',
          summary: 'Run a workflow with mocked results for its workers, waits and HTTP calls',
          tags,
          body: z.intersection(startWorkflowRequest, mocks),
          response: { 200: workflow },
        },
      },
      ({ body, actor }) => testRuns.run(by(actor, body), body),
    );
  };
}
