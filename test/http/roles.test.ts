import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Fastify from 'fastify';
import { expect, test } from 'vitest';
import { settingsFrom } from '../../src/config/settings.js';
import { requireDeclaredPermissions } from '../../src/http/auth/permissions.js';
import { permissionToPass } from '../../src/http/pass-through/permissions.js';
import { checkExposure } from '../../src/wiring/access.js';
import { clientOf, testApp } from '../support/app.js';
import { emptyDatabase, onEachStore, scratchFolder } from '../support/stores.js';
import { KEY_SETTINGS, logIn } from './keys.js';

const ROLES = ['viewer', 'worker', 'operator', 'admin'];

/** Written from the manual's table of roles, by method and path, so that it does not repeat the server's list. */
const EXPECTED = [
  // This lets the cleaner delete again, like starting a pass.
  [/^DELETE \/api\/retention\/pause$/, ['admin']],
  [/^GET \/api\/version$|^DELETE \/api\/token$/, ROLES],
  [
    /^GET \/api\/tasks\/poll\/|^POST \/api\/tasks|^POST \/api\/workflow(\/\{name\}|\/execute\/.*)?$/,
    ['worker', 'admin'],
  ],
  [
    /\/(pause|resume|run|rerun|retry|restart|terminate|close|stop)$|^DELETE \/api\/workflow\/\{\w+\}$/,
    ['operator', 'admin'],
  ],
  [/^(POST|DELETE) .*\/(backfill|waiting)|^PUT .*holds\/|^POST .*\/channels\/.*\/test$/, ['operator', 'admin']],
  [/\/requeue$/, ['admin']],
  [/^GET |^POST .*\/(preview|validate|correlated|warnings|bulk\/search)$/, ['viewer', 'operator', 'admin']],
  [/./, ['admin']],
];

async function routesOf(app) {
  const { paths } = await app.get('/api-docs');
  return Object.entries(paths).flatMap(([path, operations]) =>
    Object.entries(operations)
      .filter(([, { security }]) => security === undefined)
      .map(([method, operation]) => ({
        method: method.toUpperCase(),
        path,
        url: path.replace(/\{\w+\}/g, '1'),
        operation,
      })),
  );
}

test('every route answers every role as documented, and a refusal names the roles needed', async () => {
  const app = await testApp({ settings: KEY_SETTINGS });
  const clients = await Promise.all(ROLES.map((role) => logIn(app, role)));
  const routes = (await routesOf(app)).sort((a, b) => (a.path === '/api/token') - (b.path === '/api/token'));
  expect(routes.length).toBeGreaterThan(100);
  for (const { method, path, url, operation } of routes) {
    const route = `${method} ${path}`;
    const [, roles] = EXPECTED.find(([pattern]) => pattern.test(route));
    const replies = await Promise.all(clients.map((client) => client.call(method, url)));
    const allowed = ROLES.filter((_, index) => ![401, 403].includes(replies[index].status));
    expect.soft({ route, allowed, listed: operation['x-roles'] }).toEqual({ route, allowed: roles, listed: roles });
    for (const { body } of replies.filter(({ status }) => status === 403)) {
      expect.soft(body.message).toContain(`needs the role ${roles.join(' or ')}, and key`);
    }
  }
});

test('a route that is passed to Conductor needs what the built-in one needs, or admin', async () => {
  const app = await testApp({ settings: KEY_SETTINGS });
  const roles = { read: 'viewer,operator,admin', work: 'worker,admin', operate: 'operator,admin', admin: 'admin' };
  const shared = (await routesOf(app)).filter(({ path }) => /^\/api\/(workflow|tasks|metadata)/.test(path));
  for (const { method, path, operation } of shared) {
    const url = path.replace('{status}', 'COMPLETED').replace(/\{\w+\}/g, '1');
    expect
      .soft([method, path, roles[permissionToPass(method, url)]])
      .toEqual([method, path, `${operation['x-roles']}`]);
  }
  for (const route of [
    'GET /api/admin/config',
    'GET /api/secrets/a',
    'POST /api/tasks/queue/requeue/completed',
    'POST /api/workflow/test.json',
    'POST /api/workflow/%74est',
    'GET /api/tasks/poll%2Fa',
    'POST /api/workflow/a?_method=DELETE',
  ]) {
    expect.soft([route, permissionToPass(...route.split(' '))]).toEqual([route, 'admin']);
  }
});

test('a route without a permission stops start-up', () => {
  const api = Fastify();
  requireDeclaredPermissions(api);
  expect(() => api.get('/api/new', { schema: { operationId: 'getNew' } }, async () => {})).toThrow('Add getNew to');
  expect(() => api.post('/outside', async () => {})).toThrow('has no permission');
});

test('an operator can place and widen a legal hold, and only an admin can narrow it', async () => {
  const app = await testApp({ settings: KEY_SETTINGS });
  const [operator, admin] = [await logIn(app, 'operator'), await logIn(app, 'admin')];
  const put = async (client, ...workflowIds) =>
    (await client.call('PUT', '/api/retention/legal-holds/case', { reason: 'Dispute', workflowIds })).status;
  expect([
    await put(operator, 'a'),
    await put(operator, 'a', 'b'),
    await put(operator, 'b'),
    await put(admin, 'b'),
  ]).toEqual([200, 200, 403, 200]);
});

