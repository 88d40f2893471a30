/** A private nginx with one server. */

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram, LOOPBACK, onFreePort, Program, restartable, scratch } from './program.mjs';

const nginx = findProgram('nginx');

export const hasNginx = nginx !== undefined;

/** `server` is the text inside the `server` block. Returns `{url}` and the controls of `restartable`. */
export function startNginx(server) {
  const folder = scratch('nginx');
  const config = join(folder.path, 'nginx.conf');
  const buffers = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${kind};`);
  return onFreePort(async (port) => {
    const url = `http://${LOOPBACK}:${port}`;
    writeFileSync(
      config,
      `daemon off; master_process off; pid nginx.pid; events {}
      http { access_log off; ${buffers.join(' ')} server { listen ${LOOPBACK}:${port}; ${server} } }`,
    );
    const controls = await restartable(folder, async () => {
      const program = new Program(nginx, ['-p', folder.path, '-c', config, '-e', 'stderr']);
      await program.ready(() =>
        fetch(url).then(
          ({ headers }) => headers.get('server')?.startsWith('nginx'),
          () => false,
        ),
      );
      return program;
    });
    return Object.assign(controls, { url });
  });
}
