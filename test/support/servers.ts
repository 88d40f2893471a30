/**
 * Real servers and real Downbeat processes that stop when the test ends. Each takes `atEnd` among its options, for one
 * that a suite shares. The files in servers/ say what each offers.
 */

import { onTestFinished } from 'vitest';
import { startDownbeat } from './servers/downbeat.mjs';
import { startNginx } from './servers/nginx.mjs';
import { startPgBouncer } from './servers/pgbouncer.mjs';
import { startPostgres } from './servers/postgres.mjs';
import { startProxy } from './servers/proxy.mjs';
import { startRedis } from './servers/redis.mjs';
import { startS3 } from './servers/s3.mjs';
import { startZooKeeper } from './servers/zookeeper.mjs';

export { runDownbeat } from './servers/downbeat.mjs';
export { hasNginx } from './servers/nginx.mjs';
export { hasPgBouncer } from './servers/pgbouncer.mjs';
export { hasPostgres, queryOnce } from './servers/postgres.mjs';
export { findProgram, freePort } from './servers/program.mjs';
export { hasRedis } from './servers/redis.mjs';
export { hasS3, S3_ENV } from './servers/s3.mjs';
export { hasZooKeeper } from './servers/zookeeper.mjs';

async function owned(starting, atEnd = onTestFinished, end = (server) => server.stop()) {
  const server = await starting;
  atEnd(async () => void (await end(server)));
  return server;
}

/** A PostgreSQL server of the test's own, to crash or to reach by TLS. Most tests want `emptyDatabase` instead. */
export const testPostgres = ({ atEnd, ...options } = {}) => owned(startPostgres(options), atEnd);

export const testPgBouncer = (url, { atEnd, ...options } = {}) => owned(startPgBouncer(url, options), atEnd);

export const testRedis = ({ atEnd, ...options } = {}) => owned(startRedis(options), atEnd);

export const testS3 = ({ atEnd } = {}) => owned(startS3(), atEnd);

export const testZooKeeper = ({ atEnd } = {}) => owned(startZooKeeper(), atEnd);

export const testNginx = (server, { atEnd } = {}) => owned(startNginx(server), atEnd);

export const testProxy = (target, { atEnd } = {}) => owned(startProxy(target), atEnd);

/** `downbeat serve` from dist/, on a free port. */
export const testProcess = ({ atEnd, ...options } = {}) => owned(startDownbeat(options), atEnd, (node) => node.kill());
