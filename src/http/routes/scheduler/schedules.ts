/** Saving, reading, deleting, pausing and resuming schedules, one at a time and in bulk. */

import { z } from 'zod';
import { isJsonObject } from '../../../common/json.js';
import type { Scheduler } from '../../../scheduler/scheduler.js';
import { instant, plainText } from '../../../wire/fields.js';
import { bulkOf, bulkReply } from '../../../wire/replies.js';
import { MAX_NOTE_LENGTH, savedSchedule, schedule, scheduleInput } from '../../../wire/schedule.js';
import { asWarningFields, type Warning } from '../../../wire/warnings.js';
import { type Api, emptyReply } from '../../api.js';
import { streamList } from '../../streamed-json.js';
import { BASE, detailOf, named, SCHEDULE, soughtName, summary } from './parameters.js';

/** The warnings for each schedule, given as it was sent. */
export type ScheduleWarnings = (schedules: readonly unknown[]) => Promise<Warning[][]>;

/** Validation drops unknown keys, which the warnings need to see. */
const sentBodies = new WeakMap<object, unknown>();

const tags = ['Schedules'];
const pauseQuery = z.object({ reason: plainText(MAX_NOTE_LENGTH).optional(), until: instant.optional() });

export function scheduleRoutes(api: Api, { schedules, lists }: Scheduler, warningsOf: ScheduleWarnings): void {
  api.post(
    `${BASE}/schedules`,
    {
      schema: {
        operationId: 'saveSchedule',
        summary: 'Create or replace a schedule',
        tags,
        body: scheduleInput,
        response: { 200: savedSchedule },
      },
      preValidation: async (request) => void sentBodies.set(request, request.body),
    },
    async (request) => {
      const saved = await schedules.saveSchedule(request.body, request.actor);
      const [warnings = []] = await warningsOf([sentBodies.get(request)]);
      return warnings.length > 0 ? { ...saved, ...asWarningFields(warnings) } : saved;
    },
  );
  api.get(
    `${BASE}/schedules`,
    {
      schema: {
        operationId: 'getAllSchedules',
        summary: 'All schedules, or those of one workflow',
        tags,
        querystring: z.object({ workflowName: soughtName.optional(), summary }),
        response: { 200: z.array(schedule) },
      },
    },
    ({ query }, reply) => streamList(reply, lists.all({ ...query, nameParts: [] }, detailOf(query))),
  );
  api.get(
    SCHEDULE,
    {
      schema: { operationId: 'getSchedule', summary: 'One schedule', tags, params: named, response: { 200: schedule } },
    },
    ({ params }) => schedules.getSchedule(params.name),
  );
  api.delete(
    SCHEDULE,
    {
      schema: {
        operationId: 'deleteSchedule',
        summary: 'Delete a schedule; its history stays',
        tags,
        params: named,
        response: { 200: emptyReply },
      },
    },
    ({ params }) => schedules.deleteSchedule(params.name),
  );

  // Older clients know these only as GET.
  for (const [method, alias] of [
    ['PUT', ''],
    ['GET', 'WithGet'],
  ] as const) {
    const common = { tags, params: named, deprecated: method === 'GET', response: { 200: emptyReply } };
    api.route({
      method,
      url: `${SCHEDULE}/pause`,
      exposeHeadRoute: false,
      schema: {
        operationId: `pauseSchedule${alias}`,
        summary: 'Pause, with a reason and until a time if given',
        querystring: pauseQuery,
        ...common,
      },
      handler: ({ params, query: { reason, until }, actor }) =>
        schedules.pauseSchedule(params.name, { reason, until: until || undefined }, actor),
    });
    api.route({
      method,
      url: `${SCHEDULE}/resume`,
      exposeHeadRoute: false,
      schema: { operationId: `resumeSchedule${alias}`, summary: 'Go on with the next future slot', ...common },
      handler: ({ params, actor }) => schedules.resumeSchedule(params.name, actor),
    });
  }
}

/** Undefined when there are none. */
async function warningsByName(
  sent: readonly unknown[],
  savedNames: readonly string[],
  warningsOf: ScheduleWarnings,
): Promise<Record<string, string[]> | undefined> {
  const names = new Set<unknown>(savedNames);
  const saved = sent.filter(isJsonObject).filter(({ name }) => names.has(name));
  const entries = (await warningsOf(saved)).flatMap((warnings, index) =>
    warnings.length > 0 ? [[saved[index]?.name, warnings.map(({ message }) => message)]] : [],
  );
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

export function bulkRoutes(api: Api, { schedules }: Scheduler, warningsOf: ScheduleWarnings): void {
  const ofNames = { tags, body: bulkOf(soughtName), response: { 200: bulkReply } };
  api.post(
    `${BASE}/bulk/save`,
    {
      schema: {
        operationId: 'saveSchedules',
        summary: 'Save many schedules; each is accepted or refused by itself',
        tags,
        body: bulkOf(z.unknown().describe('A SaveScheduleRequest')),
        response: { 200: bulkReply.extend({ warnings: z.record(z.string(), z.array(z.string())).optional() }) },
      },
    },
    async ({ body, actor }) => {
      const reply = await schedules.saveAll(body, actor);
      return { ...reply, warnings: await warningsByName(body, reply.bulkSuccessfulResults, warningsOf) };
    },
  );
  api.post(
    `${BASE}/bulk/delete`,
    { schema: { operationId: 'deleteSchedules', summary: 'Delete many schedules', ...ofNames } },
    ({ body }) => schedules.deleteAll(body),
  );
  api.put(
    `${BASE}/bulk/pause`,
    { schema: { operationId: 'pauseSchedules', summary: 'Pause many schedules', querystring: pauseQuery, ...ofNames } },
    ({ body, query: { reason, until }, actor }) =>
      schedules.pauseAll(body, { reason, until: until || undefined }, actor),
  );
  api.put(
    `${BASE}/bulk/resume`,
    { schema: { operationId: 'resumeSchedules', summary: 'Resume many schedules', ...ofNames } },
    ({ body, actor }) => schedules.resumeAll(body, actor),
  );
}
