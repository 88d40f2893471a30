/** Which versions of the time zone data the nodes of one database are running. Each version's row says when it was last seen. */

import { SECOND } from '../common/clock.js';
import type { Sql } from './database.js';
import { writeMetadata } from './metadata.js';

const PREFIX = 'zone-data-seen:';

export const ANNOUNCE_EVERY = 30 * SECOND;
const FORGET_AFTER = 3 * ANNOUNCE_EVERY;

/** Records that this node runs `version`. Returns the other versions that are in use. */
export async function announceZoneData(sql: Sql, version: string, now: number): Promise<string[]> {
  await writeMetadata(sql, PREFIX + version, String(now));
  return (await zoneDataInUse(sql, now)).filter((other) => other !== version);
}

async function zoneDataInUse(sql: Sql, now: number): Promise<string[]> {
  const rows = await sql.query.selectFrom('downbeat_fact').selectAll().where('name', 'like', `${PREFIX}%`).execute();
  const recent = rows.filter(({ value }) => Math.abs(now - Number(value)) < FORGET_AFTER);
  return recent.map(({ name }) => name.slice(PREFIX.length)).sort();
}
