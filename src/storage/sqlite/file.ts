/** Opens a SQLite file for durable commits, having made sure that it is Downbeat's, sound and writable. */

import { accessSync, constants, existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { codeOf, StartupError } from '../../common/errors.js';
import { SqliteFile } from './binding.js';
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

/** Returns a test of whether the path still leads to this file. SQLite goes on writing to one that was deleted. */
export function watchPath(file: SqliteFile): () => boolean {
  if (file.path === IN_MEMORY) return () => true;
  const inode = (): bigint | undefined => statSync(file.path, { bigint: true, throwIfNoEntry: false })?.ino;
  const opened = inode();
  return () => inode() === opened;
}

export function refuseForeign(file: SqliteFile): void {
  const tables = file.run("SELECT name FROM sqlite_schema WHERE type = 'table'").rows.map(({ name }) => name);
  if (tables.length > 0 && !tables.includes('downbeat_fact')) {
    throw new StartupError(`${file.path} is another program's database, and was left as it is. Choose another file.`);
  }
}

export function isSound(file: SqliteFile): boolean {
  return file.value('PRAGMA quick_check(1)') === 'ok';
}

function prepareFile(file: SqliteFile): void {
  refuseForeign(file);
  const isChecked = file.path !== IN_MEMORY && statSync(file.path).size <= LARGEST_CHECKED_BYTES;
  if (isChecked && !isSound(file)) throw damaged(file.path);
  // auto_vacuum takes effect only when it is set before the first write.
  file.exec('PRAGMA auto_vacuum = INCREMENTAL');
  file.exec('PRAGMA journal_mode = WAL');
  file.exec('PRAGMA synchronous = FULL');
  file.exec('PRAGMA cache_size = -32768');
  // Commits are durable in the log. It is copied to the file when commits pause, or else every 32 MB.
  file.exec('PRAGMA wal_autocheckpoint = 8000');
  file.exec('PRAGMA journal_size_limit = 41943040');
}

export function openFile(path: string): SqliteFile {
  const name = path === IN_MEMORY ? path : writablePath(path);
  let file: SqliteFile | undefined;
  try {
    file = new SqliteFile(name, { timeout: BUSY_TIMEOUT });
    prepareFile(file);
    return file;
  } catch (error) {
    file?.close();
    throw explainSqlite(error, name);
  }
}

/** Moves the write-ahead log into the file and removes it, which the binding's own close leaves to garbage collection. */
export function closeFile(file: SqliteFile): void {
  try {
    file.exec(`PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE);
      PRAGMA journal_mode = DELETE; PRAGMA journal_mode = WAL`);
  } catch {
    // Another program is reading, or the disk has failed. The log stays, and the next start uses it.
  }
  file.close();
}
