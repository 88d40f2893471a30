/** Saves a database of either store under test/released/, and makes a working copy of a saved one. */

import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { parseJson, stringifyJson } from '../../src/common/json.js';
import { postgresProgram, queryOnce } from '../support/servers/postgres.mjs';
import { Program } from '../support/servers/program.mjs';
import { withSql } from '../support/servers/sql.mjs';
import { emptyDatabase } from '../support/stores.js';

const folderOf = (format) => `test/released/format-${format}`;
const databaseFile = (format, store) => `${folderOf(format)}/${store}.${store === 'sqlite' ? 'sqlite3' : 'sql'}`;
const expectedFile = (format, store) => `${folderOf(format)}/${store}.expected.json`;

export const savedFormats = () =>
  readdirSync('test/released').flatMap((name) => /^format-(\d+)$/.exec(name)?.slice(1).map(Number) ?? []);

/** Plain statements that name no role or schema, and need no psql. */
async function dumpOf(url) {
  const schema = new URL(url).username;
  const flags = ['--column-inserts', '--no-owner', '--no-privileges', '--schema', schema, url];
  const dump = await new Program(postgresProgram('pg_dump'), flags).succeeded();
  const surroundings = /^(--|\\|SET |SELECT pg_catalog\.set_config|CREATE SCHEMA |$)/;
  const lines = dump.split('\n').filter((line) => !surroundings.test(line));
  return `${lines.join('\n').replaceAll(`${schema}.`, '')}\n`;
}

/** Copies one instant of a database that is in use, as a crash would leave it. */
export async function saveDatabase(format, store, url, expected) {
  const file = databaseFile(format, store);
  mkdirSync(folderOf(format), { recursive: true });
  rmSync(file, { force: true });
  if (store === 'sqlite') await withSql(url, (sql) => sql.rows(`VACUUM INTO '${file}'`));
  else writeFileSync(file, await dumpOf(url));
  const { replies, ...rest } = expected;
  const lines = Object.entries(replies).map((reply) => stringifyJson(reply));
  writeFileSync(
    expectedFile(format, store),
    `{"facts": ${stringifyJson(rest)},\n"replies": [\n${lines.join(',\n')}\n]}\n`,
  );
}

/** Answers the copy's `url`, the API's `replies` as `[path, body]` pairs, and the other facts that were saved. */
export async function copyOfSaved(format, store) {
  const url = await emptyDatabase(store);
  if (store === 'sqlite') copyFileSync(databaseFile(format, store), url);
  else await queryOnce(url, readFileSync(databaseFile(format, store), 'utf8'));
  const { facts, replies } = parseJson(readFileSync(expectedFile(format, store), 'utf8'));
  return { url, replies, ...facts };
}

const TABLES = {
  sqlite: `SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'`,
  postgres: 'SELECT tablename AS name FROM pg_tables WHERE schemaname = current_schema()',
};

export const emptyTablesOf = (url) =>
  withSql(url, async (sql) => {
    const empty = [];
    for (const { name } of await sql.rows(TABLES[sql.store])) {
      if ((await sql.rows(`SELECT 1 FROM ${name} LIMIT 1`)).length === 0) empty.push(name);
    }
    return empty;
  });

const SCHEMA = {
  sqlite: `SELECT sql AS line FROM sqlite_master WHERE sql IS NOT NULL AND name NOT LIKE 'sqlite%'`,
  postgres: `
    SELECT concat_ws(' ', table_name, column_name, data_type, character_maximum_length, collation_name,
        'nullable', is_nullable, 'default', column_default, 'identity', is_identity) AS line
      FROM information_schema.columns WHERE table_schema = current_schema()
    UNION ALL SELECT replace(indexdef, schemaname || '.', '') FROM pg_indexes WHERE schemaname = current_schema()
    UNION ALL SELECT conname || ' ' || pg_get_constraintdef(oid)
      FROM pg_constraint WHERE connamespace = current_schema()::regnamespace AND contype <> 'n'`,
};

/** Tables, columns and indexes, as sorted lines. */
export const schemaOf = (url) =>
  withSql(url, async (sql) => (await sql.rows(SCHEMA[sql.store])).map(({ line }) => line.replace(/\s+/g, ' ')).sort());
