/** When schedules will run. */

import { z } from 'zod';
import type { Scheduler } from '../../../scheduler/scheduler.js';
import { instant, parseInput } from '../../../wire/fields.js';
import { pageOf } from '../../../wire/replies.js';
import { cronExpression, preview, timingInput } from '../../../wire/schedule.js';
import { scheduleLoad, upcomingLoad } from '../../../wire/schedule-history.js';
import type { Api } from '../../api.js';
import { callerGone } from '../../caller-gone.js';
import { BASE, howManyTimes, named, paging, SCHEDULE, soughtName } from './parameters.js';

const tags = ['Schedules'];
const times = { 200: z.array(z.int()) };

export function forecastRoutes(api: Api, { forecast, load }: Scheduler): void {
  api.get(
    `${SCHEDULE}/next-execution-times`,
    {
      schema: {
        operationId: 'getNextExecutionTimes',
        summary: 'The slots at which a schedule will start',
        tags,
        params: named,
        querystring: z.object({ count: howManyTimes }),
        response: times,
      },
    },
    ({ params, query }) => forecast.nextExecutionTimes(params.name, query.count),
  );
  api.post(
    `${BASE}/preview`,
    {
      schema: {
        operationId: 'previewSchedule',
        summary: 'The description, next slots and warnings of a schedule, without saving it',
        tags,
        querystring: z.object({
          count: howManyTimes,
          after: instant.optional(),
          schedule: soughtName.optional().describe('A saved schedule whose starts so far count toward `maxRuns`.'),
        }),
        body: timingInput,
        response: { 200: preview },
      },
    },
    async ({ body, query: { count, after, schedule } }) => {
      const maxRuns = body.policy?.maxRuns;
      const left = maxRuns && schedule ? Math.max(0, maxRuns - (await forecast.startsSoFar(schedule))) : count;
      return forecast.preview(body, Math.min(count, left), after || undefined);
    },
  );
  api.get(
    `${BASE}/nextFewSchedules`,
    {
      schema: {
        operationId: 'getNextFewSchedules',
        summary: "The next slots of a cron, in the scheduler's zone",
        tags,
        querystring: z.object({
          cronExpression,
          scheduleStartTime: instant.optional(),
          scheduleEndTime: instant.optional(),
          limit: howManyTimes,
        }),
        response: times,
      },
    },
    async ({ query }) => (await forecast.preview(parseInput(timingInput, query), query.limit)).times,
  );
  api.get(
    `${BASE}/load`,
    {
      schema: {
        operationId: 'getUpcomingLoad',
        summary: 'Starts per minute over all schedules; the next day by default',
        tags,
        querystring: z.object({ from: instant.optional(), to: instant.optional() }),
        response: { 200: upcomingLoad },
      },
    },
    ({ query }, reply) => load.upcoming(query.from || undefined, query.to || undefined, callerGone(reply)),
  );
  api.get(
    `${BASE}/load/schedules`,
    {
      schema: {
        operationId: 'getSchedulesOfMinute',
        summary: 'All schedules that start in one minute, by name',
        tags,
        querystring: z.object({ minute: instant.describe('Any time within the minute'), ...paging }),
        response: { 200: pageOf(scheduleLoad) },
      },
    },
    ({ query: { minute, start, size } }, reply) => load.schedulesAt(minute, start, size, callerGone(reply)),
  );
}
