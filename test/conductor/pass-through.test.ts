import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { atSuiteEnd, testApp } from '../support/app.js';
import { freePort } from '../support/servers.js';

/** A server that shows what reached it. `answer` may be replaced. */
async function witness(atEnd = onTestFinished) {
  const upstream = { seen: [], answer: (_request, reply) => reply.end('ok') };
  const server = http.createServer((request, reply) => {
    if (request.headers['user-agent'] === 'downbeat') return void reply.end('1.0');
    upstream.seen.push(request);
    upstream.answer(request, reply);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  atEnd(() => void server.close().closeAllConnections());
  return Object.assign(upstream, { url: `http://127.0.0.1:${server.address().port}/base/api/` });
}

/** Unlike `fetch`, sends the path and the headers exactly as given. */
const open = (app, method, path, headers) => http.request(app.url, { method, path, headers, agent: false });

async function send(app, method, path, { headers, body } = {}) {
  const [reply] = await once(
    open(app, method, path, headers)
      .on('error', () => {})
      .end(body),
    'response',
  );
  return { status: reply.statusCode, headers: reply.headers, body: Buffer.concat(await reply.toArray()) };
}

async function setUp(settings = {}, atEnd = onTestFinished) {
  const upstream = await witness(atEnd);
  return { upstream, app: await testApp({ settings: { 'downbeat.conductor.url': upstream.url, ...settings }, atEnd }) };
}

test('path, query, status and bodies of any size or kind go through unchanged', async () => {
  const { upstream, app } = await setUp();
  upstream.answer = (request, reply) => request.pipe(reply.writeHead(418, { 'content-encoding': 'gzip', 'x-b': '2' }));
  const body = randomBytes(12_000_000);
  const headers = { 'content-type': 'application/json', 'content-encoding': 'gzip', 'x-a': '1' };
  const reply = await send(app, 'POST', '/api/tasks/a%20b+c%2541/log?sort=&x=1&x=%2F', { headers, body });
  expect(upstream.seen).toMatchObject([{ url: '/base/api/tasks/a%20b+c%2541/log?sort=&x=1&x=%2F', headers }]);
  expect(reply).toMatchObject({ status: 418, headers: { 'content-encoding': 'gzip', 'x-b': '2' } });
  expect(reply.body.equals(body)).toBe(true);
});

test('both bodies flow before they have ended', async () => {
  const { upstream, app } = await setUp();
  upstream.answer = (request, reply) => request.pipe(reply);
  const request = open(app, 'PUT', '/api/stream');
  request.write('first');
  const [reply] = await once(request, 'response');
  expect(String(await once(reply, 'data'))).toBe('first');
  request.end();
  await once(reply, 'end');
});

test('an empty reply stays empty, with the length that clients go by', async () => {
  const { upstream, app } = await setUp();
  upstream.answer = (request, reply) =>
    reply.writeHead(...(request.method === 'GET' ? [204] : [200, { 'content-length': 0 }])).end();
  const headers = { 'content-type': 'application/json' };
  expect((await send(app, 'GET', '/api/tasks/poll/a', { headers })).status).toBe(204);
  const reply = await send(app, 'PUT', '/api/workflow/a/pause', { headers });
  expect([reply.status, reply.headers['content-length'], reply.headers['content-type']]).toEqual([200, '0', undefined]);
});

test('hop-by-hop and overriding headers stop here', async () => {
  const { upstream, app } = await setUp();
  upstream.answer = (_request, reply) => reply.writeHead(200, { connection: 'x-inner', 'x-inner': '1' }).end();
  const stopped = { 'x-hop': '1', te: 'trailers', 'proxy-authorization': 'a', 'x-http-method-override': 'DELETE' };
  const reply = await send(app, 'GET', '/api/event', { headers: { connection: 'X-Hop', ...stopped } });
  expect(Object.keys(upstream.seen[0].headers).filter((name) => name in stopped)).toEqual([]);
  expect(upstream.seen[0].headers.host).toBe(new URL(upstream.url).host);
  expect(reply.headers['x-inner']).toBeUndefined();
});

test('a long poll ends upstream when its caller hangs up', async () => {
  const { upstream, app } = await setUp();
  upstream.answer = () => {};
  const request = open(app, 'GET', '/api/tasks/poll/batch/a').on('error', () => {});
  request.end();
  await expect.poll(() => upstream.seen).toHaveLength(1);
  request.destroy();
  await expect.poll(() => upstream.seen[0].socket.destroyed).toBe(true);
});

test('a server that is down gives a 502 in the usual shape, and bad health, but no failed start-up', async () => {
  const app = await testApp({ settings: { 'downbeat.conductor.url': `http://127.0.0.1:${await freePort()}/api` } });
  const reply = await app.call('POST', '/api/workflow', { name: 'flow' });
  expect(reply).toMatchObject({
    status: 502,
    body: { retryable: true, message: expect.stringContaining('ECONNREFUSED') },
  });
  expect((await app.call('GET', '/health')).body.healthy).toBe(false);
});

test("a reply that is cut off while a caller's right to delete is checked gives a 502", async () => {
  const { upstream, app } = await setUp({
    'downbeat.conductor.key-id': 'id',
    'downbeat.conductor.key-secret': 'secret',
  });
  upstream.answer = (_request, reply) =>
    reply.writeHead(200, { 'content-length': 9 }).write('{', () => reply.destroy());
  const { status, body } = await app.call('DELETE', '/api/workflow/some-id/remove');
  expect([status, body.message]).toEqual([502, expect.stringContaining('cut off')]);
});

test('a URL that leads back to Downbeat itself does not loop', async () => {
  const port = await freePort();
  const app = await testApp({
    settings: { 'downbeat.port': port, 'downbeat.conductor.url': `http://127.0.0.1:${port}` },
  });
  expect((await app.call('GET', '/api/metadata/workflow')).status).toBe(508);
});

describe('what is not passed on', () => {
  const atEnd = atSuiteEnd();
  let shared: ReturnType<typeof setUp> | undefined;

  test.for([
    ['DELETE', '/api/workflow/a/remove//', 400],
    ['DELETE', '/api//workflow/a/remove', 400],
    ['DELETE', '/api/workflow/a//remove', 400],
    ['DELETE', '/api/workflow/a/remove;x', 400],
    ['DELETE', '/api/workflow;x=%2F/a/remove', 400],
    ['DELETE', '/api/workflow/a/%2572emove', 400],
    ['DELETE', '/api/workflow/a%2Fremove', 400],
    ['DELETE', '/api/workflow/a%5Cremove', 400],
    ['DELETE', '/api/workflow/a/remove%20', 400],
    ['DELETE', '/api/workflow/a/remove%00', 400],
    ['DELETE', '/api/workflow/a/remove.json', 400],
    ['DELETE', '/api/Workflow/a/REMOVE', 400],
    ['DELETE', '/api/workflow/a/./remove', 400],
    ['DELETE', '/api/workflow/bulk/remove;x', 400],
    ['DELETE', '/api/workflow/a/terminate-remove;x', 400],
    ['DELETE', '/api/workflow/bulk//terminate-remove', 400],
    ['POST', '/api/workflow/a/remove?_method=DELETE', 400],
    ['POST', '/api/workflow/bulk/delete', 400],
    ['DELETE', '/api/agent/executions/a/record', 400],
    ['POST', '/api/agent/executions/prune', 400],
    ['GET', '/api/../actuator/health', 400],
    ['GET', '/api/%2e%2e/actuator/health', 400],
    ['GET', '/api/..;/actuator/health', 400],
    ['GET', '/api/a/..%2f..%2factuator', 400],
    ['GET', '/actuator/health', 404],
    ['GET', '/api/scheduler/no-such-route', 404],
    ['GET', '/api//scheduler/schedules', 404],
    ['GET', '/api/scheduler;x/schedules', 404],
    ['GET', '/api/retention/no-such-route', 404],
  ])('%s %s is answered %i', async ([method, path, status]) => {
    shared ??= setUp({}, atEnd);
    const { upstream, app } = await shared;
    expect((await send(app, method, path)).status).toBe(status);
    expect(upstream.seen).toEqual([]);
  });
});

test('a workflow or a task may be called remove', async () => {
  const { upstream, app } = await setUp();
  await app.post('/api/workflow/remove', {});
  await app.get('/api/workflow/running/remove');
  await app.put('/api/workflow/a/skiptask/remove');
  await app.delete('/api/metadata/taskdefs/remove');
  expect(upstream.seen).toHaveLength(4);
});

test('a read that Conductor never answers ends in a 504, while a long poll may go on waiting', async () => {
  const { upstream, app } = await setUp({ 'downbeat.conductor.request-timeout': '300ms' });
  const waiting = [];
  upstream.answer = (_request, reply) => waiting.push(reply);
  const polling = send(app, 'GET', '/api/tasks/poll/batch/a?timeout=60000');
  await expect.poll(() => waiting).toHaveLength(1);
  expect((await send(app, 'GET', '/api/workflow/a')).status).toBe(504);
  waiting[0].end('[]');
  expect((await polling).status).toBe(200);
});
