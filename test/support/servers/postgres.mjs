/** A private PostgreSQL server that trusts every local client. */

import { chmodSync, chownSync, existsSync, readdirSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import pg from 'pg';
import { findProgram, LOOPBACK, onFreePort, Program, restartable, scratch, unprivileged } from './program.mjs';

const DEBIAN = '/usr/lib/postgresql';
const newestFirst = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => b - a) : [];
const server = findProgram(
  'postgres',
  newestFirst.map((version) => join(DEBIAN, version, 'bin')),
);

export const hasPostgres = server !== undefined;

/** The path of one of PostgreSQL's programs, of the server's own version. */
export function postgresProgram(name) {
  if (!hasPostgres) throw new Error('PostgreSQL is not installed');
  return join(dirname(realpathSync(server)), name);
}

/** Runs a statement on a connection of its own, and answers the rows. */
export async function queryOnce(url, text, values) {
  const client = new pg.Client(url);
  client.on('error', () => {});
  await client.connect();
  return (await client.query(text, values).finally(() => client.end())).rows;
}

/** Writes a self-signed certificate for localhost and 127.0.0.1, and rules that refuse clear text. */
async function requireTls(data, user) {
  const [key, certificate] = [join(data, 'server.key'), join(data, 'server.crt')];
  await new Program('openssl', [
    ...'req -x509 -nodes -days 2 -newkey rsa:2048 -subj /CN=localhost'.split(' '),
    ...['-addext', `subjectAltName=DNS:localhost,IP:${LOOPBACK}`, '-keyout', key, '-out', certificate],
  ]).succeeded();
  chmodSync(key, 0o600);
  if (user.uid !== undefined) chownSync(key, user.uid, user.gid);
  writeFileSync(join(data, 'pg_hba.conf'), `hostssl all all ${LOOPBACK}/32 trust\n`);
  return certificate;
}

/**
 * Answers `{url, port, caFile}` and the controls of `restartable`; after `crash()` it recovers from its log.
 * `durable` keeps PostgreSQL's defaults. Without it nothing is synced, which only a crash of the machine would show.
 * With `tls` it takes only encrypted connections. `settings` are PostgreSQL's own, by name.
 */
export async function startPostgres({ durable = false, tls = false, settings = {} } = {}) {
  const user = unprivileged();
  const folder = scratch('postgres', user);
  const data = join(folder.path, 'data');
  const options = { ...user, cwd: folder.path, abortSignal: 'SIGQUIT' };
  const initFlags = '-U postgres -A trust -E UTF8 --locale=C --no-sync'.split(' ');
  await new Program(postgresProgram('initdb'), ['-D', data, ...initFlags], options).succeeded();
  const caFile = tls ? await requireTls(data, user) : undefined;
  const all = { ...(durable ? {} : { fsync: 'off', max_connections: 400 }), ...(tls && { ssl: 'on' }), ...settings };
  const flags = Object.entries(all).flatMap(([name, value]) => ['-c', `${name}=${value}`]);

  return onFreePort(async (port) => {
    const controls = await restartable(folder, async () => {
      const args = ['-D', data, '-h', LOOPBACK, '-p', port, '-k', '', ...flags];
      const program = new Program(postgresProgram('postgres'), args, options);
      await program.ready(() => program.stderr.includes('ready to accept connections'));
      return program;
    });
    return Object.assign(controls, { port, caFile, url: `postgres://postgres@${LOOPBACK}:${port}/postgres` });
  });
}
