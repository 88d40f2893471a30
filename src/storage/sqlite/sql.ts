/** The `Sql` operations in SQLite's dialect. */

import { type Kysely, sql } from 'kysely';
import { batchesOf } from '../../common/batches.js';
import { cell, conflictClause, quoted, updateClauses, varyingColumns } from '../bulk-statements.js';
import type { Sql } from '../database.js';
import type { Tables } from '../tables/index.js';
import type { SqliteConnection } from './driver.js';

const ROWS_PER_STATEMENT = 50;

type Statement = [text: string, parameters: unknown[]];

/** A statement for one row, and one for the rows of a table named `given`. */
interface Texts {
  /** Bound for every row. If a key such as `org_id` were bound once, SQLite would search by it alone and read a whole org. */
  keys?: readonly string[];
  forOne: string;
  forMany(given: string): string;
}

const cellsOf = (row: object, columns: readonly string[]): unknown[] => columns.map((column) => cell(row, column));
const marks = (columns: readonly string[]): string[] => columns.map(() => '?');

/**
 * Binding a value costs about as much as storing it. So whole groups of rows share a statement, in which a column that is
 * the same in every row, as most of a herd's are, is bound once.
 */
function* statementsFor(
  rows: readonly object[],
  columns: string[],
  { keys, forOne, forMany }: Texts,
): Iterable<Statement> {
  const grouped = rows.length - (rows.length % ROWS_PER_STATEMENT);
  if (grouped > 0) {
    const varying = [...new Set([...varyingColumns(rows, columns), ...(keys ?? [])])];
    const same = columns.filter((column) => !varying.includes(column));
    const selected = columns.map(
      (column) => `${same.includes(column) ? '?' : `column${varying.indexOf(column) + 1}`} AS ${quoted(column)}`,
    );
    const values = Array(ROWS_PER_STATEMENT).fill(`(${marks(varying)})`);
    const text = forMany(`(SELECT ${selected} FROM (VALUES ${values})) AS given`);
    for (const group of batchesOf(rows.slice(0, grouped), { rows: ROWS_PER_STATEMENT })) {
      const parameters = cellsOf(rows[0] ?? {}, same);
      for (const row of group) for (const column of varying) parameters.push(cell(row, column));
      yield [text, parameters];
    }
  }
  for (const row of rows.slice(grouped)) yield [forOne, cellsOf(row, columns)];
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
    // OR FAIL: the whole transaction is rolled back after a failure, so SQLite need not keep a journal for the statement.
    async insertMany(table, rows, onConflict) {
      if (!rows[0]) return 0;
      const columns = Object.keys(rows[0]);
      const into = `INSERT OR FAIL INTO ${table} (${columns.map(quoted)})`;
      const conflict = conflictClause(columns, onConflict);
      return runAll(
        statementsFor(rows, columns, {
          forOne: `${into} VALUES (${marks(columns)}) ${conflict}`,
          forMany: (given) => `${into} SELECT * FROM ${given} WHERE TRUE ${conflict}`,
        }),
      );
    },
    async updateMany(table, keys, rows) {
      if (!rows[0]) return 0;
      const changed = Object.keys(rows[0]).filter((column) => !keys.some((key) => key === column));
      const equals = (column: string): string => `${quoted(column)} = ?`;
      return runAll(
        statementsFor(rows, [...changed, ...keys], {
          keys,
          forOne: `UPDATE ${table} SET ${changed.map(equals)} WHERE ${keys.map(equals).join(' AND ')}`,
          forMany: (given) => `UPDATE OR FAIL ${table} ${updateClauses(table, keys, changed, given)}`,
        }),
      );
    },
    oneOf: (column, values) => sql`${sql.ref(column)} IN (SELECT value FROM json_each(${JSON.stringify(values)}))`,
    locking: (select) => select,
    serializeOn: async () => {},
  };
}
