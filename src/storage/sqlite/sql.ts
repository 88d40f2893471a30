/** The `Sql` operations in SQLite's dialect. */

import { type Kysely, sql } from 'kysely';
import { cell, conflictClause, quoted } from '../bulk-statements.js';
import type { Sql } from '../database.js';
import type { Tables } from '../tables/index.js';
import type { SqliteConnection } from './driver.js';

export function sqliteSql(query: Kysely<Tables>, connection: SqliteConnection, notify: Sql['notify']): Sql {
  const runForEach = async (text: string, columns: readonly string[], rows: readonly object[]): Promise<number> => {
    const run = (): number => {
      let changes = 0;
      for (const row of rows)
        changes +=
          connection.file.run(
            text,
            columns.map((column) => cell(row, column)),
          ).changes ?? 0;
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
      const values = `(${columns.map(quoted)}) VALUES (${columns.map(() => '?')})`;
      return runForEach(`INSERT INTO ${table} ${values} ${conflictClause(columns, onConflict)}`, columns, rows);
    },
    async updateMany(table, keys, rows) {
      if (!rows[0]) return 0;
      const changed = Object.keys(rows[0]).filter((column) => !keys.some((key) => key === column));
      const equals = (column: string): string => `${quoted(column)} = ?`;
      const text = `UPDATE ${table} SET ${changed.map(equals)} WHERE ${keys.map(equals).join(' AND ')}`;
      return runForEach(text, [...changed, ...keys], rows);
    },
    oneOf: (column, values) => sql`${sql.ref(column)} IN (SELECT value FROM json_each(${JSON.stringify(values)}))`,
    locking: (select) => select,
    serializeOn: async () => {},
  };
}
