/** A private Elasticsearch or OpenSearch, from the small distribution that each publishes on Maven Central. */

import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cached, childrenOf, findJava } from './java.mjs';
import { freePort, LOOPBACK, Program, restartable, scratch, unprivileged } from './program.mjs';

export const INDEXES = {
  es6: { product: 'elasticsearch', release: '6.8.23' },
  es7: { product: 'elasticsearch', release: '7.17.29' },
  os2: { product: 'opensearch', release: '2.19.6' },
};

const JVM = '-Xms512m -Xmx512m -XX:TieredStopAtLevel=1';
/** The options that Elasticsearch 6 comes with name a garbage collector that Java 17 lacks. */
const ES6_OPTIONS = '-Dfile.encoding=UTF-8\n-Dlog4j2.disable.jmx=true\n-Djava.locale.providers=COMPAT\n';
const LONGEST_START = 300_000;

const javaHome = findJava(17, 21);
const zipOf = (kind) => cached(`${INDEXES[kind].product}-${INDEXES[kind].release}.zip`);

export const indexMissing = (kind) => (javaHome ? (existsSync(zipOf(kind)) ? undefined : zipOf(kind)) : 'Java 17');

/** Answers `{url, home}` and the controls of `restartable`. */
export async function startSearchIndex(kind) {
  const { product, release } = INDEXES[kind];
  const user = unprivileged();
  const folder = scratch(product, user);
  const home = join(folder.path, `${product}-${release}`);
  await new Program('unzip', ['-q', zipOf(kind), '-d', folder.path]).succeeded();
  for (const module of childrenOf(join(home, 'modules'))) {
    if (module.includes('/x-pack-')) rmSync(module, { recursive: true });
  }
  if (kind === 'es6') writeFileSync(join(home, 'config/jvm.options'), ES6_OPTIONS);
  if (user.uid !== undefined) await new Program('chown', ['-R', `${user.uid}:${user.gid}`, home]).succeeded();

  const port = await freePort();
  const url = `http://${LOOPBACK}:${port}`;
  const flags = Object.entries({
    'discovery.type': 'single-node',
    'network.host': LOOPBACK,
    'http.port': port,
    'cluster.routing.allocation.disk.threshold_enabled': false,
  }).map(([key, value]) => `-E${key}=${value}`);
  const prefix = product === 'opensearch' ? 'OPENSEARCH' : 'ES';
  const env = {
    PATH: process.env.PATH,
    JAVA_HOME: javaHome,
    [`${prefix}_JAVA_HOME`]: javaHome,
    [`${prefix}_JAVA_OPTS`]: JVM,
    [`${prefix}_TMPDIR`]: folder.path,
  };
  const isReady = async () =>
    (await fetch(`${url}/_cluster/health?wait_for_status=yellow&timeout=1s`).catch(() => undefined))?.ok;
  const controls = await restartable(folder, async () => {
    const program = new Program(join(home, 'bin', product), flags, { ...user, env, cwd: home });
    await program.ready(() => /\] started\b/.test(program.stdout) && isReady(), LONGEST_START);
    return program;
  });
  return Object.assign(controls, { url, home });
}