test('a changed secret file replaces the secret and ends its tokens, and other keys carry on', async () => {
  const file = join(scratchFolder(), 'secret');
  writeFileSync(file, '\uFEFFold\r\n');
  const settings = {
    ...KEY_SETTINGS,
    'downbeat.auth.keys.ci-bot.secret-file': file,
    'downbeat.auth.keys.ci-bot.role': 'Viewer',
  };
  const app = await testApp({ settings });
  const statusOf = async (client) => (await client.call('GET', '/api/version')).status;
  const [old, other] = [await logIn(app, 'CI_Bot', 'old'), await logIn(app, 'worker')];
  expect((await old.get('/api/info')).identity).toEqual({
    name: 'ci-bot',
    source: 'key',
    roles: ['viewer'],
    permissions: ['read'],
  });

  writeFileSync(file, 'new\n');
  await expect.poll(() => statusOf(old)).toBe(401);
  await expect(logIn(app, 'ci-bot', 'old')).rejects.toThrow('401');
  expect([await statusOf(await logIn(app, 'ci-bot', 'new')), await statusOf(other)]).toEqual([200, 200]);
  writeFileSync(file, '');
  await expect(logIn(app, 'ci-bot', '')).rejects.toThrow('401');
  rmSync(file);
  await expect(testApp({ settings })).rejects.toThrow('The secret file of key "ci-bot" cannot be used');
});

onEachStore('logging out', (store) => {
  test('ends that token on every node and across restarts, and no other token', async () => {
    const settings = { ...KEY_SETTINGS, 'downbeat.database.url': await emptyDatabase(store) };
    const first = await testApp({ settings });
    const key = { keyId: 'viewer', keySecret: 'viewer secret' };
    const tokens = await Promise.all([1, 2].map(async () => (await first.post('/api/token', key)).token));
    const on = (app, token) => clientOf(app.url, { 'x-authorization': token });
    const statuses = (app) =>
      Promise.all(tokens.map(async (token) => (await on(app, token).call('GET', '/api/version')).status));
    const second = store === 'postgres' ? await testApp({ settings }) : first;
    expect(await statuses(second)).toEqual([200, 200]);
    await on(first, tokens[0]).delete('/api/token');
    expect(await statuses(second)).toEqual([401, 200]);
    await first.stop();
    expect(await statuses(await testApp({ settings }))).toEqual([401, 200]);
  });
});

test.each([
  [{ 'downbeat.auth.keys.a.secret': 's' }, 'keys.a.role'],
  [{ 'downbeat.auth.keys.a.role': 'admin' }, 'exactly one of'],
  [{ ...KEY_SETTINGS, 'downbeat.auth.key-id': 'Viewer', 'downbeat.auth.key-secret': 's' }, 'both name the key'],
  [{ 'downbeat.auth.proxy.user-header': 'X-User', 'downbeat.auth.proxy.default-role': 'viewer' }, 'trusted-proxies'],
  [{ 'downbeat.auth.proxy.admin-groups': 'ops' }, 'user-header'],
  [{ 'downbeat.http.trusted-proxies': 'proxy.example.com' }, 'must list IP addresses'],
  [{ 'downbeat.http.base-path': '/a"b' }, 'must be a path'],
])('the settings %j are refused', (given, message) => {
  expect(() => checkExposure(settingsFrom(given))).toThrow(message);
});

test('without a tenant, no scheduler, retention, alert or change route answers', async () => {
  const app = await testApp({ orgOf: ({ headers }) => headers['x-tenant'] });
  const routes = (await routesOf(app)).filter(({ path }) => /^\/api\/(scheduler|retention|changes|alerts)/.test(path));
  const statuses = await Promise.all(routes.map(async ({ method, url }) => (await app.call(method, url)).status));
  expect(new Set(statuses)).toEqual(new Set([403]));
});

test('a tenant sees only its own runs, alerts and changes', async () => {
  const app = await testApp({ orgOf: ({ headers }) => headers['x-tenant'] });
  const [red, blue] = ['red', 'blue'].map((tenant) => clientOf(app.url, { 'x-tenant': tenant }));
  const schedule = { name: 'red-job', cronExpression: '* * * * * *', startWorkflowRequest: { name: 'undefined' } };
  await red.post('/api/scheduler/schedules', schedule);
  for (const path of ['/api/scheduler/runs', '/api/scheduler/search/executions', '/api/alerts', '/api/changes']) {
    await expect.poll(async () => JSON.stringify(await red.get(path))).toContain('red-job');
    expect(JSON.stringify(await blue.get(path))).not.toContain('red-job');
  }
  const [alert] = (await red.get('/api/alerts')).results;
  const [run] = (await red.get('/api/scheduler/runs')).results;
  for (const [method, path] of [
    ['POST', `/api/alerts/${alert.id}/close`],
    ['GET', `/api/scheduler/runs/${run.executionId}`],
  ]) {
    expect([(await blue.call(method, path)).status, (await red.call(method, path)).status]).toEqual([404, 200]);
  }
});
