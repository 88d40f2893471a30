/** Where Java and the downloaded servers are. scripts/install-test-servers fills the cache. */

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

export const cached = (name) => join(homedir(), '.cache/downbeat', name);

export const childrenOf = (folder) => (existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : []);

function versionOf(home) {
  const release = join(home, 'release');
  return existsSync(release) ? Number(/JAVA_VERSION="(\d+)/.exec(readFileSync(release, 'utf8'))?.[1]) : 0;
}

/** The home of a Java whose major version is within these; undefined when none is installed. */
export function findJava(oldest, newest = Number.POSITIVE_INFINITY) {
  const homes = [process.env.JAVA_HOME ?? [], childrenOf('/usr/lib/jvm')].flat();
  return homes.find((home) => versionOf(home) >= oldest && versionOf(home) <= newest);
}
