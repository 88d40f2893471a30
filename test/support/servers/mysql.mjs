/** A private MySQL server, for Conductor to store to. */

import { existsSync } from 'node:fs';
import { userInfo } from 'node:os';
import { cached } from './java.mjs';
import { LOOPBACK, onFreePort, Program, restartable, scratch } from './program.mjs';

const mysqld = cached('mysql/bin/mysqld');

export const mysqlMissing = existsSync(mysqld) ? undefined : mysqld;

/** Answers `{port}` and the controls of `restartable`. Its user `root` has no password. */
export async function startMysql() {
  const folder = scratch('mysql');
  const options = [
    '--no-defaults',
    `--user=${userInfo().username}`,
    `--datadir=${folder.path}/data`,
    '--innodb-flush-log-at-trx-commit=0',
    '--skip-log-bin',
    '--performance-schema=OFF',
  ];
  await new Program(mysqld, [...options, '--initialize-insecure']).succeeded();
  return onFreePort(async (port) => {
    const listening = [
      `--bind-address=${LOOPBACK}`,
      `--port=${port}`,
      `--socket=${folder.path}/socket`,
      '--mysqlx=OFF',
    ];
    const controls = await restartable(folder, async () => {
      const program = new Program(mysqld, [...options, ...listening]);
      await program.ready(() => program.stderr.includes('ready for connections'));
      return program;
    });
    return Object.assign(controls, { port });
  });
}
