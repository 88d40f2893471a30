/** Tokens are signed with a key derived from the secret, so they hold on every node until the secret changes. */

import { createHash, scryptSync, timingSafeEqual } from 'node:crypto';
import { errors, jwtVerify, SignJWT } from 'jose';
import { LRUCache } from 'lru-cache';
import { type Clock, SECOND } from '../../common/clock.js';
import { Unauthenticated } from '../faults.js';

export interface Credentials {
  keyId: string;
  keySecret: string;
}

const ALGORITHM = 'HS256';
const ISSUER = 'downbeat';

const digestOf = ({ keyId, keySecret }: Credentials): Buffer =>
  createHash('sha256')
    .update(JSON.stringify([keyId, keySecret]))
    .digest();

const expired = (): Unauthenticated => new Unauthenticated('The token has expired', 'EXPIRED_TOKEN');

export class Tokens {
  readonly keyId: string;
  private readonly digest: Buffer;
  private readonly signingKey: Uint8Array;
  private readonly expiryByToken = new LRUCache<string, number>({ max: 10_000 });

  constructor(
    credentials: Credentials,
    private readonly lifetime: number,
    private readonly clock: Clock,
  ) {
    this.keyId = credentials.keyId;
    this.digest = digestOf(credentials);
    // A slow derivation, so that a leaked token is a poor start for guessing the secret.
    this.signingKey = scryptSync(credentials.keySecret, `${ISSUER} token ${credentials.keyId}`, 32);
  }

  accepts(offered: Credentials): boolean {
    return timingSafeEqual(digestOf(offered), this.digest);
  }

  issue(): Promise<string> {
    const now = this.clock.now();
    return new SignJWT()
      .setProtectedHeader({ alg: ALGORITHM, typ: 'JWT' })
      .setIssuer(ISSUER)
      .setSubject(this.keyId)
      .setIssuedAt(new Date(now))
      .setExpirationTime(Math.ceil((now + this.lifetime) / SECOND))
      .sign(this.signingKey);
  }

  /** Throws unless the token is ours and in date. */
  async verify(token: string): Promise<void> {
    const expiry = this.expiryByToken.get(token) ?? (await this.readExpiry(token));
    this.expiryByToken.set(token, expiry);
    if (expiry <= this.clock.now()) throw expired();
  }

  private async readExpiry(token: string): Promise<number> {
    try {
      const expected = { algorithms: [ALGORITHM], issuer: ISSUER, currentDate: new Date(this.clock.now()) };
      const { payload } = await jwtVerify(token, this.signingKey, expected);
      return (payload.exp ?? 0) * SECOND;
    } catch (error) {
      if (error instanceof errors.JWTExpired) throw expired();
      throw new Unauthenticated('The token is not valid', 'INVALID_TOKEN');
    }
  }
}
