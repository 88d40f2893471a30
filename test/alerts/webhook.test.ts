import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { AlertQueue, MOST_SUBJECTS } from '../../src/alerts/queue.js';
import { testApp } from '../support/app.js';
import { ManualClock } from '../support/manual-clock.js';

const SLOT = Date.parse('2027-01-04T02:00:00Z');
const of = (scheduleName) => ({ orgId: 'default', scheduleName });
const failure = (name, reason = 'No such workflow') => ({ ...of(name), executionId: 'e', scheduledTime: SLOT, reason });
const skip = (reason) => ({ ...of('billing'), reason, firstSlot: SLOT, lastSlot: SLOT + 2000, count: 3 });

/** A server with a webhook. `statuses` answer the first requests, where 0 never answers; the rest get 200. */
async function alerting(statuses = []) {
  const received = [];
  const requests = [];
  const receiver = createServer(async (request, response) => {
    requests.push(request);
    received.push(await json(request));
    const status = statuses.shift() ?? 200;
    if (status) response.writeHead(status).end();
  }).listen(0, '127.0.0.1');
  await once(receiver, 'listening');
  onTestFinished(() => receiver.close().closeAllConnections());
  const logged = [];
  const write = (fields, message) => logged.push({ ...fields, message });
  const clock = new ManualClock();
  const app = await testApp({
    clock,
    log: { debug() {}, info: write, warn: write, error: write },
    settings: {
      'downbeat.alerts.webhook-url': `http://me:p%40ss@127.0.0.1:${receiver.address().port}/hook?key=s3cret`,
    },
  });
  return { app, clock, received, requests, logged, events: app.platform.events };
}

test('the four troubles are reported, and skips that were asked for are not', async () => {
  const { events, received, requests } = await alerting();
  for (const reason of ['paused', 'overlap', 'calendar']) events.emit('slotsSkipped', skip(reason));
  events.emit('passEnded', { id: 'good', state: 'COMPLETED', succeeded: true, dryRun: false });
  events.emit('slotFailed', failure('<!channel>'));
  events.emit('slotsSkipped', skip('missed'));
  events.emit('schedulePausedItself', { ...of('billing'), reason: '3 runs failed' });
  events.emit('passEnded', { id: 'bad', state: 'FAILED', succeeded: false, dryRun: false, error: 'disk' });

  await expect.poll(() => received.length).toBe(4);
  expect(received).toMatchObject([
    { type: 'start-failed', scheduleName: '<!channel>', text: expect.stringContaining('"&lt;!channel&gt;"') },
    { type: 'slots-missed', details: { count: 3, firstSlot: SLOT } },
    { type: 'schedule-paused', message: 'Schedule "billing" paused itself: 3 runs failed' },
    { type: 'cleanup-failed', details: { passId: 'bad', reason: 'disk' } },
  ]);
  expect(JSON.stringify(received)).not.toContain('orgId');
  expect([requests[0].url, requests[0].headers.authorization]).toEqual([
    '/hook?key=s3cret',
    `Basic ${btoa('me:p@ss')}`,
  ]);
});

test('a schedule that keeps failing alerts once in each interval, with a count, and does not silence others', async () => {
  const { events, received, clock } = await alerting();
  events.emit('slotFailed', failure('a'));
  await expect.poll(() => received.length).toBe(1);
  for (const reason of ['second', 'third']) events.emit('slotFailed', failure('a', reason));
  events.emit('slotFailed', failure('b'));
  await expect.poll(() => received.map(({ scheduleName }) => scheduleName)).toEqual(['a', 'b']);
  clock.advance(300_000);
  await expect.poll(() => received[2]).toMatchObject({ occurrences: 2, details: { reason: 'third' } });
});

test('a passing fault is retried under the same id, a refusal is not, and the log keeps the URL secret', async () => {
  const { events, received, clock, logged } = await alerting([503, 200, 400]);
  for (const name of ['a', 'b', 'c']) events.emit('slotFailed', failure(name));
  await expect.poll(() => logged).toContainEqual(expect.objectContaining({ reason: 'HTTP 503' }));
  clock.advance(1000);
  await expect.poll(() => received.map(({ scheduleName }) => scheduleName)).toEqual(['a', 'a', 'b', 'c']);
  expect(received[1].id).toBe(received[0].id);
  expect(logged).toContainEqual(expect.objectContaining({ reason: 'HTTP 400' }));
  expect(JSON.stringify(logged)).not.toContain('s3cret');
});

test('a receiver that never answers leaves the node healthy and able to stop', async () => {
  const { app, events, received, logged } = await alerting([0]);
  for (const name of ['a', 'b']) events.emit('slotFailed', failure(name));
  await expect.poll(() => received.length).toBe(1);
  expect((await app.get('/health')).healthy).toBe(true);
  expect(await app.get('/metrics')).toContain('downbeat_alerts_waiting 2');
  await app.stop();
  expect(logged).toContainEqual({ alerts: 2, message: 'Stopped with alerts unsent' });
});

test('the queue is bounded, and says how many it dropped', () => {
  const queue = new AlertQueue(1000);
  for (let index = 0; index < 10_000; index++) queue.add(`s${index}`, { type: 'slots-missed' }, 0);
  const alerts = Array.from({ length: queue.size }, () => queue.take(0));
  expect(alerts).toHaveLength(MOST_SUBJECTS + 1);
  expect(alerts.at(-1)).toMatchObject({ type: 'alerts-dropped', occurrences: 9000 });
});
