/**
 * One server for each SQLite file. The claim is the system's lock on an empty file beside it, so it ends with the
 * process however that dies, and the database itself stays open to readers.
 */

import { messageOf, StartupError } from '../../common/errors.js';
import { SqliteFile } from './binding.js';
import { explainSqlite, primaryCodeOf } from './faults.js';
import { IN_MEMORY, writablePath } from './file.js';

/** A process that was just killed may need a moment to go. */
const WAIT_FOR_RELEASE = 1000;

const SERVER_ADVICE = 'Stop that one or choose another --database; several nodes need PostgreSQL.';

/**
 * Returns a function that gives the claim up. The empty file stays: removing it would let two servers in.
 * `advice` tells the user what to do if the file is in use.
 */
export function claimFile(path: string, advice = SERVER_ADVICE): () => void {
  if (path === IN_MEMORY) return () => {};
  const database = writablePath(path);
  // SQLite would open an unwritable file for reading, and lock nothing.
  const lockPath = writablePath(`${database}-lock`);
  let lock: SqliteFile | undefined;
  try {
    lock = new SqliteFile(lockPath, { timeout: WAIT_FOR_RELEASE });
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    return () => void lock?.close();
  } catch (error) {
    lock?.close();
    if (primaryCodeOf(error) !== 'BUSY') throw new StartupError(messageOf(explainSqlite(error, lockPath)));
    throw new StartupError(`${database} is in use by another Downbeat process. ${advice}`);
  }
}
