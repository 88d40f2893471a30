/** The `Sql` operations in PostgreSQL's dialect. Many rows travel as one array for each column. */

import { CompiledQuery, type Kysely, sql } from 'kysely';
import { cell, conflictClause, quoted, updateClauses, varyingColumns } from '../bulk-statements.js';
import type { Sql } from '../database.js';
import type { Tables } from '../tables/index.js';
import { arrayParameter } from './binary-array.js';

/** For each of a table's columns, the name and object id of its type. */
type ColumnTypes = ReadonlyMap<string, { type: string; oid: number }>;

export interface PostgresSession {
  columnTypes: Map<string, ColumnTypes>;
  notify: Sql['notify'];
}

async function readColumnTypes(query: Kysely<Tables>, table: string): Promise<ColumnTypes> {
  const { rows } = await sql<{ name: string; type: string; oid: number }>`
    SELECT attname AS name, format_type(atttypid, NULL) AS type, atttypid AS oid FROM pg_attribute
    WHERE attrelid = ${table}::regclass AND attnum > 0 AND NOT attisdropped`.execute(query);
  return new Map(rows.map(({ name, ...types }) => [name, types]));
}

/** The rows as a table named `given`. A column that is the same in every row, as most of a herd's are, is sent once. */
function asTable(
  rows: readonly object[],
  columns: readonly string[],
  types: ColumnTypes,
): { given: string; parameters: unknown[] } {
  const parameters: unknown[] = [];
  const arrays: string[] = [];
  const varying = varyingColumns(rows, columns);
  const selected = columns.map((column) => {
    const { type, oid = 0 } = types.get(column) ?? {};
    if (!varying.includes(column)) return `$${parameters.push(cell(rows[0] ?? {}, column))}::${type}`;
    const values = rows.map((row) => cell(row, column));
    arrays.push(`$${parameters.push(arrayParameter(values, oid))}::${type}[]`);
    return `c${arrays.length}`;
  });
  const unnested = `unnest(${arrays}) AS varying_columns (${arrays.map((_, index) => `c${index + 1}`)})`;
  return { given: `(SELECT ${selected} FROM ${unnested}) AS given (${columns.map(quoted)})`, parameters };
}

export function postgresSql(query: Kysely<Tables>, { columnTypes, notify }: PostgresSession): Sql {
  const runOnRows = async (
    table: string,
    rows: readonly object[],
    statement: (columns: string[], given: string) => string,
  ): Promise<number> => {
    if (!rows[0]) return 0;
    const types = columnTypes.get(table) ?? (await readColumnTypes(query, table));
    columnTypes.set(table, types);
    const columns = Object.keys(rows[0]);
    const { given, parameters } = asTable(rows, columns, types);
    const text = statement(columns, given);
    return Number((await query.executeQuery(CompiledQuery.raw(text, parameters))).numAffectedRows);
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
        const changed = columns.filter((column) => !keys.some((key) => key === column));
        return `UPDATE ${table} ${updateClauses(table, keys, changed, given)}`;
      }),
    oneOf: (column, values) => sql`${sql.ref(column)} = ANY(${values})`,
    locking: (select, whenLocked) => (whenLocked === 'skip' ? select.forUpdate().skipLocked() : select.forUpdate()),
    async serializeOn(name, mode) {
      const lock = sql.raw(mode === 'shared' ? 'pg_advisory_xact_lock_shared' : 'pg_advisory_xact_lock');
      await sql`SELECT ${lock}(hashtextextended(${`downbeat ${name}`}, 0))`.execute(query);
    },
  };
}
