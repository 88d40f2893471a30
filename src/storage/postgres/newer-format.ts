/**
 * Another node may migrate the database while this one runs. Every transaction and every heartbeat reads the format,
 * so from then on this node starts and deletes nothing, and reports itself unhealthy.
 */

import type pg from 'pg';
import { DatabaseFault } from '../faults.js';
import { FORMAT_KEY, FORMAT_VERSION, newerFormatMessage } from '../migrations/formats.js';

export const READ_FORMAT = `SELECT value FROM downbeat_fact WHERE name = '${FORMAT_KEY}'`;

export class NewerFormat extends DatabaseFault {}

/** Takes the result of READ_FORMAT. */
export function refuseNewerFormat({ rows }: pg.QueryResult<{ value: string }>): void {
  const found = Number(rows[0]?.value);
  if (found > FORMAT_VERSION) throw new NewerFormat(`This node has stopped firing. ${newerFormatMessage(found)}`);
}
