/** A private Redis server. */

import { findProgram, LOOPBACK, onFreePort, Program, restartable, scratch } from './program.mjs';

const redis = findProgram('redis-server');

export const hasRedis = redis !== undefined;

/** Answers `{url, port}` and the controls of `restartable`. `flags` are redis-server's; by default nothing is saved. */
export function startRedis({ flags = ['--save', ''] } = {}) {
  const folder = scratch('redis');
  return onFreePort(async (port) => {
    const controls = await restartable(folder, async () => {
      const program = new Program(redis, ['--bind', LOOPBACK, '--port', port, '--dir', folder.path, ...flags]);
      await program.ready(() => program.stdout.includes('Ready to accept'));
      return program;
    });
    return Object.assign(controls, { port, url: `redis://${LOOPBACK}:${port}` });
  });
}
