/** History, manual runs and backfills. */

import { z } from 'zod';
import type { Scheduler } from '../../../scheduler/scheduler.js';
import { integer } from '../../../wire/fields.js';
import { pageOf } from '../../../wire/replies.js';
import { backfill, backfillRequest, executionRecord, slotRecord } from '../../../wire/schedule-history.js';
import type { Api } from '../../api.js';
import { callerGone } from '../../caller-gone.js';
import { streamPage } from '../../streamed-json.js';
import { BASE, MAX_PAGE_SIZE, named, paging, SCHEDULE, soughtName } from './parameters.js';

const tags = ['Runs of schedules'];

export function runRoutes(api: Api, { timeline, manualRuns }: Scheduler): void {
  api.get(
    `${BASE}/search/executions`,
    {
      schema: {
        operationId: 'searchExecutions',
        summary: 'Search the records of slots that were claimed',
        tags,
        querystring: z.object({
          query: z.string().optional(),
          freeText: soughtName.optional(),
          sort: soughtName.optional(),
          ...paging,
        }),
        response: { 200: pageOf(executionRecord) },
      },
    },
    async ({ query }, reply) => streamPage(reply, await timeline.streamSearch(query, callerGone(reply))),
  );
  api.get(
    `${SCHEDULE}/executions`,
    {
      schema: {
        operationId: 'getScheduleExecutions',
        summary: "What became of a schedule's slots, newest first, skips included",
        tags,
        params: named,
        querystring: z.object({ limit: integer(1, MAX_PAGE_SIZE).default(100) }),
        response: { 200: z.array(slotRecord) },
      },
    },
    ({ params, query }) => timeline.executions(params.name, query.limit),
  );
  api.post(
    `${SCHEDULE}/run`,
    {
      schema: {
        operationId: 'runSchedule',
        summary: 'Run now, even when paused; its policy applies',
        tags,
        params: named,
        response: { 200: slotRecord },
      },
    },
    ({ params }) => manualRuns.runNow(params.name),
  );
}

export function backfillRoutes(api: Api, { backfills }: Scheduler): void {
  const one = { tags, params: named.extend({ id: soughtName }), response: { 200: backfill } };
  api.post(
    `${SCHEDULE}/backfill`,
    {
      schema: {
        operationId: 'startBackfill',
        summary: 'Run the slots of a past range, or count them',
        tags,
        params: named,
        body: backfillRequest,
        response: { 200: backfill },
      },
    },
    ({ params, body }) => backfills.start(params.name, body),
  );
  api.get(
    `${SCHEDULE}/backfill`,
    {
      schema: {
        operationId: 'getBackfills',
        summary: "A schedule's backfills, newest first",
        tags,
        params: named,
        response: { 200: z.array(backfill) },
      },
    },
    ({ params }) => backfills.list(params.name),
  );
  api.get(
    `${SCHEDULE}/backfill/:id`,
    { schema: { operationId: 'getBackfill', summary: "A backfill's progress", ...one } },
    ({ params }) => backfills.get(params.name, params.id),
  );
  api.delete(
    `${SCHEDULE}/backfill/:id`,
    { schema: { operationId: 'cancelBackfill', summary: 'Cancel a backfill; runs that have started go on', ...one } },
    ({ params }) => backfills.cancel(params.name, params.id),
  );
}
