/** A node that freezes while it holds a row lock, at each point of a statement's way to PostgreSQL and back. */

import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { sql } from 'kysely';
import { describe, expect, test } from 'vitest';
import { readMetadata, writeMetadata } from '../../src/storage/metadata.js';
import { hasPgBouncer, testPgBouncer } from '../support/servers.js';
import { emptyDatabase, postgresUrl, testDatabase } from '../support/stores.js';

/** After `freeze(bytes)` it passes on that much more from the node, and then neither sends nor reads. */
async function freezableLink(url, atEnd) {
  const target = new URL(url);
  const sockets = [];
  let allowance = Number.POSITIVE_INFINITY;
  const server = createServer((node) => {
    const database = connect(Number(target.port), target.hostname);
    sockets.push(...[node, database].map((socket) => socket.on('error', () => {})));
    node.on('data', (bytes) => {
      database.write(bytes.subarray(0, Math.max(allowance, 0)));
      allowance -= bytes.length;
    });
    database.on('data', (bytes) => (allowance < Number.POSITIVE_INFINITY ? database.pause() : node.write(bytes)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const end = () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  atEnd(end);
  const freeze = (bytes) => {
    allowance = bytes;
  };
  return { url: url.replace(target.host, `127.0.0.1:${server.address().port}`), freeze, end };
}

const moments = [
  ['between statements', 0, sql`SELECT 1`],
  ['halfway through sending a statement', 10_000, sql`SELECT length(${'x'.repeat(100_000)}::text)`],
  ['while a large result comes back', 10_000, sql`SELECT repeat('x', 100000) FROM generate_series(1, 2000)`],
];

describe.skipIf(!postgresUrl).concurrent('a frozen node loses its row locks', () => {
  for (const pooled of [false, true]) {
    for (const [moment, bytes, statement] of moments) {
      const title = `${moment}${pooled ? ', behind PgBouncer' : ''}`;
      test.skipIf(pooled && !hasPgBouncer)(title, async ({ onTestFinished: atEnd }) => {
        const direct = await emptyDatabase('postgres', atEnd);
        const { url } = pooled ? await testPgBouncer(direct, { atEnd }) : { url: direct };
        const other = await testDatabase('postgres', { url, atEnd });
        const link = await freezableLink(url, atEnd);
        const node = await testDatabase('postgres', { url: link.url, atEnd });
        await writeMetadata(other, 'row', 'before');

        let frozen = Promise.resolve();
        await new Promise((locked) => {
          frozen = node
            .transaction(async (tx) => {
              await writeMetadata(tx, 'row', 'frozen');
              link.freeze(bytes);
              locked();
              await statement.execute(tx.query);
            })
            .catch((error) => error);
        });
        await writeMetadata(other, 'row', 'after');
        link.end();
        expect(await frozen).toMatchObject({ status: 503 });
        expect(await readMetadata(other, 'row')).toBe('after');
      });
    }
  }
});
