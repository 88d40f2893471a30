/** Conductor's routes for workflow definitions. */

import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { groupBy } from '../../common/group-by.js';
import type { MetadataService } from '../../engine/metadata/metadata-service.js';
import type { EngineChecks } from '../../warnings/engine-checks.js';
import { Warnings } from '../../warnings/warnings.js';
import { definitionVersion, type WorkflowDef, workflowDef } from '../../wire/definitions.js';
import { flag, name } from '../../wire/fields.js';
import { bulkOf, bulkReply } from '../../wire/replies.js';
import { type Api, emptyReply, type Routes } from '../api.js';
import { setWarningsHeader } from './warnings.js';

const PATH = '/api/metadata/workflow';
const tags = ['Definitions'];

const summary = z
  .object({ name: z.string(), version: z.int(), createTime: z.number().optional(), updateTime: z.number().optional() })
  .meta({ id: 'WorkflowDefSummary' });
type Summary = z.output<typeof summary>;

function summarize({ name, version, createTime, updateTime }: WorkflowDef): Summary {
  return { name, version, createTime, updateTime };
}

function byName(definitions: WorkflowDef[]): Map<string, WorkflowDef[]> {
  return groupBy(definitions, ({ name }) => name);
}

function writingRoutes(api: Api, metadata: MetadataService, checks: EngineChecks): void {
  const warn = async (reply: FastifyReply, definitions: WorkflowDef[]): Promise<void> =>
    setWarningsHeader(reply, definitions, await new Warnings(checks, definitions).ofWorkflows(definitions));
  api.post(
    PATH,
    {
      schema: {
        operationId: 'createWorkflowDef',
        summary: 'Create a workflow definition; 409 if that version exists, unless `overwrite` is set',
        tags,
        querystring: z.object({ overwrite: flag.default(false) }),
        body: workflowDef,
        response: { 200: emptyReply },
      },
    },
    async ({ body, query, caller }, reply) => {
      await metadata.createWorkflow(body, query.overwrite, caller);
      await warn(reply, [body]);
    },
  );
  api.put(
    PATH,
    {
      schema: {
        operationId: 'saveWorkflowDefs',
        summary: 'Create or replace workflow definitions, all or none',
        tags,
        body: bulkOf(workflowDef),
        response: { 200: bulkReply },
      },
    },
    async ({ body, caller }, reply) => {
      await metadata.saveWorkflows(body, caller);
      await warn(reply, body);
      return { bulkSuccessfulResults: body.map(({ name }) => name), bulkErrorResults: {} };
    },
  );
  api.post(
    `${PATH}/validate`,
    {
      schema: {
        operationId: 'validateWorkflowDef',
        summary: 'Check a workflow definition without saving it',
        tags,
        body: workflowDef,
        response: { 200: emptyReply },
      },
    },
    async ({ body }, reply) => {
      await metadata.checkWorkflow(body);
      await warn(reply, [body]);
    },
  );
  api.delete(
    `${PATH}/:name/:version`,
    {
      schema: {
        operationId: 'deleteWorkflowDef',
        summary: 'Delete one version of a workflow definition; its runs are not affected',
        tags,
        params: z.object({ name, version: definitionVersion }),
        response: { 200: emptyReply },
      },
    },
    ({ params, caller }) => metadata.delete('workflow', params.name, params.version, caller),
  );
}

function readingRoutes(api: Api, metadata: MetadataService): void {
  api.get(
    PATH,
    {
      schema: {
        operationId: 'listWorkflowDefs',
        summary: 'Every version of every workflow definition',
        tags,
        response: { 200: z.array(workflowDef) },
      },
    },
    () => metadata.workflows(),
  );
  api.get(
    `${PATH}/latest-versions`,
    {
      schema: {
        operationId: 'listLatestWorkflowDefs',
        summary: 'The latest version of each workflow definition',
        tags,
        response: { 200: z.array(workflowDef) },
      },
    },
    async () => [...byName(await metadata.workflows()).values()].flatMap((versions) => versions.slice(-1)),
  );
  api.get(
    `${PATH}/:name`,
    {
      schema: {
        operationId: 'getWorkflowDef',
        summary: 'A workflow definition; the latest version by default',
        tags,
        params: z.object({ name }),
        querystring: z.object({ version: definitionVersion.optional() }),
        response: { 200: workflowDef },
      },
    },
    ({ params, query }) => metadata.workflow(params.name, query.version),
  );
}

function summaryRoutes(api: Api, metadata: MetadataService): void {
  api.get(
    `${PATH}/names`,
    {
      schema: {
        operationId: 'listWorkflowNames',
        summary: 'The names of the workflow definitions',
        tags,
        response: { 200: z.array(z.string()) },
      },
    },
    async () => [...byName(await metadata.workflows()).keys()],
  );
  api.get(
    `${PATH}/names-and-versions`,
    {
      schema: {
        operationId: 'listWorkflowNamesAndVersions',
        summary: 'The versions of each workflow definition, by name',
        tags,
        response: { 200: z.record(z.string(), z.array(summary)) },
      },
    },
    async () =>
      Object.fromEntries([...byName(await metadata.workflows())].map(([name, all]) => [name, all.map(summarize)])),
  );
  api.get(
    `${PATH}/:name/versions`,
    {
      schema: {
        operationId: 'listWorkflowVersions',
        summary: 'The versions of one workflow definition',
        tags,
        params: z.object({ name }),
        response: { 200: z.array(summary) },
      },
    },
    async ({ params }) => (await metadata.workflows(params.name)).map(summarize),
  );
}

export function workflowDefinitionRoutes(metadata: MetadataService, checks: EngineChecks): Routes {
  return (api) => {
    writingRoutes(api, metadata, checks);
    readingRoutes(api, metadata);
    summaryRoutes(api, metadata);
  };
}
