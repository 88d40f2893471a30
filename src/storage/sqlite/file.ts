/** Opens a SQLite file for durable commits, having made sure that it is Downbeat's, sound and writable. */

import { accessSync, constants, existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import BetterSqlite from 'better-sqlite3';
import { codeOf, StartupError } from '../../common/errors.js';
import { damaged, explainSqlite } from './faults.js';

export const IN_MEMORY = ':memory:';

/** SQLite waits on the main thread, so another program's write lock must not hold it for long. */
const BUSY_TIMEOUT = 1000;
/** Checking reads every page. In a larger file, damage is reported when a query meets it. */
const LARGEST_CHECKED_BYTES = 128 * 1024 * 1024;

/** The path without links, once it is known that the file can be written there. */
export function writablePath(path: string): string {
  const file = existsSync(path) ? realpathSync(path) : resolve(path);
  const folder = dirname(file);
  if (!existsSync(folder) || !statSync(folder).isDirectory()) {
    throw new StartupError(`The folder ${folder} does not exist. Create it, or choose another path.`);
  }
  if (existsSync(file) && !statSync(file).isFile()) throw new StartupError(`${file} is not a file. Name one.`);
  for (const place of [folder, file].filter(existsSync)) {
    try {
      accessSync(place, constants.R_OK | constants.W_OK);
    } catch (error) {
      throw new StartupError(`${place} is read-only to this user (${codeOf(error)}), and Downbeat must write there.`);
    }
  }
  return file;
}

/** Answers a test of whether the path still leads to this file. SQLite goes on writing to one that was deleted. */
export function watchPath(file: BetterSqlite.Database): () => boolean {
  if (file.memory) return () => true;
  const inode = (): bigint | undefined => statSync(file.name, { bigint: true, throwIfNoEntry: false })?.ino;
  const opened = inode();
  return () => inode() === opened;
}

export function refuseForeign(file: BetterSqlite.Database): void {
  const tables = file.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").pluck().all();
  if (tables.length > 0 && !tables.includes('downbeat_fact')) {
    throw new StartupError(`${file.name} is another program's database, and was left as it is. Choose another file.`);
  }
}

export function isSound(file: BetterSqlite.Database): boolean {
  return file.pragma('quick_check(1)', { simple: true }) === 'ok';
}

function prepareFile(file: BetterSqlite.Database): void {
  refuseForeign(file);
  const isChecked = !file.memory && statSync(file.name).size <= LARGEST_CHECKED_BYTES;
  if (isChecked && !isSound(file)) throw damaged(file.name);
  // auto_vacuum takes effect only when it is set before the first write.
  file.pragma('auto_vacuum = INCREMENTAL');
  file.pragma('journal_mode = WAL');
  file.pragma('synchronous = FULL');
  file.pragma('cache_size = -32768');
  // Commits are durable in the log. Copying it to the file only every 32 MB keeps that work out of most herds.
  file.pragma('wal_autocheckpoint = 8000');
  file.pragma('journal_size_limit = 41943040');
}

export function openFile(path: string): BetterSqlite.Database {
  const name = path === IN_MEMORY ? path : writablePath(path);
  let file: BetterSqlite.Database | undefined;
  try {
    file = new BetterSqlite(name, { timeout: BUSY_TIMEOUT });
    prepareFile(file);
    return file;
  } catch (error) {
    file?.close();
    throw explainSqlite(error, name);
  }
}
