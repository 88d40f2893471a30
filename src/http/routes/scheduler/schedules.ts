/** Saving, reading, deleting, pausing and resuming schedules, one at a time and in bulk. */

import { z } from 'zod';
import { isJsonObject } from '../../../common/json.js';
import type { Scheduler } from '../../../scheduler/scheduler.js';
import { flag, instant, integer, plainText } from '../../../wire/fields.js';
import { ownerQuery } from '../../../wire/ownership.js';
import { bulkOf, bulkReply } from '../../../wire/replies.js';
import { MAX_NOTE_LENGTH, savedSchedule, schedule, scheduleInput, scheduleWithTags } from '../../../wire/schedule.js';
import { MAX_JITTER } from '../../../wire/schedule-policy.js';
import { asWarningFields, type Warning } from '../../../wire/warnings.js';
import { type Api, emptyReply } from '../../api.js';
import { conditionalHeaders, withETag, writerOf } from '../../revisions.js';
import { streamList } from '../../streamed-json.js';
import { BASE, listOptionsOf, listParameters, named, SCHEDULE, soughtName, withTags } from './parameters.js';

/** The warnings for each schedule, given as it was sent. */
export type ScheduleWarnings = (schedules: readonly unknown[]) => Promise<Warning[][]>;

/** Validation drops unknown keys, which the warnings need to see. */
const sentBodies = new WeakMap<object, unknown>();

const tags = ['Schedules'];
const reason = plainText(MAX_NOTE_LENGTH).optional();
const pauseQuery = z.object({
  reason,
  until: instant.optional().transform((until) => until || undefined),
  replace: flag.default(false).describe('Clears a `reason` or `until` that is not given, instead of keeping it'),
});
const saveQuery = ownerQuery.extend({
  withTags: flag.default(false).describe("Also saves the body's `tags`, in the same transaction"),
});

export function scheduleRoutes(
  api: Api,
  { schedules, lists, tags: tagService }: Scheduler,
  warningsOf: ScheduleWarnings,
): void {
  api.post(
    `${BASE}/schedules`,
    {
      schema: {
        operationId: 'saveSchedule',
        summary: 'Create or replace a schedule',
        tags,
        description:
          'With `owner`, the body is the whole truth: an omitted policy, tags or pause by that owner is removed.',
        querystring: saveQuery,
        headers: conditionalHeaders,
        body: scheduleInput,
        response: { 200: savedSchedule },
      },
      preValidation: async (request) => void sentBodies.set(request, request.body),
    },
    async (request, reply) => {
      const { body, query } = request;
      const saved = withETag(reply, await schedules.saveSchedule(body, writerOf(request, query), query));
      // Passing the policy that was saved spares the warnings a look-up of their own.
      const sent = sentBodies.get(request);
      const [warnings = []] = await warningsOf([isJsonObject(sent) ? { ...sent, policy: saved.policy ?? {} } : sent]);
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
        querystring: z.object({ workflowName: soughtName.optional(), ...listParameters }),
        response: { 200: z.array(scheduleWithTags) },
      },
    },
    ({ query }, reply) => streamList(reply, lists.all({ ...query, nameParts: [] }, listOptionsOf(query))),
  );
  api.get(
    SCHEDULE,
    {
      schema: {
        operationId: 'getSchedule',
        summary: 'One schedule',
        tags,
        params: named,
        querystring: z.object({ withTags }),
        response: { 200: scheduleWithTags },
      },
    },
    async ({ params: { name }, query }, reply) => ({
      ...withETag(reply, await schedules.getSchedule(name)),
      tags: query.withTags ? await tagService.of(name) : undefined,
    }),
  );
  api.post(
    `${SCHEDULE}/rollback`,
    {
      schema: {
        operationId: 'rollBackSchedule',
        summary: 'Restore the settings and tags of an earlier revision, also of a deleted schedule',
        tags,
        params: named,
        querystring: z.object({ to: integer(1, 2 ** 31 - 1).describe('A revision from the change log') }),
        headers: conditionalHeaders,
        response: { 200: schedule },
      },
    },
    async (request, reply) =>
      withETag(reply, await schedules.rollBack(request.params.name, request.query.to, writerOf(request))),
  );
  api.delete(
    SCHEDULE,
    {
      schema: {
        operationId: 'deleteSchedule',
        summary: 'Delete a schedule; its history stays',
        tags,
        params: named,
        headers: conditionalHeaders,
        response: { 200: emptyReply },
      },
    },
    (request) => schedules.deleteSchedule(request.params.name, writerOf(request)),
  );

  // Older clients know these only as GET.
  for (const [method, alias] of [
    ['PUT', ''],
    ['GET', 'WithGet'],
  ] as const) {
    const common = {
      tags,
      params: named,
      headers: conditionalHeaders,
      deprecated: method === 'GET',
      response: { 200: emptyReply },
    };
    api.route({
      method,
      url: `${SCHEDULE}/pause`,
      exposeHeadRoute: false,
      schema: {
        operationId: `pauseSchedule${alias}`,
        summary: 'Pause a schedule, optionally with a reason and an end time',
        querystring: pauseQuery,
        ...common,
      },
      handler: (request) => schedules.pauseSchedule(request.params.name, request.query, writerOf(request)),
    });
    api.route({
      method,
      url: `${SCHEDULE}/resume`,
      exposeHeadRoute: false,
      schema: {
        operationId: `resumeSchedule${alias}`,
        summary: 'Resume a schedule, from its next future slot',
        ...common,
      },
      handler: (request) => schedules.resumeSchedule(request.params.name, writerOf(request)),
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
        querystring: saveQuery,
        body: bulkOf(z.unknown().describe('A SaveScheduleRequest')),
        response: { 200: bulkReply.extend({ warnings: z.record(z.string(), z.array(z.string())).optional() }) },
      },
    },
    async ({ body, query, caller }) => {
      const reply = await schedules.saveAll(body, { ...caller, owner: query.owner, force: query.force }, query);
      return { ...reply, warnings: await warningsByName(body, reply.bulkSuccessfulResults, warningsOf) };
    },
  );
  api.post(
    `${BASE}/bulk/delete`,
    { schema: { operationId: 'deleteSchedules', summary: 'Delete many schedules', ...ofNames } },
    ({ body, caller }) => schedules.deleteAll(body, caller),
  );
  api.put(
    `${BASE}/bulk/pause`,
    {
      schema: {
        operationId: 'pauseSchedules',
        summary: 'Pause many schedules',
        querystring: pauseQuery.extend({
          keepOthers: flag.default(false).describe('Refuses those that are already paused'),
        }),
        ...ofNames,
      },
    },
    ({ body, query, caller }) => schedules.pauseAll(body, query, caller),
  );
  api.put(
    `${BASE}/bulk/resume`,
    {
      schema: {
        operationId: 'resumeSchedules',
        summary: 'Resume many schedules',
        querystring: z.object({
          keepOthers: flag
            .default(false)
            .describe("Refuses those whose pause has another reason than `reason`, or comes from their owner's files"),
          reason,
        }),
        ...ofNames,
      },
    },
    ({ body, query, caller }) => schedules.resumeAll(body, caller, query),
  );
  api.put(
    `${BASE}/bulk/jitter`,
    {
      schema: {
        operationId: 'setJitter',
        summary: 'Set `policy.jitterMaxMs` on many schedules, to spread their starts',
        querystring: z.object({ jitterMaxMs: integer(0, MAX_JITTER) }),
        ...ofNames,
      },
    },
    ({ body, query, caller }) => schedules.setJitter(body, query.jitterMaxMs, caller),
  );
}
