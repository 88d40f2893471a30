/** One SQLite file, with durable commits. */

import { type CompiledQuery, Kysely } from 'kysely';
import { type Clock, MINUTE, systemClock } from '../../common/clock.js';
import { messageOf } from '../../common/errors.js';
import type { HealthReport } from '../../common/health.js';
import type { Log } from '../../common/log.js';
import type { Database } from '../database.js';
import { writeMetadata } from '../metadata.js';
import { migrate } from '../migrations/migrate.js';
import { readers } from '../reader.js';
import type { Tables } from '../tables/index.js';
import { Topics } from '../topics.js';
import { SqliteConnection } from './driver.js';
import { primaryCodeOf } from './faults.js';
import { IN_MEMORY, openFile, watchPath } from './file.js';
import { sqliteMigrationTarget } from './migration-target.js';
import { READER_THREADS, ReaderThreads } from './reader-threads.js';
import { sqliteSql } from './sql.js';

const PAGES_RECLAIMED_AT_ONCE = 1000;
/** A write that succeeds says nothing about a damaged page elsewhere. */
const DAMAGE_REPORTED_FOR = MINUTE;
const GONE =
  'The database file was deleted, moved or replaced while in use. A restart will not find what is stored now.';

export async function openSqlite(path: string, log: Log, clock: Clock = systemClock): Promise<Database> {
  const file = openFile(path);
  const connection = new SqliteConnection(file);
  const query = new Kysely<Tables>({ dialect: connection.dialect() });
  const isInPlace = watchPath(file);
  const topics = new Topics(log);
  const pool = sqliteSql(query, connection, topics.notify);
  const threads = new ReaderThreads(file.path);
  // No other connection can open a database that is in memory.
  const reader = readers(connection.dialect(), READER_THREADS, <Row>(read: CompiledQuery) =>
    path === IN_MEMORY ? query.executeQuery<Row>(read) : threads.run<Row>(read),
  );

  /** After a fault, the file counts as well again once it takes a write. */
  const health = async (): Promise<HealthReport> => {
    if (!isInPlace()) return { healthy: false, message: GONE };
    const { lastFault } = connection;
    if (!lastFault) return { healthy: file.isOpen };
    try {
      const isDamage = primaryCodeOf(lastFault.error) === 'CORRUPT';
      if (isDamage && performance.now() - lastFault.at < DAMAGE_REPORTED_FOR) throw lastFault.error;
      await writeMetadata(pool, 'last-write-check', String(clock.now()));
      connection.lastFault = undefined;
      return { healthy: true };
    } catch (error) {
      return { healthy: false, message: messageOf(error) };
    }
  };

  const database: Database = {
    ...pool,
    reader: (signal) => sqliteSql(reader(signal), connection, topics.notify),
    name: 'database',
    clock,
    health,
    listen: topics.listen,
    hearsAllNodes: () => true,
    transaction: (work) =>
      topics.afterCommit((notify) => query.transaction().execute((tx) => work(sqliteSql(tx, connection, notify)))),
    reclaimSpace: () =>
      query.connection().execute(async () =>
        connection.attempt(() => {
          const freePages = (): unknown => file.value('PRAGMA freelist_count');
          const before = freePages();
          file.exec(`PRAGMA incremental_vacuum(${PAGES_RECLAIMED_AT_ONCE})`);
          // In a file that another program made, such as a restored dump, auto_vacuum is off and nothing is freed.
          if (freePages() !== 0 && freePages() !== before) return true;
          file.exec('PRAGMA wal_checkpoint(PASSIVE)');
          return false;
        }),
      ),
    close: () => threads.close().finally(() => connection.destroy()),
  };
  await migrate(sqliteMigrationTarget(database, file.path, log), log).catch(async (error: unknown) => {
    await database.close();
    throw error;
  });
  return database;
}
