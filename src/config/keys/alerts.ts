import { DAY, SECOND } from '../../common/clock.js';
import { boolean, choice, duration, integer, optionalText, type Setting } from '../setting.js';

const CHANNEL = 'downbeat.alerts.channels.NAME';

function checkHttpUrl(url: string): void {
  if (!/^https?:\/\/\S+$/i.test(url) || !URL.canParse(url)) throw new Error('must be an http:// or https:// URL');
}

function checkPublicUrl(url: string): void {
  checkHttpUrl(url);
  const { username, password, search, hash } = new URL(url);
  if (username || password || search || hash) throw new Error('must have no user, password, query or fragment');
}

function checkRoutingKey(key: string): void {
  if (!/^\S{32}$/.test(key)) throw new Error('must be the 32-character integration key of a PagerDuty service');
}

function checkSigningSecret(secret: string): void {
  const base64 = secret.replace(/^whsec_/, '');
  const bytes = Buffer.from(base64, 'base64');
  if (bytes.toString('base64') !== base64 || bytes.length < 24 || bytes.length > 64) {
    throw new Error(
      'must be whsec_ and 24 to 64 bytes in base64. Make one with: echo whsec_$(openssl rand -base64 32)',
    );
  }
}

function secret<Key extends string>(
  key: Key,
  description: string,
  check: (text: string) => void,
): Setting<string | undefined, Key> {
  return { ...optionalText(key, description, check), secret: true };
}

/** Text with commas between the items, as a YAML list is read too. Spaces around an item or its colon are dropped. */
function tagList<Key extends string>(key: Key, description: string): Setting<string[], Key> {
  const parse = (given = ''): string[] =>
    given
      .split(',')
      .map((tag) => tag.trim().replace(/\s*:\s*/, ':'))
      .filter((tag) => tag !== '')
      .map((tag) => {
        // YAML reads `- team: payments` as a map, which arrives here as JSON.
        if (!/^[:{[]/.test(tag)) return tag;
        throw new Error('must be tags such as team:payments, with no space after the colon');
      });
  return { ...optionalText(key, description), parse };
}

export const alertKeys = {
  publicUrl: optionalText(
    'downbeat.public-url',
    'The address at which people open Downbeat, for links in alerts. By default, the address that the node listens on.',
    checkPublicUrl,
  ),
  webhookUrl: secret(
    'downbeat.alerts.webhook-url',
    'Receives, as JSON, every alert that no channel claims. It is the channel named `default`.',
    checkHttpUrl,
  ),
  signingSecret: secret(
    'downbeat.alerts.signing-secret',
    'Signs the requests to `webhook-url` as Standard Webhooks describes.',
    checkSigningSecret,
  ),
  reminderInterval: duration(
    'downbeat.alerts.reminder-interval',
    '1h',
    'The time between reminders while runs keep failing, missing their deadline or being blocked.',
    { min: SECOND, max: 365 * DAY },
  ),
  minInterval: duration(
    'downbeat.alerts.min-interval',
    '5m',
    'The same for the other types of alert. Occurrences in between are counted in the next message.',
  ),
  keep: duration('downbeat.alerts.keep', '30d', 'How long a closed alert stays in the list.', { min: DAY }),
  heartbeatUrl: secret(
    'downbeat.alerts.heartbeat-url',
    'Receives a GET every minute while firing is healthy.',
    checkHttpUrl,
  ),
};

export const alertChannelKeys = {
  type: choice(`${CHANNEL}.type`, ['webhook', 'slack', 'pagerduty'], '`webhook`, `slack` or `pagerduty`.'),
  url: secret(`${CHANNEL}.url`, "Where to POST. For `pagerduty` the default is PagerDuty's US endpoint.", checkHttpUrl),
  routingKey: secret(`${CHANNEL}.routing-key`, 'For `pagerduty`: the integration key.', checkRoutingKey),
  signingSecret: secret(
    `${CHANNEL}.signing-secret`,
    'For `webhook`: signs requests as Standard Webhooks describes.',
    checkSigningSecret,
  ),
  tags: tagList(
    `${CHANNEL}.tags`,
    'Receives the alerts of schedules with any of these tags: `team:payments,env:prod`.',
  ),
  catchAll: boolean(`${CHANNEL}.catch-all`, false, 'Also receives every alert that no channel claims.'),
};

export const metricKeys = {
  perSchedule: boolean(
    'downbeat.metrics.per-schedule',
    false,
    'Adds the last success time and the last outcome of each schedule to `/metrics`.',
  ),
  maxSchedules: integer(
    'downbeat.metrics.max-schedules',
    1000,
    'The most schedules that get those two series. The first by name are taken.',
    { min: 1, max: 20_000 },
  ),
};
