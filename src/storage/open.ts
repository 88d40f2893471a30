/** Opens the database that a URL or file name points to, ready for use, or says in one line why it cannot. */

import type { Clock } from '../common/clock.js';
import { isPostgresUrl } from '../common/database-url.js';
import { codeOf, StartupError } from '../common/errors.js';
import type { Log } from '../common/log.js';
import type { Database, DatabaseOptions } from './database.js';
import { DatabaseFault } from './faults.js';

const DUPLICATE_TABLE = '42P07';
const INSUFFICIENT_PRIVILEGE = '42501';
const NO_SCHEMA = '3F000';

/** Turns a fault that an operator can put right into a `StartupError` that says how. */
export function explained(error: unknown): unknown {
  if (error instanceof DatabaseFault) return new StartupError(error.message);
  if (!(error instanceof Error)) return error;
  if (codeOf(error) === DUPLICATE_TABLE) {
    return new StartupError(
      `The database holds another program's tables (${error.message}). Give Downbeat a database or schema of its own.`,
    );
  }
  if (codeOf(error) === INSUFFICIENT_PRIVILEGE || codeOf(error) === NO_SCHEMA) {
    return new StartupError(
      `PostgreSQL says: ${error.message}. Make Downbeat's role the owner of its database or schema.`,
    );
  }
  return error;
}

/** `clock` stands in for the database's own. */
export async function openDatabase(options: DatabaseOptions, log: Log, clock?: Clock): Promise<Database> {
  try {
    return isPostgresUrl(options.url)
      ? await (await import('./postgres/database.js')).openPostgres(options, log, clock)
      : await (await import('./sqlite/database.js')).openSqlite(options.url, log, clock);
  } catch (error) {
    throw explained(error);
  }
}
