/** The `Sql` operations in SQLite's dialect. */

import { type Kysely, sql } from 'kysely';
import { batchesOf } from '../../common/batches.js';
import { cell, conflictClause, quoted } from '../bulk-statements.js';
import type { Sql } from '../database.js';
import type { Tables } from '../tables/index.js';
import type { SqliteConnection } from './driver.js';

const ROWS_PER_INSERT = 50;

type Statement = [text: string, parameters: unknown[]];

const cellsOf = (row: object, columns: readonly string[]): unknown[] => columns.map((column) => cell(row, column));
const marks = (columns: readonly string[]): string[] => columns.map(() => '?');

/**
 * Binding a value costs about as much as storing it. So whole groups of rows share a statement, in which a column that is
 * the same in every row, as most of a herd's are, is bound once.
 */
function* inserts(table: string, rows: readonly object[], columns: string[], conflict: string): Iterable<Statement> {
  const grouped = rows.length - (rows.length % ROWS_PER_INSERT);
  const [first = {}] = rows;
  if (grouped > 0) {
    const same = columns
      .slice(0, -1)
      .filter((column) => rows.every((row) => cell(row, column) === cell(first, column)));
    const varying = columns.filter((column) => !same.includes(column));
    const values = Array(ROWS_PER_INSERT).fill(`(${marks(varying)})`);
    // The whole transaction is rolled back after a failure, so SQLite need not keep a journal for the statement.
    const text = `INSERT OR FAIL INTO ${table} (${[...same, ...varying].map(quoted)})
      SELECT ${[...marks(same), '*']} FROM (VALUES ${values}) WHERE TRUE ${conflict}`;
    for (const group of batchesOf(rows.slice(0, grouped), { rows: ROWS_PER_INSERT })) {
      const parameters = cellsOf(first, same);
      for (const row of group) for (const column of varying) parameters.push(cell(row, column));
      yield [text, parameters];
    }
  }
  const text = `INSERT INTO ${table} (${columns.map(quoted)}) VALUES (${marks(columns)}) ${conflict}`;
  for (const row of rows.slice(grouped)) yield [text, cellsOf(row, columns)];
}

export function sqliteSql(query: Kysely<Tables>, connection: SqliteConnection, notify: Sql['notify']): Sql {
  const runAll = async (statements: Iterable<Statement>): Promise<number> => {
    const run = (): number => {
      let changes = 0;
      for (const [text, parameters] of statements) changes += connection.file.run(text, parameters).changes ?? 0;
      return changes;
    };
    return query.isTransaction
      ? connection.attempt(run)
      : query.transaction().execute(async () => connection.attempt(run));
  };

  return {
    dialect: 'sqlite',
    query,
    notify,
    async insertMany(table, rows, onConflict) {
      if (!rows[0]) return 0;
      const columns = Object.keys(rows[0]);
      return runAll(inserts(table, rows, columns, conflictClause(columns, onConflict)));
    },
    async updateMany(table, keys, rows) {
      if (!rows[0]) return 0;
      const changed = Object.keys(rows[0]).filter((column) => !keys.some((key) => key === column));
      const equals = (column: string): string => `${quoted(column)} = ?`;
      const text = `UPDATE ${table} SET ${changed.map(equals)} WHERE ${keys.map(equals).join(' AND ')}`;
      const columns = [...changed, ...keys];
      return runAll(rows.map((row) => [text, cellsOf(row, columns)]));
    },
    oneOf: (column, values) => sql`${sql.ref(column)} IN (SELECT value FROM json_each(${JSON.stringify(values)}))`,
    locking: (select) => select,
    serializeOn: async () => {},
  };
}
