/** Looking schedules, tags, calendars and backfills up, in SQL. */

import { type Expression, type RawBuilder, type SelectQueryBuilder, type SqlBool, sql } from 'kysely';
import type { Catalog, Detail, ScheduleFilter, ScheduleSearch, TimingPage } from '../../scheduler/catalog.js';
import type { Rows } from '../../scheduler/due-queue.js';
import type { BackfillJob, ScheduleKey, WorkflowSchedule } from '../../scheduler/model.js';
import type { Page } from '../../wire/replies.js';
import type { Tag } from '../../wire/schedule.js';
import type { ScheduleState } from '../../wire/schedule-history.js';
import type { Calendar } from '../../wire/schedule-policy.js';
import { stateAtRevision } from '../change-log.js';
import type { Database, Sql } from '../database.js';
import type { Tables } from '../tables/index.js';
import { readTags } from './change-records.js';
import { ofSchedules } from './conditions.js';
import { readBackfill, readCalendar } from './policy-rows.js';
import { isAscii, readRows, readSchedule, type ScheduleRow, STATE_COLUMNS } from './schedule-rows.js';
import { SMALL_SCHEDULE, withoutInput } from './summary-columns.js';
import { timingsAfter } from './timing-groups.js';

const MOST_BACKFILLS_LISTED = 100;

const cursor = sql`coalesce(cursor_time, next_run_time, -1)`;
const IN_STATE: Record<ScheduleState, Expression<SqlBool>> = {
  active: sql`paused IS NULL AND unreadable IS NULL AND ${cursor} >= 0`,
  ended: sql`paused IS NULL AND unreadable IS NULL AND ${cursor} < 0`,
  paused: sql`paused IS NOT NULL AND unreadable IS NULL`,
  unreadable: sql`unreadable IS NOT NULL`,
};

const hasSummary = sql`summary_json IS NOT NULL AND octet_length(json_data) > ${sql.lit(SMALL_SCHEDULE)}`;
const JSON_OF: Record<Detail, RawBuilder<string>> = {
  whole: sql`json_data`,
  summary: sql`CASE WHEN ${hasSummary} THEN summary_json ELSE json_data END`,
};
/** Neither database reads a value to measure a plain column. */
const BYTES_OF: Record<Detail, RawBuilder<number>> = {
  whole: sql`octet_length(json_data)`,
  summary: sql`coalesce(octet_length(summary_json), octet_length(json_data))`,
};

export class SqlCatalog implements Catalog {
  private readonly reader: Sql;

  constructor(private readonly database: Database) {
    this.reader = database.reader();
  }

  async search(orgId: string, search: ScheduleSearch, signal?: AbortSignal): Promise<Page<string>> {
    const { order, start, size } = search;
    const found = this.database
      .reader(signal)
      .query.selectFrom('workflow_schedule')
      .where((where) => where.and(this.conditions(orgId, search)));
    const direction = order.descending ? 'desc' : 'asc';
    let page = found.select('schedule_name').limit(size).offset(start);
    if (order.field === 'workflowName') page = page.orderBy('workflow_name', direction);
    if (order.field === 'nextRunTime') page = page.orderBy('next_run_time', (by) => by[direction]().nullsLast());
    const rows = await page.orderBy('schedule_name', order.field === 'name' ? direction : 'asc').execute();

    const isLastPage = rows.length < size && (rows.length > 0 || start === 0);
    const count = found.select(sql<number>`count(*)`.as('total'));
    const totalHits = isLastPage ? start + rows.length : (await count.executeTakeFirstOrThrow()).total;
    return { totalHits, results: rows.map((row) => row.schedule_name) };
  }

  async namesAfter(orgId: string, filter: ScheduleFilter, after: string, limit: number): Promise<string[]> {
    const rows = await this.reader.query
      .selectFrom('workflow_schedule')
      .select('schedule_name')
      .where((where) => where.and(this.conditions(orgId, filter)))
      .where('schedule_name', '>', after)
      .orderBy('schedule_name')
      .limit(limit)
      .execute();
    return rows.map((row) => row.schedule_name);
  }

  async sizes(orgId: string, names: readonly string[], detail: Detail): Promise<Map<string, number>> {
    const rows = await this.named(orgId, names)
      .select(['schedule_name', BYTES_OF[detail].as('bytes')])
      .execute();
    return new Map(rows.map((row) => [row.schedule_name, row.bytes]));
  }

  async schedules(orgId: string, names: readonly string[], detail: Detail): Promise<WorkflowSchedule[]> {
    const rows = new Map((await this.rows(orgId, names, detail)).map((row) => [row.schedule_name, row]));
    const schedules = names.flatMap((name) => rows.get(name) ?? []).map(readSchedule);
    return detail === 'summary' ? schedules.map(withoutInput) : schedules;
  }

  async summaries(orgId: string, names: readonly string[]): Promise<Rows> {
    const read = readRows(await this.rows(orgId, names, 'summary'));
    for (const entry of read.entries) entry.schedule = withoutInput(entry.schedule);
    return read;
  }

  timingsAfter(orgId: string, after: string, until: number, signal?: AbortSignal): Promise<TimingPage> {
    return timingsAfter(this.database.reader(signal), orgId, after, until);
  }

  tagsOf(orgId: string, names: readonly string[]): Promise<Map<string, Tag[]>> {
    return readTags(this.reader, orgId, names);
  }

  scheduleAtRevision(orgId: string, name: string, revision: number): Promise<unknown> {
    return stateAtRevision(this.reader, { orgId, kind: 'schedule', name }, revision);
  }

  distinctTags(orgId: string, limit: number): Promise<Tag[]> {
    const tags = this.reader.query
      .selectFrom('schedule_tag')
      .select(['tag_key as key', 'tag_value as value'])
      .distinct();
    return tags.where('org_id', '=', orgId).orderBy('tag_key').orderBy('tag_value').limit(limit).execute();
  }

  async calendarSizes(orgId: string): Promise<Map<string, number>> {
    const sizes = this.reader.query.selectFrom('schedule_calendar').select(['name', BYTES_OF.whole.as('bytes')]);
    const rows = await sizes.where('org_id', '=', orgId).orderBy('name').execute();
    return new Map(rows.map(({ name, bytes }) => [name, bytes]));
  }

  async calendars(orgId: string, names: readonly string[]): Promise<Calendar[]> {
    const calendars = this.reader.query.selectFrom('schedule_calendar').selectAll().where('org_id', '=', orgId);
    return (await calendars.where(this.reader.oneOf('name', names)).orderBy('name').execute()).map(readCalendar);
  }

  async backfills(key: ScheduleKey, id?: string): Promise<BackfillJob[]> {
    const all = this.reader.query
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

  private named(orgId: string, names: readonly string[]): SelectQueryBuilder<Tables, 'workflow_schedule', object> {
    const schedules = this.reader.query.selectFrom('workflow_schedule').where('org_id', '=', orgId);
    return schedules.where(this.reader.oneOf('schedule_name', names));
  }

  private rows(orgId: string, names: readonly string[], detail: Detail): Promise<ScheduleRow[]> {
    return this.named(orgId, names).select(STATE_COLUMNS).select(JSON_OF[detail].as('json_data')).execute();
  }

  private conditions(
    orgId: string,
    { nameParts, workflowName, paused, state, tag, dependsOn }: ScheduleFilter,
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
    if (dependsOn !== undefined) {
      conditions.push(sql`schedule_name IN (SELECT schedule_name FROM schedule_reference
        WHERE org_id = ${orgId} AND kind = 'schedule' AND target = ${dependsOn})`);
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
