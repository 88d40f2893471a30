/** Asks PostgreSQL to cancel the statement that a client is running. Unlike pg_cancel_backend, this passes a pooler. */

import { connect } from 'node:net';
import type pg from 'pg';
import { SECOND } from '../../common/clock.js';

const CANCEL_REQUEST = 80_877_102;

/** Best effort: if the request does not arrive, the statement runs to its end. */
export function cancelStatement(client: pg.Client): void {
  if (!('processID' in client && 'secretKey' in client)) return;
  const message = Buffer.alloc(16);
  for (const [index, field] of [16, CANCEL_REQUEST, client.processID, client.secretKey].entries()) {
    message.writeInt32BE(Number(field), 4 * index);
  }
  const { host, port } = client;
  const socket = host.startsWith('/') ? connect(`${host}/.s.PGSQL.${port}`) : connect(port, host);
  // The server closes the connection. PgBouncer drops a request whose sender closes first.
  socket.on('error', () => {}).setTimeout(5 * SECOND, () => socket.destroy());
  socket.unref().resume().write(message);
}
