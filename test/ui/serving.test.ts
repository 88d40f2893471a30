import { expect, test } from 'vitest';
import { atSuiteEnd, testApp } from '../support/app.js';

const app = await testApp({ atEnd: atSuiteEnd() });

test.each(['/', '/new', '/load', '/calendars', '/retention/audit?page=2', '/runs/1', '/schedules/a%2Fb%25.js/edit'])(
  '%s answers with the page',
  async (path) => {
    const { status, body, headers } = await app.call('GET', path);
    expect([status, headers.get('content-type'), headers.get('cache-control')]).toEqual([
      200,
      'text/html; charset=utf-8',
      'no-store',
    ]);
    expect(body).toContain('<div id="root">');
  },
);

test.each(['/api/nothing', '/api/schedules/x', '/health/nothing', '/assets/gone.js', '/assets/', '/nothing'])(
  'the page does not stand in for %s',
  async (path) => {
    const { status, body } = await app.call('GET', path, undefined, { accept: 'text/html' });
    expect(status).toBeOneOf([403, 404]);
    expect(body.status).toBe(status);
  },
);

test('the policy allows nothing inline or foreign, and its nonce is new each time', async () => {
  const nonces = new Set();
  for (const { headers, body } of [await app.call('GET', '/'), await app.call('GET', '/')]) {
    const policy = headers.get('content-security-policy');
    expect(policy).toContain("default-src 'none'; script-src 'self';");
    expect(policy).toContain("frame-ancestors 'none'");
    expect(policy).not.toMatch(/unsafe|\*|https?:|data:/);
    const [, nonce] = /'nonce-([\w-]{22})'/.exec(policy);
    expect(body).toContain(`nonce="${nonce}"`);
    nonces.add(nonce);
  }
  expect(nonces.size).toBe(2);
});

test('assets are compressed, and may be cached for good', async () => {
  const [script] = /\/assets\/[^"]+\.js/.exec(await app.get('/'));
  const { headers } = await app.call('GET', script);
  expect(Object.fromEntries(headers)).toMatchObject({
    'cache-control': 'public, max-age=31536000, immutable',
    'content-encoding': 'gzip',
    'content-type': expect.stringContaining('javascript'),
    'x-content-type-options': 'nosniff',
  });
});
