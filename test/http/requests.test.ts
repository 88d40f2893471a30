import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { testLog } from '../support/stores.js';
import { echoServer, rawSocket } from './echo-server.js';

const typed = (contentType, body) => ({ headers: { 'content-type': contentType }, body });
const JSON_TYPE = 'application/json';

describe('what clients send', () => {
  test.each([
    ['no content type', {}],
    ["curl's form type", { 'content-type': 'application/x-www-form-urlencoded' }],
    ['a doubled type', { 'content-type': 'application/json, application/json' }],
    ['the header twice', { 'content-type': [JSON_TYPE, JSON_TYPE] }],
    ['an empty type', { 'content-type': '' }],
    ['a quoted charset', { 'content-type': 'Application/JSON; Charset="UTF-8"' }],
    ['chunks', { 'transfer-encoding': 'chunked' }],
  ])('JSON with %s is read', async (_, headers) => {
    const { send } = await echoServer();
    expect((await send('POST', '/api/echo/a', { headers, body: '{"a":"é+%"}' })).json.body).toEqual({ a: 'é+%' });
  });

  test('a JSON type with no body, and a body on GET or DELETE, are accepted', async () => {
    const { send } = await echoServer();
    expect((await send('POST', '/api/echo/a', typed(JSON_TYPE, ''))).status).toBe(200);
    expect((await send('GET', '/api/echo/a', typed(JSON_TYPE, '{}'))).status).toBe(200);
    expect((await send('DELETE', '/api/echo/a', typed(JSON_TYPE))).status).toBe(200);
    expect((await send('DELETE', '/api/echo/a', typed(JSON_TYPE, '[1]'))).json.body).toEqual([1]);
  });

  test('a gzipped body is unpacked', async () => {
    const { send } = await echoServer();
    const headers = { 'content-encoding': 'gzip' };
    expect((await send('POST', '/api/echo/a', { headers, body: gzipSync('[1]') })).json.body).toEqual([1]);
    expect((await send('POST', '/api/echo/a', { headers, body: '[1]' })).json.message).toMatch(/^body: cannot be read/);
  });

  test("Python's + and True are understood, and an empty value is absent", async () => {
    const { send } = await echoServer();
    expect((await send('GET', '/api/echo/a+b%2Fc%25?text=a+b%2B&flag=True&extra=1')).json).toEqual({
      query: { text: 'a b+', flag: true },
      params: { name: 'a+b/c%' },
    });
    expect((await send('GET', '/api/echo/a?flag=')).json.query).toEqual({});
  });

  test('a 64-bit integer comes back unchanged', async () => {
    const { send } = await echoServer();
    expect((await send('POST', '/api/echo/a', { body: '[9223372036854775807]' })).text).toContain(
      '9223372036854775807',
    );
  });

  test('text labelled JSON reaches a text route, whose reply is not quoted', async () => {
    const { send } = await echoServer();
    const reply = await send('POST', '/api/log', {
      headers: { 'content-type': JSON_TYPE, accept: JSON_TYPE },
      body: 'a {',
    });
    expect([reply.text, reply.headers['content-type']]).toEqual(['a {', 'text/plain; charset=utf-8']);
  });

  test('an empty reply says that its length is 0', async () => {
    const { send } = await echoServer();
    expect(await send('PUT', '/api/empty')).toMatchObject({ status: 200, headers: { 'content-length': '0' } });
  });
});

describe("faults, in Conductor's shape", () => {
  const latin1 = Buffer.from('["é"]', 'latin1');
  test.each([
    [404, 'No route for POST /api/nothing', 'POST', '/api/nothing?a=b', { body: '{' }],
    [405, '/api/empty takes PUT, not GET', 'GET', '/api/empty'],
    [405, '/api/empty takes PUT, not QUERY', 'QUERY', '/api/empty'],
    [400, 'path: is not percent-encoded', 'GET', '/api/echo/100%'],
    [400, 'text: is not percent-encoded', 'GET', '/api/echo/a?text=%E9'],
    [400, 'body: not valid JSON', 'POST', '/api/strict', { body: '{' }],
    [400, 'body: is required', 'POST', '/api/strict'],
    [400, 'name: is required', 'POST', '/api/strict', { body: '{}' }],
    [400, 'body: is not valid UTF-8', 'POST', '/api/strict', { body: latin1 }],
    [415, 'charset iso-8859-1', 'POST', '/api/strict', typed('application/json; charset=ISO-8859-1', latin1)],
    [415, 'application/xml', 'POST', '/api/strict', typed('application/xml', '<a/>')],
    [415, 'not a media type', 'POST', '/api/strict', typed('json', '{}')],
    [415, 'Content-Encoding br', 'POST', '/api/strict', { headers: { 'content-encoding': 'br' }, body: '{}' }],
    [431, 'larger than 16 KB', 'GET', `/api/echo/${'a'.repeat(17_000)}`],
  ])('%i: %s', async (status, message, method, path, options) => {
    const { send } = await echoServer();
    const reply = await send(method, path, options);
    expect(reply.status).toBe(status);
    expect(reply.json).toMatchObject({ status, message: expect.stringContaining(message), retryable: false });
  });

  test('a body past the limit is refused whether it is declared, chunked or packed', async () => {
    const { send, url } = await echoServer({ maxBodyBytes: 2000 });
    const body = ' '.repeat(8_000_000);
    for (const options of [
      { body },
      { body, headers: { 'transfer-encoding': 'chunked' } },
      { body: gzipSync(body.slice(0, 500_000)), headers: { 'content-encoding': 'gzip' } },
    ]) {
      expect((await send('POST', '/api/echo/a', options)).json).toMatchObject({ status: 413 });
    }
    expect((await fetch(`${url}/api/echo/a`, { method: 'POST', body })).status).toBe(413);
  });

  test("a bug's cause goes to the log and not to the caller", async () => {
    const logged = [];
    const { send } = await echoServer({}, { ...testLog, debug() {}, error: (fields) => logged.push(fields) });
    const reply = await send('GET', '/api/bug');
    expect(reply.status).toBe(500);
    expect(reply.text).not.toContain('hunter2');
    expect(reply.json.message).toContain(logged[0].faultId);
    expect(logged[0].err.message).toBe('password=hunter2');
  });

  test('what is not HTTP gets a 400', async () => {
    const { url } = await echoServer();
    expect(String(await rawSocket(url, 'hello\r\n\r\n').toArray())).toMatch(/^HTTP\/1.1 400.*"status":400/s);
  });
});
