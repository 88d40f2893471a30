/** The cleaner's routes: its state, passes, rules, holds and audit trail. */

import { z } from 'zod';
import { passNotFound } from '../../retention/confirmation.js';
import type { Holds } from '../../retention/holds.js';
import type { Overview } from '../../retention/overview.js';
import type { RetentionStores } from '../../retention/stores.js';
import type { WorkflowHistoryCleaner } from '../../retention/workflow-history-cleaner.js';
import { workflowRetention } from '../../wire/legal-holds.js';
import * as wire from '../../wire/retention.js';
import { type Api, emptyReply, type Routes } from '../api.js';
import { bareFlagsAreTrue } from '../bare-flags.js';
import { callerGone } from '../caller-gone.js';
import { conditionalHeaders, withETag, writerOf } from '../revisions.js';

export interface RetentionServices {
  cleaner: WorkflowHistoryCleaner;
  overview: Overview;
  holds: Holds;
  stores: RetentionStores;
}

const about = (operationId: string, summary: string): { operationId: string; summary: string; tags: string[] } => ({
  operationId,
  summary,
  tags: ['Retention'],
});

export function retentionRoutes(services: RetentionServices): Routes {
  return (api) => {
    for (const register of [stateRoutes, passRoutes, ruleRoutes, holdRoutes]) register(api, services);
  };
}

function stateRoutes(api: Api, { overview, stores }: RetentionServices): void {
  api.get(
    '/api/retention',
    {
      schema: {
        ...about('getRetention', "The cleaner's settings, its next and last run, and the backlog by age"),
        response: { 200: wire.retentionStatus },
      },
    },
    () => overview.status(),
  );
  api.get(
    '/api/retention/workflows/:workflowId',
    {
      schema: {
        ...about('getWorkflowRetention', "A workflow's holds, its rule, and when it expires"),
        params: wire.workflowParams,
        response: { 200: workflowRetention },
      },
    },
    ({ params }) => overview.retentionOf(params.workflowId),
  );
  api.get(
    '/api/retention/audit',
    {
      schema: {
        ...about('searchAudit', 'What was deleted, when and why; newest first'),
        querystring: wire.auditQuery,
        response: { 200: wire.auditPage },
      },
    },
    ({ query }, reply) => stores.audit.search(query, callerGone(reply)),
  );
}

function passRoutes(api: Api, { cleaner, stores }: RetentionServices): void {
  api.post(
    '/api/retention/runs',
    {
      preValidation: bareFlagsAreTrue,
      schema: {
        ...about('startPass', 'Starts a pass of the cleaner, or a dry run'),
        querystring: wire.runQuery,
        body: wire.runBody,
        response: { 200: wire.passReport, 202: wire.passReport },
      },
    },
    async ({ query: { dryRun, wait, confirm }, caller }, reply) => {
      const { report, ended } = await cleaner.startPass({ dryRun, trigger: 'request', ...caller, confirms: confirm });
      if (wait) await ended;
      return reply.code(wait ? 200 : 202).send(report);
    },
  );
  api.get(
    '/api/retention/runs',
    {
      schema: {
        ...about('listPasses', 'Reports of passes, newest first'),
        querystring: wire.runsQuery,
        response: { 200: z.array(wire.passReport) },
      },
    },
    ({ query }) => stores.passes.list(query.start, query.size),
  );
  api.get(
    '/api/retention/runs/:id',
    {
      schema: {
        ...about('getPass', 'The report of one pass, with its progress while it runs'),
        params: wire.runParams,
        response: { 200: wire.passReport },
      },
    },
    async ({ params: { id } }) => {
      const report = await stores.passes.find(id);
      if (!report) throw passNotFound(id);
      return report;
    },
  );
  api.post(
    '/api/retention/runs/:id/stop',
    {
      schema: {
        ...about('stopPass', 'Stops a pass or a dry run after the deletions under way'),
        description:
          'Answers 202 when the pass runs on another node and has not stopped yet. A pass that has ended stays as it is.',
        params: wire.runParams,
        response: { 200: wire.passReport, 202: wire.passReport },
      },
    },
    async ({ params, actor }, reply) => {
      const report = await cleaner.stopPass(params.id, actor);
      return reply.code(report.state === 'RUNNING' ? 202 : 200).send(report);
    },
  );
}

function ruleRoutes(api: Api, { overview, stores }: RetentionServices): void {
  api.get(
    '/api/retention/rules',
    { schema: { ...about('getRetentionRules', 'The rules, in order'), response: { 200: wire.retentionRules } } },
    async (_, reply) => withETag(reply, await stores.rules.readWithRevision()).rules,
  );
  api.put(
    '/api/retention/rules',
    {
      schema: {
        ...about('saveRetentionRules', 'Replaces the rules. The first that matches a workflow wins'),
        headers: conditionalHeaders,
        body: wire.rulesRequest,
        response: { 200: wire.savedRules },
      },
    },
    async (request, reply) => withETag(reply, await overview.saveRules(request.body, writerOf(request))),
  );
  api.post(
    '/api/retention/rules/preview',
    {
      schema: {
        ...about(
          'previewRetentionRules',
          'Counts the stored workflows that these rules would make deletable. Saves nothing',
        ),
        body: wire.rulesRequest,
        response: { 200: wire.rulePreview },
      },
    },
    ({ body }, reply) => overview.previewRules(body, callerGone(reply)),
  );
}

function holdRoutes(api: Api, { holds }: RetentionServices): void {
  api.get(
    '/api/retention/holds',
    {
      schema: {
        ...about('listHolds', 'The holds, newest first'),
        querystring: wire.holdsQuery,
        response: { 200: z.array(wire.hold) },
      },
    },
    ({ query }) => holds.list(query.start, query.size),
  );
  api.put(
    '/api/retention/holds/:workflowId',
    {
      schema: {
        ...about('placeHold', 'Keeps a workflow and its family from being deleted'),
        params: wire.workflowParams,
        body: wire.holdRequest,
        response: { 200: wire.hold },
      },
    },
    ({ params, body, caller }) => holds.place(params.workflowId, body?.reason ?? '', caller),
  );
  api.delete(
    '/api/retention/holds/:workflowId',
    {
      schema: {
        ...about('releaseHold', 'Releases a hold'),
        params: wire.workflowParams,
        response: { 200: emptyReply },
      },
    },
    async ({ params, caller }, reply) => {
      await holds.release(params.workflowId, caller);
      return reply.send();
    },
  );
}
