/** Keys, tokens and certificates. The server is a second Downbeat. */

import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { HOUR, MINUTE } from '../../src/common/clock.js';
import { clientOf, testApp } from '../support/app.js';
import { faultyGateway } from '../support/faulty-gateway.js';
import { ManualClock } from '../support/manual-clock.js';
import { findProgram } from '../support/servers.js';
import { scratchFolder } from '../support/stores.js';
import { attachedEngine, attempt, NOOP, newWorkflow, recordingLog, runsOf, slotOf, startLogOf } from './harness.js';

const THEIRS = { keyId: 'cluster', keySecret: 'the secret of the cluster' };
const OURS = { keyId: 'downbeat', keySecret: 'the secret of our own door' };
const keyAs = (prefix, { keyId, keySecret }) => ({ [`${prefix}.key-id`]: keyId, [`${prefix}.key-secret`]: keySecret });
const WITH_KEY = keyAs('downbeat.conductor', THEIRS);

async function signIn(app, key) {
  const { token } = await app.post('/api/token', key);
  return clientOf(app.url, { 'x-authorization': token });
}

async function guardedServer() {
  const clock = new ManualClock(Date.now());
  const app = await testApp({
    clock,
    settings: { ...keyAs('downbeat.auth', THEIRS), 'downbeat.auth.token-lifetime': '1h' },
  });
  const gateway = await faultyGateway(app.url);
  const name = await newWorkflow(await signIn(app, THEIRS), NOOP);
  const exchanges = () => gateway.requests.filter(({ path }) => path === '/api/token').length;
  return { clock, gateway, name, exchanges, admin: () => signIn(app, THEIRS) };
}

describe("Downbeat's own token", () => {
  test('one that has expired is renewed once, and each refused start is repeated once', async () => {
    const server = await guardedServer();
    const { starter } = await attachedEngine(server.gateway.url, { settings: WITH_KEY, clock: new ManualClock() });
    server.clock.advance(2 * HOUR);
    const outcomes = await starter.start(
      [1, 2, 3, 4, 5].map(() => slotOf(server.name)),
      startLogOf(),
    );
    expect(outcomes.map(({ kind }) => kind)).toEqual(Array(5).fill('started'));
    expect(server.exchanges()).toBe(2);
    expect(await runsOf(await server.admin(), server.name)).toHaveLength(5);
  });

  test('it is renewed ahead of its end, so that no start is refused', async () => {
    const { gateway, clock, name, exchanges } = await guardedServer();
    const { starter } = await attachedEngine(gateway.url, { settings: WITH_KEY, clock });
    clock.advance(31 * MINUTE);
    await expect.poll(exchanges).toBe(2);
    expect((await attempt(starter, slotOf(name), startLogOf())).kind).toBe('started');
    expect(gateway.starts()).toHaveLength(1);
  });

  test.for([
    ['a wrong secret', { ...WITH_KEY, 'downbeat.conductor.key-secret': 'a secret that is wrong' }],
    ['no key', {}],
  ])('%s is an outage that names the settings and tells no secret', async ([, settings]) => {
    const { gateway } = await guardedServer();
    const log = recordingLog();
    const { starter, health } = await attachedEngine(gateway.url, { settings, log });
    await expect.poll(health).toMatchObject({ healthy: false, message: expect.stringContaining('key-id') });
    expect(starter.capacity()).toBe(0);
    expect(JSON.stringify([log.lines, health()])).not.toContain('that is wrong');
  });

  test('a server that quotes the token in its complaint does not get it into a record', async () => {
    const { gateway, name } = await guardedServer();
    const { starter } = await attachedEngine(gateway.url, { settings: WITH_KEY });
    gateway.faultFor = ({ path, headers }) =>
      path === '/api/workflow' && {
        status: 403,
        body: JSON.stringify({ status: 403, message: `${headers['x-authorization']} may not start it` }),
      };
    expect((await attempt(starter, slotOf(name), startLogOf())).reason).toBe(
      'Conductor answered 403: … may not start it',
    );
  });

  test('a key does no harm with a server that has no authentication', async () => {
    const server = await testApp();
    const { starter } = await attachedEngine(server.url, { settings: WITH_KEY });
    expect((await attempt(starter, slotOf(await newWorkflow(server)), startLogOf())).kind).toBe('started');
  });

  test('half a key stops start-up', async () => {
    const starting = attachedEngine('http://127.0.0.1/api', { settings: { 'downbeat.conductor.key-id': 'a' } });
    await expect(starting).rejects.toThrow('downbeat.conductor.key-secret');
  });
});

