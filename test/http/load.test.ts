import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { echoServer, rawSocket } from './echo-server.js';

const connectionsOf = ({ api }) => promisify(api.server.getConnections).call(api.server);

test.each([
  ['says nothing', ''],
  ['stops in the headers', 'GET /api/echo/a HTTP/1.1\r\nHo'],
  ['stops in the body', 'POST /api/echo/a HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{'],
])('a client that %s is timed out', async (_, text) => {
  const { url } = await echoServer({ clientTimeout: 150 });
  expect(String(await rawSocket(url, text).toArray())).toMatch(/^HTTP\/1.1 408.*client-timeout/s);
});

test('a client that does not read its reply is cut off', async () => {
  const { url, server } = await echoServer({ clientTimeout: 300 });
  const socket = rawSocket(url, 'GET /api/large HTTP/1.1\r\nHost: localhost\r\n\r\n');
  await new Promise((resolve) => socket.once('readable', resolve));
  await expect.poll(() => connectionsOf(server)).toBe(0);
});

test('a long poll may outlast the client timeout', async () => {
  const { url, send, held } = await echoServer({ clientTimeout: 400 });
  await send('GET', '/api/echo/a');
  const poll = send('GET', '/api/held');
  await expect.poll(() => held.length).toBe(1);
  await rawSocket(url, '').toArray();
  held[0]();
  expect((await poll).text).toBe('done');
});

test('requests past the limit are shed while health still answers, and room comes back', async () => {
  const { send, held } = await echoServer({ maxRequests: 2 });
  const waiting = [send('GET', '/api/held'), send('GET', '/api/held')];
  await expect.poll(() => held.length).toBe(2);
  expect(await send('GET', '/api/echo/a')).toMatchObject({
    status: 503,
    headers: { 'retry-after': '1' },
    json: { retryable: true, message: expect.stringContaining('is busy') },
  });
  expect((await send('GET', '/health')).status).toBe(200);
  for (const answer of held) answer();
  await Promise.all(waiting);
  expect((await send('GET', '/api/echo/a')).status).toBe(200);
});

test('pipelined requests whose client hangs up give their room back', async () => {
  const { url, send, held, server } = await echoServer({ maxRequests: 3 });
  const socket = rawSocket(url, 'GET /api/held HTTP/1.1\r\nHost: localhost\r\n\r\n'.repeat(3));
  await expect.poll(() => held.length).toBe(3);
  socket.destroy();
  await expect.poll(() => connectionsOf(server)).toBe(0);
  const waiting = [1, 2, 3].map(() => send('GET', '/api/held'));
  await expect.poll(() => held.length).toBe(6);
  for (const answer of held) answer();
  expect((await Promise.all(waiting)).map(({ status }) => status)).toEqual([200, 200, 200]);
});

test('large bodies share a bounded room, and small ones get past them', async () => {
  const { send, held } = await echoServer({ maxBodyBytes: 100_000 });
  const body = `"${'x'.repeat(99_000)}"`;
  const waiting = Array.from({ length: 6 }, () => send('POST', '/api/held', { body }));
  await expect.poll(() => held.length).toBe(6);
  expect((await send('POST', '/api/echo/a', { body })).status).toBe(503);
  expect((await send('POST', '/api/echo/a', { body: '{}' })).status).toBe(200);
  for (const answer of held) answer();
  await Promise.all(waiting);
  expect((await send('POST', '/api/echo/a', { body })).status).toBe(200);
});

test('stopping refuses new requests and lets those in hand finish', async () => {
  const { send, held, server } = await echoServer({ drainTimeout: 60_000 });
  const inHand = send('GET', '/api/held');
  await expect.poll(() => held.length).toBe(1);
  const drained = server.drain();
  expect((await send('GET', '/health')).json).toMatchObject({ status: 503, message: 'Downbeat is stopping' });
  held[0]();
  expect((await inHand).text).toBe('done');
  await drained;
});

test('stopping does not wait for ever for a request', async () => {
  const { send, held, server } = await echoServer({ drainTimeout: 50 });
  const cut = expect(send('GET', '/api/held')).rejects.toThrow('socket hang up');
  await expect.poll(() => held.length).toBe(1);
  await server.drain();
  await cut;
});
