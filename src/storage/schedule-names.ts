/** Which of some names are those of schedules, in any org. */

import type { Sql } from './database.js';

export async function scheduleNamesAmong(sql: Sql, names: readonly string[]): Promise<string[]> {
  const storable = names.filter((name) => name.isWellFormed() && !name.includes('\0'));
  if (storable.length === 0) return [];
  const rows = await sql.query
    .selectFrom('workflow_schedule')
    .select('schedule_name')
    .where(sql.oneOf('schedule_name', storable))
    .execute();
  return rows.map((row) => row.schedule_name);
}
