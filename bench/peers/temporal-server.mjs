/** Temporal's development server, on a SQLite file with durable commits. */

import { homedir } from 'node:os';
import { join } from 'node:path';
import { findProgram, freePort, LOOPBACK, Program, restartable, scratch } from '../../test/support/servers/program.mjs';
import { dynamicConfig } from './temporal-config.js';

const PREFIX = join(homedir(), '.cache/downbeat/temporal');

async function findOrInstall() {
  const find = () => findProgram('temporal', [join(PREFIX, 'bin')]);
  const create = ['create', '-q', '-y', '-p', PREFIX, '-c', 'conda-forge', 'temporalio-cli'];
  if (!find()) await new Program('micromamba', create).succeeded();
  return find();
}

/** `chasm` chooses the newer scheduler. */
export async function startTemporal({ chasm }) {
  const temporal = await findOrInstall();
  const folder = scratch('temporal');
  const port = await freePort();
  const flags = [
    ...['--headless', '--ip', LOOPBACK, '--port', port, '--disable-config-file', '--disable-config-env'],
    ...['--db-filename', 'temporal.db', '--sqlite-pragma', 'journal_mode=WAL', '--sqlite-pragma', 'synchronous=FULL'],
    ...Object.entries(dynamicConfig(chasm)).map(
      ([key, value]) => `--dynamic-config-value=${key}=${JSON.stringify(value)}`,
    ),
  ];
  const controls = await restartable(folder, async () => {
    const program = new Program(temporal, ['server', 'start-dev', ...flags], { cwd: folder.path });
    await program.ready(() => /Server:\s+\S+:\d+/.test(program.output()));
    return program;
  });
  return Object.assign(controls, { url: `${LOOPBACK}:${port}` });
}
