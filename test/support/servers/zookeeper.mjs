/** A private, standalone ZooKeeper server. */

import { existsSync, realpathSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { delimiter, dirname, join } from 'node:path';
import { findProgram, LOOPBACK, onFreePort, Program, restartable, scratch } from './program.mjs';

const DEBIAN_JARS = ['/usr/share/java/zookeeper.jar', '/usr/share/java/slf4j-simple.jar'];

function findClassPath() {
  if (existsSync(DEBIAN_JARS[0])) return DEBIAN_JARS.join(delimiter);
  const script = findProgram('zkServer.sh');
  return script && join(dirname(realpathSync(script)), '../lib/*');
}

const java = findProgram('java');
const classPath = findClassPath();

export const hasZooKeeper = java !== undefined && classPath !== undefined;

function isServing(port) {
  return new Promise((resolve) => {
    let reply = '';
    const socket = connect(port, LOOPBACK, () => socket.write('srvr'));
    socket.setTimeout(2000, () => socket.destroy());
    socket.on('data', (text) => {
      reply += text;
    });
    socket.on('error', () => {}).on('close', () => resolve(reply.includes('Mode: standalone')));
  });
}

/** Answers `{address, port}` and the controls of `restartable`. It grants sessions from 200 ms to two minutes. */
export function startZooKeeper() {
  const folder = scratch('zookeeper');
  const config = join(folder.path, 'zoo.cfg');
  return onFreePort(async (port) => {
    const lines = [
      `dataDir=${folder.path}`,
      `clientPortAddress=${LOOPBACK}`,
      `clientPort=${port}`,
      'tickTime=100',
      'maxSessionTimeout=120000',
      'maxClientCnxns=0',
      'forceSync=no',
      'admin.enableServer=false',
    ];
    writeFileSync(config, `${lines.join('\n')}\n`);
    const controls = await restartable(folder, async () => {
      const lean = ['-Xmx128m', '-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1'];
      const main = 'org.apache.zookeeper.server.ZooKeeperServerMain';
      const program = new Program(java, [...lean, '-cp', classPath, main, config], { cwd: folder.path });
      await program.ready(() => isServing(port));
      return program;
    });
    return Object.assign(controls, { port, address: `${LOOPBACK}:${port}` });
  });
}
