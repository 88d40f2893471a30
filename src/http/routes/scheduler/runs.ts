/** Records, manual runs, reruns and backfills. */

import { z } from 'zod';
import type { Caller } from '../../../common/caller.js';
import type { Scheduler } from '../../../scheduler/scheduler.js';
import type { RequestOptions } from '../../../scheduler/service/idempotency.js';
import { integer, plainText } from '../../../wire/fields.js';
import { pageOf } from '../../../wire/replies.js';
import { rerunReply, rerunRequest, scheduledRun } from '../../../wire/runs.js';
import { backfill, backfillRequest, executionRecord, slotRecord } from '../../../wire/schedule-history.js';
import type { Api } from '../../api.js';
import { callerGone } from '../../caller-gone.js';
import { streamList, streamPage } from '../../streamed-json.js';
import { BASE, MAX_PAGE_SIZE, named, paging, SCHEDULE, soughtName } from './parameters.js';

const tags = ['Runs of schedules'];

const idempotent = z.looseObject({
  'idempotency-key': plainText(255)
    .min(1, 'must not be empty')
    .optional()
    .describe("A repeat with the same key within a day returns the first request's result, and starts nothing."),
});

function optionsOf({ headers, caller }: { headers: z.output<typeof idempotent>; caller: Caller }): RequestOptions {
  return { idempotencyKey: headers['idempotency-key'], caller };
}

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
    async ({ params, query }, reply) =>
      streamList(reply, await timeline.streamExecutions(params.name, query.limit, callerGone(reply))),
  );
  api.post(
    `${SCHEDULE}/run`,
    {
      schema: {
        operationId: 'runSchedule',
        summary: 'Run a schedule now, even if it is paused. Its policy applies',
        tags,
        params: named,
        headers: idempotent,
        response: { 200: slotRecord },
      },
    },
    (request) => manualRuns.runNow(request.params.name, optionsOf(request)),
  );
  api.post(
    `${SCHEDULE}/rerun`,
    {
      schema: {
        operationId: 'rerunSlot',
        summary: 'Run a past slot again, with the same scheduledTime',
        tags,
        params: named,
        headers: idempotent,
        body: rerunRequest,
        response: { 200: rerunReply },
      },
    },
    (request) => manualRuns.rerun(request.params.name, request.body, optionsOf(request)),
  );
  api.delete(
    `${SCHEDULE}/waiting/:executionId`,
    {
      schema: {
        operationId: 'cancelWaitingSlot',
        summary: 'Cancel a slot that waits to start; it is recorded as skipped',
        tags,
        params: named.extend({ executionId: soughtName }),
        response: { 200: scheduledRun },
      },
    },
    ({ params, caller }) => manualRuns.cancelWaiting(params.name, params.executionId, { caller }),
  );
}

export function backfillRoutes(api: Api, { backfills }: Scheduler): void {
  const one = { tags, params: named.extend({ id: soughtName }), response: { 200: backfill } };
  api.post(
    `${SCHEDULE}/backfill`,
    {
      schema: {
        operationId: 'startBackfill',
        summary: 'Run the slots of a past range, or count them in a dry run',
        tags,
        params: named,
        headers: idempotent,
        body: backfillRequest,
        response: { 200: backfill },
      },
    },
    (request) => backfills.start(request.params.name, request.body, optionsOf(request)),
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
    {
      schema: { operationId: 'cancelBackfill', summary: 'Cancel a backfill. Runs that have started continue', ...one },
    },
    ({ params, caller }) => backfills.cancel(params.name, params.id, { caller }),
  );
}
