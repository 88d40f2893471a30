/** Small named values that every node shares, such as the format version. */

import type { Sql } from './database.js';

export async function readMetadata(sql: Sql, name: string): Promise<string | undefined> {
  const row = await sql.query.selectFrom('downbeat_fact').select('value').where('name', '=', name).executeTakeFirst();
  return row?.value;
}

export async function writeMetadata(sql: Sql, name: string, value: string): Promise<void> {
  await sql.insertMany('downbeat_fact', [{ name, value }], { updateOn: ['name'] });
}

/** Stores `value` unless the name already has one. Returns the stored value. */
export async function initMetadata(sql: Sql, name: string, value: string): Promise<string> {
  await sql.insertMany('downbeat_fact', [{ name, value }], 'ignore');
  return (await readMetadata(sql, name)) ?? value;
}
