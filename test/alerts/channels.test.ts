import { expect, test } from 'vitest';
import { loadSettings } from '../../src/config/load.js';
import { testApp } from '../support/app.js';
import { commandLineOf, folderOf } from '../support/command-line.js';
import { ManualClock } from '../support/manual-clock.js';
import { pollAdvancing, ROUTING_KEY, testChannels, testReceiver } from './receivers.js';

const CHANNEL = 'downbeat.alerts.channels';

test('a channel can be spread over a file and the environment, in any spelling', () => {
  const file = 'downbeat.alerts.channels:\n  Team-A:\n    type: PagerDuty\n    tags: ["team: a", env:prod]\n';
  const { settings, warnings } = loadSettings({
    files: [`${folderOf({ 'a.yml': file })}/a.yml`],
    environment: {
      DOWNBEAT_ALERTS_CHANNELS_TEAMA_ROUTING_KEY: ROUTING_KEY,
      DOWNBEAT_ALERTS_CHANNELS_B_C_TYPE: 'slack',
    },
  });
  expect(warnings).toEqual([]);
  expect(settings.alertChannels).toMatchObject([
    { name: 'team-a', type: 'pagerduty', routingKey: ROUTING_KEY, tags: ['team:a', 'env:prod'] },
    { name: 'b-c', type: 'slack' },
  ]);
});

test.each([
  [`${CHANNEL}.a.url`, 'ftp://s3cret', 'must be an http'],
  [`${CHANNEL}.a.routing-key`, 's3cret', '32-character'],
  [`${CHANNEL}.a.signing-secret`, 'whsec_s3cret', '24 to 64 bytes'],
  [`${CHANNEL}.payments.ulr`, 'http://127.0.0.1/s3cret', `${CHANNEL}.payments.url`],
])('%s=%s is refused without showing its value', (key, text, message) => {
  const load = () => loadSettings({ flags: [{ key, text, origin: '--set' }] });
  expect(load).toThrow(message);
  expect(load).toThrow(/^(?!.*s3cret)/s);
});

test.each([
  [{ [`${CHANNEL}.a.type`]: 'slack' }, `${CHANNEL}.a.url is not set`],
  [
    { [`${CHANNEL}.a.url`]: 'http://127.0.0.1/', [`${CHANNEL}.a.routing-key`]: ROUTING_KEY },
    'only for the type pagerduty',
  ],
])('a channel that could not work stops the start: %j', (settings, message) =>
  expect(testApp({ settings })).rejects.toThrow(message),
);

test('`alerts test` sends each format, signs a webhook, and keeps URLs and keys out of its answers', async () => {
  const { hook, chat, pager, settings } = await testChannels();
  const downbeat = commandLineOf((await testApp({ settings })).url);
  for (const name of ['default', 'Chat', 'pager']) await downbeat.ok('alerts', 'test', name);

  expect(hook.accepted).toMatchObject([{ type: 'test', url: 'https://downbeat.example.com/alerts' }]);
  expect(hook.attempts).toMatchObject([
    { isSigned: true, headers: { 'webhook-id': hook.accepted[0].id, authorization: `Basic ${btoa('me:p@ss')}` } },
  ]);
  expect(chat.accepted).toHaveLength(1);
  expect(pager.accepted).toMatchObject([
    { event_action: 'trigger' },
    { event_action: 'resolve', dedup_key: pager.accepted[0].dedup_key },
  ]);

  chat.answer = () => [410, {}, 'channel_is_archived'];
  hook.answer = () => [404, {}, 'No route for /hook/s3cret'];
  const answers = await Promise.all(['chat', 'default', 'nobody'].map((name) => downbeat('alerts', 'test', name)));
  expect(answers).toMatchObject([
    { code: 1, stderr: expect.stringContaining('HTTP 410 (channel_is_archived)') },
    { code: 1, stderr: expect.stringContaining('HTTP 404') },
    { code: 3, stderr: expect.stringContaining('chat, pager, default') },
  ]);
  const listed = await downbeat.ok('alerts', 'channels', '--json');
  expect(listed.json).toHaveLength(3);
  expect(JSON.stringify([answers, listed])).not.toMatch(/s3cret|r0uting|whsec/);
});

test('the heartbeat is sent every minute, and stops while all firing is paused', async () => {
  const monitor = await testReceiver('webhook');
  const clock = new ManualClock();
  const warnings = [];
  const log = { debug() {}, info() {}, error() {}, warn: (fields) => warnings.push(fields.reason) };
  const app = await testApp({ clock, log, settings: { 'downbeat.alerts.heartbeat-url': monitor.url } });
  const ticking = (read) => pollAdvancing(clock, read);

  await ticking(() => monitor.attempts.length).toBe(3);
  expect(clock.now() - new ManualClock().now()).toBeGreaterThanOrEqual(120_000);
  await app.get('/api/scheduler/admin/pause');
  await ticking(() => warnings).toContain('firing is not healthy: all firing is paused');
  const before = monitor.attempts.length;
  expect(monitor.attempts.map(({ method }) => method)).toEqual(Array(before).fill('GET'));
  await app.get('/api/scheduler/admin/resume');
  await ticking(() => monitor.attempts.length).toBe(before + 1);
});

test('a clock that jumps back is reported at once, although the channel was resting', async () => {
  const { pager, settings } = await testChannels();
  const clock = new ManualClock();
  const app = await testApp({ clock, settings: { ...settings, 'downbeat.alerts.channels.pager.catch-all': true } });
  const summaries = () => pager.accepted.map((event) => event.payload?.summary ?? event.event_action);
  clock.advance(600_000);
  await expect.poll(summaries).toEqual([expect.stringMatching(/forward by (59\d|600) s/)]);
  clock.advance(-600_000);
  await expect.poll(() => summaries()[1]).toMatch(/back by 60\d s/);

  const { results } = await app.get('/api/alerts');
  expect(results).toMatchObject([{ type: 'clock-stepped', state: 'open', occurrences: 2 }]);
});
