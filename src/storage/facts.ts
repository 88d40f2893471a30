/** Small named facts that every node shares. */

import type { Sql } from './database.js';

export async function readFact(sql: Sql, name: string): Promise<string | undefined> {
  const row = await sql.query.selectFrom('downbeat_fact').select('value').where('name', '=', name).executeTakeFirst();
  return row?.value;
}

export async function writeFact(sql: Sql, name: string, value: string): Promise<void> {
  await sql.insertMany('downbeat_fact', [{ name, value }], { updateOn: ['name'] });
}

/** The first value ever offered stays. Answers with that one. */
export async function settleFact(sql: Sql, name: string, offered: string): Promise<string> {
  await sql.insertMany('downbeat_fact', [{ name, value: offered }], 'ignore');
  return (await readFact(sql, name)) ?? offered;
}
