/** Plain SQL on either store, to look at a database from outside the product. */

import Sqlite from 'better-sqlite3';
import pg from 'pg';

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
  const file = new Sqlite(path, { fileMustExist: true });
  return {
    store: 'sqlite',
    async rows(text) {
      const statement = file.prepare(text);
      return statement.reader ? statement.all() : void statement.run();
    },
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
