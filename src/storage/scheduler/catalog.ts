/** Looking schedules, tags, calendars and backfills up, in SQL. */

import { type Expression, type SqlBool, sql } from 'kysely';
import type { Catalog, ScheduleSearch } from '../../scheduler/catalog.js';
import type { BackfillJob, Entry, ScheduleKey, WorkflowSchedule } from '../../scheduler/model.js';
import type { Page } from '../../wire/replies.js';
import type { Tag } from '../../wire/schedule.js';
import type { ScheduleState } from '../../wire/schedule-history.js';
import type { Calendar } from '../../wire/schedule-policy.js';
import type { Database, Sql } from '../database.js';
import { ofSchedules } from './conditions.js';
import { readBackfill, readCalendar } from './policy-rows.js';
import { isAscii, readRows, readSchedule } from './schedule-rows.js';

const MOST_BACKFILLS_LISTED = 100;

const cursor = sql`coalesce(cursor_time, next_run_time, -1)`;
const IN_STATE: Record<ScheduleState, Expression<SqlBool>> = {
  active: sql`paused IS NULL AND unreadable IS NULL AND ${cursor} >= 0`,
  ended: sql`paused IS NULL AND unreadable IS NULL AND ${cursor} < 0`,
  paused: sql`paused IS NOT NULL AND unreadable IS NULL`,
  unreadable: sql`unreadable IS NOT NULL`,
};

export class SqlCatalog implements Catalog {
  constructor(private readonly database: Database) {}

  async search(orgId: string, search: ScheduleSearch): Promise<Page<WorkflowSchedule>> {
    const { order, start, size } = search;
    const found = this.database.query
      .selectFrom('workflow_schedule')
      .where((where) => where.and(this.conditions(orgId, search)));
    const direction = order.descending ? 'desc' : 'asc';
    let page = found.selectAll().limit(size).offset(start);
    if (order.field === 'workflowName') page = page.orderBy('workflow_name', direction);
    if (order.field === 'nextRunTime') page = page.orderBy('next_run_time', (by) => by[direction]().nullsLast());
    const rows = await page.orderBy('schedule_name', order.field === 'name' ? direction : 'asc').execute();

    const isLastPage = rows.length < size && (rows.length > 0 || start === 0);
    const count = found.select(sql<number>`count(*)`.as('total'));
    const totalHits = isLastPage ? start + rows.length : (await count.executeTakeFirstOrThrow()).total;
    return { totalHits, results: rows.map(readSchedule) };
  }

  async entriesAfter(
    orgId: string,
    name: string,
    limit: number,
  ): Promise<{ entries: Entry[]; last: string | undefined }> {
    const schedules = this.database.query.selectFrom('workflow_schedule').selectAll().where('org_id', '=', orgId);
    const rows = await schedules.where('schedule_name', '>', name).orderBy('schedule_name').limit(limit).execute();
    return { entries: readRows(rows).entries, last: rows[limit - 1]?.schedule_name };
  }

  tagsOf(orgId: string, names: readonly string[]): Promise<Map<string, Tag[]>> {
    return readTags(this.database, orgId, names);
  }

  changeTags(key: ScheduleKey, change: (tags: Tag[]) => Tag[]): Promise<boolean> {
    const { orgId, scheduleName } = key;
    return this.database.transaction(async (tx) => {
      const schedule = tx.query
        .selectFrom('workflow_schedule')
        .select('schedule_name')
        .where(ofSchedules(tx, [key]));
      if (!(await tx.locking(schedule, 'wait').executeTakeFirst())) return false;
      const tags = change((await readTags(tx, orgId, [scheduleName])).get(scheduleName) ?? []);
      await tx.query
        .deleteFrom('schedule_tag')
        .where(ofSchedules(tx, [key]))
        .execute();
      const rows = tags.map((tag, position) => ({
        position,
        tag_key: tag.key,
        tag_value: tag.value,
        tag_type: tag.type,
      }));
      await tx.insertMany(
        'schedule_tag',
        rows.map((row) => ({ org_id: orgId, schedule_name: scheduleName, ...row })),
      );
      return true;
    });
  }

  distinctTags(orgId: string, limit: number): Promise<Tag[]> {
    const tags = this.database.query
      .selectFrom('schedule_tag')
      .select(['tag_key as key', 'tag_value as value'])
      .distinct();
    return tags.where('org_id', '=', orgId).orderBy('tag_key').orderBy('tag_value').limit(limit).execute();
  }

  async allCalendars(orgId: string): Promise<Calendar[]> {
    const calendars = this.database.query.selectFrom('schedule_calendar').selectAll();
    return (await calendars.where('org_id', '=', orgId).orderBy('name').execute()).map(readCalendar);
  }

  async backfills(key: ScheduleKey, id?: string): Promise<BackfillJob[]> {
    const all = this.database.query
      .selectFrom('schedule_backfill')
      .selectAll()
      .where(ofSchedules(this.database, [key]));
    const chosen = id === undefined ? all : all.where('id', '=', id);
    const rows = await chosen
      .orderBy('running', 'desc')
      .orderBy('updated_time', 'desc')
      .limit(MOST_BACKFILLS_LISTED)
      .execute();
    return rows.map(readBackfill).sort((a, b) => b.createTime - a.createTime);
  }

  private conditions(
    orgId: string,
    { nameParts, workflowName, paused, state, tag }: ScheduleSearch,
  ): Expression<SqlBool>[] {
    const conditions = nameParts.map((part) => this.nameHas(part));
    conditions.push(sql`org_id = ${orgId}`);
    if (workflowName !== undefined) conditions.push(sql`workflow_name = ${workflowName}`);
    if (paused !== undefined) conditions.push(paused ? sql`paused IS NOT NULL` : sql`paused IS NULL`);
    if (state) conditions.push(IN_STATE[state]);
    if (tag) {
      const value = tag.value === undefined ? sql`` : sql`AND tag_value = ${tag.value}`;
      conditions.push(
        sql`schedule_name IN (SELECT schedule_name FROM schedule_tag WHERE org_id = ${orgId} AND tag_key = ${tag.key} ${value})`,
      );
    }
    return conditions;
  }

  private nameHas(part: string): Expression<SqlBool> {
    const pattern = `%${part.toLowerCase().replace(/[\\%_]/g, '\\$&')}%`;
    // SQLite's LIKE folds ASCII by itself, and then needs only the index.
    const asciiFolded = this.database.dialect === 'sqlite' ? sql`schedule_name` : sql`lower(schedule_name)`;
    return sql`${isAscii(part) ? asciiFolded : sql`folded_name`} LIKE ${pattern} ESCAPE '\\'`;
  }
}

async function readTags(database: Sql, orgId: string, names: readonly string[]): Promise<Map<string, Tag[]>> {
  const all = database.query.selectFrom('schedule_tag').selectAll().where('org_id', '=', orgId);
  const tags = new Map(names.map((name): [string, Tag[]] => [name, []]));
  for (const row of await all.where(database.oneOf('schedule_name', names)).orderBy('position').execute()) {
    tags.get(row.schedule_name)?.push({ key: row.tag_key, value: row.tag_value, type: row.tag_type ?? undefined });
  }
  return tags;
}
