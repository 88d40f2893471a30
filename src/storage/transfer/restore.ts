/**
 * Restores a backup, and marks it so that the server starts with firing and the cleaner paused. The database is not
 * migrated here, so that a backup can also be restored for the version that made it.
 */

import { existsSync, renameSync, rmSync, statSync } from 'node:fs';
import { sql } from 'kysely';
import { isPostgresUrl } from '../../common/database-url.js';
import { messageOf, StartupError } from '../../common/errors.js';
import type { Log } from '../../common/log.js';
import type { DatabaseOptions } from '../database.js';
import { writeMetadata } from '../metadata.js';
import { FORMAT_KEY, FORMAT_VERSION, newerFormatMessage } from '../migrations/formats.js';
import { FIRING_PAUSED, FIRING_PAUSED_SINCE } from '../scheduler/firing-switch.js';
import { backUp, syncFolderOf } from '../sqlite/backup.js';
import { claimFile } from '../sqlite/claim.js';
import { writablePath } from '../sqlite/file.js';
import { readMark, withPostgres, withSqlite, writeMark } from './direct.js';
import { MOVED, RESTORED } from './marks.js';

const marksAt = (now: number): [name: string, value: string][] => [
  [FIRING_PAUSED, 'true'],
  [FIRING_PAUSED_SINCE, String(now)],
  [RESTORED.firing, String(now)],
  [RESTORED.cleaner, String(now)],
];

function markFile(path: string, name: string, now: number): Promise<void> {
  return withSqlite(path, async (file) => {
    if (file.value('SELECT count(*) FROM sqlite_schema') === 0) throw new StartupError(`${name} is empty.`);
    const format = Number(readMark(file, FORMAT_KEY));
    if (format > FORMAT_VERSION) throw new StartupError(newerFormatMessage(format));
    file.exec('BEGIN IMMEDIATE');
    for (const [key, value] of marksAt(now)) writeMark(file, key, value);
    file.run('DELETE FROM downbeat_fact WHERE name = ?', [MOVED]);
    file.exec('COMMIT');
  });
}

async function whileClaimed<Result>(path: string, work: () => Promise<Result>): Promise<Result> {
  const release = claimFile(path, 'Stop it before you restore.');
  return work().finally(release);
}

/** For a database that another tool has restored. */
export async function markRestored(options: DatabaseOptions, now: number, log: Log): Promise<void> {
  const { url } = options;
  if (!isPostgresUrl(url)) {
    if (!existsSync(url)) throw new StartupError(`There is no database at ${url}. Name it with --database.`);
    return whileClaimed(url, () => markFile(url, url, now));
  }
  await withPostgres(options, log, (postgres) =>
    postgres.transaction(async (tx) => {
      const { rows } = await sql`SELECT 1 WHERE to_regclass('downbeat_fact') IS NOT NULL`.execute(tx.query);
      if (rows.length === 0) {
        throw new StartupError('This database has no Downbeat tables. Load the backup with pg_restore or psql first.');
      }
      for (const [key, value] of marksAt(now)) await writeMetadata(tx, key, value);
    }),
  );
}

/** Replaces a SQLite file with a marked copy of the backup. Returns where the replaced file is kept, if there was one. */
export async function restoreFile(backup: string, database: string, now: number): Promise<string | undefined> {
  if (!existsSync(backup)) throw new StartupError(`There is no backup at ${backup}.`);
  const path = writablePath(database);
  const [from, to] = [statSync(backup), statSync(path, { throwIfNoEntry: false })];
  if (from.ino === to?.ino && from.dev === to.dev) {
    throw new StartupError(`${backup} is the database itself. Leave the file name out to mark it as restored.`);
  }
  return whileClaimed(path, async () => {
    const staged = `${path}.restoring`;
    const removeStaged = (): void => {
      for (const suffix of ['', '-wal', '-shm']) rmSync(staged + suffix, { force: true });
    };
    removeStaged();
    try {
      backUp(backup, staged, true);
      await markFile(staged, backup, now);
    } catch (error) {
      removeStaged();
      throw new StartupError(`Nothing was restored: ${messageOf(error).replace(/^No backup was made: /, '')}`);
    }
    const kept = `${path}.replaced-${new Date(now).toISOString().replace(/[-:.]/g, '')}`;
    // SQLite would apply a leftover log to the restored file, so the log goes first.
    for (const suffix of ['-wal', '-shm', '']) if (existsSync(path + suffix)) renameSync(path + suffix, kept + suffix);
    renameSync(staged, path);
    removeStaged();
    syncFolderOf(path);
    return to && kept;
  });
}
