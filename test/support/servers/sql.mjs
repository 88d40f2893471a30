/** Plain SQL on either store, to look at a database from outside the product. */

import { existsSync } from 'node:fs';
import pg from 'pg';
import { SqliteFile } from '../../../src/storage/sqlite/binding.js';
import { until } from './program.mjs';

const asNumbers = { getTypeParser: (oid) => (oid === pg.types.builtins.INT8 ? Number : pg.types.getTypeParser(oid)) };

async function openPostgres(url) {
  const client = new pg.Client({ connectionString: url, types: asNumbers }).on('error', () => {});
  await client.connect();
  return {
    store: 'postgres',
    rows: async (text) => (await client.query(text)).rows,
    field: (column, key) => `(${column}::json ->> '${key}')`,
    close: () => client.end(),
  };
}

function openSqlite(path) {
  if (!existsSync(path)) throw new Error(`There is no database at ${path}`);
  // Waiting inside SQLite would block a server in this process, which could then never release its lock.
  const file = new SqliteFile(path, { timeout: 0 });
  const unlessLocked = (text) => {
    try {
      return file.run(text).rows;
    } catch (error) {
      if (!error.code?.startsWith('SQLITE_BUSY')) throw error;
    }
  };
  return {
    store: 'sqlite',
    rows: (text) => until("SQLite's lock", () => unlessLocked(text), { everyMs: 1 }),
    field: (column, key) => `(${column} ->> '${key}')`,
    close: () => file.close(),
  };
}

/** Answers `work(sql)`. `sql.rows(text)` runs a statement, and `sql.field(column, key)` reads into a JSON column. */
export async function withSql(url, work) {
  const sql = await (url.startsWith('postgres') ? openPostgres : openSqlite)(url);
  try {
    return await work(sql);
  } finally {
    await sql.close();
  }
}

/** The number of rows in `from`: a table and, if need be, a WHERE clause. */
export const countRows = (url, from) =>
  withSql(url, async (sql) => (await sql.rows(`SELECT count(*) AS n FROM ${from}`))[0].n);
