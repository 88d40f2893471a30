/** The herd on other schedulers. Each driver creates daily schedules for one second, and reports how late each fired. */

import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { install, run } from '../../scripts/packages.mjs';
import { Program } from '../../test/support/servers/program.mjs';
import { startRedis } from '../../test/support/servers/redis.mjs';
import { percentile } from '../support/figures.mjs';
import { LeadTooShort, withLead } from '../support/lead.mjs';
import { freshDatabase } from '../support/server.mjs';
import { startTemporal } from './temporal-server.mjs';

const HERE = fileURLToPath(new URL('.', import.meta.url));
const LONGEST_HERD_MS = 150_000;

let compiled;

async function node(file) {
  await install(HERE);
  return [process.execPath, join(HERE, file)];
}

async function java(main) {
  compiled ??= run('mvn', ['-q', '-B'], HERE);
  await compiled;
  const classPath = ['target/classes', 'target/lib/*'].map((path) => join(HERE, path)).join(delimiter);
  return [
    'java',
    '-XX:+UseParallelGC',
    '-Xms1g',
    '-Dorg.slf4j.simpleLogger.defaultLogLevel=warn',
    '-cp',
    classPath,
    main,
  ];
}

async function jdbcDatabase() {
  const database = await freshDatabase('postgres');
  const { host, pathname, username } = new URL(database.url);
  return { url: `jdbc:postgresql://${host}${pathname}?user=${username}`, stop: database.remove };
}

/** The slow ones run once by default, and Temporal only on the small herd: they are far from being the one to beat. */
const PEERS = {
  bullmq: {
    title: 'BullMQ, Redis with `appendfsync always`',
    server: () => startRedis({ flags: ['--appendonly', 'yes', '--appendfsync', 'always'] }),
    driver: () => node('bullmq.js'),
    lead: { guessMs: 0.4, marginMs: 2000 },
    runs: { 10000: 5, 1000: 1 },
  },
  'db-scheduler': {
    title: 'db-scheduler, PostgreSQL',
    server: jdbcDatabase,
    driver: () => java('DbSchedulerHerd'),
    lead: { guessMs: 0.3, marginMs: 2500 },
    runs: { 10000: 5, 1000: 1 },
  },
  quartz: {
    title: 'Quartz, PostgreSQL',
    server: jdbcDatabase,
    driver: () => java('QuartzHerd'),
    lead: { guessMs: 1, marginMs: 3000 },
    runs: { 10000: 1, 1000: 1 },
  },
  temporal: {
    title: 'Temporal Schedules, development server',
    server: () => startTemporal({ chasm: false }),
    driver: () => node('temporal.js'),
    lead: { guessMs: 25, marginMs: 6000 },
    runs: { 1000: 1 },
  },
  'temporal-chasm': {
    title: 'Temporal Schedules with its opt-in CHASM scheduler, development server',
    server: () => startTemporal({ chasm: true }),
    driver: () => node('temporal.js'),
    lead: { guessMs: 15, marginMs: 6000 },
    runs: { 1000: 1 },
    onRequest: true,
  },
};

async function herdOn(peer, count, leadMs) {
  const [command, ...args] = await peer.driver();
  const server = await peer.server();
  const driver = new Program(command, [...args, server.url, count, leadMs, LONGEST_HERD_MS], {
    env: { ...process.env, TZ: 'UTC' },
    timeout: leadMs + 2 * LONGEST_HERD_MS,
  });
  await driver.exited;
  await server.stop();
  if (driver.stderr.includes('creation did not finish')) throw new LeadTooShort();
  const { version, create_ms: createMs, lateness } = JSON.parse(await driver.succeeded());
  if (lateness.length < count) throw new Error(`Only ${lateness.length} of ${count} fired in ${LONGEST_HERD_MS} ms`);
  return { version, createMs, firstMs: percentile(lateness, 0), lastMs: percentile(lateness, 1) };
}

export const peerTitles = Object.fromEntries(Object.entries(PEERS).map(([name, { title }]) => [name, title]));

export const cases = Object.entries(PEERS).flatMap(([name, peer]) =>
  Object.entries(peer.runs).map(([size, runs]) => ({
    name: `peers/${name}/${size}`,
    runs,
    onRequest: peer.onRequest,
    group: runs > 1 ? 'herd of 10,000' : undefined,
    measure({ quick }) {
      const count = quick ? size / 50 : Number(size);
      return withLead({ key: `${name}/${size}`, count, ...peer.lead }, (leadMs) => herdOn(peer, count, leadMs));
    },
  })),
);