describe('passing through', () => {
  const front = ({ gateway }, settings) =>
    testApp({ settings: { 'downbeat.conductor.url': gateway.url, ...WITH_KEY, ...settings } });

  test("with credentials on, the caller's token is checked and replaced by Downbeat's, renewed as needed", async () => {
    const server = await guardedServer();
    const app = await front(server, keyAs('downbeat.auth', OURS));
    expect((await app.call('GET', '/api/metadata/workflow')).status).toBe(401);
    expect((await app.call('POST', '/api/token', THEIRS)).status).toBe(401);

    const { token } = await app.post('/api/token', OURS);
    const caller = clientOf(app.url, { 'x-authorization': token, authorization: `Bearer ${token}` });
    server.clock.advance(2 * HOUR);
    await caller.post('/api/workflow', { name: server.name });
    expect((await caller.call('POST', '/api//token', THEIRS)).status).toBe(404);
    expect(JSON.stringify(server.gateway.requests)).not.toContain(token);
    expect(await runsOf(await server.admin(), server.name)).toHaveLength(1);
  });

  test("with credentials off, callers bring the server's tokens, and Downbeat's is lent to nobody", async () => {
    const server = await guardedServer();
    const app = await front(server);
    const caller = await signIn(app, THEIRS);
    const id = await caller.post('/api/workflow', { name: server.name });
    await expect.poll(async () => (await caller.get(`/api/workflow/${id}`)).status).toBe('COMPLETED');

    for (const [method, path, body] of [
      ['GET', `/api/workflow/${id}`],
      ['DELETE', `/api/workflow/${id}/remove`],
      ['DELETE', `/api/workflow/${id}/terminate-remove`],
      ['DELETE', '/api/workflow/bulk/remove', [id]],
    ]) {
      expect(await app.call(method, path, body)).toMatchObject({ status: 401, body: { error: 'INVALID_TOKEN' } });
    }
    await caller.delete(`/api/workflow/${id}/remove`);
    expect((await caller.call('GET', `/api/workflow/${id}`)).status).toBe(404);
  });
});

describe.skipIf(!findProgram('openssl'))('a private authority', () => {
  function issueCertificate() {
    const cwd = scratchFolder();
    const openssl = (words) =>
      execFileSync('openssl', `req -x509 -nodes -days 2 -newkey rsa:2048 ${words}`.split(' '), {
        cwd,
        stdio: 'ignore',
      });
    openssl('-subj /CN=Authority -keyout ca.key -out ca.pem');
    openssl('-subj /CN=conductor -addext subjectAltName=IP:127.0.0.1 -CA ca.pem -CAkey ca.key -keyout key -out cert');
    const [key, cert, ca] = ['key', 'cert', 'ca.pem'].map((file) => readFileSync(join(cwd, file), 'utf8'));
    const caFile = join(cwd, 'as-saved-on-windows.pem');
    writeFileSync(caFile, `\uFEFF${ca.replaceAll('\n', '\r\n')}`);
    return { tls: { key, cert }, caFile };
  }

  test('its certificate is trusted when it is named, and otherwise nothing is sent', async () => {
    const { tls, caFile } = issueCertificate();
    const server = await testApp();
    const gateway = await faultyGateway(server.url, { tls });
    const { health } = await attachedEngine(gateway.url);
    await expect.poll(() => health().message).toContain('certificate');
    expect(gateway.requests).toEqual([]);

    const app = await testApp({
      settings: { 'downbeat.conductor.url': gateway.url, 'downbeat.conductor.ca-file': caFile },
    });
    const name = await newWorkflow(app);
    const { starter } = await attachedEngine(gateway.url, { settings: { 'downbeat.conductor.ca-file': caFile } });
    expect((await attempt(starter, slotOf(name), startLogOf())).kind).toBe('started');
  });

  test('a file that holds no certificate stops start-up', async () => {
    const settings = { 'downbeat.conductor.ca-file': import.meta.filename };
    await expect(attachedEngine('https://127.0.0.1/api', { settings })).rejects.toThrow('downbeat.conductor.ca-file');
  });
});
