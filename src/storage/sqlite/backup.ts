/** Copies a SQLite file as of one instant, while a server goes on writing to it. */

import { randomUUID } from 'node:crypto';
import { closeSync, existsSync, fsyncSync, openSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { messageOf, StartupError } from '../../common/errors.js';
import { SqliteFile } from './binding.js';
import { damaged, explainSqlite } from './faults.js';
import { isSound, refuseForeign, writablePath } from './file.js';

function using<Result>(path: string, use: (file: SqliteFile) => Result): Result {
  const file = new SqliteFile(path, { readOnly: true });
  try {
    return use(file);
  } finally {
    file.close();
  }
}

/** Windows syncs only what is open for writing, and no folders. */
function sync(path: string, flags: 'r' | 'r+'): void {
  const descriptor = openSync(path, flags);
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

export function syncFolderOf(path: string): void {
  if (process.platform !== 'win32') sync(dirname(path), 'r');
}

function refuseTarget(source: string, target: string, overwrite: boolean): void {
  const [from, to] = [statSync(source), statSync(target, { throwIfNoEntry: false })];
  if (to?.ino === from.ino && to.dev === from.dev) throw new StartupError(`${target} is the database itself.`);
  // SQLite would apply a leftover log to the copy.
  if (existsSync(`${target}-wal`)) throw new StartupError(`${target} is in use, or has a -wal file left beside it.`);
  if (to && !overwrite) throw new StartupError(`${target} exists already. Pass --force to replace it.`);
}

/** Removes what a process left behind when it was killed while writing `target`. */
export function removeUnfinishedBackups(target: string): void {
  for (const name of readdirSync(dirname(target))) {
    if (name.startsWith(`${basename(target)}.`) && /\.partial(-journal)?$/.test(name))
      rmSync(join(dirname(target), name));
  }
}

/** The copy appears whole, checked and synced, or not at all. Returns its size in bytes. */
export function backUp(source: string, destination: string, overwrite: boolean): number {
  if (!existsSync(source)) throw new StartupError(`There is no database at ${source}. Name it with --database.`);
  const target = writablePath(destination);
  refuseTarget(source, target, overwrite);
  const partial = `${target}.${randomUUID()}.partial`;
  try {
    closeSync(openSync(partial, 'wx', statSync(source).mode | 0o600));
    using(source, (file) => {
      refuseForeign(file);
      // SQLite's backup API starts over at each commit of another process; this reads one snapshot.
      file.run('VACUUM INTO ?', [partial]);
    });
    if (!using(partial, isSound)) throw damaged(source);
    sync(partial, 'r+');
    renameSync(partial, target);
    syncFolderOf(target);
    return statSync(target).size;
  } catch (error) {
    rmSync(partial, { force: true });
    throw new StartupError(`No backup was made: ${messageOf(explainSqlite(error, source))}`);
  }
}
