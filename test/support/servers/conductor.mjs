/** The real Conductor server, for tests and benchmarks. */

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { cached, childrenOf, findJava } from './java.mjs';
import { freePort, LOOPBACK, Program, restartable, scratch } from './program.mjs';

export const CONDUCTOR_VERSION = '3.32.1';

/** Conductor 3.30 and later needs Java 21. The earlier ones run on 17, and not on the newest. */
const needsJava21 = (version) => Number(version.split('.')[1]) >= 30;
const javaFor = (version) => (needsJava21(version) ? findJava(21) : findJava(17, 21));

export const conductorJar = (version) =>
  (version === CONDUCTOR_VERSION && process.env.CONDUCTOR_JAR) || cached(`conductor-server-${version}-boot.jar`);

export function missingForConductor(version) {
  if (!javaFor(version)) return needsJava21(version) ? 'Java 21 or later' : 'Java 17';
  return existsSync(conductorJar(version)) ? undefined : conductorJar(version);
}

const faketime = childrenOf('/usr/lib')
  .map((folder) => join(folder, 'faketime/libfaketimeMT.so.1'))
  .find((library) => existsSync(library));

/** What is missing, by name; undefined when Conductor can be started. For `describe.skipIf`. */
export const conductorMissing = missingForConductor(CONDUCTOR_VERSION);
export const faketimeMissing = faketime ? undefined : 'libfaketime';

/** Starts sooner, at the price of a slower server. */
const QUICK_START = ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC', '-Xms256m', '-Xmx768m'];
const SYSTEM_PROPERTIES = ['-Dfile.encoding=UTF-8', '-Dcom.amazonaws.sdk.disableEc2Metadata=true'];
const LONGEST_START = 300_000;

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

/**
 * Answers `{origin, url}`, the second ending in `/api`, and the controls of `restartable`. It stores to SQLite, or to
 * the empty database at `postgresUrl`. `daysAgo` sets its clock back until the first `restart()`, which keeps its data.
 */
export async function startConductor({
  version = CONDUCTOR_VERSION,
  launch = ['-jar', conductorJar(version)],
  postgresUrl,
  daysAgo = 0,
  properties = {},
  jvm = QUICK_START,
} = {}) {
  const folder = scratch('conductor');
  const port = await freePort();
  const origin = `http://${LOOPBACK}:${port}`;
  const flags = Object.entries({
    'server.address': LOOPBACK,
    'server.port': port,
    'conductor.integrations.ai.enabled': false,
    ...(postgresUrl ? postgresProperties(postgresUrl) : {}),
    ...properties,
  }).map(([key, value]) => `--${key}=${value}`);
  let launches = 0;
  const server = await restartable(folder, async () => {
    const clock = launches++ === 0 && daysAgo > 0 ? agedBy(daysAgo) : {};
    const program = new Program(
      join(javaFor(version), 'bin/java'),
      [...jvm, ...SYSTEM_PROPERTIES, `-Djava.io.tmpdir=${folder.path}`, ...launch, ...flags],
      {
        cwd: folder.path,
        env: { ...process.env, AWS_EC2_METADATA_DISABLED: 'true', ...clock },
      },
    );
    const isHealthy = async () => (await fetch(`${origin}/api/metadata/taskdefs`).catch(() => undefined))?.ok;
    await program.ready(async () => program.stdout.includes('Started Conductor') && isHealthy(), LONGEST_START);
    return program;
  });
  return Object.assign(server, { origin, url: `${origin}/api` });
}
