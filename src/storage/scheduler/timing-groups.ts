/** Reads the timing of many schedules quickly, by letting the database group those that have the same. */

import { sql } from 'kysely';
import type { TimingPage } from '../../scheduler/catalog.js';
import type { Sql } from '../database.js';
import { NO_CURSOR, readRows, type ScheduleRow } from './schedule-rows.js';

const PAGE_SIZE = 5000;

type GroupRow = Pick<ScheduleRow, 'notes_json' | 'cursor_time'> & { timing_json: string | null };

export async function timingsAfter(reader: Sql, orgId: string, after: string, until: number): Promise<TimingPage> {
  const rest = reader.query
    .selectFrom('workflow_schedule')
    .where('org_id', '=', orgId)
    .where('schedule_name', '>', after);
  const end = await rest.select('schedule_name').orderBy('schedule_name').limit(1).offset(PAGE_SIZE).executeTakeFirst();
  const cursor = sql<number>`coalesce(cursor_time, next_run_time, ${sql.lit(NO_CURSOR)})`;
  const moves = sql`timing_json LIKE '%"onExcluded"%'`;
  const rows = await rest
    .$if(end !== undefined, (page) => page.where('schedule_name', '<=', end?.schedule_name ?? ''))
    .where('unreadable', 'is', null)
    .where(sql<boolean>`(${cursor} BETWEEN 0 AND ${until} OR ${moves})`)
    .select([
      'timing_json',
      cursor.as('cursor_time'),
      // The stored state affects future slots only through the count of starts and moved slots, and would split every group.
      sql<string | null>`CASE WHEN timing_json LIKE '%"maxRuns"%' OR ${moves} THEN notes_json END`.as('notes_json'),
      sql<string>`string_agg(schedule_name, ${sql.lit('\n')})`.as('names'),
    ])
    .groupBy(sql`1, 2, 3`)
    .execute();

  const page: TimingPage = { groups: [], ungrouped: [], last: end?.schedule_name };
  for (const row of rows) {
    const names = row.names.split('\n');
    if (row.timing_json === null) page.ungrouped = page.ungrouped.concat(names);
    else for (const entry of readRows([standInFor(orgId, row)]).entries) page.groups.push({ entry, names });
  }
  return page;
}

function standInFor(orgId: string, { timing_json, notes_json, cursor_time }: GroupRow): ScheduleRow {
  return {
    org_id: orgId,
    schedule_name: '',
    workflow_name: '',
    json_data: `{"startWorkflowRequest":{"name":""},${timing_json?.slice(1)}`,
    next_run_time: null,
    cursor_time,
    last_slot: null,
    backlog_time: null,
    gate_time: null,
    incarnation: '',
    notes_json,
    unreadable: null,
  };
}
