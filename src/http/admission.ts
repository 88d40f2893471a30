/** Lets requests in: none before start-up has ended or once stopping has begun, and only so many at once. */

import type { FastifyReply, FastifyRequest } from 'fastify';
import { systemClock } from '../common/clock.js';
import { Unavailable } from '../common/errors.js';
import type { Api } from './api.js';
import { whenRequestEnds } from './request-end.js';

export class Admission {
  private state: 'starting' | 'open' | 'closed' = 'starting';
  private running = 0;
  private readonly waiting: (() => void)[] = [];
  private readonly drained = new AbortController();

  constructor(
    api: Api,
    private readonly maxRequests: number,
  ) {
    api.addHook('onRequest', (request, reply, done) => {
      const refusal = this.enter(request, reply);
      if (refusal || this.state === 'open') done(refusal);
      else this.waiting.push(() => done(this.refusalIfClosed(reply)));
    });
  }

  open(): void {
    this.become('open');
  }

  /** Resolves when the running requests have ended, or after `timeout`. */
  async close(timeout: number): Promise<void> {
    this.become('closed');
    if (this.running > 0) await systemClock.sleep(timeout, this.drained.signal);
  }

  private become(state: 'open' | 'closed'): void {
    this.state = state;
    for (const proceed of this.waiting.splice(0)) proceed();
  }

  private refusalIfClosed(reply: FastifyReply): Unavailable | undefined {
    if (this.state !== 'closed') return undefined;
    reply.raw.shouldKeepAlive = false;
    return new Unavailable('Downbeat is stopping');
  }

  private enter(request: FastifyRequest, reply: FastifyReply): Unavailable | undefined {
    if (this.state === 'closed') return this.refusalIfClosed(reply);
    if (request.routeOptions.config.probe) return undefined;
    if (this.running >= this.maxRequests) {
      return new Unavailable(
        `The server is busy with ${this.maxRequests} other requests (downbeat.http.max-requests). Retry in a few seconds`,
      );
    }
    this.running++;
    whenRequestEnds(reply.raw, () => {
      if (--this.running === 0 && this.state === 'closed') this.drained.abort();
    });
    return undefined;
  }
}
