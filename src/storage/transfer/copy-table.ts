/** Streams one table from SQLite into PostgreSQL, and compares a checksum of what was read with one of what is stored. */

import { createHash } from 'node:crypto';
import { sql } from 'kysely';
import { batchesOf } from '../../common/batches.js';
import { messageOf, StartupError } from '../../common/errors.js';
import { quoted } from '../bulk-statements.js';
import type { Sql } from '../database.js';
import type { SqliteFile } from '../sqlite/binding.js';

export interface TableToCopy {
  name: string;
  columns: string[];
  rows: number;
}

type SourceRow = Record<string, unknown>;

const BATCH = {
  rows: 5000,
  bytes: 4 * 2 ** 20,
  bytesOf: (row: SourceRow): number =>
    Object.values(row).reduce((sum: number, value) => sum + (typeof value === 'string' ? value.length : 8), 0),
};

/**
 * A row's checksum is 60 bits of the SHA-256 of its values as text, and a table's is their sum, so the order of rows
 * does not matter. `storedChecksum` must compute the same.
 */
function checksumOf(row: SourceRow, columns: readonly string[]): bigint {
  const text = columns.map((column) => (row[column] === null ? '-' : `=${row[column]}`)).join('\x1f');
  return BigInt(`0x${createHash('sha256').update(text).digest('hex').slice(0, 15)}`);
}

async function storedChecksum(tx: Sql, { name, columns }: TableToCopy): Promise<string | undefined> {
  const values = columns.map((column) => `coalesce('=' || ${quoted(column)}::text, '-')`);
  const hash = `encode(sha256(convert_to(concat_ws(chr(31), ${values}), 'UTF8')), 'hex')`;
  const sum = `coalesce(sum(('x' || left(${hash}, 15))::bit(60)::bigint), 0)`;
  const select = sql.raw<{ found: string }>(`SELECT count(*) || ' ' || ${sum} AS found FROM ${quoted(name)}`);
  return (await select.execute(tx.query)).rows[0]?.found;
}

/** New rows must be numbered after the copied ones. */
async function advanceSequences(tx: Sql, table: string): Promise<void> {
  const { rows } = await sql<{ name: string; sequence: string }>`
    SELECT attname AS name, pg_get_serial_sequence(${table}::text, attname) AS sequence FROM pg_attribute
    WHERE attrelid = ${table}::regclass AND attidentity <> ''`.execute(tx.query);
  for (const { name, sequence } of rows) {
    const next = sql`coalesce(max(${sql.id(name)}), 0) + 1`;
    await sql`SELECT setval(${sequence}, ${next}, false) FROM ${sql.id(table)}`.execute(tx.query);
  }
}

export async function copyTable(
  file: SqliteFile,
  tx: Sql,
  table: TableToCopy,
  onCopied: (rows: number) => void,
): Promise<void> {
  const [name, columns] = [quoted(table.name), table.columns.map(quoted).join(', ')];
  const insert = sql.raw(`INSERT INTO ${name} (${columns}) SELECT ${columns} FROM`);
  let checksum = 0n;
  for (const rows of batchesOf(file.iterate(`SELECT ${columns} FROM ${name}`), BATCH)) {
    await sql`${insert} json_populate_recordset(NULL::${sql.raw(name)}, ${JSON.stringify(rows)})`
      .execute(tx.query)
      .catch((error: unknown) => {
        throw new StartupError(`The table ${table.name} could not be copied: ${messageOf(error)}`);
      });
    for (const row of rows) checksum += checksumOf(row, table.columns);
    onCopied(rows.length);
  }
  if ((await storedChecksum(tx, table)) !== `${table.rows} ${checksum}`) {
    throw new StartupError(`The table ${table.name} differs from its source after copying, so the copy was undone.`);
  }
  await advanceSequences(tx, table.name);
  await sql.raw(`ANALYZE ${name}`).execute(tx.query);
}
