/** A page of the history across any filters. Every way of reading it walks an index in the page's own order. */

import { type RawBuilder, sql } from 'kysely';
import { type HistoryKey, type HistoryRow, newestFirst, type RunState } from '../../../scheduler/history/row.js';
import type { HistoryQuery } from '../../../scheduler/history/store.js';
import { OUTCOMES } from '../../../wire/runs.js';
import type { Sql } from '../../database.js';
import {
  allOf,
  type Condition,
  historyBy,
  NEWEST_FIRST,
  newestOfEach,
  readHistory,
  readUnsettled,
  stateAmong,
  withUnsettled,
} from './fragments.js';
import type { StoredRow } from './rows.js';

type Tag = NonNullable<HistoryQuery['tag']>;

const ALL_STATES: readonly RunState[] = [...OUTCOMES, 'starting'];
/** A tag on more schedules than this is common enough to be found by walking all rows. */
const FEW_SCHEDULES = 200;
/** With more than this, looking each row's tags up is cheaper than first listing the schedules. */
const MANY_SCHEDULES = 5000;

/** `tagged` has the names of the schedules with the query's tag, unless they are many. */
type Query = HistoryQuery & { tagged?: string[] };

export async function readPage(reader: Sql, given: HistoryQuery): Promise<HistoryRow[]> {
  const query = { ...given, tagged: await namesTagged(reader, given) };
  const { states = ALL_STATES, span: { from } = {}, limit } = query;
  const isRecent = from !== undefined && sql<boolean>`slot >= ${from}`;
  const unsettled = states.includes('starting')
    ? await readUnsettled(reader, allOf([...conditionsOf(reader, query, 'record'), isRecent]), limit)
    : [];
  const sources = await sourcesOf(reader, query, states);
  const all = sql.join(
    sources.map((source) => sql`SELECT * FROM (${source} ORDER BY ${NEWEST_FIRST} LIMIT ${limit}) source`),
    sql` UNION ALL `,
  );
  const newest = sql<StoredRow>`SELECT * FROM (${all}) merged ORDER BY ${NEWEST_FIRST} LIMIT ${limit}`;
  const rows = sources.length > 0 ? await readHistory(reader, newest) : [];
  return withUnsettled(unsettled, rows).sort(newestFirst).slice(0, limit);
}

/** All but the states and the start of the span, which each index serves in its own way. */
function conditionsOf(reader: Sql, query: Query, alias: string): (Condition | undefined | false)[] {
  const { orgId, schedule, tag, tagged, workflowName, span: { to } = {}, after } = query;
  const row = sql.id(alias);
  const isLive = sql`EXISTS (SELECT 1 FROM workflow_schedule live WHERE live.org_id = ${row}.org_id
    AND live.schedule_name = ${row}.schedule_name AND coalesce(live.incarnation, ${row}.incarnation) = ${row}.incarnation)`;
  const hasTag = (wanted: Tag): Condition =>
    tagged
      ? reader.oneOf('schedule_name', tagged)
      : sql`EXISTS (SELECT 1 FROM schedule_tag tag WHERE tag.org_id = ${row}.org_id
          AND tag.schedule_name = ${row}.schedule_name AND ${isTag(wanted, sql`tag_key || ''`)})`;
  return [
    sql`org_id = ${orgId}`,
    schedule && sql`schedule_name = ${schedule.scheduleName}`,
    schedule?.incarnation !== undefined &&
      (alias === 'record'
        ? sql`coalesce(incarnation, ${schedule.incarnation}) = ${schedule.incarnation}`
        : sql`incarnation = ${schedule.incarnation}`),
    // As one CASE, so that the cheap test comes first and PostgreSQL does not turn the walk into a join.
    tag && sql`CASE WHEN ${hasTag(tag)} THEN ${isLive} ELSE FALSE END`,
    workflowName !== undefined &&
      (schedule ? sql`workflow_name || '' = ${workflowName}` : sql`workflow_name = ${workflowName}`),
    to !== undefined && sql`slot <= ${to}`,
    after && sql`(slot, created_time, execution_id) < (${after.slot}, ${after.createdTime}, ${after.executionId})`,
  ];
}

function isTag({ key, value }: Tag, keyColumn = sql`tag_key`): Condition {
  return allOf([sql`${keyColumn} = ${key}`, value !== undefined && sql`tag_value = ${value}`]);
}

async function namesTagged(reader: Sql, { orgId, tag }: HistoryQuery): Promise<string[] | undefined> {
  if (!tag) return undefined;
  const names = reader.query.selectFrom('schedule_tag').select('schedule_name').where('org_id', '=', orgId);
  const rows = await names
    .where(isTag(tag))
    .limit(MANY_SCHEDULES + 1)
    .execute();
  return rows.length > MANY_SCHEDULES ? undefined : rows.map((row) => row.schedule_name);
}

/** Queries whose rows together hold the page. */
async function sourcesOf(reader: Sql, query: Query, states: readonly RunState[]): Promise<RawBuilder<unknown>[]> {
  const { schedule, workflowName, span: { from } = {}, limit } = query;
  const ofOneSchedule = [
    query.states && stateAmong(states),
    from !== undefined && sql<boolean>`coalesce(last_slot, slot) >= ${from}`,
  ];
  const select = (index: Parameters<typeof historyBy>[1], ...more: (Condition | undefined | false)[]) =>
    sql`SELECT * FROM ${historyBy(reader, index)} WHERE ${allOf([...conditionsOf(reader, query, 'history'), ...more])}`;
  if (schedule) return [select('schedule', ...ofOneSchedule)];

  const few = await fewTagged(reader, query);
  if (few) {
    const conditions = conditionsOf(reader, { ...query, tag: undefined, workflowName: undefined }, 'history').slice(1);
    const ofWorkflow = workflowName !== undefined && sql<boolean>`workflow_name || '' = ${workflowName}`;
    const each = newestOfEach(reader, few, allOf([...conditions, ofWorkflow, ...ofOneSchedule]), limit);
    return [sql`SELECT * FROM (${each}) tagged`];
  }

  const index = workflowName === undefined ? 'state' : 'workflow';
  const sources = states.map((state) =>
    select(index, sql`state = ${state}`, from !== undefined && sql`slot >= ${from}`),
  );
  if (from === undefined || !states.includes('skipped')) return sources;
  // Skipped slots that began before the span and reach into it.
  return [...sources, select('range', sql`last_slot > slot AND last_slot >= ${from} AND slot + 0 < ${from}`)];
}

async function fewTagged(reader: Sql, { orgId, tagged: names }: Query): Promise<HistoryKey[] | undefined> {
  if (!names || names.length > FEW_SCHEDULES) return undefined;
  const rows = await reader.query
    .selectFrom('workflow_schedule')
    .select(['org_id as orgId', 'schedule_name as scheduleName', 'incarnation'])
    .where('org_id', '=', orgId)
    .where(reader.oneOf('schedule_name', names))
    .execute();
  const keys = rows.flatMap(({ incarnation, ...key }) => (incarnation === null ? [] : { ...key, incarnation }));
  // A row that another program wrote has no incarnation to look under.
  return keys.length === rows.length ? keys : undefined;
}
