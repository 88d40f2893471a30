/** Pages through the keys of schedules in every org, for the repairs that follow a change outside them. */

import { sql } from 'kysely';
import { firstBatchOf } from '../../common/batches.js';
import type { KeyFilter } from '../../scheduler/due-queue.js';
import type { ScheduleKey } from '../../scheduler/model.js';
import type { Sql } from '../database.js';

export async function keysAfter(
  reader: Sql,
  after: ScheduleKey | undefined,
  limit: number,
  { lastSlotAfter, movedBy }: KeyFilter,
): Promise<ScheduleKey[]> {
  let rows = reader.query
    .selectFrom('workflow_schedule')
    .select(['org_id as orgId', 'schedule_name as scheduleName', sql<number>`octet_length(json_data)`.as('bytes')])
    .where(sql<boolean>`(org_id, schedule_name) > (${after?.orgId ?? ''}, ${after?.scheduleName ?? ''})`);
  if (lastSlotAfter !== undefined) rows = rows.where('last_slot', '>', lastSlotAfter);
  if (movedBy) {
    const users = reader.query
      .selectFrom('schedule_reference')
      .select('schedule_name')
      .where('org_id', '=', movedBy.orgId)
      .where('kind', '=', 'calendar')
      .where('target', '=', movedBy.calendar);
    rows = rows
      .where('org_id', '=', movedBy.orgId)
      .where('schedule_name', 'in', users)
      .where('timing_json', 'like', '%"onExcluded"%');
  }
  const page = await rows.orderBy('org_id').orderBy('schedule_name').limit(limit).execute();
  return firstBatchOf(page, { bytesOf: ({ bytes }) => bytes }).map(({ bytes: _bytes, ...key }) => key);
}
