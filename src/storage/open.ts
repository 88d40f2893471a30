/** Opens the database that a URL or file name points to, ready for use. */

import type { Clock } from '../clock.js';
import type { Log } from '../log.js';
import type { Database, DatabaseOptions } from './database.js';
import { migrate } from './migrations/migrate.js';

export function isPostgresUrl(url: string): boolean {
  return /^postgres(ql)?:\/\//i.test(url);
}

/** `clock` stands in for the database's own. */
export async function openDatabase(options: DatabaseOptions, log: Log, clock?: Clock): Promise<Database> {
  const database = isPostgresUrl(options.url)
    ? await (await import('./postgres/database.js')).openPostgres(options, log, clock)
    : (await import('./sqlite/database.js')).openSqlite(options.url, clock);
  try {
    await migrate(database);
    return database;
  } catch (error) {
    await database.close();
    throw error;
  }
}
