/** Conductor together with its store and its index. A stack is named `VERSION-STORE-INDEX`. */

import { cpSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { conductorJar, missingForConductor, startConductor } from './conductor.mjs';
import { childrenOf } from './java.mjs';
import { mysqlMissing, startMysql } from './mysql.mjs';
import { LOOPBACK, Program, scratch } from './program.mjs';
import { hasRedis, startRedis } from './redis.mjs';
import { INDEXES, indexMissing, startSearchIndex } from './search-index.mjs';

export const STACKS = [
  '3.32.1-mysql-es7',
  '3.32.1-redis-es7',
  '3.32.1-postgres-postgres',
  '3.32.1-sqlite-sqlite',
  '3.21.14-mysql-es7',
  '3.21.14-redis-os2',
  '3.15.0-redis-es6',
  '3.15.0-redis-none',
];

export function stackNamed(name) {
  if (!STACKS.includes(name)) throw new Error(`There is no stack ${name}; use one of ${STACKS.join(', ')}`);
  const [version, store, index] = name.split('-');
  // The SQL stores that are their own index are their own queue too. The others need Redis for it.
  return { name, version, store, index, isSelfContained: store === index, hasSearchServer: index in INDEXES };
}

/** The one that `npm test` and the benchmarks use. */
export const DEFAULT_STACK = stackNamed(STACKS[0]);

/** What is missing, by name; undefined when the stack can be started. */
export function stackMissing({ version, store, index, isSelfContained, hasSearchServer }) {
  return [
    missingForConductor(version),
    !isSelfContained && !hasRedis && 'redis-server',
    store === 'mysql' && mysqlMissing,
    hasSearchServer && indexMissing(index),
  ].find(Boolean);
}

/** Conductor 3.21 ships OpenSearch's client with Lucene 8, which breaks its searches. This swaps in Lucene 9. */
async function withLuceneOf(openSearch, version, folder) {
  await new Program('unzip', ['-q', conductorJar(version), '-d', folder]).succeeded();
  const lib = join(folder, 'BOOT-INF/lib');
  for (const jar of childrenOf(lib)) if (/^(lucene|conductor-es7)-/.test(basename(jar))) rmSync(jar);
  for (const jar of childrenOf(join(openSearch.home, 'lib'))) {
    if (basename(jar).startsWith('lucene-')) cpSync(jar, join(lib, basename(jar)));
  }
  const inOrder = readFileSync(join(folder, 'BOOT-INF/classpath.idx'), 'utf8').match(/BOOT-INF[^"]+/g);
  const classPath = ['BOOT-INF/classes', '.', ...inOrder, 'BOOT-INF/lib/*'].map((path) => join(folder, path));
  return ['-cp', classPath.join(':'), 'com.netflix.conductor.Conductor'];
}

const storeProperties = (redis, mysql) => ({
  loadSample: false,
  'conductor.scheduler.enabled': false,
  'conductor.queue.type': 'redis_standalone',
  'conductor.redis.hosts': `${LOOPBACK}:${redis.port}:us-east-1c`,
  'conductor.db.type': mysql ? 'mysql' : 'redis_standalone',
  ...(mysql && {
    // With its clock set back, Conductor would refuse MySQL's new certificate.
    'spring.datasource.url': `jdbc:mysql://${LOOPBACK}:${mysql.port}/conductor?createDatabaseIfNotExist=true&sslMode=DISABLED`,
    'spring.datasource.username': 'root',
    'spring.datasource.password': '',
  }),
});

const indexProperties = (kind, searchServer) => ({
  'conductor.indexing.enabled': searchServer !== undefined,
  ...(searchServer && {
    'conductor.indexing.type': INDEXES[kind].product,
    'conductor.elasticsearch.url': searchServer.url,
    'conductor.elasticsearch.version': kind === 'os2' ? 0 : kind.slice(2),
    'conductor.elasticsearch.clusterHealthColor': 'yellow',
    'conductor.elasticsearch.indexShardCount': 1,
  }),
});

/**
 * Answers `{conductor, searchServer, stop}`. The options are those of `startConductor`; a stack on PostgreSQL needs
 * `postgresUrl`.
 */
export async function startStack(stack, { properties, ...options } = {}) {
  const stops = [];
  const stop = async () => {
    for (const one of stops.splice(0).toReversed()) await one();
  };
  const kept = async (starting) => {
    const server = await starting;
    if (server) stops.push(() => server.stop());
    return server;
  };
  try {
    const starting = [
      stack.isSelfContained ? undefined : startRedis(),
      stack.store === 'mysql' ? startMysql() : undefined,
      stack.hasSearchServer ? startSearchIndex(stack.index) : undefined,
    ].map(kept);
    await Promise.allSettled(starting);
    const [redis, mysql, searchServer] = await Promise.all(starting);
    if (stack.index === 'os2') {
      const folder = scratch('conductor-classes');
      stops.push(folder.remove);
      options.launch = await withLuceneOf(searchServer, stack.version, folder.path);
    }
    const own = redis && { ...storeProperties(redis, mysql), ...indexProperties(stack.index, searchServer) };
    const all = { ...options, version: stack.version, properties: { ...own, ...properties } };
    return { conductor: await kept(startConductor(all)), searchServer, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
