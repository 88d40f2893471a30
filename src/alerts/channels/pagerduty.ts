/** Sends to PagerDuty's Events API v2. An alert's id is the `dedup_key` of its triggers and of its resolve. */

import { SECOND } from '../../common/clock.js';
import { detailsOf, type Message, messageText, pathOf } from '../model.js';
import type { LinkTo, Sender } from './channel.js';
import { Endpoint } from './endpoint.js';

export const PAGERDUTY_URL = 'https://events.pagerduty.com/v2/enqueue';
const LONGEST_SUMMARY = 1024;
/** With ten events at once, this stays under the limit of 120 in any minute. */
const REST_PER_EVENT = 550;

const SEVERITIES: Partial<Record<Message['problem']['type'], string>> = {
  'slots-missed': 'warning',
  'cleanup-failed': 'warning',
  'clock-stepped': 'warning',
  test: 'info',
};

function triggerOf({ alertId, problem, time, totalOccurrences }: Message, linkTo: LinkTo): object {
  const href = linkTo(pathOf(problem));
  return {
    event_action: 'trigger',
    dedup_key: alertId,
    payload: {
      summary: messageText(problem).slice(0, LONGEST_SUMMARY).toWellFormed(),
      source: new URL(href).host,
      severity: SEVERITIES[problem.type] ?? 'error',
      timestamp: new Date(time).toISOString(),
      component: problem.scheduleName || undefined,
      class: problem.type,
      custom_details: { ...detailsOf(problem), occurrences: totalOccurrences },
    },
    client: 'Downbeat',
    client_url: href,
    links: [{ href, text: 'Open in Downbeat' }],
  };
}

export function pagerDutySender(url: string, routingKey: string, linkTo: LinkTo): Sender {
  const endpoint = new Endpoint(url, 30 * SECOND);
  return {
    atOnce: 10,
    restAfter: ({ resolves }) => Math.max(resolves.length, 1) * REST_PER_EVENT,
    async send(message, signal) {
      const resolves = message.resolves.map((id) => ({ event_action: 'resolve', dedup_key: id }));
      const events = resolves.length > 0 ? resolves : [triggerOf(message, linkTo)];
      const attempts = await Promise.all(
        events.map((event) => endpoint.post(JSON.stringify({ routing_key: routingKey, ...event }), signal)),
      );
      const first = (outcome: string) => attempts.find((attempt) => attempt.outcome === outcome);
      return first('failed') ?? first('refused') ?? { outcome: 'delivered' };
    },
  };
}
