/** The `Sql` operations in PostgreSQL's dialect. Many rows travel as one array for each column. */

import { CompiledQuery, type Kysely, sql } from 'kysely';
import { cell, conflictClause, quoted } from '../bulk-statements.js';
import type { Sql } from '../database.js';
import type { Tables } from '../tables/index.js';
import { arrayParameter } from './binary-array.js';

/** For each of a table's columns, the name of its array type and the object id of its own. */
type ArrayTypes = ReadonlyMap<string, { array: string; element: number }>;

export interface PostgresSession {
  arrayTypes: Map<string, ArrayTypes>;
  notify: Sql['notify'];
}

async function readArrayTypes(query: Kysely<Tables>, table: string): Promise<ArrayTypes> {
  const { rows } = await sql<{ name: string; array: string; element: number }>`
    SELECT attname AS name, format_type(atttypid, NULL) || '[]' AS array, atttypid AS element FROM pg_attribute
    WHERE attrelid = ${table}::regclass AND attnum > 0 AND NOT attisdropped`.execute(query);
  return new Map(rows.map(({ name, ...types }) => [name, types]));
}

export function postgresSql(query: Kysely<Tables>, { arrayTypes, notify }: PostgresSession): Sql {
  const runOnRows = async (
    table: string,
    rows: readonly object[],
    statement: (columns: string[], given: string) => string,
  ): Promise<number> => {
    if (!rows[0]) return 0;
    const types = arrayTypes.get(table) ?? (await readArrayTypes(query, table));
    arrayTypes.set(table, types);
    const columns = Object.keys(rows[0]);
    const casts = columns.map((column, index) => `$${index + 1}::${types.get(column)?.array}`);
    const text = statement(columns, `unnest(${casts}) AS given (${columns.map(quoted)})`);
    const arrays = columns.map((column) =>
      arrayParameter(
        rows.map((row) => cell(row, column)),
        types.get(column)?.element ?? 0,
      ),
    );
    return Number((await query.executeQuery(CompiledQuery.raw(text, arrays))).numAffectedRows);
  };

  return {
    dialect: 'postgres',
    query,
    notify,
    insertMany: (table, rows, onConflict) =>
      runOnRows(
        table,
        rows,
        (columns, given) =>
          `INSERT INTO ${table} (${columns.map(quoted)}) SELECT * FROM ${given} ${conflictClause(columns, onConflict)}`,
      ),
    updateMany: (table, keys, rows) =>
      runOnRows(table, rows, (columns, given) => {
        const changed = columns.filter((column) => !keys.some((key) => key === column)).map(quoted);
        const matches = keys.map(quoted).map((key) => `${table}.${key} = given.${key}`);
        const assignments = changed.map((column) => `${column} = given.${column}`);
        return `UPDATE ${table} SET ${assignments} FROM ${given} WHERE ${matches.join(' AND ')}`;
      }),
    oneOf: (column, values) => sql`${sql.ref(column)} = ANY(${values})`,
    locking: (select, whenLocked) => (whenLocked === 'skip' ? select.forUpdate().skipLocked() : select.forUpdate()),
    async serializeOn(name) {
      await sql`SELECT pg_advisory_xact_lock(hashtextextended(${`downbeat ${name}`}, 0))`.execute(query);
    },
  };
}
