/** The run history: lists across schedules, one run, statistics, and the schedules that need attention. */

import { z } from 'zod';
import type { Scheduler } from '../../../scheduler/scheduler.js';
import { flag, instant, integer } from '../../../wire/fields.js';
import { pageOf } from '../../../wire/replies.js';
import { OUTCOMES, outcomeList, runPage, scheduledRun, scheduleProblem, scheduleStats } from '../../../wire/runs.js';
import { zoneId } from '../../../wire/schedule.js';
import type { Api } from '../../api.js';
import { callerGone } from '../../caller-gone.js';
import { BASE, named, paging, SCHEDULE, soughtName } from './parameters.js';
import { tagFilter, tagOf } from './search.js';

const tags = ['Runs of schedules'];
const MOST_RUNS = 1000;

const span = {
  from: instant.optional().describe('Only slots at or after this time'),
  to: instant.optional().describe('Only slots at or before this time'),
};

const runQuery = z.object({
  schedule: soughtName.optional().describe('The schedule with this name, or else the last deleted one'),
  includeDeleted: flag.optional().describe('With `schedule`: also the runs of earlier schedules with that name'),
  tag: tagFilter.optional(),
  workflowName: soughtName.optional(),
  outcome: outcomeList.optional().describe(`One or more of ${OUTCOMES.join(', ')}, separated by commas`),
  ...span,
  size: integer(1, MOST_RUNS).default(100),
  after: soughtName.optional().describe('The `next` of the previous page'),
});

export function historyRoutes(api: Api, { runs }: Scheduler): void {
  api.get(
    `${BASE}/runs`,
    {
      schema: {
        operationId: 'listRuns',
        summary: 'Runs, waiting slots and skips of all schedules, newest slot first',
        tags,
        querystring: runQuery,
        response: { 200: runPage },
      },
    },
    ({ query: { tag, outcome, to, ...filter } }, reply) =>
      runs.list({ ...filter, tag: tagOf(tag), outcomes: outcome, to: to || undefined }, callerGone(reply)),
  );
  api.get(
    `${BASE}/runs/:executionId`,
    {
      schema: {
        operationId: 'getRun',
        summary: 'One run, by its execution id',
        tags,
        params: z.object({ executionId: soughtName }),
        response: { 200: scheduledRun },
      },
    },
    ({ params }) => runs.get(params.executionId),
  );
  api.get(
    `${SCHEDULE}/stats`,
    {
      schema: {
        operationId: 'getScheduleStats',
        summary: "A schedule's outcomes and durations, in total and by day",
        tags,
        params: named,
        querystring: z.object({
          ...span,
          zoneId: zoneId.optional().describe("For the days; the schedule's by default"),
        }),
        response: { 200: scheduleStats },
      },
    },
    ({ params, query }, reply) => runs.stats(params.name, { ...query, to: query.to || undefined }, callerGone(reply)),
  );
  api.get(
    `${BASE}/attention`,
    {
      schema: {
        operationId: 'getSchedulesNeedingAttention',
        summary: 'Schedules whose last run failed, that are blocked, or that paused themselves',
        tags,
        querystring: z.object({ start: paging.start, size: integer(0, MOST_RUNS).default(100) }),
        response: { 200: pageOf(scheduleProblem) },
      },
    },
    ({ query }) => runs.needingAttention(query.start, query.size),
  );
}
