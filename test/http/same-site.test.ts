import Fastify from 'fastify';
import { expect, test } from 'vitest';
import { refuseForeignRequests } from '../../src/http/same-site.js';
import { echoServer } from './echo-server.js';

const PAUSE = '/api/things/a/pause';
const browser = { 'user-agent': 'Mozilla/5.0', 'accept-language': 'en' };

test.each([
  ['a rebound name', { host: 'evil.example' }],
  ['a name that only begins like ours', { host: 'localhost.evil.example:8080' }],
  ['another origin', { origin: 'https://evil.example' }],
  ['another port of this machine', { origin: 'http://127.0.0.1:1' }],
  ['a sandboxed frame', { origin: 'null' }],
  ['an image on another site', { 'sec-fetch-site': 'cross-site' }],
  ['an image on a sibling site', { 'sec-fetch-site': 'same-site' }],
  ['an image over plain HTTP', { ...browser, referer: 'http://evil.example/' }],
  ['an image that hides its page', browser],
])('a request from %s is refused, however its path is spelled', async (_, headers) => {
  const { send } = await echoServer();
  for (const path of [PAUSE, '/%61pi/things/a/p%61use/', `http://localhost${PAUSE}`]) {
    expect((await send('GET', path, { headers })).json).toMatchObject({ status: 403 });
  }
});

test('programs, our own page and the address bar get through', async () => {
  const { send, url } = await echoServer();
  for (const headers of [
    {},
    { host: 'LOCALHOST:9999' },
    { host: '[::1]:8080' },
    { ...browser, origin: url, 'sec-fetch-site': 'same-origin' },
    { ...browser, referer: `${url}/schedules` },
    { ...browser, 'sec-fetch-site': 'none' },
  ]) {
    expect((await send('GET', PAUSE, { headers })).status).toBe(200);
  }
});

test('another site may link to the page, but not under a foreign name', async () => {
  const { send } = await echoServer();
  expect((await send('GET', '/', { headers: { 'sec-fetch-site': 'cross-site' } })).text).toBe('page');
  expect((await send('GET', '/', { headers: { host: 'evil.example' } })).status).toBe(403);
});

test("a load balancer's probe is answered under any name", async () => {
  const { send } = await echoServer();
  expect((await send('GET', '/health', { headers: { host: 'balancer.example' } })).status).toBe(200);
});

test('a listed name works through a proxy that keeps Host and through one that rewrites it', async () => {
  const { send } = await echoServer({ allowedHosts: 'Downbeat.example.com, *.internal' });
  const origin = 'https://downbeat.example.com';
  const statusWith = async (headers) => (await send('GET', PAUSE, { headers })).status;
  expect(await statusWith({ host: 'downbeat.example.com', origin })).toBe(200);
  expect(await statusWith({ origin })).toBe(200);
  expect(await statusWith({ host: 'a.internal:8080' })).toBe(200);
  expect(await statusWith({ host: 'a.internal', origin: 'http://b.internal' })).toBe(403);
  expect(await statusWith({ host: 'notinternal' })).toBe(403);
});

test.each([
  ['0.0.0.0', true, [200, 200, 200, 200, 403, 403]],
  ['0.0.0.0', false, [200, 403, 403, 403, 403, 403]],
  ['127.0.0.1', true, [403, 403, 403, 403, 403, 403]],
])(
  'on %s with credentials %s, addresses, service names and public names get %j',
  async (host, needsToken, statuses) => {
    const api = Fastify();
    refuseForeignRequests(api, { host, needsToken });
    api.get('/api/things', async () => []);
    const names = [
      '10.1.2.3',
      'node-1:8080',
      'downbeat.jobs.svc.cluster.local.',
      'a.internal',
      'evil.example',
      'a.svc.example',
    ];
    const replies = await Promise.all(names.map((name) => api.inject({ url: '/api/things', headers: { host: name } })));
    expect(replies.map(({ statusCode }) => statusCode)).toEqual(statuses);
  },
);
