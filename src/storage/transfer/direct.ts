/** Opens a database for a command that works on it by itself: with no timeouts, and without migrating it. */

import type { Log } from '../../common/log.js';
import type { DatabaseOptions } from '../database.js';
import type { MigrationTarget } from '../migrations/migrate.js';
import { explained } from '../open.js';
import { reachSchema } from '../postgres/current-schema.js';
import { postgresMigrationTarget } from '../postgres/migration-target.js';
import { parameterOf, warnOfIgnoredParameters } from '../postgres/url-parameters.js';
import type { SqliteFile } from '../sqlite/binding.js';
import { explainSqlite } from '../sqlite/faults.js';
import { closeFile, openFile } from '../sqlite/file.js';

export async function withPostgres<Result>(
  options: DatabaseOptions,
  log: Log,
  work: (target: MigrationTarget) => Promise<Result>,
): Promise<Result> {
  warnOfIgnoredParameters(options, log);
  try {
    const url = options.directUrl ?? options.url;
    const server = await reachSchema(url, parameterOf(options.url, 'currentSchema'), options, log);
    await server.connection.client.end();
    const target = postgresMigrationTarget(server, options, log);
    return await work(target).finally(target.close);
  } catch (error) {
    throw explained(error);
  }
}

export async function withSqlite<Result>(path: string, work: (file: SqliteFile) => Promise<Result>): Promise<Result> {
  const file = openFile(path);
  try {
    return await work(file);
  } catch (error) {
    throw explainSqlite(error, path);
  } finally {
    closeFile(file);
  }
}

export function readMark(file: SqliteFile, name: string): string | undefined {
  const value = file.run('SELECT value FROM downbeat_fact WHERE name = ?', [name]).rows[0]?.value;
  return typeof value === 'string' ? value : undefined;
}

export function writeMark(file: SqliteFile, name: string, value: string): void {
  file.run('INSERT OR REPLACE INTO downbeat_fact (name, value) VALUES (?, ?)', [name, value]);
}
