/** Runs the settings and the nginx configuration of the guide to sharing a server. */

import { readFileSync } from 'node:fs';
import { getProperties } from 'properties-file';
import { Agent, request } from 'undici';
import { describe, expect, test } from 'vitest';
import { TrustedProxies } from '../../src/http/trusted-proxies.js';
import { KEY_SETTINGS, logIn } from '../http/keys.js';
import { clientOf, testApp } from '../support/app.js';
import { ManualClock } from '../support/manual-clock.js';
import { hasNginx, testNginx } from '../support/servers.js';
import { button, confirm, describeInBrowser, field, link, openPage, sees } from './browser.js';
import { defineWorkflows, pagePathOf, saveSchedule } from './fixtures.js';

const guide = readFileSync('docs/how-to/share-a-server.md', 'utf8');
const blocks = (language) =>
  [...guide.matchAll(/```(\w+)\n(.*?)```/gs)].filter(([, kind]) => kind === language).map(([, , text]) => text);
const [proxySettings, signOnSettings] = blocks('properties').map((text) => getProperties(text));
const [location, signOn] = blocks('nginx');

/** Stands in for oauth2-proxy: cookies name the user and the groups. */
const OAUTH2 = `
  location = /oauth2/sign_in { return 401; }
  location = /oauth2/auth { proxy_pass http://127.0.0.1:$server_port/stand-in; }
  location = /stand-in {
    if ($cookie_user = "") { return 401; }
    add_header X-Auth-Request-Email $cookie_user always;
    add_header X-Auth-Request-Groups $cookie_groups always;
    return 202;
  }`;

async function behindNginx({ withSignOn = false, ...options } = {}) {
  const app = await testApp({
    ...options,
    settings: { ...KEY_SETTINGS, ...proxySettings, ...(withSignOn && signOnSettings) },
  });
  const block = location.replace('http://127.0.0.1:8080', new URL(app.url).origin);
  const nginx = await testNginx(withSignOn ? block.replace('}', () => `${signOn}}`) + OAUTH2 : block);
  const admin = await logIn(app, 'admin');
  await defineWorkflows(admin);
  await saveSchedule(admin, 'eu/billing');
  return { app, admin, url: `${nginx.url}/downbeat` };
}

/** Sends from another loopback address than the proxy's. */
async function sendFrom(localAddress, url, options = {}) {
  const { statusCode, body } = await request(url, { ...options, reset: true, dispatcher: new Agent({ localAddress }) });
  await body.dump();
  return statusCode;
}

test.each([
  ['10.0.0.1', '192.0.2.1, 192.0.2.2, 10.0.0.2', '192.0.2.2'],
  ['::ffff:10.0.0.1', '[2001:db8::1]:443', '2001:db8::1'],
  ['10.0.0.1', '192.0.2.1, unknown', '10.0.0.1'],
  ['192.0.2.9', '10.0.0.1', '192.0.2.9'],
])('a request from %s, forwarded for "%s", comes from %s', (remoteAddress, forwarded, client) => {
  const message = { socket: { remoteAddress }, headers: { 'x-forwarded-for': forwarded } };
  expect(new TrustedProxies(['10.0.0.0/8']).clientOf(message)).toBe(client);
});

