/** Carries other clients' requests to the attached server and its replies back, as streams, on connections of its own. */

import type { IncomingHttpHeaders } from 'node:http';
import { Readable } from 'node:stream';
import type { Pool } from 'undici';
import { MINUTE } from '../common/clock.js';
import { codeOf, messageOf, Refusal, Unavailable } from '../common/errors.js';
import { type Forwarded, type ForwardedReply, type Upstream, wholeBodyOf } from '../wire/upstream.js';
import type { Server } from './client.js';
import { refusesToken } from './replies.js';

/** Each waiting long poll holds one. */
const MOST_CONNECTIONS = 2000;
/** Longer than any long poll or synchronous run that clients ask for. */
const LONGEST_SILENCE = 15 * MINUTE;
/** A body up to this size is kept, so that it can be sent again after our token was refused. */
const REPLAYABLE_BYTES = 1024 * 1024;

function mayWait({ method, target }: Forwarded): boolean {
  return (method !== 'GET' && method !== 'HEAD') || /\/(poll|stream)\b/.test(target);
}

async function replayable({ body, headers }: Forwarded): Promise<Buffer | Readable | undefined> {
  const isSmall = Number(headers['content-length']) <= REPLAYABLE_BYTES;
  return body && isSmall ? Buffer.concat(await body.toArray()) : body;
}

export class Forwarder implements Upstream {
  private readonly pool: Pool;

  /** `readTimeout` is for the reply to a read that has no reason to wait. */
  constructor(
    private readonly server: Server,
    private readonly readTimeout: number,
  ) {
    this.pool = server.endpoint.openPool(MOST_CONNECTIONS);
  }

  async forward(request: Forwarded): Promise<ForwardedReply> {
    const { endpoint, tokens } = this.server;
    if (request.headers.via?.includes(endpoint.via)) {
      throw new Refusal(508, 'downbeat.conductor.url leads back to this Downbeat');
    }
    if (this.pool.stats.size >= MOST_CONNECTIONS) {
      throw new Unavailable(`More than ${MOST_CONNECTIONS} requests are waiting for Conductor`);
    }
    if (!request.lendToken || !tokens) return this.transmit(request, request.body);

    const body = await replayable(request);
    const token = await tokens.current();
    const reply = await this.unlessTokenRefused(await this.transmit(request, body, token), token);
    if (reply) return reply;
    const retried = body instanceof Readable ? undefined : await tokens.current();
    const second = retried && (await this.unlessTokenRefused(await this.transmit(request, body, retried), retried));
    // A 401 would make the caller renew its own token, which is not the one at fault.
    if (!second) throw new Unavailable("Conductor refused Downbeat's token; try again");
    return second;
  }

  private async unlessTokenRefused(reply: ForwardedReply, token?: string): Promise<ForwardedReply | undefined> {
    if (reply.status !== 401 && reply.status !== 403) return reply;
    const bytes = await wholeBodyOf(reply);
    if (!refusesToken({ status: reply.status, text: bytes.toString() }))
      return { ...reply, body: Readable.from([bytes]) };
    this.server.tokens?.refused(token);
    return undefined;
  }

  private async transmit(request: Forwarded, body?: Buffer | Readable, token?: string): Promise<ForwardedReply> {
    const { endpoint, events } = this.server;
    const headers: IncomingHttpHeaders = {
      ...request.headers,
      via: [request.headers.via ?? [], endpoint.via].flat().join(', '),
      ...(token === undefined ? {} : { 'x-authorization': token }),
    };
    const began = performance.now();
    const count = (status?: number): boolean =>
      events.emit('conductorCalled', { operation: 'pass-through', status, duration: performance.now() - began });
    try {
      const reply = await this.pool.request({
        method: request.method,
        path: endpoint.basePath + request.target,
        headers,
        body,
        signal: request.signal,
        headersTimeout: mayWait(request) ? LONGEST_SILENCE : this.readTimeout,
        bodyTimeout: LONGEST_SILENCE,
      });
      count(reply.statusCode);
      return { status: reply.statusCode, headers: reply.headers, body: reply.body };
    } catch (error) {
      count();
      const status = codeOf(error) === 'UND_ERR_HEADERS_TIMEOUT' ? 504 : 502;
      throw new Refusal(status, `Conductor did not answer: ${messageOf(error)}`);
    }
  }
}
