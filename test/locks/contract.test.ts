import { randomUUID } from 'node:crypto';
import { Redis } from 'ioredis';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { HOUR, systemClock } from '../../src/common/clock.js';
import { Unavailable } from '../../src/common/errors.js';
import { DatabaseLock } from '../../src/locks/database.js';
import { LocalLock } from '../../src/locks/local.js';
import { noopLock } from '../../src/locks/noop.js';
import { RedisLock } from '../../src/locks/redis.js';
import { ZooKeeperLock } from '../../src/locks/zookeeper.js';
import { SqlLeaseStore } from '../../src/storage/retention/lease-store.js';
import { atSuiteEnd } from '../support/app.js';
import { ManualClock } from '../support/manual-clock.js';
import { hasRedis, hasZooKeeper, testProxy, testRedis, testZooKeeper } from '../support/servers.js';
import { onEachStore, testDatabase } from '../support/stores.js';

function closedAtEnd(lock) {
  onTestFinished(() => lock.close());
  return lock;
}

/** `open(clock)` answers `{connect, elapse}`: a way to get one more node's lock, and one to let lease time pass. */
function lockContract(open, { excludes = true } = {}) {
  const setUp = async () => {
    const clock = new ManualClock();
    const { connect, elapse = (_name, ms) => clock.advance(ms) } = await open(clock);
    const name = `lock/${randomUUID()} é`;
    const node = () => {
      const lock = closedAtEnd(connect());
      return { acquire: (other = name) => lock.acquireLock(other, HOUR) };
    };
    return { one: node(), other: node(), node, elapse: (ms) => elapse(name, ms) };
  };

  it('can be taken, renewed, released twice and taken again', async () => {
    const { one, other } = await setUp();
    const lease = await one.acquire();
    expect(await lease.renew()).toBe(true);
    await lease.release();
    await lease.release();
    expect(await other.acquire()).toBeDefined();
  });

  if (!excludes) return;

  it('refuses without waiting while it is held, to the same node too, but not under another name', async () => {
    const { one, other } = await setUp();
    await one.acquire();
    expect(await other.acquire()).toBeUndefined();
    expect(await one.acquire()).toBeUndefined();
    expect(await other.acquire(randomUUID())).toBeDefined();
  });

  it('goes to exactly one of many that ask at once, also when they take it over', async () => {
    const { node, elapse } = await setUp();
    const nodes = Array.from({ length: 6 }, node);
    const winners = async () => (await Promise.all(nodes.map((one) => one.acquire()))).filter(Boolean);
    expect(await winners()).toHaveLength(1);
    await elapse(HOUR + 1);
    expect(await winners()).toHaveLength(1);
  });

  it('lasts beyond its first lease when it is renewed', async () => {
    const { one, other, elapse } = await setUp();
    const lease = await one.acquire();
    await elapse(0.6 * HOUR);
    expect(await lease.renew()).toBe(true);
    await elapse(0.6 * HOUR);
    expect(await other.acquire()).toBeUndefined();
  });

  it('cannot be renewed once it has run out or been released', async () => {
    const { one, elapse } = await setUp();
    const released = await one.acquire();
    await released.release();
    expect(await released.renew()).toBe(false);
    const lapsed = await one.acquire();
    await elapse(HOUR + 1);
    expect(await lapsed.renew()).toBe(false);
  });

  it("lets an old holder neither renew nor release a newer one's lease", async () => {
    const { one, other, elapse } = await setUp();
    const old = await one.acquire();
    await elapse(HOUR + 1);
    const newer = await other.acquire();
    expect(await old.renew()).toBe(false);
    await old.release();
    expect(await one.acquire()).toBeUndefined();
    expect(await newer.renew()).toBe(true);
  });
}

function outageContract(server, connect) {
  it('says that its server is out of reach, and works again when it is back', async () => {
    const lock = closedAtEnd(connect());
    const lease = await lock.acquireLock(randomUUID(), HOUR);
    await server().crash();
    const [renewal, taking] = await Promise.allSettled([lease.renew(), lock.acquireLock('during', HOUR)]);
    expect(renewal.reason).toBeInstanceOf(Unavailable);
    expect(taking.reason).toBeInstanceOf(Unavailable);
    await server().start();
    expect(await lock.acquireLock('during', HOUR)).toBeDefined();
  });
}

describe('the noop lock', () => {
  lockContract(() => ({ connect: () => noopLock }), { excludes: false });

  it('lets a second holder in', async () => {
    await noopLock.acquireLock('name', HOUR);
    expect(await noopLock.acquireLock('name', HOUR)).toBeDefined();
  });
});

describe('the local lock', () => {
  lockContract((clock) => {
    const lock = new LocalLock(clock);
    return { connect: () => lock };
  });
});

onEachStore('the database lock', (store) => {
  const atEnd = atSuiteEnd();
  let database: Awaited<ReturnType<typeof testDatabase>>;
  beforeAll(async () => {
    database = await testDatabase(store, { atEnd });
  });
  lockContract((clock) => ({ connect: () => new DatabaseLock(new SqlLeaseStore(database), clock) }));
});

describe.skipIf(!hasRedis)('the Redis lock', () => {
  const atEnd = atSuiteEnd();
  let redis: Awaited<ReturnType<typeof testRedis>>;
  beforeAll(async () => {
    redis = await testRedis({ atEnd });
  });
  const connect = () => new RedisLock(redis.url);
  // Redis goes by its own clock, so time passes by taking it off the key's life.
  const elapse = async (name, ms) => {
    const client = new Redis(redis.url);
    const key = `downbeat:lock:${name}`;
    await client.pexpire(key, (await client.pttl(key)) - ms);
    client.disconnect();
  };
  lockContract(() => ({ connect, elapse }));
  outageContract(() => redis, connect);

  it('follows a failover that leaves its connection open on the old primary', async () => {
    const old = await testRedis();
    const address = await testProxy(old.url);
    const lock = new RedisLock(address.url);
    onTestFinished(() => lock.close());
    await lock.acquireLock('before', 1000);
    const admin = new Redis(old.url);
    await admin.replicaof('127.0.0.1', redis.port).finally(() => admin.disconnect());
    await expect(lock.acquireLock('during', 1000)).rejects.toThrow('must lead to a primary');
    address.redirect(redis.url);
    expect(await (await lock.acquireLock('after', 60_000)).renew()).toBe(true);
  });
});

describe.skipIf(!hasZooKeeper)('the ZooKeeper lock', () => {
  const atEnd = atSuiteEnd();
  let zooKeeper: Awaited<ReturnType<typeof testZooKeeper>>;
  beforeAll(async () => {
    zooKeeper = await testZooKeeper({ atEnd });
  });
  const connect = (clock = systemClock) =>
    new ZooKeeperLock({ servers: zooKeeper.address, sessionTimeout: 60_000 }, clock);
  lockContract((clock) => ({ connect: () => connect(clock) }));
  outageContract(() => zooKeeper, connect);
});
