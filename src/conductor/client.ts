/** Downbeat's own calls to the attached server: with its token, counted, and mindful of outages and `Retry-After`. */

import { setTimeout as pause } from 'node:timers/promises';
import type { Pool } from 'undici';
import type { ZodType } from 'zod';
import { type Clock, SECOND } from '../common/clock.js';
import { messageOf, Unavailable } from '../common/errors.js';
import type { Events } from '../common/events.js';
import { stringifyJson } from '../common/json.js';
import { backoff } from '../common/lifecycle.js';
import type { Availability } from './availability.js';
import type { Endpoint } from './endpoint.js';
import { type Exchanged, exchange, type Reply } from './exchange.js';
import { complaintOf, describe, isPassingFault, isSuccess, jsonOf, refusesToken, retryAfterOf } from './replies.js';
import { type Key, Tokens } from './tokens.js';

export type Operation =
  'start' | 'get' | 'search' | 'correlated' | 'terminate' | 'remove' | 'token' | 'probe' | 'list' | 'logs';

export interface Call {
  operation: Operation;
  method?: 'GET' | 'POST' | 'DELETE';
  /** Below the API's base, already encoded. */
  path: string;
  query?: Record<string, string | number | boolean>;
  body?: unknown;
  timeout?: number;
  isStillWanted?(): boolean;
}

/** What all clients of one server share. */
export interface Server {
  endpoint: Endpoint;
  availability: Availability;
  tokens: Tokens | undefined;
  clock: Clock;
  events: Events;
  stopping: AbortSignal;
}

export interface PoolOptions {
  connections: number;
  timeout: number;
  /** The longest `Retry-After` that a read sits out, instead of throwing. A second by default. */
  patience?: number;
}

/** Then calls are cut off, so that a server which hangs cannot hold up the end. */
const STOPPING_GRACE = 3 * SECOND;
const READ_ATTEMPTS = 4;
/** Anything shorter is as likely to be a word of the reply. */
const SHORTEST_SECRET = 8;
/** A read that hangs is more likely lost than slow, so the first attempt gets only this much of the time. */
export const FIRST_SHARE = 0.25;

/** A 404 that is not about a workflow: a gateway has lost its backend, or does not serve this route. */
export class NoRoute extends Unavailable {}

export function tokensFor(key: Key, server: Omit<Server, 'tokens'>, timeout: number): Tokens {
  const client = new ConductorClient({ ...server, tokens: undefined }, { connections: 1, timeout });
  return new Tokens(key, server.clock, (body) =>
    client.send({ operation: 'token', method: 'POST', path: '/token', body }),
  );
}

/** The body of a successful reply, or an error that says what came instead. */
export function bodyOf<Body>(reply: Reply, schema: ZodType<Body>): Body {
  if (!isSuccess(reply)) throw new Error(describe(reply));
  const { success, data } = schema.safeParse(jsonOf(reply));
  if (!success) throw new Error("Conductor's reply is not in the shape of its API");
  return data;
}

export class ConductorClient {
  private readonly pool: Pool;

  constructor(
    readonly server: Server,
    private readonly options: PoolOptions,
  ) {
    this.pool = server.endpoint.openPool(options.connections);
    server.stopping.addEventListener('abort', () => setTimeout(() => this.pool.destroy(), STOPPING_GRACE).unref());
  }

  /** Never throws, and repeats a call only when its token was refused, which proves that nothing was done. */
  async send(call: Call): Promise<Exchanged> {
    const { tokens, availability } = this.server;
    try {
      const token = await tokens?.current();
      const exchanged = await this.transmit(call, token);
      if (!tokens || exchanged.kind !== 'reply' || !refusesToken(exchanged)) return exchanged;
      tokens.refused(token);
      return await this.transmit(call, await tokens.current());
    } catch (error) {
      if (!(error instanceof Unavailable)) throw error;
      availability.markDown(messageOf(error));
      return { kind: 'unsent', reason: messageOf(error) };
    }
  }

