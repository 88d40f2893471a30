import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createSocketServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import { HttpCaller } from '../../../src/engine/http-call/http-caller.js';

const options = { allowLinkLocal: false, maxResponseBytes: 10_000, timeLimit: 60_000 };
const patient = { method: 'GET', connectionTimeOut: 30_000, readTimeOut: 30_000 };
const call = (input, caller = new HttpCaller(options), cancel?) => caller.call({ ...patient, ...input }, cancel);

async function stub(answer = (response, _request) => response.end()) {
  const seen = [];
  const server = createServer(async (request, response) => {
    seen.push({ method: request.method, url: request.url, headers: request.headers, body: await text(request) });
    answer(response, request);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { uri: `http://127.0.0.1:${server.address().port}`, seen };
}

const redirect = (status, location) => (response) => response.writeHead(status, { location }).end();

describe('the request', () => {
  test('is read from http_request, with JSON as the default type and values as text', async () => {
    const { uri, seen } = await stub();
    const headers = { 'X-Count': 3, 'X-None': null, 'Content-Length': '1' };
    await call({
      http_request: { ...patient, uri: `${uri}/a b?q=%2F`, method: 'post', headers, body: { id: 2n ** 60n } },
    });
    expect(seen).toMatchObject([
      {
        method: 'POST',
        url: '/a%20b?q=%2F',
        headers: { accept: 'application/json', 'content-type': 'application/json', 'x-count': '3' },
        body: '{"id":1152921504606846976}',
      },
    ]);
    expect(seen[0].headers).not.toHaveProperty('x-none');
  });

  test('takes its content type from the headers first, encodes a form, and sends credentials from the address', async () => {
    const { uri, seen } = await stub();
    const headers = { 'content-type': 'application/x-www-form-urlencoded' };
    await call({ uri: uri.replace('//', '//bo:p%40ss@'), method: 'PUT', headers, body: { a: 'b c', n: [1, 2] } });
    expect(seen).toMatchObject([
      { headers: { ...headers, authorization: `Basic ${btoa('bo:p@ss')}` }, body: 'a=b+c&n=1&n=2' },
    ]);
  });

  test.each([
    [{ headers: { 'X-A': 'one\r\nX-B: two' } }, /headers.X-A: must be/],
    [{ headers: { 'X A': 'b' } }, /not a header's name/],
    [{ contentType: 'a\nb' }, /headers.Content-Type/],
    [{ method: 'GET / HTTP/1.1' }, /method: is not/],
    [{ method: null }, /method: is required/],
    [{ uri: 'mailto:someone' }, /uri: must be an http/],
    [{ readTimeOut: -1 }, /readTimeOut/],
  ])('is not sent when it is malformed: %j', async (input, reason) => {
    const { uri, seen } = await stub();
    expect((await call({ uri, ...input })).failure).toMatch(reason);
    expect(seen).toEqual([]);
  });
});

describe('the output', () => {
  test("has the status, and lists of header values under the server's spelling", async () => {
    const { uri } = await stub((response) => response.writeHead(201, { 'X-Tag': ['one', 'two'] }).end('{"a":1}'));
    const { output, failure } = await call({ uri });
    expect(failure).toBeUndefined();
    expect(output).toMatchObject({
      response: { statusCode: 201, reasonPhrase: 'Created', headers: { 'X-Tag': ['one', 'two'] }, body: { a: 1 } },
    });
  });

  test.each([
    ['', {}, null],
    ['hello', {}, 'hello'],
    ['[9007199254740993]', { 'content-type': 'text/plain' }, [9007199254740993n]],
    ['true', {}, 'true'],
    ['{"__proto__":1}', {}, '{"__proto__":1}'],
    [Buffer.from('é', 'latin1'), { 'content-type': 'text/plain; charset=ISO-8859-1' }, 'é'],
    ['é', { 'content-type': 'text/plain; charset=unheard-of' }, 'é'],
    [gzipSync('{"a":1}'), { 'content-encoding': 'gzip' }, { a: 1 }],
  ])('holds the body, parsed where it is JSON: case %#', async (body, headers, expected) => {
    const { uri } = await stub((response) => response.writeHead(200, headers).end(body));
    expect((await call({ uri })).output.response.body).toEqual(expected);
  });
});

describe('a call fails, having been sent once,', () => {
  test.each([
    [
      'on a 503',
      (response) => response.writeHead(503, { 'retry-after': 0 }).end('busy'),
      {},
      /503 Service Unavailable: busy/,
    ],
    ['when the server hangs up', (response) => response.destroy(), {}, /failed: /],
    ['when no reply comes', () => {}, { readTimeOut: 200 }, /no reply within 200 ms/],
    ['when the body stalls', (response) => response.write('a'), { readTimeOut: 200 }, /no reply within 200 ms/],
    ['on a large body', (response) => response.end('x'.repeat(10_001)), {}, /larger than 10000 bytes/],
    [
      'on a body that unpacks to a large one',
      (response) => response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync('x'.repeat(1e6))),
      {},
      /larger than 10000 bytes/,
    ],
  ])('%s', async (_, answer, input, reason) => {
    const { uri, seen } = await stub(answer);
    const { output, failure } = await call({ uri: `${uri}/hooks/secret0123456789abcdef?key=secret`, ...input });
    expect(failure).toMatch(reason);
    expect(failure).toContain(`${uri}/hooks/… `);
    expect(failure).not.toContain('secret');
    expect(output).toEqual({ response: failure });
    await expect.poll(() => seen.length).toBe(1);
  });
});

test('a call ends at the time limit even without timeouts of its own', async () => {
  const { uri } = await stub(() => {});
  const { failure } = await call({ uri, readTimeOut: 0 }, new HttpCaller({ ...options, timeLimit: 100 }));
  expect(failure).toMatch(/more than 0.1 s/);
});

test('a call whose TLS handshake is never answered ends at the connection timeout, and hangs up', async () => {
  const server = createSocketServer((socket) => socket.resume().on('error', () => {}));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { failure } = await call({ uri: `https://127.0.0.1:${server.address().port}`, connectionTimeOut: 200 });
  expect(failure).toMatch(/no connection within 200 ms/);
  await once(server.close(), 'close');
});

test('a cancelled call has no outcome', async () => {
  const cancel = new AbortController();
  const { uri } = await stub(() => cancel.abort(new Error('stopping')));
  await expect(call({ uri }, undefined, cancel.signal)).rejects.toThrow('stopping');
});

describe('a redirect', () => {
  test.each([
    [302, 'GET', ''],
    [307, 'POST', 'sent'],
  ])('with %i goes on as %s, and takes no custom header to another origin', async (status, method, body) => {
    const target = await stub();
    const { uri } = await stub(redirect(status, `${target.uri}/next`));
    await call({ uri, method: 'POST', body: 'sent', headers: { Authorization: 'a', 'X-Api-Key': 'b' } });
    expect(target.seen).toMatchObject([{ method, url: '/next', body }]);
    expect(Object.keys(target.seen[0].headers).join()).not.toMatch(/authorization|x-api-key/);
  });

  test('keeps the headers within an origin, and is not followed for ever', async () => {
    const { uri, seen } = await stub(redirect(302, '/again'));
    expect((await call({ uri, headers: { 'X-Api-Key': 'b' } })).failure).toMatch(/more than 10 redirects/);
    expect(seen.map(({ headers }) => headers['x-api-key'])).toEqual(Array(11).fill('b'));
  });
});

// These stand another rule in for the real one, and call only the test's own server.
describe('the rule on addresses', () => {
  test.each(['127.0.0.1', 'localhost'])('is asked before connecting to %s, unless it is switched off', async (host) => {
    const { uri, seen } = await stub();
    const input = { uri: uri.replace('127.0.0.1', host) };
    expect((await call(input, new HttpCaller(options, () => true))).failure).toMatch(/allow-link-local/);
    expect(seen).toEqual([]);
    await call(input, new HttpCaller({ ...options, allowLinkLocal: true }, () => true));
    expect(seen).toHaveLength(1);
  });

  test('is asked again for each redirect', async () => {
    const target = await stub();
    const first = await stub(redirect(302, target.uri));
    const { failure } = await call({ uri: first.uri }, new HttpCaller(options, () => first.seen.length > 0));
    expect(failure).toMatch(/allow-link-local/);
    expect(target.seen).toEqual([]);
  });
});
