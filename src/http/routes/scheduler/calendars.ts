/** Shared calendars of excluded dates. */

import { z } from 'zod';
import type { Scheduler } from '../../../scheduler/scheduler.js';
import { name } from '../../../wire/fields.js';
import { ownerQuery, withRevision } from '../../../wire/ownership.js';
import { calendar, calendarInput } from '../../../wire/schedule-policy.js';
import { type Api, emptyReply } from '../../api.js';
import { conditionalHeaders, withETag, writerOf } from '../../revisions.js';
import { streamList } from '../../streamed-json.js';
import { BASE, named } from './parameters.js';

const tags = ['Calendars'];
const CALENDAR = `${BASE}/calendars/:name`;

export function calendarRoutes(api: Api, { calendars }: Scheduler): void {
  api.get(
    `${BASE}/calendars`,
    {
      schema: {
        operationId: 'getCalendars',
        summary: 'All calendars',
        tags,
        querystring: z.object({ withRevision }),
        response: { 200: z.array(calendar) },
      },
    },
    ({ query }, reply) => streamList(reply, calendars.stream(query.withRevision)),
  );
  api.get(
    CALENDAR,
    {
      schema: { operationId: 'getCalendar', summary: 'One calendar', tags, params: named, response: { 200: calendar } },
    },
    async ({ params }, reply) => withETag(reply, await calendars.get(params.name)),
  );
  api.put(
    CALENDAR,
    {
      schema: {
        operationId: 'saveCalendar',
        summary: 'Create or replace a calendar',
        tags,
        params: z.object({ name }),
        querystring: ownerQuery,
        headers: conditionalHeaders,
        body: calendarInput,
        response: { 200: calendar },
      },
    },
    async (request, reply) =>
      withETag(reply, await calendars.save(request.params.name, request.body, writerOf(request, request.query))),
  );
  api.delete(
    CALENDAR,
    {
      schema: {
        operationId: 'deleteCalendar',
        summary: 'Delete a calendar that no schedule uses',
        tags,
        params: named,
        headers: conditionalHeaders,
        response: { 200: emptyReply },
      },
    },
    (request) => calendars.delete(request.params.name, writerOf(request)),
  );
}
