/** A TCP proxy that fails the way networks do. */

import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { LOOPBACK } from './program.mjs';

/**
 * `target` is a port on loopback, or a URL, in which case `url` is the same URL through the proxy.
 *
 * - `cut()` resets the open connections; new ones work.
 * - `refuse()` resets new ones as well.
 * - `blackHole()` passes nothing either way, not even a close, on open and new connections.
 * - `dropReplies()` lets requests arrive and holds back what the server sends.
 * - `redirect(url)` sends new connections to another server, as a DNS name does after a failover.
 * - `restore()` ends the three faults. What was held back is delivered, as TCP would; call `cut()` first to lose it.
 */
export async function startProxy(target) {
  let targetUrl = typeof target === 'number' ? undefined : new URL(target);
  const links = new Set();
  let mode = 'open';

  /** Copies one direction, in order, holding everything while `isHeld()`. Answers the function that flushes. */
  const relay = (from, to, isHeld) => {
    const held = [];
    const flush = () => {
      while (!isHeld() && held.length > 0) held.shift()();
    };
    const pass = (step) => {
      held.push(step);
      flush();
    };
    from.on('data', (bytes) => pass(() => to.write(bytes)));
    from.on('end', () => pass(() => to.end()));
    from.on('error', () => {}).on('close', () => pass(() => to.destroySoon()));
    return flush;
  };

  const server = createServer({ allowHalfOpen: true, noDelay: true }, (client) => {
    if (mode === 'refuse') return void client.resetAndDestroy();
    const [host, port] = targetUrl ? [targetUrl.hostname, Number(targetUrl.port)] : [LOOPBACK, target];
    const upstream = connect({ host, port, allowHalfOpen: true, noDelay: true });
    const link = {
      sockets: [client, upstream],
      flushes: [
        relay(client, upstream, () => mode === 'black-hole'),
        relay(upstream, client, () => mode === 'black-hole' || mode === 'drop-replies'),
      ],
    };
    links.add(link);
    for (const socket of link.sockets) {
      socket.on('close', () => link.sockets.every((end) => end.destroyed) && links.delete(link));
    }
  });
  await once(server.listen(0, LOOPBACK), 'listening');
  const { port } = server.address();

  const cut = () => {
    for (const socket of [...links].flatMap((link) => link.sockets)) {
      // A socket that is still connecting, or already half closed, cannot send a reset.
      if (socket.readyState === 'open') socket.resetAndDestroy();
      else socket.destroy();
    }
  };
  const enter = (next) => {
    mode = next;
    for (const flush of [...links].flatMap((link) => link.flushes)) flush();
  };
  return {
    port,
    address: `${LOOPBACK}:${port}`,
    url: targetUrl && target.replace(targetUrl.host, `${LOOPBACK}:${port}`),
    connections: () => links.size,
    cut,
    refuse() {
      cut();
      enter('refuse');
    },
    redirect(url) {
      targetUrl = new URL(url);
    },
    blackHole: () => enter('black-hole'),
    dropReplies: () => enter('drop-replies'),
    restore: () => enter('open'),
    async stop() {
      cut();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
