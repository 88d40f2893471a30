/** The HTTP server with a few routes that show what it read, and clients that send exactly what they are told. */

import { once } from 'node:events';
import { request } from 'node:http';
import { connect } from 'node:net';
import { onTestFinished } from 'vitest';
import { z } from 'zod';
import { settingsFrom } from '../../src/config/settings.js';
import { emptyReply, textReply } from '../../src/http/api.js';
import { HttpServer } from '../../src/http/server.js';
import { flag } from '../../src/wire/fields.js';
import { testLog } from '../support/stores.js';

/** `held` has a function for each request to /api/held that is in hand, which answers it. */
export async function echoServer(options = {}, log = testLog) {
  const server = new HttpServer({ ...settingsFrom().server, port: 0, drainTimeout: 0, ...options }, log);
  const { api } = server;
  const held = [];
  const querystring = z.object({ text: z.string().optional(), flag: flag.optional() });
  const echo = async ({ body, query, params }) => ({ body, query, params });
  api.route({ method: ['GET', 'POST', 'DELETE'], url: '/api/echo/:name', schema: { querystring }, handler: echo });
  api.post('/api/strict', { schema: { body: z.object({ name: z.string() }) } }, echo);
  api.post('/api/log', { config: { textBody: true }, schema: { response: { 200: textReply } } }, async (r) => r.body);
  api.put('/api/empty', { schema: { response: { 200: emptyReply } } }, async () => {});
  api.get('/api/things/:name/pause', async () => {});
  api.get('/api/large', async () => 'x'.repeat(32 * 1024 * 1024));
  api.get('/api/bug', async () => Promise.reject(new Error('password=hunter2')));
  api.all('/api/held', () => new Promise((resolve) => held.push(() => resolve('done'))));
  api.get('/health', { config: { probe: true } }, async () => 'up');
  api.get('/', async () => 'page');
  const url = await server.listen();
  server.admit();
  onTestFinished(() => server.drain());
  return { server, url, held, send: senderTo(url) };
}

const ignore = () => {};

/** Unlike `fetch`, it sends any header, path and body as given. */
export function senderTo(url) {
  return async (method, path, { headers = {}, body } = {}) => {
    const length =
      body === undefined || headers['transfer-encoding'] ? {} : { 'content-length': Buffer.byteLength(body) };
    const port = new URL(url).port;
    const sent = request({ host: '127.0.0.1', port, method, path, headers: { ...length, ...headers } }).end(body);
    // A refused body may still be on its way when the test ends.
    sent.on('error', ignore).on('socket', (socket) => socket.off('error', ignore).on('error', ignore));
    const [reply] = await once(sent, 'response');
    const text = Buffer.concat(await reply.toArray()).toString();
    const json = text && reply.headers['content-type']?.includes('json') ? JSON.parse(text) : undefined;
    return { status: reply.statusCode, headers: reply.headers, text, json };
  };
}

export function rawSocket(url, text) {
  const socket = connect(Number(new URL(url).port), '127.0.0.1').on('error', ignore);
  socket.write(text);
  onTestFinished(() => void socket.destroy());
  return socket;
}
