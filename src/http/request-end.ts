/** Tells when a request no longer takes up room. */

import type { ServerResponse } from 'node:http';
import type { Socket } from 'node:net';

const pendingBySocket = new WeakMap<Socket, Set<() => void>>();

function pendingOn(socket: Socket): Set<() => void> {
  const known = pendingBySocket.get(socket);
  if (known) return known;
  const pending = new Set<() => void>();
  pendingBySocket.set(socket, pending);
  socket.once('close', () => {
    for (const end of pending) end();
  });
  return pending;
}

/** Calls `ended` exactly once. It watches the socket too, because a pipelined reply that is never sent never closes. */
export function whenRequestEnds(response: ServerResponse, ended: () => void): void {
  const { socket } = response.req;
  const pending = pendingOn(socket);
  const end = (): void => {
    if (pending.delete(end)) ended();
  };
  pending.add(end);
  if (socket.destroyed) end();
  else response.once('close', end);
}
