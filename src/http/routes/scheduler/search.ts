/** Finding schedules by name, workflow, state and tag, and changing their tags. */

import { z } from 'zod';
import { InvalidInput } from '../../../common/errors.js';
import type { ScheduleSearch } from '../../../scheduler/catalog.js';
import type { Scheduler } from '../../../scheduler/scheduler.js';
import { flag, integer } from '../../../wire/fields.js';
import { pageOf } from '../../../wire/replies.js';
import { scheduleWithTags, tag, tags as tagList } from '../../../wire/schedule.js';
import { SCHEDULE_STATES, scheduleOverview } from '../../../wire/schedule-history.js';
import { parseSort } from '../../../wire/search-query.js';
import { type Api, emptyReply } from '../../api.js';
import { callerGone } from '../../caller-gone.js';
import { conditionalHeaders, writerOf } from '../../revisions.js';
import { streamList, streamPage } from '../../streamed-json.js';
import {
  BASE,
  detailOf,
  listOptionsOf,
  listParameters,
  named,
  paging,
  SCHEDULE,
  soughtName,
  summary,
} from './parameters.js';

const tags = ['Schedules'];
const SORT_FIELDS = ['name', 'workflowName', 'nextRunTime'] as const;
export const tagFilter = soughtName.describe('`key:value`, or a key alone');
const filters = {
  workflowName: soughtName.optional(),
  tag: tagFilter.optional(),
  dependsOn: soughtName.optional().describe('Only the schedules that depend on the schedule of this name'),
  summary,
  sort: soughtName.optional().describe(`${SORT_FIELDS.join(', ')}, with :ASC or :DESC`),
};

export function tagOf(text: string | undefined): ScheduleSearch['tag'] {
  const [key, ...value] = text?.split(':') ?? [];
  return key === undefined ? undefined : { key, value: value.length > 0 ? value.join(':') : undefined };
}

function orderOf(sort: string | undefined): ScheduleSearch['order'] {
  const [{ field: given = 'name', descending = false } = {}] = parseSort(sort);
  const field = SORT_FIELDS.find(
    (known) => known.toLowerCase() === given.toLowerCase().replace('schedulename', 'name'),
  );
  if (!field) throw InvalidInput.at('sort', `schedules are sorted by ${SORT_FIELDS.join(', ')}, not by "${given}"`);
  return { field, descending };
}

function partsOf(...texts: (string | undefined)[]): string[] {
  return texts.flatMap((text) => (text === undefined || text === '*' ? [] : text));
}

export function searchRoutes(api: Api, { lists, timeline }: Scheduler): void {
  api.get(
    `${BASE}/schedules/search`,
    {
      schema: {
        operationId: 'searchSchedules',
        summary: 'A page of schedules',
        tags,
        querystring: z.object({
          scheduleName: soughtName.optional().describe('Part of the name, in any letter case'),
          freeText: soughtName.optional(),
          paused: flag.optional(),
          ...filters,
          ...listParameters,
          ...paging,
        }),
        response: { 200: pageOf(scheduleWithTags) },
      },
    },
    async ({ query }, reply) => {
      const nameParts = partsOf(query.scheduleName, query.freeText);
      const search = { ...query, nameParts, tag: tagOf(query.tag), order: orderOf(query.sort) };
      return streamPage(reply, await lists.page(search, listOptionsOf(query), callerGone(reply)));
    },
  );
  api.get(
    `${BASE}/overview`,
    {
      schema: {
        operationId: 'getOverview',
        summary: 'A page of schedules, with their tags and last outcomes',
        tags,
        querystring: z.object({
          search: soughtName.optional().describe('Part of the name, in any letter case'),
          state: z.enum(SCHEDULE_STATES).optional(),
          ...filters,
          start: paging.start,
          size: integer(0, 200).default(50),
        }),
        response: { 200: pageOf(scheduleOverview) },
      },
    },
    async ({ query }, reply) => {
      const search = { ...query, nameParts: partsOf(query.search), tag: tagOf(query.tag), order: orderOf(query.sort) };
      return streamPage(reply, await timeline.streamOverview(search, detailOf(query), callerGone(reply)));
    },
  );
  api.get(
    `${BASE}/schedules/tags`,
    {
      schema: {
        operationId: 'getSchedulesByTag',
        summary: 'The schedules that have a tag',
        tags,
        querystring: z.object({ tag: tagFilter, ...listParameters }),
        response: { 200: z.array(scheduleWithTags) },
      },
    },
    ({ query }, reply) => streamList(reply, lists.all({ nameParts: [], tag: tagOf(query.tag) }, listOptionsOf(query))),
  );
}

export function tagRoutes(api: Api, scheduler: Scheduler): void {
  const changing = { tags, params: named, headers: conditionalHeaders, body: tagList, response: { 200: emptyReply } };
  api.get(
    `${BASE}/tags`,
    {
      schema: {
        operationId: 'getTagsInUse',
        summary: 'All tags that are in use on schedules',
        tags,
        response: { 200: z.array(tag) },
      },
    },
    () => scheduler.tags.inUse(),
  );
  api.get(
    `${SCHEDULE}/tags`,
    {
      schema: {
        operationId: 'getScheduleTags',
        summary: "A schedule's tags",
        tags,
        params: named,
        response: { 200: z.array(tag) },
      },
    },
    ({ params }) => scheduler.tags.of(params.name),
  );
  api.put(
    `${SCHEDULE}/tags`,
    { schema: { operationId: 'setScheduleTags', summary: "Replace a schedule's tags", ...changing } },
    (request) => scheduler.tags.replace(request.params.name, request.body, writerOf(request)),
  );
  api.delete(
    `${SCHEDULE}/tags`,
    { schema: { operationId: 'deleteScheduleTags', summary: 'Remove these tags from a schedule', ...changing } },
    (request) => scheduler.tags.remove(request.params.name, request.body, writerOf(request)),
  );
}
