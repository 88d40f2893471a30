/** PgBouncer in transaction mode, in front of one PostgreSQL URL. */

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram, LOOPBACK, onFreePort, Program, restartable, scratch, unprivileged } from './program.mjs';

const pgbouncer = findProgram('pgbouncer');

export const hasPgBouncer = pgbouncer !== undefined;

/** Answers `{url, port}` and the controls of `restartable`. `url` leads to the same user and database as `targetUrl`. */
export function startPgBouncer(targetUrl, { poolSize = 10 } = {}) {
  const target = new URL(targetUrl);
  const user = unprivileged();
  const folder = scratch('pgbouncer', user);
  const [config, users] = [join(folder.path, 'pgbouncer.ini'), join(folder.path, 'users.txt')];
  writeFileSync(users, `"${decodeURIComponent(target.username)}" "${decodeURIComponent(target.password)}"\n`);

  return onFreePort(async (port) => {
    const lines = [
      '[databases]',
      `* = host=${target.hostname} port=${target.port || 5432}`,
      '[pgbouncer]',
      `listen_addr = ${LOOPBACK}`,
      `listen_port = ${port}`,
      'unix_socket_dir =',
      'auth_type = trust',
      `auth_file = ${users}`,
      'pool_mode = transaction',
      `default_pool_size = ${poolSize}`,
      // Successive transactions land on different connections, so reliance on session state shows at once.
      'server_round_robin = 1',
      'server_login_retry = 1',
    ];
    writeFileSync(config, `${lines.join('\n')}\n`);
    const controls = await restartable(folder, async () => {
      const program = new Program(pgbouncer, [config], { ...user, cwd: folder.path });
      await program.ready(() => program.output().includes('process up'));
      return program;
    });
    return Object.assign(controls, { port, url: Object.assign(new URL(target), { host: `${LOOPBACK}:${port}` }).href });
  });
}
