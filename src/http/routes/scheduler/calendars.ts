/** Shared calendars of excluded dates. */

import { z } from 'zod';
import type { Scheduler } from '../../../scheduler/scheduler.js';
import { name } from '../../../wire/fields.js';
import { calendar, calendarInput } from '../../../wire/schedule-policy.js';
import { type Api, emptyReply } from '../../api.js';
import { streamList } from '../../streamed-json.js';
import { BASE, named } from './parameters.js';

const tags = ['Calendars'];
const CALENDAR = `${BASE}/calendars/:name`;

export function calendarRoutes(api: Api, { calendars }: Scheduler): void {
  api.get(
    `${BASE}/calendars`,
    { schema: { operationId: 'getCalendars', summary: 'All calendars', tags, response: { 200: z.array(calendar) } } },
    (_, reply) => streamList(reply, calendars.stream()),
  );
  api.get(
    CALENDAR,
    {
      schema: { operationId: 'getCalendar', summary: 'One calendar', tags, params: named, response: { 200: calendar } },
    },
    ({ params }) => calendars.get(params.name),
  );
  api.put(
    CALENDAR,
    {
      schema: {
        operationId: 'saveCalendar',
        summary: 'Create or replace a calendar',
        tags,
        params: z.object({ name }),
        body: calendarInput,
        response: { 200: calendar },
      },
    },
    ({ params, body }) => calendars.save(params.name, body),
  );
  api.delete(
    CALENDAR,
    {
      schema: {
        operationId: 'deleteCalendar',
        summary: 'Delete a calendar that no schedule uses',
        tags,
        params: named,
        response: { 200: emptyReply },
      },
    },
    ({ params }) => calendars.delete(params.name),
  );
}
