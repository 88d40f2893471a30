/** The server inside a host's process: starting, stopping and what operators see of it. */

import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { Events } from '../../src/common/events.js';
import { createMetrics } from '../../src/http/metrics.js';
import { healthReader } from '../../src/http/routes/health.js';
import { StartupError, startDownbeat } from '../../src/index.js';
import { Teardown } from '../../src/wiring/teardown.js';
import { testApp } from '../support/app.js';
import { Program } from '../support/servers/program.mjs';
import { findProgram, freePort, testProxy } from '../support/servers.js';
import { emptyDatabase, postgresUrl, testLog } from '../support/stores.js';

test('a host starts and stops the server, and its mistakes are named', async () => {
  const settings = { 'downbeat.port': 0, 'downbeat.database.url': await emptyDatabase() };
  const downbeat = await startDownbeat({ settings, log: testLog });
  onTestFinished(downbeat.stop);
  const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
  expect(await (await fetch(`${downbeat.url}/api/version`)).text()).toBe(version);
  await Promise.all([downbeat.stop(), downbeat.stop()]);
  await expect(fetch(`${downbeat.url}/health`)).rejects.toThrow();
  await expect(startDownbeat({ settings: { 'downbeat.prot': 1 } })).rejects.toThrow(StartupError);
});

test('a start that fails at the port leaves the database free', async () => {
  const taken = new URL((await testApp()).url).port;
  const settings = { 'downbeat.database.url': await emptyDatabase() };
  await expect(testApp({ settings: { ...settings, 'downbeat.port': taken } })).rejects.toThrow('already in use');
  expect((await (await testApp({ settings })).get('/health')).healthy).toBe(true);
});

test('a database is refused with the other engine', async () => {
  const { stop, databaseUrl } = await testApp();
  await stop();
  const settings = {
    'downbeat.database.url': databaseUrl,
    'downbeat.conductor.url': `http://127.0.0.1:${await freePort()}/api`,
  };
  await expect(testApp({ settings })).rejects.toThrow('was used with the built-in engine');
});

test('a part that fails to stop does not keep the others from stopping, last first', async () => {
  const stopped = [];
  const teardown = new Teardown(testLog);
  teardown.add(async () => stopped.push('database'));
  teardown.add(() => Promise.reject(new Error('no')));
  teardown.add(async () => stopped.push('requests'));
  await teardown.run();
  expect(stopped).toEqual(['requests', 'database']);
});

test.skipIf(!postgresUrl)('a database outage fails readiness and requests, but not liveness or metrics', async () => {
  const proxy = await testProxy(await emptyDatabase('postgres'));
  const app = await testApp({ settings: { 'downbeat.database.url': proxy.url } });
  const statusOf = async (path) => (await app.call('GET', path)).status;
  proxy.refuse();
  await expect.poll(() => app.get('/metrics')).toContain('downbeat_healthy{part="database"} 0');
  const paths = ['/health', '/api/health', '/health/ready', '/health/live'];
  expect(await Promise.all(paths.map(statusOf))).toEqual([503, 503, 503, 200]);
  expect((await app.call('GET', '/api/scheduler/schedules')).body).toMatchObject({
    status: 503,
    retryable: true,
    message: expect.stringContaining('PostgreSQL is unavailable'),
  });
  proxy.restore();
  await expect.poll(() => statusOf('/health')).toBe(200);
  expect(await statusOf('/api/scheduler/schedules')).toBe(200);
});

test('a check that throws or hangs is unhealthy, and one that hangs is asked only once', async () => {
  let asked = 0;
  const read = healthReader([
    { name: 'throws', health: () => Promise.reject(new Error('broken')) },
    { name: 'hangs', health: () => new Promise(() => asked++) },
    { name: 'loop', health: () => ({ healthy: false, stuck: true, message: 'No progress' }) },
  ]);
  await read(10);
  expect(await read(10)).toEqual([
    { name: 'throws', healthy: false, errorMessage: 'broken' },
    { name: 'hangs', healthy: false, errorMessage: 'No answer within 10 ms' },
    { name: 'loop', healthy: false, stuck: true, errorMessage: 'No progress' },
  ]);
  expect(asked).toBe(1);
});

test("metrics count events without users' names, and leave out a gauge that cannot be read", async () => {
  const events = new Events();
  const registry = createMetrics(events, [
    { name: 'downbeat_broken', help: 'x', read: () => Promise.reject(new Error('no')) },
    { name: 'downbeat_level', help: 'x', read: () => 7 },
  ]);
  const of = { orgId: 'default', scheduleName: 'billing' };
  events.emit('slotStarted', { origin: 'cron', lateness: 40 });
  events.emit('slotFailed', { ...of, reason: 'billing is unknown' });
  events.emit('slotsSkipped', { ...of, reason: 'missed', count: 12 });
  events.emit('workflowsDeleted', { count: 5, by: 'cleaner' });
  for (const dryRun of [true, false]) events.emit('passEnded', { succeeded: true, dryRun });
  events.emit('conductorCalled', { operation: 'start', status: 502, duration: 3 });
  const text = await registry.metrics();
  expect(text.split('\n')).toEqual(
    expect.arrayContaining([
      'downbeat_slot_lateness_seconds_bucket{le="0.025",origin="cron"} 0',
      'downbeat_slot_lateness_seconds_bucket{le="0.05",origin="cron"} 1',
      'downbeat_slots_total{outcome="failed",reason=""} 1',
      'downbeat_slots_total{outcome="skipped",reason="missed"} 12',
      'downbeat_workflows_deleted_total{by="cleaner"} 5',
      'downbeat_cleanup_passes_total{outcome="succeeded"} 1',
      'downbeat_conductor_calls_total{operation="start",status="5xx"} 1',
      'downbeat_level 7',
    ]),
  );
  expect(text).not.toMatch(/billing|^downbeat_broken/m);
});

const promtool = findProgram('promtool');

test.skipIf(!promtool)('promtool finds no fault in /metrics', async () => {
  const text = await (await testApp()).get('/metrics');
  const check = new Program(promtool, ['check', 'metrics'], { stdio: 'pipe' });
  check.child.stdin.end(text);
  expect(await check.succeeded()).toBe('');
});

test('the OpenAPI document is whole, and gives every operation its error replies', async () => {
  const app = await testApp();
  const document = await app.get('/api-docs');
  const operations = Object.values(document.paths).flatMap((path) => Object.values(path));
  expect(Object.keys(document.paths)).toContain('/api/scheduler/schedules/{name}');
  expect(new Set(operations.map(({ operationId }) => operationId)).size).toBe(operations.length);
  for (const { summary, tags, responses } of operations) {
    expect([summary, tags[0]]).toEqual([expect.any(String), expect.any(String)]);
    expect(Object.keys(responses)).toEqual(expect.arrayContaining([expect.stringMatching(/^2/), '4XX', '5XX']));
  }
  const text = JSON.stringify(document);
  const referred = new Set(text.match(/(?<="\$ref":")[^"]+/g));
  expect(referred).toEqual(
    new Set(Object.keys(document.components.schemas).map((name) => `#/components/schemas/${name}`)),
  );
  expect(text).not.toContain('orgId');
  expect(await app.get('/swagger-ui/')).toContain('swagger-ui-bundle.js');
  expect(await app.get('/swagger-ui/json')).toEqual(document);
});
