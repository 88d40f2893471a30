/** A lock that is one Redis key, holding its holder's token and expiring by Redis's own clock. */

import { randomUUID } from 'node:crypto';
import { Redis } from 'ioredis';
import { SECOND } from '../common/clock.js';
import { messageOf, Unavailable } from '../common/errors.js';
import type { Lease, Lock } from './lock.js';

const TIMEOUT = 5 * SECOND;

const ifHolder = (command: string): string =>
  `if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call(${command}) else return 0 end`;
const RENEW = ifHolder(`'PEXPIRE', KEYS[1], ARGV[2]`);
const RELEASE = ifHolder(`'DEL', KEYS[1]`);

const isReplica = (error: unknown): boolean => messageOf(error).includes('READONLY');

interface Connection {
  redis: Redis;
  ready: Promise<Redis>;
  isEnded: boolean;
}

export class RedisLock implements Lock {
  private connection: Connection | undefined;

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
    this.connection?.redis.disconnect();
  }

  private async ask<Reply>(command: (redis: Redis) => Promise<Reply>): Promise<Reply> {
    try {
      // A replica has refused the command without running it, so it is safe to send again.
      return await this.send(command).catch((error) => (isReplica(error) ? this.send(command) : Promise.reject(error)));
    } catch (error) {
      const advice =
        isReplica(error) || /^MOVED|unknown command/.test(messageOf(error))
          ? ' (downbeat.redis.url must lead to a primary; Sentinel and Cluster are not supported)'
          : '';
      throw new Unavailable(`The Redis lock is out of reach: ${messageOf(error)}${advice}`);
    }
  }

  /** A connection that fails is not used again: after a failover it may lead to the old primary, or nowhere. */
  private async send<Reply>(command: (redis: Redis) => Promise<Reply>): Promise<Reply> {
    if (this.connection?.isEnded) this.connection = undefined;
    this.connection ??= this.connect();
    const connection = this.connection;
    try {
      return await command(await connection.ready);
    } catch (error) {
      connection.isEnded = true;
      connection.redis.disconnect();
      throw error;
    }
  }

  /** It never reconnects or resends by itself: a command that is queued could take the lock long after we gave up. */
  private connect(): Connection {
    const redis = new Redis(this.url, {
      lazyConnect: true,
      retryStrategy: () => null,
      enableOfflineQueue: false,
      connectTimeout: TIMEOUT,
      commandTimeout: TIMEOUT,
    });
    let cause: unknown;
    redis.on('error', (error) => {
      cause = error;
    });
    const ready = redis.connect().then(
      () => redis,
      (error: unknown) => Promise.reject(cause ?? error),
    );
    const connection = { redis, ready, isEnded: false };
    redis.once('end', () => {
      connection.isEnded = true;
    });
    return connection;
  }
}