describe.skipIf(!hasNginx)('behind nginx', () => {
  test("one client's wrong secrets do not lock out another, whatever address it claims", async () => {
    const clock = new ManualClock();
    const { url } = await behindNginx({ clock });
    const logInFrom = (address, keySecret) =>
      sendFrom(address, `${url}/api/token`, {
        method: 'POST',
        headers: { 'x-forwarded-for': '127.0.0.3' },
        body: JSON.stringify({ keyId: 'viewer', keySecret }),
      });
    const statuses = [];
    const guesses = Array.from({ length: 12 }, async () => statuses.push(await logInFrom('127.0.0.2', 'wrong')));
    await expect.poll(() => statuses.filter((status) => status === 429)).toHaveLength(2);
    expect(await logInFrom('127.0.0.3', 'viewer secret')).toBe(200);
    clock.advance(10_000);
    await Promise.all(guesses);
  });

  test('user and group headers count only from the proxy', async () => {
    const { app, admin, url } = await behindNginx({ withSignOn: true });
    const claims = { 'x-forwarded-user': 'root', 'x-forwarded-groups': 'platform' };
    expect(await sendFrom('127.0.0.2', `${app.url}/api/scheduler/schedules`, { headers: claims })).toBe(401);
    expect((await clientOf(url, claims).call('GET', '/api/scheduler/schedules')).status).toBe(401);
    const identityOf = async (cookie) => (await clientOf(url, { ...claims, cookie }).get('/api/info')).identity;
    expect(await identityOf('user=ann')).toMatchObject({ name: 'ann', roles: ['viewer'] });
    expect(await identityOf('user=bo; groups=sales,support,platform')).toMatchObject({ roles: ['operator', 'admin'] });
    const save = { method: 'PUT', body: '{}', headers: { cookie: 'user=bo; groups=platform' } };
    expect(await sendFrom('127.0.0.2', `${url}/api/scheduler/calendars/holidays`, save)).toBe(200);
    expect((await admin.get('/api/changes')).results[0]).toMatchObject({ actor: 'bo', address: '127.0.0.2' });
  });

  describeInBrowser('the page', () => {
    test('works under the prefix, shows a viewer no actions, and logs out on the server', async () => {
      const { app, url } = await behindNginx();
      const page = await openPage({ url }, `${url}${pagePathOf('eu/billing')}`, { refusals: ['401'] });
      await field(page, 'Key id').fill('viewer');
      await field(page, 'Key secret').fill('viewer secret');
      await button(page, 'Log in').click();
      await page.getByRole('heading', { name: 'eu/billing' }).waitFor();
      await sees(page, 'viewer (viewer)');
      const actions = /^(Run now|Pause|Edit|More actions|New |Create |Add |Place |Clean now|Dry run|Delete|Select )/;
      const offered = () =>
        page
          .getByRole('button', { name: actions })
          .or(page.getByRole('link', { name: actions }))
          .allInnerTexts();
      expect(await offered()).toEqual([]);
      for (const [path, text] of [
        ['/', 'eu/billing'],
        ['/calendars', 'No calendars'],
        ['/retention/rules', 'No rules'],
        ['/retention/holds', 'Nothing is on hold'],
        ['/new', 'needs the admin role'],
      ]) {
        await page.goto(url + path);
        await sees(page, text);
        expect([path, await offered()]).toEqual([path, []]);
      }

      const token = await page.evaluate(() => localStorage.getItem('downbeat-token/downbeat'));
      const status = async () =>
        (await app.call('GET', '/api/version', undefined, { 'x-authorization': token })).status;
      expect(await status()).toBe(200);
      await Promise.all([page.waitForEvent('load'), button(page, 'Log out').click()]);
      await sees(page, 'Log in to Downbeat');
      expect(await status()).toBe(401);
      await page.goto(`${url}/swagger-ui`);
      await sees(page, '/api/scheduler/schedules');
    });

    test("needs no key under single sign-on, and shows an operator's actions", async () => {
      const { url } = await behindNginx({ withSignOn: true });
      const cookies = Object.entries({ user: 'ann@example.com', groups: 'on-call' }).map(([name, value]) => ({
        name,
        value,
        url,
      }));
      const page = await openPage({ url }, `${url}/`, { storageState: { cookies, origins: [] } });
      await link(page, 'eu/billing').click();
      await button(page, 'Pause').click();
      await confirm(page, 'Pause');
      await button(page, 'Resume').waitFor();
      expect([page.url(), await link(page, 'Edit').count(), await button(page, 'Log out').count()]).toEqual([
        url + pagePathOf('eu/billing'),
        0,
        0,
      ]);
    });
  });
});
