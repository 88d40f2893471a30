/** Exchanges Downbeat's key for a token of the attached server, and renews it before it expires. */

import { decodeJwt } from 'jose';
import { z } from 'zod';
import { type Clock, MINUTE, SECOND } from '../common/clock.js';
import { Unavailable } from '../common/errors.js';
import { backoff } from '../common/lifecycle.js';
import type { Exchanged } from './exchange.js';
import { describe, isSuccess, jsonOf } from './replies.js';

export interface Key {
  keyId: string;
  keySecret: string;
}

interface Grant {
  /** Undefined when the server has no authentication. */
  token: string | undefined;
  renewAt: number;
}

const LONGEST_USE = 30 * MINUTE;
const RENEWAL_RETRY = 10 * SECOND;
const tokenReply = z.object({ token: z.string().regex(/^[ -~]+$/) });

/** Half of a JWT's life, but no longer than Conductor's own clients keep one. */
function usefulLife(token: string, now: number): number {
  try {
    const { exp, iat = now / SECOND } = decodeJwt(token);
    return exp === undefined ? LONGEST_USE : Math.min(Math.max(((exp - iat) * SECOND) / 2, SECOND), LONGEST_USE);
  } catch {
    return LONGEST_USE;
  }
}

export class Tokens {
  private grant: Grant | undefined;
  /** A key that was turned down is not offered again at once, lest the server lock it. */
  private rejection: { error: Unavailable; until: number; count: number } | undefined;
  private exchanging: Promise<Grant> | undefined;

  constructor(
    private readonly key: Key,
    private readonly clock: Clock,
    private readonly postKey: (key: Key) => Promise<Exchanged>,
  ) {}

  /** Throws `Unavailable` when there is none to be had. An ageing token stays in use while it is being renewed. */
  async current(): Promise<string | undefined> {
    const { grant } = this;
    if (!grant) return (await this.renew()).token;
    if (this.clock.now() >= grant.renewAt) {
      grant.renewAt = this.clock.now() + RENEWAL_RETRY;
      this.renew().catch(() => {});
    }
    return grant.token;
  }

  /** The server did not take `token`. Requests that were refused together cause one renewal. */
  refused(token: string | undefined): void {
    if (this.grant?.token === token) this.grant = undefined;
  }

  private renew(): Promise<Grant> {
    this.exchanging ??= this.obtain().finally(() => {
      this.exchanging = undefined;
    });
    return this.exchanging;
  }

  private async obtain(): Promise<Grant> {
    if (this.rejection && this.clock.now() < this.rejection.until) throw this.rejection.error;
    const exchanged = await this.postKey(this.key);
    const now = this.clock.now();
    if (exchanged.kind === 'reply' && [401, 403].includes(exchanged.status)) {
      const count = (this.rejection?.count ?? 0) + 1;
      const error = new Unavailable(
        'Conductor does not accept the key; check downbeat.conductor.key-id and key-secret',
      );
      this.rejection = { error, count, until: now + backoff(count, SECOND, MINUTE / 2) };
      throw error;
    }
    const token = tokenFrom(exchanged);
    this.rejection = undefined;
    this.grant = { token, renewAt: now + (token ? usefulLife(token, now) : LONGEST_USE) };
    return this.grant;
  }
}

/** The reply's body is never quoted, since a server may echo the secret in it. */
function tokenFrom(exchanged: Exchanged): string | undefined {
  if (exchanged.kind !== 'reply') throw new Unavailable(describe(exchanged));
  // Versions without the route answer 404, or 500 when Spring's "no such resource" is not mapped.
  if (exchanged.status === 404 || exchanged.text.includes('No static resource')) return undefined;
  const { data } = tokenReply.safeParse(jsonOf(exchanged));
  if (isSuccess(exchanged) && data) return data.token;
  throw new Unavailable(`Conductor gave no token for the key: it answered ${exchanged.status}`);
}
