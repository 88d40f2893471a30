/** The real Conductor server, for tests and benchmarks. It imports nothing of the test runner's. */

import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, mkdtempSync, openSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export const CONDUCTOR_VERSION = '3.32.1';

const childrenOf = (folder) => (existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : []);

function isRecentJava(home) {
  const release = join(home, 'release');
  return existsSync(release) && Number(/JAVA_VERSION="(\d+)/.exec(readFileSync(release, 'utf8'))?.[1]) >= 21;
}

const javaHome = [process.env.JAVA_HOME ?? [], childrenOf('/usr/lib/jvm')].flat().find(isRecentJava);
const jar =
  process.env.CONDUCTOR_JAR ?? join(homedir(), '.cache/downbeat', `conductor-server-${CONDUCTOR_VERSION}-boot.jar`);
const faketime = childrenOf('/usr/lib')
  .map((folder) => join(folder, 'faketime/libfaketimeMT.so.1'))
  .find((library) => existsSync(library));

/** What is missing, by name; undefined when Conductor can be started. For `describe.skipIf`. */
export const conductorMissing = javaHome ? (existsSync(jar) ? undefined : jar) : 'Java 21 or later';
export const faketimeMissing = faketime ? undefined : 'libfaketime';

/** A suite's title, which says what is missing when the suite is skipped. */
export const needingConductor = (title) => (conductorMissing ? `${title} (needs ${conductorMissing})` : title);

/** Starts in half the time, at the price of a slower server. */
const QUICK_START = ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC', '-Xms256m', '-Xmx768m'];
const LONGEST_START = 300_000;

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

function postgresProperties(postgresUrl) {
  const { host, pathname, username, password } = new URL(postgresUrl);
  // Tests get a schema named after their role; Conductor's migrations must be told so.
  const schema = username.startsWith('test_') ? username : 'public';
  return {
    'conductor.db.type': 'postgres',
    'conductor.queue.type': 'postgres',
    'conductor.indexing.type': 'postgres',
    'conductor.elasticsearch.version': 0,
    'conductor.postgres.schema': schema,
    'spring.datasource.url': `jdbc:postgresql://${host}${pathname}`,
    'spring.datasource.username': username,
    'spring.datasource.password': password,
  };
}

const agedBy = (days) => ({
  LD_PRELOAD: faketime,
  FAKETIME: `-${days}d`,
  FAKETIME_DONT_FAKE_MONOTONIC: '1',
  FAKETIME_FORCE_MONOTONIC_FIX: '0',
});

async function untilHealthy(origin, child, logFile) {
  for (const began = Date.now(); Date.now() - began < LONGEST_START; await sleep(250)) {
    if (child.exitCode !== null || child.signalCode !== null) break;
    const reply = await fetch(`${origin}/health`).catch(() => undefined);
    if (reply?.ok && (await reply.json()).healthy) return;
  }
  throw new Error(`Conductor did not start:\n${readFileSync(logFile, 'utf8').slice(-4000)}`);
}

/**
 * Starts Conductor on a free loopback port: on SQLite, or on the empty database at `postgresUrl`.
 * `daysAgo` sets its clock back, and `restart()` brings it to the present with its history kept.
 * `url` ends in `/api`, and `origin` does not. The caller must `stop()` it, or give an `atEnd` that will.
 */
export async function startConductor({ postgresUrl, daysAgo, properties = {}, jvm = QUICK_START, atEnd } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'downbeat-conductor-'));
  const logFile = join(folder, 'conductor.log');
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  let child: ChildProcess | undefined;
  const killChild = () => child?.kill('SIGKILL');
  process.once('exit', killChild);

  const kill = async () => {
    if (killChild()) await once(child, 'exit');
  };
  const launch = async (options = {}) => {
    const flags = Object.entries({
      'server.address': '127.0.0.1',
      'server.port': port,
      'conductor.integrations.ai.enabled': false,
      ...(postgresUrl ? postgresProperties(postgresUrl) : {}),
      ...properties,
      ...options.properties,
    }).map(([key, value]) => `--${key}=${value}`);
    const log = openSync(logFile, 'a');
    child = spawn(join(javaHome, 'bin/java'), [...jvm, `-Djava.io.tmpdir=${folder}`, '-jar', jar, ...flags], {
      cwd: folder,
      env: { ...process.env, AWS_EC2_METADATA_DISABLED: 'true', ...(options.daysAgo ? agedBy(options.daysAgo) : {}) },
      stdio: ['ignore', log, log],
    });
    closeSync(log);
    await untilHealthy(origin, child, logFile);
  };
  const stop = async () => {
    await kill();
    process.off('exit', killChild);
    rmSync(folder, { recursive: true, force: true });
  };
  const restart = async (options) => {
    await kill();
    await launch(options);
  };

  atEnd?.(stop);
  await launch({ daysAgo }).catch(async (error) => {
    await stop();
    throw error;
  });
  return { origin, url: `${origin}/api`, logFile, restart, stop };
}
