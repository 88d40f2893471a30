/** A lock that is one Redis key, holding its holder's token and expiring by Redis's own clock. */

import { randomUUID } from 'node:crypto';
import { Redis } from 'ioredis';
import { SECOND } from '../common/clock.js';
import { messageOf, Unavailable } from '../common/errors.js';
import type { Lease, Lock } from './lock.js';

const PATIENCE = 5 * SECOND;

const ifHolder = (command: string): string =>
  `if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call(${command}) else return 0 end`;
const RENEW = ifHolder(`'PEXPIRE', KEYS[1], ARGV[2]`);
const RELEASE = ifHolder(`'DEL', KEYS[1]`);

export class RedisLock implements Lock {
  private connection: Promise<Redis> | undefined;

  constructor(private readonly url: string) {}

  async acquireLock(name: string, leaseTime: number): Promise<Lease | undefined> {
    const [key, holder] = [`downbeat:lock:${name}`, randomUUID()];
    const taken = await this.ask((redis) =>
      redis.set(key, holder, 'PX', leaseTime, 'NX').catch((error: unknown) => {
        // A slow server may still take the lock for us; this follows on the same connection and undoes that.
        redis.eval(RELEASE, 1, key, holder).catch(() => {});
        throw error;
      }),
    );
    if (taken === null) return undefined;
    return {
      renew: async () => (await this.ask((redis) => redis.eval(RENEW, 1, key, holder, leaseTime))) === 1,
      release: async () => void (await this.ask((redis) => redis.eval(RELEASE, 1, key, holder))),
    };
  }

  async close(): Promise<void> {
    (await this.connection?.catch(() => undefined))?.disconnect();
  }

  private async ask<Reply>(command: (redis: Redis) => Promise<Reply>): Promise<Reply> {
    try {
      this.connection ??= this.connect();
      return await command(await this.connection);
    } catch (error) {
      throw new Unavailable(`The Redis lock is out of reach: ${messageOf(error)}`);
    }
  }

  /** It never reconnects or resends by itself: a command that is queued could take the lock long after we gave up. */
  private async connect(): Promise<Redis> {
    const redis = new Redis(this.url, {
      lazyConnect: true,
      retryStrategy: () => null,
      enableOfflineQueue: false,
      connectTimeout: PATIENCE,
      commandTimeout: PATIENCE,
    });
    let cause: unknown;
    redis.on('error', (error) => {
      cause = error;
    });
    const forget = (): void => {
      this.connection = undefined;
    };
    try {
      await redis.connect();
      return redis.once('end', forget);
    } catch (error) {
      forget();
      redis.disconnect();
      throw cause ?? error;
    }
  }
}
