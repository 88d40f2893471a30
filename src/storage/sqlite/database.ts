/** One SQLite file, with durable commits. */

import { EventEmitter } from 'node:events';
import BetterSqlite from 'better-sqlite3';
import { Kysely } from 'kysely';
import { type Clock, systemClock } from '../../clock.js';
import type { Database } from '../database.js';
import type { Tables } from '../tables/index.js';
import { SqliteConnection } from './driver.js';
import { sqliteSql } from './sql.js';

const PAGES_RECLAIMED_AT_ONCE = 1000;

export function openSqlite(path: string, clock: Clock = systemClock): Database {
  const file = new BetterSqlite(path);
  // auto_vacuum takes effect only when it is set before the first write.
  file.pragma('auto_vacuum = INCREMENTAL');
  file.pragma('journal_mode = WAL');
  file.pragma('synchronous = FULL');
  file.pragma('cache_size = -32768');
  file.pragma('journal_size_limit = 16777216');

  const connection = new SqliteConnection(file);
  const query = new Kysely<Tables>({ dialect: connection.dialect() });
  const topics = new EventEmitter().setMaxListeners(0);

  return {
    ...sqliteSql(query, connection, async (topic, payload = '') => void topics.emit(topic, payload)),
    name: 'database',
    clock,
    async transaction(work) {
      const notices: [string, string][] = [];
      const notify = async (topic: string, payload = ''): Promise<void> => void notices.push([topic, payload]);
      const result = await query.transaction().execute((tx) => work(sqliteSql(tx, connection, notify)));
      for (const [topic, payload] of notices) topics.emit(topic, payload);
      return result;
    },
    listen(topic, listener) {
      topics.on(topic, listener);
      return () => topics.off(topic, listener);
    },
    reclaimSpace: () =>
      query.connection().execute(async () => {
        file.exec(`PRAGMA incremental_vacuum(${PAGES_RECLAIMED_AT_ONCE})`);
        if (file.pragma('freelist_count', { simple: true }) !== 0) return true;
        file.pragma('wal_checkpoint(PASSIVE)');
        return false;
      }),
    health: () => ({ healthy: file.open }),
    async close() {
      await query.destroy();
      file.close();
    },
  };
}
