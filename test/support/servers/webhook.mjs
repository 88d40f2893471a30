/** A receiver of alerts that accepts every message. */

import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { LOOPBACK } from './program.mjs';

/** Answers `{url, failuresAlerted, stop}`. */
export async function startWebhook() {
  const delivered = new Set();
  const server = createServer((request, reply) =>
    json(request)
      .then(({ alertId }) => delivered.add(alertId) && reply.end())
      .catch(() => reply.destroy()),
  );
  await once(server.listen(0, LOOPBACK), 'listening');
  return {
    url: `http://${LOOPBACK}:${server.address().port}/`,
    /** How many failed runs the server has counted in alerts that arrived here. */
    async failuresAlerted(client) {
      const { results } = await client.get('/api/alerts?type=run-failed&size=1000');
      return results.filter(({ id }) => delivered.has(id)).reduce((sum, { occurrences }) => sum + occurrences, 0);
    },
    async stop() {
      server.close().closeAllConnections();
    },
  };
}
