/** Stand-ins on loopback for a webhook, Slack and PagerDuty. Each refuses what the published format refuses. */

import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { z } from 'zod';

export const ROUTING_KEY = 'r0utingkey'.padEnd(32, '0');
export const SIGNING_SECRET = `whsec_${Buffer.from('a signing secret of 32 bytes....').toString('base64')}`;

/** Markup other than a link, such as `<!channel>`, would notify people. */
const slackText = (longest) =>
  z
    .string()
    .min(1)
    .max(longest)
    .refine((given) => !/<(?!https?:)/.test(given) && !/&(?!amp;|lt;|gt;)/.test(given) && given.isWellFormed());
const slackBlock = z.union([
  z.object({ type: z.literal('section'), text: z.object({ type: z.literal('plain_text'), text: slackText(3000) }) }),
  z.object({ type: z.literal('context'), elements: z.array(z.object({ text: slackText(3000) })).max(10) }),
]);

const event = { routing_key: z.literal(ROUTING_KEY), dedup_key: z.string().min(1).max(255) };
const trigger = z.object({
  ...event,
  event_action: z.literal('trigger'),
  payload: z.object({
    summary: z.string().min(1).max(1024),
    source: z.string().min(1),
    severity: z.enum(['critical', 'error', 'warning', 'info']),
    timestamp: z.iso.datetime(),
  }),
  links: z.array(z.object({ href: z.url() })),
});

const FORMATS = {
  webhook: z.object({ id: z.uuid(), time: z.int(), type: z.string(), message: z.string(), url: z.url() }),
  slack: z.object({ text: slackText(4000), blocks: z.array(slackBlock).max(50) }),
  pagerduty: z.union([trigger, z.strictObject({ ...event, event_action: z.literal('resolve') })]),
};

function isSigned(headers, body) {
  const signed = `${headers['webhook-id']}.${headers['webhook-timestamp']}.${body}`;
  const signature = createHmac('sha256', Buffer.from(SIGNING_SECRET.slice(6), 'base64')).update(signed);
  return headers['webhook-signature'] === `v1,${signature.digest('base64')}`;
}

/**
 * `accepted` holds the bodies that it took, and `attempts` every request. Set `answer` to a function that gives a
 * status, `[status, headers, body]` or `'hang'`; when that gives nothing, the format decides.
 */
export async function testReceiver(type: keyof typeof FORMATS) {
  const receiver = { url: '', accepted: [], attempts: [], answer: (_body) => undefined };
  const server = createServer(async (request, response) => {
    const raw = await text(request).catch(() => '');
    const body = raw && JSON.parse(raw);
    const { method, url, headers } = request;
    receiver.attempts.push({ method, url, headers, body, isSigned: isSigned(headers, raw) });
    const isValid = method === 'GET' || FORMATS[type].safeParse(body).success;
    const [status, replyHeaders, reply] = [receiver.answer(body) ?? (isValid ? 202 : 400)].flat();
    if (status === 'hang') return;
    if (status === 202) receiver.accepted.push(body);
    response.writeHead(status, replyHeaders).end(reply);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  receiver.url = `http://127.0.0.1:${server.address().port}/hook/s3cret`;
  return receiver;
}

/** A channel of each type: `chat` for the tag `team:payments`, `pager` for those who name it, and the default webhook. */
export async function testChannels() {
  const [hook, chat, pager] = await Promise.all((['webhook', 'slack', 'pagerduty'] as const).map(testReceiver));
  const settings = {
    'downbeat.public-url': 'https://downbeat.example.com/',
    'downbeat.alerts.webhook-url': hook.url.replace('//', '//me:p%40ss@'),
    'downbeat.alerts.signing-secret': SIGNING_SECRET,
    'downbeat.alerts.channels.chat.type': 'slack',
    'downbeat.alerts.channels.chat.url': chat.url,
    'downbeat.alerts.channels.chat.tags': 'team:payments',
    'downbeat.alerts.channels.pager.type': 'pagerduty',
    'downbeat.alerts.channels.pager.url': pager.url,
    'downbeat.alerts.channels.pager.routing-key': ROUTING_KEY,
  };
  return { hook, chat, pager, settings };
}

/** As `expect.poll`, moving the clock by `step` before each look. */
export function pollAdvancing(clock, read, step = 1000) {
  const look = () => {
    clock.advance(step);
    return read();
  };
  return expect.poll(look, { interval: 5 });
}
