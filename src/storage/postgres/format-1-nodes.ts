/** Downbeat 0.1 reads the format only when it starts, so a database must not be migrated while such a node runs. */

import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../common/clock.js';
import { StartupError } from '../../common/errors.js';
import type { PostgresConnection } from './connection.js';

/** Such a node sends a heartbeat every second. */
const WATCH_FOR = 3 * SECOND;
const LOOK_EVERY = 100;

/**
 * Its statements begin with this comment. Another role's statements are hidden, and then the application name tells.
 * Roles that cannot write to our tables belong to other installations.
 */
const SESSIONS = `SELECT pid, coalesce(host(client_addr), 'a local socket') AS address,
    coalesce(query_start > transaction_timestamp(), true) AS active
  FROM pg_stat_activity
  WHERE datname = current_database() AND has_table_privilege(usesysid, 'downbeat_fact', 'UPDATE')
    AND (starts_with(query, '/* downbeat */') OR (state IS NULL AND application_name = 'downbeat'))`;

interface Session {
  pid: number;
  address: string;
  active: boolean;
}

/**
 * `connection` must be in a transaction. A pooler keeps a stopped node's connections open, so behind one only a
 * session that runs a statement counts. Otherwise every session does, even that of a frozen node.
 */
export async function refuseFormat1Nodes(connection: PostgresConnection, isPooled: boolean): Promise<void> {
  const deadline = performance.now() + WATCH_FOR;
  let sessions: Session[];
  do {
    await connection.run('SELECT pg_stat_clear_snapshot()');
    sessions = (await connection.run<Session>(SESSIONS)).rows.filter(({ active }) => active || !isPooled);
    if (isPooled ? sessions.length > 0 : sessions.length === 0) break;
    await sleep(LOOK_EVERY);
  } while (performance.now() < deadline);
  if (sessions.length === 0) return;
  const addresses = [...new Set(sessions.map(({ address }) => address))].join(', ');
  throw new StartupError(
    `The database must be migrated, but Downbeat 0.1 is still connected to it from ${addresses} ` +
      `(PostgreSQL process ${sessions.map(({ pid }) => pid).join(', ')}). Nothing was changed. ` +
      'Stop every 0.1 node that uses this database, in any schema, and start this node again.',
  );
}
