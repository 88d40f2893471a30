/**
 * Issues, checks and revokes tokens. A node asks the database about each token at most once a second, and a log-out
 * waits that long before it answers. After that answer, no node that can reach the database accepts the token.
 */

import { createHash, randomUUID } from 'node:crypto';
import { decodeJwt, errors, jwtVerify, SignJWT } from 'jose';
import { LRUCache } from 'lru-cache';
import { type Clock, SECOND, systemClock } from '../../common/clock.js';
import { type Identity, identityOf } from '../../wire/access.js';
import { Unauthenticated } from '../faults.js';
import type { Key, Keys } from './keys.js';

export interface RevokedTokens {
  /** Whether other nodes use the same store. */
  isShared: boolean;
  has(id: string): Promise<boolean>;
  add(id: string, expiry: number): Promise<void>;
}

interface VerifiedToken {
  id: string;
  key: Key;
  identity: Identity;
  expiry: number;
  lastCheck?: { at: number; isRevoked: Promise<boolean> };
}

const ALGORITHM = 'HS256';
const ISSUER = 'downbeat';
const RECHECK_AFTER = SECOND;

const expired = (): Unauthenticated => new Unauthenticated('The token has expired', 'EXPIRED_TOKEN');
const invalid = (): Unauthenticated => new Unauthenticated('The token is not valid', 'INVALID_TOKEN');

/** The signature is left out, because base64 can spell one signature in several ways. */
const idOf = (token: string): string =>
  createHash('sha256')
    .update(token.slice(0, token.lastIndexOf('.')))
    .digest('hex');

export class Tokens {
  private readonly verified = new LRUCache<string, VerifiedToken>({ max: 10_000 });

  constructor(
    private readonly keys: Keys,
    private readonly revoked: RevokedTokens,
    private readonly lifetime: number,
    private readonly clock: Clock,
  ) {}

  issue(key: Key): Promise<string> {
    const now = this.clock.now();
    return new SignJWT()
      .setProtectedHeader({ alg: ALGORITHM, typ: 'JWT' })
      .setIssuer(ISSUER)
      .setSubject(key.id)
      .setJti(randomUUID())
      .setIssuedAt(new Date(now))
      .setExpirationTime(Math.ceil((now + this.lifetime) / SECOND))
      .sign(key.signingKey);
  }

  /** Throws unless the token is ours, in date and not logged out. */
  async identify(token: string): Promise<Identity> {
    const verified = await this.verify(token);
    if (await this.isRevoked(verified)) throw new Unauthenticated('The token was logged out', 'INVALID_TOKEN');
    return verified.identity;
  }

  async revoke(token: string): Promise<void> {
    const verified = await this.verify(token);
    await this.revoked.add(verified.id, verified.expiry);
    verified.lastCheck = { at: performance.now(), isRevoked: Promise.resolve(true) };
    if (this.revoked.isShared) await systemClock.sleep(RECHECK_AFTER);
  }

  /** While the database is down, the last answer stands, so that metrics and calls to Conductor keep working. */
  private isRevoked(token: VerifiedToken): Promise<boolean> {
    const { lastCheck } = token;
    if (lastCheck && performance.now() - lastCheck.at < RECHECK_AFTER) return lastCheck.isRevoked;
    const isRevoked = this.revoked
      .has(token.id)
      .catch((error: unknown) => lastCheck?.isRevoked ?? Promise.reject(error));
    token.lastCheck = { at: performance.now(), isRevoked };
    return isRevoked;
  }

  private async verify(token: string): Promise<VerifiedToken> {
    let known = this.verified.get(token);
    if (!known || known.key !== (await this.keys.find(known.key.id))) {
      known = await this.checkSignature(token);
      this.verified.set(token, known);
    }
    if (known.expiry <= this.clock.now()) throw expired();
    return known;
  }

  private async checkSignature(token: string): Promise<VerifiedToken> {
    try {
      // Another node may have issued the token under a secret that has just changed.
      const key = await this.keys.find(String(decodeJwt(token).sub), 0);
      if (!key) throw invalid();
      const expected = { algorithms: [ALGORITHM], issuer: ISSUER, currentDate: new Date(this.clock.now()) };
      const { payload } = await jwtVerify(token, key.signingKey, expected);
      const identity = identityOf(key.id, 'key', [key.role]);
      return { id: idOf(token), key, identity, expiry: (payload.exp ?? 0) * SECOND };
    } catch (error) {
      throw error instanceof errors.JWTExpired ? expired() : invalid();
    }
  }
}
