/** The fault tests prove something only if the faults are real. */

import { existsSync, readFileSync } from 'node:fs';
import { Redis } from 'ioredis';
import pg from 'pg';
import { describe, expect, it, onTestFinished } from 'vitest';
import { Program } from './servers/program.mjs';
import * as servers from './servers.js';
import { emptyDatabase, postgresUrl } from './stores.js';

const { queryOnce } = servers;

describe.skipIf(!servers.hasPostgres)('a private PostgreSQL', () => {
  it('recovers what was committed after a crash, and leaves nothing behind', async () => {
    const postgres = await servers.testPostgres();
    await queryOnce(postgres.url, 'CREATE TABLE kept AS SELECT 7 AS n');
    await postgres.crash();
    await expect(queryOnce(postgres.url, 'SELECT 1')).rejects.toThrow(/ECONNREFUSED/);
    await postgres.start();
    expect(postgres.output()).toContain('automatic recovery');
    expect(await queryOnce(postgres.url, 'SELECT n FROM kept')).toEqual([{ n: 7 }]);
    await postgres.stop();
    expect(existsSync(postgres.folder)).toBe(false);
  });

  it('takes only encrypted connections when asked to', async () => {
    const { url, caFile } = await servers.testPostgres({ tls: true });
    await expect(queryOnce(url, 'SELECT 1')).rejects.toThrow(/pg_hba/);
    const verified = { connectionString: url, ssl: { ca: readFileSync(caFile) } };
    expect(await queryOnce(verified, 'SELECT 1 AS n')).toEqual([{ n: 1 }]);
  });
});

it.skipIf(!postgresUrl || !servers.hasPgBouncer)('PgBouncer shares one session among clients', async () => {
  const { url } = await servers.testPgBouncer(await emptyDatabase('postgres'), { poolSize: 1 });
  const first = new pg.Client(url);
  await first.connect();
  onTestFinished(() => first.end());
  const session = 'SELECT pg_backend_pid()';
  expect((await first.query(session)).rows).toEqual(await queryOnce(url, session));
});

describe.skipIf(!servers.hasRedis)('the proxy', () => {
  const clientOn = async (url) => {
    const client = new Redis(url, { retryStrategy: null, lazyConnect: true }).on('error', () => {});
    onTestFinished(() => client.disconnect());
    await client.connect();
    return client;
  };

  it('holds requests in a black hole, and delivers them when restored', async () => {
    const redis = await servers.testRedis();
    const proxy = await servers.testProxy(redis.url);
    const [direct, proxied] = [await clientOn(redis.url), await clientOn(proxy.url)];
    proxy.blackHole();
    const writing = proxied.rpush('list', 'arrived');
    expect(await direct.blpop('list', 0.2)).toBeNull();
    proxy.restore();
    expect(await writing).toBe(1);
  });

  it('loses the reply to a request that arrived, and refuses until restored', async () => {
    const redis = await servers.testRedis();
    const proxy = await servers.testProxy(redis.url);
    const [direct, proxied] = [await clientOn(redis.url), await clientOn(proxy.url)];
    proxy.dropReplies();
    const writing = proxied.set('key', 'arrived').catch((error) => error);
    await expect.poll(() => direct.get('key')).toBe('arrived');
    proxy.refuse();
    expect(await writing).toBeInstanceOf(Error);
    await expect(clientOn(proxy.url)).rejects.toThrow();
    proxy.restore();
    expect(await (await clientOn(proxy.url)).ping()).toBe('PONG');
  });
});

it.skipIf(!servers.hasZooKeeper)('ZooKeeper comes back after a crash', async () => {
  const zookeeper = await servers.testZooKeeper();
  const before = zookeeper.pid;
  await zookeeper.restart();
  expect(zookeeper.pid).not.toBe(before);
});

it('a program that ends before it is ready is reported with its output', async () => {
  const program = new Program(process.execPath, ['-e', 'console.error("no such port")']);
  await expect(program.ready(() => false)).rejects.toThrow(/ended before it was ready\nno such port/);
});
