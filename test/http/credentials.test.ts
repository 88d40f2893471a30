import { decodeJwt, UnsecuredJWT } from 'jose';
import { expect, test } from 'vitest';
import { settingsFrom } from '../../src/config/settings.js';
import { GuessThrottle } from '../../src/http/auth/guess-throttle.js';
import { checkExposure } from '../../src/wiring/access.js';
import { testApp } from '../support/app.js';
import { ManualClock } from '../support/manual-clock.js';
import { senderTo } from './echo-server.js';

const key = { keyId: 'ops', keySecret: 'correct horse' };
const secured = ({ secret = key.keySecret, settings = {}, ...options } = {}) =>
  testApp({
    settings: { 'downbeat.auth.key-id': key.keyId, 'downbeat.auth.key-secret': secret, ...settings },
    ...options,
  });
const versionWith = (app, token) => app.call('GET', '/api/version', undefined, { 'x-authorization': token });

test('without credentials the token route is 404, which tells the SDKs to go on without one', async () => {
  const app = await testApp();
  expect((await app.call('POST', '/api/token', key)).status).toBe(404);
  expect(await app.get('/api/info')).toMatchObject({ engine: 'built-in', authentication: false });
});

test('only health, information and the documentation need no token', async () => {
  const app = await secured();
  const { paths } = await app.get('/api-docs');
  const open = [];
  for (const [path, operations] of Object.entries(paths)) {
    for (const method of Object.keys(operations)) {
      const reply = await app.call(method.toUpperCase(), path.replace(/\{\w+\}/g, '1'));
      if (reply.status !== 401) open.push(path);
    }
  }
  expect(open.sort()).toEqual([
    '/api/health',
    '/api/info',
    '/api/token',
    '/api/zones',
    '/health',
    '/health/live',
    '/health/ready',
  ]);
  expect((await app.get('/api/info')).authentication).toBe(true);
  expect((await app.call('GET', '/swagger-ui/')).status).toBe(200);
});

test('no spelling of a path gets past the guard', async () => {
  const send = senderTo((await secured()).url);
  for (const path of ['/%61pi/version', '/api/version/', 'http://localhost/api/version', '/m%65trics']) {
    expect((await send('GET', path)).status).toBe(401);
    expect((await send('HEAD', path)).status).toBe(401);
  }
});

test('metrics can be opened to Prometheus', async () => {
  const app = await secured({ settings: { 'downbeat.auth.open-metrics': true } });
  expect(await app.get('/metrics')).toContain('downbeat_build_info');
});

test('a token holds on another node, and dies when the secret changes', async () => {
  const { token } = await (await secured()).post('/api/token', key);
  expect((await versionWith(await secured(), token)).status).toBe(200);
  expect((await versionWith(await secured({ secret: 'another' }), token)).body).toMatchObject({
    status: 401,
    error: 'INVALID_TOKEN',
  });
});

test('a token says when it expires, and is then refused with the code that makes the SDKs renew', async () => {
  const clock = new ManualClock();
  const app = await secured({ clock });
  const used = await app.post('/api/token', key);
  clock.advance(1000);
  const unused = await app.post('/api/token', key);
  expect((await versionWith(app, used.token)).status).toBe(200);
  clock.set(decodeJwt(unused.token).exp * 1000);
  for (const { token } of [used, unused]) expect((await versionWith(app, token)).body.error).toBe('EXPIRED_TOKEN');
});

test('an unsigned or made-up token is refused', async () => {
  const app = await secured();
  const unsigned = new UnsecuredJWT().setIssuer('downbeat').setExpirationTime('1h').encode();
  for (const token of [unsigned, 'a.b.c', key.keySecret]) {
    expect((await versionWith(app, token)).body.error).toBe('INVALID_TOKEN');
  }
});

test('repeated wrong secrets wait and are then refused, while holders of tokens carry on', async () => {
  const clock = new ManualClock();
  const app = await secured({ clock });
  const { token } = await app.post('/api/token', key);
  const statuses = [];
  const guesses = Array.from({ length: 20 }, async (_, index) => {
    statuses.push((await app.call('POST', '/api/token', { ...key, keySecret: `guess ${index}` })).status);
  });
  await expect.poll(() => statuses.toSorted()).toEqual([...Array(5).fill(401), ...Array(10).fill(429)]);
  expect((await versionWith(app, token)).status).toBe(200);
  clock.advance(10_000);
  await Promise.all(guesses);
  expect((await app.call('POST', '/api/token', key)).status).toBe(200);
});

test('wrong secrets from one address do not slow another, and are forgotten in time', () => {
  const throttle = new GuessThrottle();
  for (let guess = 0; guess < 8; guess++) throttle.noteWrongGuess('a', 0);
  expect([throttle.waitFor('a', 0), throttle.waitFor('b', 0)]).toEqual([3750, 0]);
  throttle.noteWrongGuess('a', 3_600_000);
  expect(throttle.waitFor('a', 3_600_000)).toBe(0);
  expect(throttle.waitFor('a', 0), 'after the clock is set back').toBe(0);
});

test('an address beyond loopback needs credentials or the flag', () => {
  const check = (given) => () => checkExposure(settingsFrom(given));
  for (const host of ['0.0.0.0', '::', '127.example.com']) {
    expect(check({ 'downbeat.host': host })).toThrow('--allow-unauthenticated');
  }
  for (const host of ['127.0.0.2', '::1', 'localhost']) expect(check({ 'downbeat.host': host })).not.toThrow();
  const exposed = { 'downbeat.host': '0.0.0.0' };
  expect(check({ ...exposed, 'downbeat.auth.allow-unauthenticated': true })).not.toThrow();
  expect(check({ ...exposed, 'downbeat.auth.key-id': 'a', 'downbeat.auth.key-secret': 'b' })).not.toThrow();
  expect(check({ 'downbeat.auth.key-id': 'a' })).toThrow('only one is set');
});
