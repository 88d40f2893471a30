/** Open and past alerts, and the channels that they go to. No reply holds a channel's URL or key. */

import { z } from 'zod';
import type { AlertService } from '../../alerts/alert-service.js';
import { alertChannel, alertPage, alertsQuery, channelTest } from '../../wire/alerts.js';
import { name } from '../../wire/fields.js';
import { emptyReply, type Routes } from '../api.js';
import { callerGone } from '../caller-gone.js';

const about = (operationId: string, summary: string) => ({ operationId, summary, tags: ['Alerts'] });

export function alertRoutes(alerts: AlertService): Routes {
  return (api) => {
    api.get(
      '/api/alerts',
      {
        schema: {
          ...about('listAlerts', 'Alerts, newest first, with the state of their delivery'),
          querystring: alertsQuery,
          response: { 200: alertPage },
        },
      },
      ({ query }, reply) => alerts.list(query, callerGone(reply)),
    );
    api.post(
      '/api/alerts/:id/close',
      {
        schema: {
          ...about('closeAlert', 'Close an alert without waiting for a successful run'),
          params: z.object({ id: name }),
          response: { 200: emptyReply },
        },
      },
      async ({ params }, reply) => {
        await alerts.close(params.id);
        return reply.send();
      },
    );
    api.get(
      '/api/alerts/channels',
      { schema: { ...about('listAlertChannels', 'The alert channels'), response: { 200: z.array(alertChannel) } } },
      () => alerts.channels(),
    );
    api.post(
      '/api/alerts/channels/:name/test',
      {
        schema: {
          ...about('testAlertChannel', 'Send a test message to a channel, and report whether it was accepted'),
          params: z.object({ name }),
          response: { 200: channelTest },
        },
      },
      ({ params }, reply) => alerts.test(params.name, callerGone(reply)),
    );
  };
}
