/** Copies every table of a SQLite file into an empty PostgreSQL database. marks.ts says why a crash does no harm. */

import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { sql } from 'kysely';
import { StartupError } from '../../common/errors.js';
import type { Log } from '../../common/log.js';
import { quoted } from '../bulk-statements.js';
import type { DatabaseOptions, Sql } from '../database.js';
import { readMetadata, writeMetadata } from '../metadata.js';
import { type MigrationTarget, migrate } from '../migrations/migrate.js';
import { openDatabase } from '../open.js';
import { parameterOf, withParameters } from '../postgres/url-parameters.js';
import type { SqliteFile } from '../sqlite/binding.js';
import { claimFile } from '../sqlite/claim.js';
import { copyTable, type TableToCopy } from './copy-table.js';
import { readMark, withPostgres, withSqlite, writeMark } from './direct.js';
import { COPIED_FROM, MOVED, type Move, parseMove, UNDO_A_MOVE, UNFINISHED } from './marks.js';

export interface CopyOptions {
  source: string;
  target: DatabaseOptions;
  log: Log;
  /** Called after each batch, with the rows of all tables. */
  onProgress(table: string, done: number, total: number): void;
}

export interface CopyReport {
  /** Where the copy is, without credentials. */
  target: string;
  /** Empty when an earlier run had finished the copy already. */
  tables: { name: string; rows: number }[];
  /** Tables in the file that are not Downbeat's. */
  notCopied: string[];
}

const METADATA = 'downbeat_fact';

/** Keeps the schema, without which the address would name another database of Downbeat's. */
function withoutCredentials(url: string): string {
  const address = url.replace(/\?.*/s, '').replace(/\/\/.*@/s, '//');
  const currentSchema = parameterOf(url, 'currentSchema');
  return currentSchema ? withParameters(address, { currentSchema }) : address;
}

const namesFrom = (file: SqliteFile, text: string, ...values: string[]): string[] =>
  file.run(text, values).rows.map(({ name }) => String(name));

/** The file's tables, by whether the target has them. They come from the catalogs, so a new table needs no change here. */
async function tablesOf(file: SqliteFile, tx: Sql): Promise<{ shared: string[]; others: string[] }> {
  const { rows } = await sql<{ name: string }>`
    SELECT tablename AS name FROM pg_tables WHERE schemaname = current_schema()`.execute(tx.query);
  const inTarget = new Set(rows.map(({ name }) => name));
  const query = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*' ORDER BY 1";
  const names = namesFrom(file, query);
  return { shared: names.filter((name) => inTarget.has(name)), others: names.filter((name) => !inTarget.has(name)) };
}

const describe = (file: SqliteFile, name: string): TableToCopy => ({
  name,
  columns: namesFrom(file, 'SELECT name FROM pragma_table_info(?)', name),
  rows: Number(file.value(`SELECT count(*) FROM ${quoted(name)}`)),
});

/** Locks the tables, so that they stay empty. Metadata alone means only that a server has once been started there. */
async function refuseUnlessEmpty(tx: Sql, tables: readonly string[], target: string): Promise<void> {
  for (const name of tables) {
    await sql`LOCK TABLE ${sql.id(name)} IN EXCLUSIVE MODE`.execute(tx.query);
    if (name !== METADATA && (await sql`SELECT 1 FROM ${sql.id(name)} LIMIT 1`.execute(tx.query)).rows.length > 0) {
      throw new StartupError(`${target} is not empty: its table ${name} has rows. Copy into a new database or schema.`);
    }
  }
}

/** How far an earlier run of this move got in the target. */
async function progressOf(tx: Sql, { id }: Move): Promise<'finished' | 'begun' | undefined> {
  // The transaction of a copy that was just killed may still be committing.
  await sql`LOCK TABLE ${sql.id(METADATA)} IN EXCLUSIVE MODE`.execute(tx.query);
  if ((await readMetadata(tx, COPIED_FROM)) === id) return 'finished';
  return (await readMetadata(tx, UNFINISHED)) === id ? 'begun' : undefined;
}

async function copyAll(file: SqliteFile, tx: Sql, tables: TableToCopy[], { onProgress }: CopyOptions): Promise<void> {
  const own = await tx.query.deleteFrom(METADATA).returningAll().execute();
  const total = tables.reduce((sum, { rows }) => sum + rows, 0);
  let done = 0;
  for (const table of tables) {
    await copyTable(file, tx, table, (rows) => {
      done += rows;
      onProgress(table.name, done, total);
    });
  }
  // Each database keeps the record of its own migration steps.
  await tx.insertMany(
    METADATA,
    own.filter(({ name }) => name.startsWith('migration/')),
    'ignore',
  );
  await tx.query.deleteFrom(METADATA).where('name', '=', MOVED).execute();
  // A lease in the file was left by a process that died, and would keep the cleaner waiting.
  await tx.query.deleteFrom('lock_lease').execute();
}

async function copyInto(postgres: MigrationTarget, file: SqliteFile, options: CopyOptions): Promise<CopyReport> {
  const target = withoutCredentials(options.target.url);
  const earlier = parseMove(readMark(file, MOVED));
  const move: Move = earlier ?? { id: randomUUID(), target };
  // Before the target is migrated, so that a refusal leaves it as it was.
  const isFinished = await postgres.transaction(async (tx) => {
    const { shared } = await tablesOf(file, tx);
    const progress = shared.includes(METADATA) ? await progressOf(tx, move) : undefined;
    if (progress === 'finished') return true;
    if (earlier && progress !== 'begun') {
      throw new StartupError(`${options.source} was already copied to ${earlier.target}. ${UNDO_A_MOVE}`);
    }
    await refuseUnlessEmpty(tx, shared, target);
    return false;
  });
  if (isFinished) return { target, tables: [], notCopied: [] };

  await migrate(postgres, options.log);
  await postgres.transaction((tx) => writeMetadata(tx, UNFINISHED, move.id));
  return postgres.transaction(async (tx) => {
    const { shared, others } = await tablesOf(file, tx);
    await refuseUnlessEmpty(tx, shared, target);
    const tables = shared.map((name) => describe(file, name));
    await copyAll(file, tx, tables, options);
    await writeMetadata(tx, COPIED_FROM, move.id);
    writeMark(file, MOVED, JSON.stringify(move));
    return { target, tables: tables.map(({ name, rows }) => ({ name, rows })), notCopied: others };
  });
}

/** A source of an older format is migrated first. That also keeps older versions, which know no marks, off it. */
export async function copyDatabase(options: CopyOptions): Promise<CopyReport> {
  const { source, target, log } = options;
  if (!statSync(source, { throwIfNoEntry: false })?.size) throw new StartupError(`There is no database at ${source}.`);
  const release = claimFile(source, 'Stop it before you copy.');
  try {
    return await withPostgres(target, log, async (postgres) => {
      await (await openDatabase({ ...target, url: source }, log)).close();
      return withSqlite(source, (file) => copyInto(postgres, file, options));
    });
  } finally {
    release();
  }
}