  /** For a call that is harmless to repeat. Throws `Unavailable` unless Conductor itself answers it. */
  async ask(call: Call): Promise<Reply> {
    for (let attempt = 1; ; attempt++) {
      await this.untilAvailable();
      const exchanged = await this.send(
        attempt === 1 ? { ...call, timeout: this.options.timeout * FIRST_SHARE } : call,
      );
      if (exchanged.kind === 'oversized') throw new Error(describe(exchanged));
      if (exchanged.kind === 'reply' && !isPassingFault(exchanged)) return answerOfConductor(exchanged);
      if (attempt === READ_ATTEMPTS || this.server.stopping.aborted) throw new Unavailable(describe(exchanged));
      await pause(backoff(attempt, 25, SECOND));
    }
  }

  /** An outage gets a second to prove a false alarm. */
  private async untilAvailable(): Promise<void> {
    const { availability, stopping } = this.server;
    const began = performance.now();
    for (let obstacle = availability.obstacle(); obstacle !== undefined; obstacle = availability.obstacle()) {
      const patience = availability.outage ? SECOND : (this.options.patience ?? SECOND);
      const isTooLong = performance.now() - began + availability.remainingWait() > patience;
      if (isTooLong || stopping.aborted) throw new Unavailable(obstacle);
      await pause(50);
    }
  }

  private async transmit(call: Call, token: string | undefined): Promise<Exchanged> {
    const { endpoint, events } = this.server;
    const { operation, method = 'GET', path, query = {}, body, isStillWanted } = call;
    const search = Object.entries(query).map(([key, value]) => `${key}=${encodeURIComponent(value)}`);
    const began = performance.now();
    const received = await exchange(this.pool, {
      method,
      path: endpoint.basePath + path + (search.length > 0 ? `?${search.join('&')}` : ''),
      headers: {
        accept: 'application/json, text/plain',
        'user-agent': 'downbeat',
        via: endpoint.via,
        ...(body === undefined ? {} : { 'content-type': 'application/json' }),
        ...(token === undefined ? {} : { 'x-authorization': token }),
      },
      body: body === undefined ? undefined : stringifyJson(body),
      timeout: call.timeout ?? this.options.timeout,
      isStillWanted,
    });
    const exchanged = withoutToken(received, token);
    const status = exchanged.kind === 'reply' ? exchanged.status : undefined;
    events.emit('conductorCalled', { operation, status, duration: performance.now() - began });
    this.learnFrom(exchanged, operation);
    return exchanged;
  }

  private learnFrom(exchanged: Exchanged, operation: Operation): void {
    const { availability, clock } = this.server;
    if (exchanged.kind === 'reply') {
      const serverTime = Date.parse(String(exchanged.headers.date));
      if (serverTime > 0) availability.clockOffset = serverTime - clock.now();
      const asked = retryAfterOf(exchanged, clock.now());
      const mustWait = exchanged.status === 429 || (exchanged.status === 503 && asked !== undefined);
      if (mustWait) availability.wait(`${describe(exchanged)}, and asks us to wait`, asked);
      if (isSuccess(exchanged) && operation === 'start') availability.served();
    }
    if (isPassingFault(exchanged) && operation !== 'probe') availability.onFault();
  }
}

/** A refused token, a redirect or a gateway's "not found" concerns every call alike. */
function answerOfConductor(reply: Reply): Reply {
  const isRedirect = reply.status >= 300 && reply.status < 400;
  if (refusesToken(reply) || isRedirect) throw new Unavailable(describe(reply));
  if (reply.status === 404 && complaintOf(reply) === undefined) throw new NoRoute(describe(reply));
  return reply;
}

/** Complaints are quoted in records, logs and health, and a server may quote the token in one. */
function withoutToken(exchanged: Exchanged, token: string | undefined): Exchanged {
  if (!token || token.length < SHORTEST_SECRET || exchanged.kind !== 'reply' || isSuccess(exchanged)) return exchanged;
  return { ...exchanged, text: exchanged.text.replaceAll(token, '…') };
}
