/** An HTTP gateway in front of a real server, which fails the requests that a test picks. */

import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished } from 'vitest';

export const isStart = ({ method, path }) => method === 'POST' && path === '/api/workflow';

/**
 * `faultFor({method, path, url, headers, body})` may be replaced at any time, and answers nothing or a fault:
 *
 * - `{until}`: first waits for this promise, or this many milliseconds, even if the client has hung up.
 * - `{arrives}`: whether the server gets the request; by default only when the fault gives no other answer.
 * - `{url}`: the server is asked for this instead.
 * - `{reset: true}`: resets the connection instead of answering.
 * - `{hang: true}`: never answers.
 * - `{status, headers, body}`: answers this instead.
 */
export async function faultyGateway(targetOrigin, { tls, atEnd = onTestFinished } = {}) {
  const agent = new http.Agent({ keepAlive: true });
  const forward = async ({ method, url, headers, body }) => {
    const sent = http.request(targetOrigin, { method, path: url, headers, agent }).on('error', () => {});
    const [reply] = await once(sent.end(body), 'response');
    return { status: reply.statusCode, headers: reply.headers, body: Buffer.concat(await reply.toArray()) };
  };
  const serve = async (incoming, outgoing) => {
    const { method, url, headers } = incoming;
    const request = { method, url, path: url.split('?')[0], headers, body: Buffer.concat(await incoming.toArray()) };
    gateway.requests.push(request);
    const fault = gateway.faultFor(request) || {};
    await (typeof fault.until === 'number' ? sleep(fault.until) : fault.until);
    const arrives = fault.arrives ?? !(fault.reset || fault.hang || fault.status);
    const real = arrives ? await forward({ ...request, url: fault.url ?? url }) : undefined;
    Object.assign(request, { done: true, status: real?.status });
    if (fault.reset) incoming.socket.destroy();
    const answer = fault.status ? fault : real;
    if (!fault.reset && !fault.hang) outgoing.writeHead(answer.status, answer.headers).end(answer.body);
  };
  const listener = (incoming, outgoing) => serve(incoming, outgoing).catch(() => incoming.socket.destroy());
  const server = tls ? https.createServer(tls, listener) : http.createServer(listener);
  server.on('connection', () => gateway.connections++);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  const gateway = {
    url: `${tls ? 'https' : 'http'}://127.0.0.1:${port}/api`,
    requests: [],
    connections: 0,
    faultFor: (_request) => undefined,
    starts: () => gateway.requests.filter(isStart),
    /** Fails the next start, and no other. */
    failNextStart(fault) {
      const before = gateway.starts().length;
      gateway.faultFor = (request) => isStart(request) && gateway.starts().length === before + 1 && fault;
    },
    /** Connections are refused until `reopen`. */
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
    reopen: () => once(server.listen(port, '127.0.0.1'), 'listening'),
  };
  atEnd(async () => {
    await gateway.close();
    agent.destroy();
  });
  return gateway;
}
